"""The notices that go with a move: they are told whenever their venue comes up."""

from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from tourist_db import moments, wants
from tourist_db.closures import worth_telling
from tourist_db.notes.note import Note
from tourist_db.vocabulary import OPEN

MAX_NOTICES = 4


def notices_for(now: Situation, move: Move) -> list[Note]:
    town = now.town
    if not town.notes.notices:
        return []
    named = {venue.id: venue for venue in move.own_venues}
    times = [about or "" for slot, about in move.answers if slot == OPEN]
    times += wants.values_of(now.goal.get(OPEN, ""))
    days = [day for time in times if (span := moments.span(time, town.clock)) for day in span.dates]
    days += [showing.when.start.date() for showing in move.events.showings] if move.events else []
    today = town.clock.now().date()
    found = (note for v in named.values() for note in worth_telling(town.notes, v, today, days))
    return [*found][:MAX_NOTICES]
