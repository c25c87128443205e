"""What a visitor wants to be near: "the castle", "my hotel", "it", "me"."""

from collections.abc import Sequence

from app.dialogue.state import DialogueState
from app.english.reading.spotting import Mention, Spotter
from app.english.words import FUNCTION_WORDS, PUNCTUATION
from app.english.writing.wording import KIND_SLOTS
from cicerone.acts import OUT_OF_SCOPE, canonical
from tourist_db import wants
from tourist_db.events.editing import venue_of
from tourist_db.geography import ME
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import NEAR

HERE = "you"
"""The visitor's own place, where the client has sent no position."""
MAX_WORDS = 5

_ARTICLES = ("the", "my", "our", "that", "this")
_VISITOR = ("me", "us", "here", "my location", "my position", "where i am", "where we are")
_ENDS = FUNCTION_WORDS - {"of", "the"} | PUNCTUATION | {"open", "which", "serving", "but", "away"}
_EVENTS = frozenset({"event", "show", "concert", "gig", "play", "performance", "venue", "match"})
_LODGINGS = ("hotel", "guesthouse", "guest house", "hostel", "motel", "apartment")
_SERVICES = ("restaurant", "cafe", "bar", "pub", "fast food", *_LODGINGS)


class Landmarks:
    def __init__(self, town: Town, spotter: Spotter) -> None:
        self._town, self._spotter = town, spotter
        self._by_last_word = spotter.names.index.by_last_word

    def read(self, words: str | Sequence[str], state: DialogueState) -> str | None:
        """The value of `near` for words that name a landmark; for no words, a bare "nearby".

        A landmark that the town lacks keeps the visitor's words, so that the reply can say so.
        None for an area ("the centre") or for no one place ("a park").
        """
        text = words if isinstance(words, str) else " ".join(words)
        here = ME if state.position else HERE
        if not text.strip():
            return self.implied(here, state)
        return self.find(*self._spotter.spot(text), 0, here, state)[0]

    def find(
        self, words: list[str], mentions: list[Mention], at: int, here: str, state: DialogueState
    ) -> tuple[str | None, int]:
        """The value of `near` for the words from `at`, and where they end. None for an area."""
        for phrase in _VISITOR:
            if words[at : at + phrase.count(" ") + 1] == phrase.split():
                return here, at + phrase.count(" ") + 1
        if spot := self._event_spot(words, at, state):
            return spot
        first = at + (at < len(words) and words[at] in _ARTICLES)
        mention = next((m for m in mentions if at <= m.start <= first and m.values), None)
        for sense in (mention.sense, *mention.rivals) if mention else ():
            if mention and sense.slot == NEAR:
                return sense.values[0], mention.end
        end = next((n for n in range(first, len(words)) if words[n] in _ENDS), len(words))
        if mention and mention.slot not in ("name", "food", OUT_OF_SCOPE, *KIND_SLOTS):
            return None, at
        if any(m.slot == "area" and m.values and first <= m.start < end for m in mentions):
            return None, at
        if not mention and end == first:
            pointing = words[at : at + 1] in (["it"], ["there"], ["that"], ["this"])
            end = at + pointing + (words[at + 1 : at + 2] in (["one"], ["place"]))
            current = self._town.venue(state.venue)
            if pointing and current:
                return self._town.near_want(current), end
            return (None if words[at : at + 1] in (["a"], ["an"]) else here), end
        venue, stop = self.venue_at(words, mentions, at, mention.end if mention else end, state)
        if venue:
            return self._town.near_want(venue), stop
        end = mention.end if mention else min(end, first + MAX_WORDS)
        return " ".join("your" if w in ("my", "our") else w for w in words[at:end]), end

    def _event_spot(
        self, words: list[str], at: int, state: DialogueState
    ) -> tuple[str, int] | None:
        """Where the event under discussion is held, for "near it" and "near the concert"."""
        shown = state.events.shown[:1] if state.events else []
        entry = self._town.programme.by_ref.get(shown[0].ref) if shown else None
        points = state.speaks_of_events and words[at : at + 1] in (["it"], ["there"])
        names = words[at : at + 1] == ["the"] and not _EVENTS.isdisjoint(words[at + 1 : at + 2])
        if entry is None or not (points or names):
            return None
        venue = venue_of(self._town, entry)
        spot = self._town.near_want(venue) if venue else entry.event.place or entry.event.title
        return canonical(spot), at + 1 + names

    def implied(self, here: str, state: DialogueState) -> str:
        """A bare "nearby" is near the visitor or, with no position, the venue just discussed."""
        current = self._town.venue(state.venue)
        return self._town.near_want(current) if current and here == HERE else here

    def venue_at(
        self, words: list[str], mentions: list[Mention], start: int, end: int, state: DialogueState
    ) -> tuple[Venue | None, int]:
        """The venue that these words name or describe, and where that ends."""
        mine = not {"my", "our"}.isdisjoint(words[start:end])
        for mention in mentions:
            if start <= mention.start < end and mention.values:
                found = self.venues(mention, state, mine)
                if found:
                    return found[0], mention.end
        nouns = [word for word in words[start:end] if word not in FUNCTION_WORDS]
        if len(nouns) == 1 and not mine:
            # "The station" is Waverley Station, but not the Old Station Cafe or Curry Station.
            for index in self._town.names.get(self._by_last_word.get(nouns[0], ""), ()):
                venue = self._town.venues[index]
                if venue.first("type").lower() not in _SERVICES:
                    return venue, end
        return None, end

    def venues(self, mention: Mention, state: DialogueState, mine: bool = False) -> list[Venue]:
        """The venues that a mention may be: one just discussed, or else the most central."""
        town = self._town
        if mention.slot not in ("name", *KIND_SLOTS):
            return []
        values = _LODGINGS if mention.values[0] in _LODGINGS else mention.values
        fitting = town.having(mention.slot, wants.any_of(values))
        met = [v for v in reversed(state.offered) if town.set_of_ids([v]) & fitting]
        if met or mine:
            return list(filter(None, map(town.venue, met)))
        if mention.slot != "name" and values[0] in _SERVICES and fitting.bit_count() > 1:
            return []  # "the hotel" could be any
        centre = {NEAR: "{:.4f},{:.4f}".format(*town.map.centre)} if town.map.centre else {}
        return town.best(fitting, centre)

    def stranger(self, words: Sequence[str], start: int, end: int) -> str | None:
        """A place that the town lacks, as in "how far is the airport?"."""
        at = next((n for n in range(start, end - 1) if words[n] in ("the", "my")), None)
        if at is None or words[at + 1] in ("place", "walk", "one"):
            return None
        return " ".join("your" if word == "my" else word for word in words[at:end][:MAX_WORDS])
