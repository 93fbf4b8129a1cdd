import threading
from dataclasses import replace

import pytest

from dreamkit.errors import DreamkitError
from dreamkit.home import home
from dreamkit.language.llm import MAX_FAILURES, Llm
from dreamkit.settings import Settings
from dreamkit.settings.llm import LlmSettings
from tests.llm_mock import MockLlm, completion


def test_there_is_no_llm_until_an_endpoint_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert Llm.from_settings(Settings().llm) is None


def test_an_endpoint_without_a_model_is_an_error():
    with pytest.raises(DreamkitError, match="base_url and model"):
        Llm.from_settings(LlmSettings(base_url="http://127.0.0.1:1/v1"))


def test_a_reply_is_asked_for_once():
    with MockLlm(lambda system, user: f"<think>hm</think> {system}+{user}") as mock:
        assert [Llm(mock.settings).ask("a", "b") for _ in range(2)] == ["a+b", "a+b"]
        assert Llm(replace(mock.settings, model="other")).ask("a", "b", cached_only=True) is None
    assert [request["path"] for request in mock.requests] == ["/v1/chat/completions"]


def test_secrets_reach_neither_the_endpoint_nor_the_cache():
    with MockLlm(lambda system, user: "The PIN is 99887766") as mock:
        assert Llm(mock.settings).ask("s", "The password is Fake-pass-1") == "The PIN is [hidden pin]"
    assert mock.requests[0]["user"] == "The password is [hidden password]"
    (saved,) = (path for path in home().rglob("*") if path.is_file())
    assert "99887766" not in saved.read_text()
    assert saved.stat().st_mode & 0o077 == 0


def test_only_the_named_variable_is_sent_as_a_key(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "not-for-this-host")
    monkeypatch.setenv("MY_KEY", "fake-key")
    with MockLlm(lambda system, user: "ok") as mock:
        Llm(mock.settings).ask("s", "1")
        named = replace(mock.settings, api_key_env="MY_KEY")
        Llm(named).ask("s", "2")
    assert [request["headers"].get("authorization") for request in mock.requests] == [None, "Bearer fake-key"]
    assert "not-for-this-host" not in str(mock.requests)
    assert "fake-key" not in Settings(llm=named).save().read_text()


def test_an_empty_key_variable_sends_nothing():
    with MockLlm(lambda system, user: "ok") as mock:
        llm = Llm(replace(mock.settings, api_key_env="UNSET_KEY"))
        assert llm.ask("s", "u") is None
    assert "api_key_env" in llm.problem
    assert mock.requests == []


@pytest.mark.parametrize(
    "values",
    [
        {"api_key_env": "sk-fake0fake0fake0"},
        {"api_key_env": "gsk_fake0fake0fake0fake0fake0"},
        {"base_url": "http://me:fake0@127.0.0.1/v1"},
        {"base_url": "http://127.0.0.1/v1?key=fake0"},
        {"base_url": "127.0.0.1:8080/fake0"},
    ],
)
def test_a_key_cannot_be_put_in_the_settings(values):
    with pytest.raises(DreamkitError) as raised:
        LlmSettings(**values)
    assert "fake0" not in str(raised.value)


@pytest.mark.parametrize(
    "reply",
    [500, 401, 307, b"<html>", b'{"choices": []}', completion(None), completion(" "), completion("Cut o", "length")],
)
def test_bad_replies_give_none_and_soon_stop_costing_time(reply):
    with MockLlm(lambda system, user: reply) as mock:
        llm = Llm(mock.settings)
        assert {llm.ask("s", str(number)) for number in range(10)} == {None}
    assert len(mock.requests) == MAX_FAILURES
    assert mock.url in llm.problem


def test_a_failure_is_not_cached():
    replies = iter([503, "ok"])
    with MockLlm(lambda system, user: next(replies)) as mock:
        llm = Llm(mock.settings)
        assert [llm.ask("s", "u"), llm.ask("s", "u")] == [None, "ok"]


def test_a_slow_endpoint_times_out():
    released = threading.Event()
    with MockLlm(lambda system, user: released.wait(30) and "late") as mock:
        llm = Llm(replace(mock.settings, timeout=0.1))
        assert llm.ask("s", "u") is None
        released.set()
    assert "Raise timeout" in llm.problem


def test_a_model_that_refuses_a_temperature_is_asked_without():
    replies = iter([(400, b"Unsupported value: temperature"), "ok"])
    with MockLlm(lambda system, user: next(replies)) as mock:
        assert Llm(mock.settings).ask("s", "u") == "ok"
    assert ["temperature" in request for request in mock.requests] == [True, False]
