"""Corrects the model where the words, or the dialogue so far, leave no doubt.

The model sees one masked sentence. It can't know which hotel "the hotel" is, nor that words which
it has never met are a name.
"""

import calendar
import re

from app.dialogue.state import DialogueState
from app.english.glossary import glossary
from app.english.reading.landmarks import Landmarks
from app.english.reading.sentence import Sentence
from app.english.reading.spotting import NEGATORS
from app.english.words import FUNCTION_WORDS, PUNCTUATION, bare, capitalised, english
from app.english.writing.wording import KIND_SLOTS
from app.understanding.choices import Meaning
from cicerone.acts import MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE, canonical
from tourist_db import wants
from tourist_db.town import Town

Chances = dict[Meaning, float]

_SEARCHED = ("type", "food", "area", "pricerange")
_PLAIN_WISH = re.compile(
    r"(?:(?:i|we) (?:want|need|fancy|feel like|would like|dont mind|wouldnt mind) |id like )?"
    r"(?:an? |some )?_(?: food)?(?: ,)?(?: please| then)?(?: \.)?"
)
_WHERE_IS = re.compile(r"(?:wheres|where is) (?:the )?_(?: \?)?")
_WAY_TO = re.compile(
    r"\b(?:wheres|where (?:is|are)|how (?:do|can) (?:i|we) get to|(?:directions|the way) to) "
    r"(?:the |an? )?"
)
_RECOMMEND = re.compile(
    r"(?:(?:so|and|okay) (?:, )?)?(?:what|which(?: one)?) (?:do|would|can) you "
    r"(?:recommend|suggest)(?: \?)?"
)
_MAY_I = re.compile(r"(?:can|could|may) (?:i|we|you) _(?: there| inside)?(?: \?)?")
_DO_THEY_COOK = re.compile(r"(?:do they|does it) (?:do|serve|have) food(?: \?)?")
_IS_IT_FREE = re.compile(r"\bis (?:it|that|entry|entrance) free\b")
_NOT_OF_A_VENUE = (MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE)
_ASKS_PRICE, _ASKS_ADDRESS = Meaning("request", "pricerange"), Meaning("request", "address")
_NO_VENUES = ("service", "amenity")
_DEFINITE = frozenset({"the", "that", "my", "our"})
_DATES = frozenset(name.lower() for name in (*calendar.month_name, *calendar.day_name))
_VAGUE = frozenset({
    "venue", "establishment", "business", "option", "choice", "suggestion", "recommendation",
    "spot", "same", "best", "desk", "reception", "office", "mentioned", "suggested", "recommended",
    "they", "them", "those", "these", "their", "its", "located", "other", "good", "nice",
    "something", "somewhere", "anything", "exactly",
})  # fmt: skip


class Rules:
    def __init__(self, town: Town, landmarks: Landmarks) -> None:
        self.town, self.landmarks = town, landmarks

    def correct(
        self, chances: Chances, text: str | None, sentence: Sentence, state: DialogueState
    ) -> None:
        """`text` is None for an N-best list, whose strange words are most likely misheard."""
        turn = _Turn(self, chances, sentence, state)
        if text is not None:
            turn.plain_forms()
            turn.unknown_name(text)
            turn.unknown_destination(text)
            turn.unknown_area(text)
            turn.first_wish()
        if state.last_action:
            turn.branch()
            turn.kind_of_price()
            turn.earlier_venue()
            turn.another_of_a_kind()
            turn.food_of_another_kind()
            turn.question_about_proposal()


