"""Looking through the notes of the venues that a town has now."""

from functools import partial

from cicerone.acts import canonical
from tourist_db.notes.facilities import Statements
from tourist_db.notes.note import Note
from tourist_db.town import Town


def notes_in_use(
    town: Town, kind: str | None = None, venue: str | None = None, words: str | None = None
) -> list[Note]:
    """The notes in the order of their refs, without those whose venue an import has removed."""
    notes = [
        note
        for note in town.notes.by_ref.values()
        if (note.venue_id is None or note.venue_id in town.index_of)
        and note.kind == (kind or note.kind)
    ]
    if venue:
        ids = {town.venues[index].id for index in town.names.get(canonical(venue), ())}
        notes = [note for note in notes if note.venue_id in ids]
    if words:
        part = words.casefold()
        notes = [note for note in notes if part in f"{note.question or ''} {note.text}".casefold()]
    return notes


def name_of(town: Town, venue_id: int | None) -> str:
    return venue.name if (venue := town.venue(venue_id)) else ""


def stated(town: Town, wish: str) -> Statements:
    """The venues whose FAQ or notice affirms a wish ("gym"), and those whose own denies it."""
    if not town.notes:
        return Statements()
    found = town.notes.facilities.stated(wish, town.clock.now().date(), partial(name_of, town))
    affirmed, denied = (
        {venue_id: note for venue_id, note in side.items() if venue_id in town.index_of}
        for side in (found.affirmed, found.denied)
    )
    return Statements(affirmed, denied)
