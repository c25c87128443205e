"""The venue that a visitor means by a kind of place: "the castle", "my hotel"."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from app.dialogue.state import DialogueState
from app.english.reading.name_index import NameIndex
from app.english.words import FUNCTION_WORDS
from app.english.writing.wording import KIND_SLOTS
from app.understanding.mentions import Sense
from cicerone.acts import canonical
from tourist_db import wants
from tourist_db.events.editing import venue_of
from tourist_db.meaning import kinds
from tourist_db.town import Town, VenueSet
from tourist_db.venue import Venue
from tourist_db.vocabulary import ORDER

HERE = "you"
"""The visitor's own place, where the client has sent no position."""
EVENT_WORDS = frozenset(
    {"event", "show", "concert", "gig", "play", "performance", "venue", "match"}
)
PLENTIFUL_NEEDS = ("sleep", "eat", "coffee", "drink")
"""A town has many of these, so "the hotel" means only one that has been spoken of."""


def of_like_kind(town: Town, sense: Sense) -> VenueSet:
    """The venues that a visitor might call by this word: a guesthouse is "the hotel" too."""
    fitting = town.having(sense.slot, wants.any_of(sense.values))
    for need in PLENTIFUL_NEEDS if sense.slot in KIND_SLOTS else ():
        if kinds.serves(need, sense.values):
            fitting |= kinds.for_need(need, town).venues(town)
    return fitting


def spoken_of(town: Town, sense: Sense, state: DialogueState) -> list[Venue]:
    """The venues offered so far that are of this kind, the latest last. Exact ones come alone."""
    exact = town.having(sense.slot, wants.any_of(sense.values))
    for fitting in (exact, of_like_kind(town, sense)):
        if met := [v for v in (*state.listed, *state.offered) if town.set_of_ids([v]) & fitting]:
            return list(filter(None, map(town.venue, met)))
    return []


def best_known(town: Town, sense: Sense | None, words: Sequence[str]) -> Venue | None:
    """The sight that "the castle" or "the station" is in this town, if it has one."""
    plentiful = _plentiful(town)
    if sense and (fitting := town.having(sense.slot, wants.any_of(sense.values))):
        one_of_many = fitting & plentiful and fitting.bit_count() > 1
        return None if one_of_many else town.best(fitting, {ORDER: "nearest"})[0]
    nouns = [word for word in words if word not in FUNCTION_WORDS]
    # "The station" is Waverley Station, but not the Old Station Cafe or Curry Station.
    name = town.part(NameIndex).by_last_word.get(nouns[0], "") if len(nouns) == 1 else ""
    bearers = (index for index in town.names.get(name, ()) if not plentiful >> index & 1)
    return next((town.venues[index] for index in bearers), None)


def event_spot(town: Town, state: DialogueState, words: Sequence[str], is_it: bool) -> str | None:
    """Where the event under discussion is held, for "near it" and "near the concert"."""
    shown = state.events.shown[:1] if state.events else []
    entry = town.programme.by_ref.get(shown[0].ref) if shown else None
    if entry is None or not ((is_it and state.speaks_of_events) or EVENT_WORDS.intersection(words)):
        return None
    venue = venue_of(town, entry)
    return canonical(town.near_want(venue) if venue else entry.event.place or entry.event.title)


def _plentiful(town: Town) -> VenueSet:
    return reduce(or_, (kinds.for_need(need, town).venues(town) for need in PLENTIFUL_NEEDS))
