"""Settings under [llm]."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from dreamkit.errors import DreamkitError
from dreamkit.settings.section import Section, setting


@dataclass(frozen=True, kw_only=True)
class LlmSettings(Section):
    base_url: str = setting("", "An OpenAI-compatible endpoint, such as http://127.0.0.1:11434/v1; empty for no LLM")
    model: str = setting("", "The model's name at that endpoint")
    api_key_env: str = setting("", "Name of the environment variable that holds the key; empty to send no key")
    timeout: float = setting(60.0, "Seconds to wait for one reply", low=0.1, high=3600)
    max_requests: int = setting(200, "Most uncached requests made to refine one plan", low=0, high=100_000)

    def __post_init__(self) -> None:
        super().__post_init__()
        # Neither message repeats the value, which may be a key.
        name = self.api_key_env
        if name and not (name.isidentifier() and name.isascii() and (name.isupper() or len(name) < 24)):
            raise DreamkitError("The setting api_key_env takes a variable's name, such as LLM_API_KEY, not the key.")
        if self.base_url and not _is_plain_url(self.base_url):
            raise DreamkitError(
                "The setting base_url must look like http://127.0.0.1:11434/v1, with no password or query. "
                "Put a key in the variable that api_key_env names."
            )


def _is_plain_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0 and not {"@", "?"} & set(text)
    except ValueError:
        return False
