"""A town's events, indexed by time."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta

import numpy as np
from msgspec import Struct

from cicerone.acts import canonical
from cicerone.caching import remembering
from cicerone.wire.events import Event
from tourist_db.clock import Clock
from tourist_db.events.subjects import Meaning
from tourist_db.events.timing import Occurrence, is_all_day, occurrences
from tourist_db.moments import DAY, Span, moment_of

HORIZON = timedelta(days=430)
"""Repeats are worked out this far from the start of the present month."""
EVENING = 18 * 60
SOON = 3 * 60
"""Asked about a moment, "what's on at 8?", events that start within these minutes count too."""
_MINUTE = timedelta(minutes=1)


class Entry(Struct, gc=False):
    """A stored event."""

    event: Event
    venue_id: int | None
    meaning: Meaning

    @property
    def ref(self) -> str:
        return self.event.ref or ""


class Showing(Struct, gc=False):
    """One time that an event is on."""

    entry: Entry
    when: Occurrence

    @property
    def has_times(self) -> bool:
        """False for a whole day, or a run of days such as an exhibition's."""
        length = self.when.end - self.when.start
        return not is_all_day(self.entry.event) and length <= timedelta(days=1)

    def written(self) -> tuple[str, str | None]:
        """Its start and end, as an `Event` gives them."""
        start, end = self.when.start, self.when.end
        if is_all_day(self.entry.event):
            last = (end - _MINUTE).date()
            return str(start.date()), str(last) if last > start.date() else None
        return f"{start:%Y-%m-%dT%H:%M}", f"{end:%Y-%m-%dT%H:%M}" if end > start else None


class _Index(Struct):
    """One row for each showing, by start. Times are `_minutes`."""

    entries: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    has_times: np.ndarray


class Programme:
    def __init__(
        self, entries: Sequence[Entry] = (), timezone: str | None = None, revision: int = 0
    ) -> None:
        self.entries, self.timezone, self.revision = entries, timezone, revision
        self.by_ref = {entry.ref: entry for entry in entries}
        self.places = {
            canonical(event.place): (event.latitude, event.longitude)
            for event in (entry.event for entry in entries)
            if event.place and event.latitude is not None and event.longitude is not None
        }
        """Where the places that are no venues lie, if that is given."""
        self._of_month = remembering(2, Programme._index, self)

    def prepare(self) -> None:
        """Work out the repeats now, and those for tomorrow, so that no visitor waits for it."""
        today = Clock(self.timezone).now().date()
        for day in (today, today + timedelta(days=1)):
            self._of_month(day.replace(day=1))

    def _index(self, month: date) -> _Index:
        since = moment_of(month, -DAY)
        rows = [
            (number, _minutes(when.start), _minutes(when.end), Showing(entry, when).has_times)
            for number, entry in enumerate(self.entries)
            if not entry.event.cancelled
            for when in occurrences(entry.event, self.timezone, since, since + HORIZON)
        ]
        table = np.array(rows, np.int64).reshape(-1, 4)
        entries, starts, ends, has_times = table[np.argsort(table[:, 1], kind="stable")].T.copy()
        return _Index(entries, starts, ends, has_times.astype(bool))

    def showings(
        self, now: datetime, span: Span | None, keep: Callable[[Entry], object]
    ) -> Iterator[Showing]:
        """The first showing of each event within a span, or from now on. None is over.

        Those with times come first, the earliest first. One with no end is over once it starts.
        """
        index: _Index = self._of_month(now.date().replace(day=1))
        minute = _minutes(now)
        wanted = (index.ends > minute) | (index.starts >= minute)
        rows = np.flatnonzero(wanted & _within(index, span) if span else wanted)
        rows = rows[np.sort(np.unique(index.entries[rows], return_index=True)[1])]
        rows = rows[np.argsort(~index.has_times[rows], kind="stable")] if span else rows
        for row, number in zip(rows.tolist(), index.entries[rows].tolist(), strict=True):
            if keep(entry := self.entries[number]):
                start, end = (
                    datetime.min + at.item(row) * _MINUTE for at in (index.starts, index.ends)
                )
                yield Showing(entry, Occurrence(start, end))


NO_EVENTS = Programme()


def _within(index: _Index, span: Span) -> np.ndarray:
    found = np.zeros(len(index.starts), bool)
    # A day's events are those that start on it, and not last night's that run late.
    start = 0 if span.is_whole_days else span.start
    end = span.start + SOON if span.is_instant else span.end
    for day in span.dates:
        first, last = (_minutes(moment_of(day, minute)) for minute in (start, end))
        stop = np.searchsorted(index.starts, last)
        starts, ends, has_times = index.starts[:stop], index.ends[:stop], index.has_times[:stop]
        running = ends > first + span.start - start
        if span.start >= EVENING:
            # An exhibition that gives only its dates can't be counted on in the evening.
            running &= has_times | (ends % DAY > span.start % DAY)
        found[:stop] |= running | ((starts >= first) & has_times)
    return found


def _minutes(moment: datetime) -> int:
    return (moment - datetime.min) // _MINUTE