class _Turn:
    def __init__(
        self, rules: Rules, chances: Chances, sentence: Sentence, state: DialogueState
    ) -> None:
        self.town, self.landmarks, self.state = rules.town, rules.landmarks, state
        self.chances, self.words, self.mentions = chances, sentence.words, sentence.mentions
        self.line = " ".join(self.words)

    def _likely(self, *acts: str) -> list[Meaning]:
        return [m for m, chance in self.chances.items() if chance > 0.5 and m.act in acts]

    def _asks_about_a_venue(self) -> bool:
        return any(m.slot not in _NOT_OF_A_VENUE for m in self._likely("request", "confirm"))

    def _held(self, slot: str) -> wants.Want:
        return self.state.errand.want(slot)

    def _forget(self, *slots: str) -> None:
        for meaning in [m for m in self.chances if m.slot in slots]:
            del self.chances[meaning]

    def _inform(self, slot: str, *values: str) -> None:
        self._forget(slot)
        self.chances[Meaning("inform", slot, values)] = 1.0

    def _only(self, *meanings: Meaning) -> None:
        self.chances.clear()
        self.chances.update(dict.fromkeys(meanings, 1.0))

    def _unexplained(self, start: int) -> list[str]:
        """The words from here up to the next function word or mention."""
        stop = min((m.start for m in self.mentions if m.end > start), default=len(self.words))
        end = start
        while end < min(stop, start + 4) and self.words[end] not in FUNCTION_WORDS:
            end += 1
        return self.words[start:end]

    def plain_forms(self) -> None:
        """ "Pizza", "I don't mind Italian", "Where's King's College?", "Can I smoke there?"."""
        if self.state.venue is not None and _DO_THEY_COOK.fullmatch(self.line):
            self._only(Meaning("request", "food"))
        if _RECOMMEND.fullmatch(self.line):
            offered = self.state.venue is not None and self.state.last_action != "no_match"
            self._only(Meaning("reqalts") if offered else Meaning("request", "name"))
        valued = [m for m in self.mentions if m.values]
        if len(valued) != 1 or valued[0].sense.source in ("new", "sound", "reference", "bare"):
            return
        mention, role = valued[0], valued[0].sense.role
        form = " ".join([*self.words[: mention.start], "_", *self.words[mention.end :]])
        wish = Meaning("inform", mention.slot, mention.values)
        if role in _SEARCHED and _PLAIN_WISH.fullmatch(form):
            rivals = {sense.slot for sense in mention.rivals}
            if not any(meaning.slot in rivals for meaning in self._likely("inform")):
                self._only(wish)
        elif role == "name" and _WHERE_IS.fullmatch(form):
            self._only(wish, Meaning("request", "address"))
        elif role == "amenity" and self.state.venue is not None and _MAY_I.fullmatch(form):
            self._only(wish._replace(act="confirm"))

    def unknown_name(self, text: str) -> None:
        """ "The phone number of the Blue Lagoon" is not that of the venue under discussion."""
        for mention in self.mentions:
            link = self.words[mention.end : mention.end + 2]
            if mention.values or link[:1] not in (["of"], ["for"]):
                continue
            definite = link[1:] == ["the"]
            name = self._unexplained(mention.end + 1 + definite)
            if mention.slot not in ("address", "phone", "postcode") or not name:
                continue
            end = mention.end + 1 + definite + len(name)
            ends = PUNCTUATION.union(["please"]).issuperset(self.words[end : end + 1])
            current = self.town.venue(self.state.venue)
            familiar = _VAGUE.union(bare(current.name) if current else ())
            marked = name[0] in capitalised(text) or (definite and len(name) > 1)
            named = any(m.slot == "name" and m.values for m in self.mentions)
            if marked and ends and familiar.isdisjoint(name) and not named:
                self._inform("name", " ".join(name))

    def unknown_destination(self, text: str) -> None:
        """ "Where is the station?" is not answered by the address of the venue under discussion."""
        if self.chances.get(_ASKS_ADDRESS, 0.0) <= 0.5 or self._likely("inform"):
            return
        if not (way := _WAY_TO.search(self.line)):
            return
        start = self.line.count(" ", 0, way.end())
        place = self._unexplained(start)
        current = self.town.venue(self.state.venue)
        if not _VAGUE.union(bare(current.name) if current else ()).isdisjoint(place):
            return
        if place and place[0] in capitalised(text):
            self._inform("name", " ".join(place))
        elif place or any(m.start == start and m.sense.role in _NO_VENUES for m in self.mentions):
            self._only(Meaning("request", OUT_OF_SCOPE, ("directions",)))

    def unknown_area(self, text: str) -> None:
        """ "In Leith" is a wish even where the town's data has no such area."""
        if "in" not in self.words or not self.town.can_search("area"):
            return
        at = len(self.words) - self.words[::-1].index("in")
        place = self._unexplained(at)
        informed = {meaning.slot for meaning in self._likely("inform")}
        alone = at == 1 and PUNCTUATION.union(["please"]).issuperset(self.words[at + len(place) :])
        if not place or not (informed or alone) or not informed.isdisjoint(("area", "name")):
            return
        if place[0] in _DATES or place[0] in english().common or not place[0].isalpha():
            return
        capitals = capitalised(text)
        ordinary = place[0] in english().known and place[0] not in english().proper
        if ordinary and place[0] not in capitals:
            return
        area = " ".join([place[0], *(word for word in place[1:] if word in capitals)])
        if place[0] not in self.town.name.lower() and not self.town.scan("city", [area]):
            self._inform("area", area)

    def first_wish(self) -> None:
        """With nothing else to go on, "a museum" is a wish however much chat surrounds it."""
        if self.state.errand.slots or self.state.venue is not None:
            return
        if self._likely("inform", "deny") or not NEGATORS.isdisjoint(self.words):
            return
        for mention in self.mentions:
            indefinite = mention.start and self.words[mention.start - 1] in ("a", "an")
            if indefinite and mention.slot == "type" and mention.sense.source == "exact":
                kinds = self.town.having("type", wants.any_of(mention.values))
                if kinds and kinds != self.town.everything:
                    self._inform("type", *mention.values)

    def branch(self) -> None:
        """After "Pizza Hut", "the city centre one" picks a branch, and is no wish for an area."""
        sought = self._held("name")
        if "one" in self.words and wants.constrains(sought) and not wants.is_exclusion(sought):
            met = filter(None, map(self.town.venue, self.state.offered))
            names = {*wants.values_of(sought), *(canonical(venue.name) for venue in met)}
            clues = set(self.words) - FUNCTION_WORDS - {"meant", "mean"}
            picked = [name for name in names if clues.issubset(bare(name))]
            if clues and len(picked) == 1 and "not" not in self.words:
                self._only(Meaning("inform", "name", (picked[0],)))

    def kind_of_price(self) -> None:
        """ "How much is a double room?" asks for the slot `double price`, if there is one."""
        if self.state.venue is None:
            return
        if self.chances.get(_ASKS_PRICE, 0.0) > 0.5:
            slots = [s for w in self.words if (s := f"{w} price") in self.town.ontology.coverage]
            if slots:
                self._forget("pricerange", *KIND_SLOTS)
                self.chances.update({Meaning("request", slot): 1.0 for slot in slots})
        elif _IS_IT_FREE.search(self.line) and not self._asks_about_a_venue():
            fee = glossary().slot("entrance fee")
            columns = (s for s in self.town.ontology.coverage if glossary().slot(s) is fee)
            self._only(Meaning("request", next(columns, "entrance fee")))

    def earlier_venue(self) -> None:
        """ "The hotel's phone number" is that of the last hotel, whatever was offered since."""
        if len(self.state.offered) < 2 or not self._asks_about_a_venue():
            return
        if any(m.slot not in (*KIND_SLOTS, "food") for m in self._likely("inform")):
            return
        for mention in self.mentions:
            definite = mention.start and self.words[mention.start - 1] in _DEFINITE
            if not (definite and mention.values and mention.slot in (*KIND_SLOTS, "food")):
                continue
            fitting = self.town.having(mention.slot, wants.any_of(mention.values))
            met = [v for v in reversed(self.state.offered) if self.town.set_of_ids([v]) & fitting]
            alike = self.landmarks.venues(mention, self.state, mine=True)
            venue = self.town.venue(met[0]) if met else next(iter(alike), None)
            if venue and venue.id != self.state.venue:
                for meaning in [m for m in self.chances if m.values and m.slot in _SEARCHED[:2]]:
                    if meaning.act == "inform" or meaning.values == mention.values:
                        del self.chances[meaning]
                self._inform("name", canonical(venue.name))
                if mention.slot == "type":
                    # Back on that errand, "another one" is another hotel.
                    self._inform("type", canonical(venue.first("type")))
            return

    def another_of_a_kind(self) -> None:
        """ "Another museum" wants a museum, though the last one was found by its name."""
        venue = self.town.venue(self.state.venue)
        by_name = venue and wants.constrains(self._held("name")) and not self._held("type")
        if venue and by_name and self._likely("reqalts") and not self._likely("inform", "deny"):
            self._inform("type", canonical(venue.first("type")))
        for mention in self.mentions:
            another = mention.start and self.words[mention.start - 1] in ("another", "other")
            exact = mention.slot in KIND_SLOTS and mention.sense.source in ("exact", "synonym")
            if another and exact and mention.values and not self._held(mention.slot):
                kinds = self.town.having(mention.slot, wants.any_of(mention.values))
                if kinds != self.town.everything and not self._likely("deny"):
                    self._inform(mention.slot, *mention.values)

    def food_of_another_kind(self) -> None:
        """After ice cream, "a kebab" is no wish for an ice cream parlour that serves one."""
        informed = {meaning.slot: meaning.values for meaning in self._likely("inform")}
        town, held = self.town, self._held("type")
        if "food" not in informed or "type" in informed or not wants.constrains(held):
            return
        serving, kind = (
            town.having("food", wants.any_of(informed["food"])),
            town.having("type", held),
        )
        if serving and not serving & kind and kind & town.implied_by("food"):
            self._inform(
                "type", *(t for t in town.ontology.types if town.having("type", t) & serving)
            )

    def question_about_proposal(self) -> None:
        """Whoever asks for the phone number of what was put forward has accepted it."""
        objections = ("inform", "deny", "negate", "reqalts", "confirm")
        if self.state.proposal and self._asks_about_a_venue() and not self._likely(*objections):
            self.chances[Meaning("affirm")] = 1.0
