"""What time it is in a town."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cicerone.errors import Invalid

YEARS = range(1901, 9000)
"""Those for which opening hours can be worked out."""


@dataclass(slots=True, frozen=True)
class Clock:
    timezone: str | None
    at: datetime | None = None
    """Stands for the present. Without an offset, it is the town's own time."""

    @property
    def is_set(self) -> bool:
        """Whether the time of day is known. If not, `now` is only good for the date."""
        return bool(self.timezone or self.at)

    def now(self) -> datetime:
        """The town's own time, to the minute, without a zone."""
        moment = self.at or datetime.now(UTC)
        if moment.tzinfo and self.timezone:
            moment = moment.astimezone(ZoneInfo(self.timezone))
        return moment.replace(tzinfo=None, second=0, microsecond=0)


def check_time(text: str, field: str) -> datetime:
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(text)).year in YEARS:
            return moment
    raise Invalid(
        f"{field}: give an ISO 8601 time from {YEARS[0]} to {YEARS[-1]}, such as "
        "2027-01-03T20:00 or 2027-01-03T20:00:00+01:00."
    )
