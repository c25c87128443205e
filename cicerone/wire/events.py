"""Events: what is on in a town."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from cicerone.wire.towns import SkippedRow
from cicerone.wire.turns import Identifier

MAX_EVENTS = 10_000
MAX_REPEATING = 2_000
MAX_EVENT_FILE_BYTES = 16 * 2**20

_NO_NUL = r"^[^\x00]*$"
Line = Annotated[str, Field(max_length=300, pattern=_NO_NUL)]
Time = Annotated[str, Field(max_length=50)]
DateOrder = Literal["dmy", "mdy"]


class Event(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    ref: Identifier | None = Field(
        None,
        description="Your own key: sending it again replaces the event. Made from the title, the "
        "start and the place if left out.",
    )
    title: Annotated[Line, Field(min_length=1)]
    start: Time = Field(
        description="ISO 8601: a time, the town's own unless it has an offset, or a date alone."
    )
    end: Time | None = Field(None, description="A time, or the last day.")
    repeats: Line | None = Field(None, description="An RFC 5545 rule: `FREQ=WEEKLY;BYDAY=FR`.")
    exceptions: list[Time] = Field(
        [], max_length=1000, description="Dates left out of the repeats."
    )
    timezone: Identifier | None = Field(None, description="Of the times, if it is not the town's.")
    venue: Line | None = Field(None, description="The name of one of the town's venues.")
    place: Line | None = Field(None, description="Where it is, if not at a venue.")
    latitude: float | None = Field(None, ge=-90, le=90)
    longitude: float | None = Field(None, ge=-180, le=180)
    price: Line | None = None
    category: Line | None = Field(None, description="Such as `jazz` or `music, children`.")
    description: Annotated[str, Field(max_length=5000, pattern=_NO_NUL)] | None = None
    url: Annotated[str, Field(max_length=2000, pattern=_NO_NUL)] | None = None
    cancelled: bool = False


class StoredEvent(BaseModel):
    event: Event
    kinds: list[str] = Field(description="What visitors will find it under.")
    venue_id: int | None
    next: str | None = Field(
        description="When it is next on. Null if it is over or cancelled, or its venue is deleted."
    )


class EventPage(BaseModel):
    total: int
    items: list[StoredEvent]


class Showing(BaseModel):
    """One time that an event is on."""

    event: Event
    start: str = Field(description="In the town's own time; a date if the event has no times.")
    end: str | None


class EventReport(BaseModel):
    added: int
    updated: int
    unchanged: int
    removed: int
    dry_run: bool
    skipped: list[SkippedRow] = Field(description="By row, or by place in the list, from 1.")
    notes: list[str]
