"""One revision of a town's notes, in memory."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from tourist_db.notes.facilities import Facilities
from tourist_db.notes.note import NOTICE, Note
from tourist_db.notes.shelves import Shelf, encode_terms

READ_AHEAD_FROM = 100
"""Fewer notes than this are left for the first question, so that a server starts sooner."""


class Notebook:
    """It never changes: an edit makes a new one, so what is worked out from it can be cached."""

    def __init__(self, notes: Iterable[Note] = (), revision: int = 0) -> None:
        self.revision = revision
        self.by_ref = {note.ref: note for note in notes}
        self._by_venue: dict[int | None, list[Note]] = {}
        for note in self.by_ref.values():
            self._by_venue.setdefault(note.venue_id, []).append(note)
        self._shelves: dict[int | None, Shelf] = {}
        self.notices = [note for note in self.by_ref.values() if note.kind == NOTICE]
        """Some may be of venues that an import has since removed."""

    @cached_property
    def facilities(self) -> Facilities:
        return Facilities(self.by_ref.values())

    def __len__(self) -> int:
        return len(self.by_ref)

    def about(self, venue_id: int | None) -> Sequence[Note]:
        """A venue's notes or, for None, the town's own."""
        return self._by_venue.get(venue_id, ())

    def shelf(self, venue_id: int | None, name: str) -> Shelf:
        """The same notes, ready for questions. `name` is the venue's."""
        shelf = self._shelves.get(venue_id)
        if shelf is None or shelf.name != name:
            shelf = Shelf(self.about(venue_id), name)
            if shelf.notes:
                self._shelves[venue_id] = shelf
        return shelf

    def read_ahead(self, name_of: Callable[[int | None], str], before: "Notebook") -> None:
        """Do what questions would otherwise wait for, keeping what `before` has done already."""
        for venue_id, shelf in before._shelves.copy().items():
            if shelf.notes == self.about(venue_id):
                self._shelves[venue_id] = shelf
        if len(self) >= READ_AHEAD_FROM:
            new = [venue_id for venue_id in self._by_venue if venue_id not in self._shelves]
            encode_terms([self.shelf(venue_id, name_of(venue_id)) for venue_id in new])
            self.facilities  # noqa: B018


NO_NOTES = Notebook()
