"""One revision of a town's notes, in memory."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from tourist_db.notes.facilities import Facilities
from tourist_db.notes.note import NOTICE, Note


class Notebook:
    """It never changes: an edit makes a new one, so what is worked out from it can be cached."""

    def __init__(self, notes: Iterable[Note] = (), revision: int = 0) -> None:
        self.revision = revision
        self.by_ref = {note.ref: note for note in notes}
        self._by_venue: dict[int | None, list[Note]] = {}
        for note in self.by_ref.values():
            self._by_venue.setdefault(note.venue_id, []).append(note)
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


NO_NOTES = Notebook()
