"""Notices with dates, which close a venue or change its hours."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta

from cicerone.caching import remembering
from tourist_db import schedule
from tourist_db.bitsets import VenueSet
from tourist_db.hours import CACHED_SPANS, UNKNOWN, Openings, Timetable
from tourist_db.moments import Span
from tourist_db.notes.note import NOTICE, Note
from tourist_db.notes.notebook import Notebook
from tourist_db.public_holidays import PublicHolidays
from tourist_db.schedule import Minutes, Place
from tourist_db.venue import Venue

USUAL = "usual"
"""The `hours` of a notice that is only to be told."""
FOREWARNING = timedelta(days=7)


def changes_hours(note: Note) -> bool:
    return bool(note.starts or note.ends or note.hours) and (note.hours or "").lower() != USUAL


def worth_telling(notes: Notebook, venue: Venue, today: date, days: Sequence[date]) -> list[Note]:
    """A venue's notices that hold now, soon, or on one of the days that a visitor has in mind."""
    return [
        note
        for note in notes.about(venue.id)
        if note.kind == NOTICE
        and (note.ends or today) >= today
        and ((note.starts or today) <= today + FOREWARNING or any(map(note.holds_on, days)))
    ]


class Closures(Openings):
    """A town's usual hours, overridden by its notices."""

    def __init__(
        self,
        usual: Timetable | None,
        notes: Notebook,
        venues: Sequence[Venue],
        index_of: Mapping[int, int],
        timezone: str | None,
    ) -> None:
        self.usual, self.notes, self._venues, self._timezone = usual, notes, venues, timezone
        self._notices: dict[int, list[Note]] = {}
        # A closure outranks changed hours, and a later change an earlier one.
        ranked = sorted(notes.notices, key=lambda n: (not n.hours, n.starts or date.min))
        for note in reversed(ranked):
            index = None if note.venue_id is None else index_of.get(note.venue_id)
            if index is not None and changes_hours(note):
                self._notices.setdefault(index, []).append(note)
        self._which = remembering(CACHED_SPANS, Closures._find, self)
        self.shut_on = remembering(2, Closures._shut_on, self)
        """The venues that a notice closes on a day."""

    @property
    def holidays(self) -> PublicHolidays:
        return self.usual.holidays if self.usual else PublicHolidays.of(self._timezone)

    def notice(self, index: int, day: date) -> Note | None:
        """The one that decides a venue's hours on a day."""
        return next((note for note in self._notices.get(index, ()) if note.holds_on(day)), None)

    def on(self, index: int, day: date) -> Minutes:
        if (notice := self.notice(index, day)) is None:
            return self.usual.on(index, day) if self.usual else UNKNOWN
        if not notice.hours:
            return Minutes()
        hours = schedule.read(notice.hours)
        place = Place(self.holidays, self._timezone, self._venues[index].position)
        return hours.on(day, place) if hours else UNKNOWN

    def which(self, span: Span, closed: bool, since: datetime | None) -> VenueSet:
        if not self._notices:
            return self.usual.which(span, closed, since) if self.usual else 0
        found: VenueSet = self._which(span, closed, since)
        return found

    def _find(self, span: Span, closed: bool, since: datetime | None) -> VenueSet:
        found = self.usual.which(span, closed, since) if self.usual else 0
        first, last = span.day - timedelta(1), span.ends.date()
        for index, notices in self._notices.items():
            if any((n.starts or last) <= last and (n.ends or first) >= first for n in notices):
                fits = self.is_open(index, span, since) is (not closed)
                found = found & ~(1 << index) | fits << index
        return found

    def _shut_on(self, day: date) -> VenueSet:
        notices = ((index, self.notice(index, day)) for index in self._notices)
        return sum(1 << index for index, notice in notices if notice and not notice.hours)
