"""The moment that a plan is made for."""

from datetime import UTC, datetime

from dreamkit.errors import DreamkitError


def moment(now: datetime | str | None = None) -> datetime:
    """`now` as an aware time: the present if missing, UTC if it names no zone."""
    if now is None:
        return datetime.now(UTC)
    if isinstance(now, str):
        try:
            now = datetime.fromisoformat(now)
        except ValueError:
            raise DreamkitError(f"{now!r} is not an ISO date. Write it like 2027-01-31 or 2027-01-31T08:00Z.") from None
    return now if now.tzinfo else now.replace(tzinfo=UTC)
