"""The notes that a reply quotes."""

from app.dialogue.moves import Move
from app.dialogue.notices import notices_for
from app.dialogue.situation import Situation
from cicerone.wire.turns import Source
from tourist_db.notes.listing import name_of
from tourist_db.notes.note import Note


def answering(move: Move) -> list[Note]:
    """Those that answer the visitor's questions, best first."""
    return [quote.note for told in move.told for quote in told.quoted if quote.note]


def notices_besides(now: Situation, move: Move) -> list[Note]:
    """The notices to tell, less any that has been given as an answer."""
    return [notice for notice in notices_for(now, move) if notice not in answering(move)]


def sources_of(now: Situation, move: Move) -> list[Source]:
    if not now.town.notes:
        return []
    parts = [*zip(now.earlier, move.earlier, strict=False), (now, move)]
    notes = [note for _, reply in parts for note in answering(reply)]
    offers = [(part, reply.venue) for part, reply in parts if reply.kind.startswith("offer")]
    standings = [each for part, venue in offers if venue for each in part.standings(venue)]
    notes += [each.note for each in standings if each.note]
    notes += [notice for part, reply in parts for notice in notices_for(part, reply)]
    return [
        Source(note.ref, note.kind, name_of(now.town, note.venue_id) or None, note.text)
        for note in {note.ref: note for note in notes}.values()
    ]
