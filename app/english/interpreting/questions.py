"""Turns a question about a venue into acts: a field where one answers it, else its own words."""

from dataclasses import replace

from app.english.glossary import glossary
from app.english.interpreting import references
from app.english.interpreting.costs import PRICE_RANGES
from app.english.interpreting.landmarks import HERE
from app.english.interpreting.tagged import Tagged
from app.english.reading.times import read_time
from app.english.writing.wording import KIND_SLOTS
from app.understanding.mentions import Mention, Sense
from app.understanding.tagger import Clause, Role, Span
from cicerone.acts import QUESTION, Act
from tourist_db import prices
from tourist_db.meaning.concepts import WISHES
from tourist_db.meaning.likeness import vector
from tourist_db.meaning.terms import terms
from tourist_db.meaning.wishes import Wish
from tourist_db.moments import NOW
from tourist_db.notes.finding import ON_THE_WHOLE
from tourist_db.notes.note import REVIEW
from tourist_db.venue import Venue
from tourist_db.vocabulary import DISTANCE, HOURS, NEAR, OPEN, PLACE, PRICE

FIELDS = {
    "phone": "phone", "address": "address", "postcode": "postcode", "website": "website",
    "email": "email", "hours": HOURS, "rating": "rating", "stars": "stars", "food": "food",
    "kind": "type", "area": "area", "name": "name", "description": "description",
    "price": PRICE, "distance": DISTANCE,
}  # fmt: skip
"""The slot that each of the tagger's concepts asks for."""
SAME_FIELD = 0.6
"""The least cosine between the words of a question and the name of a field that answers it."""
MAX_FIELDS_COMPARED = 12
_ASKING_PRICE = frozenset(
    {"how", "much", "what", "whats", "there", "room", "cost", "price", "night"}
)
_CONTACT = ("address", "phone", "postcode", "website", "email")
_TIME_LINKS = frozenset({"at", "after", "before", "until", "till", "by", "past", "on"})
_OPEN_ENDED = frozenset({"what", "when", "how", "which", "whats", "hours", "times"})
_OF_DURATION = frozenset(
    {"how", "long", "late", "early", "when", "is", "it", "are", "they", "does", "the"}
)
_ABOUT_HOURS = frozenset({"open", "opens", "opened", "closed", "close", "closes", "shut"})


def _overlaps(mention: Mention, spans: list[Span]) -> bool:
    return any(span.start < mention.end and mention.start < span.end for span in spans)


class Question:
    """One clause that asks about `venue`, which is None where it has yet to be found."""

    def __init__(self, said: Tagged, clause: Clause, venue: Venue | None) -> None:
        self.said, self.town, self.clause, self.venue = said, said.town, clause, venue
        self._own_words = [Act("request", QUESTION, said.quote(clause))]

    def acts(self, spans: list[Span]) -> list[Act]:
        """For the clause's spans, less those that name the venue."""
        times = [span for span in spans if span.role == Role.TIME]
        landmarks = [span for span in spans if span.role == Role.LANDMARK]
        asked = [span for span in spans if span not in times and span not in landmarks]
        concepts = {span.concept for span in asked}
        acts: list[Act] = []
        if "distance" in concepts or (landmarks and not asked):
            places = [span for span in asked if span.role == Role.PLACE]
            acts += self._distance(next(iter(landmarks or places), None))
            asked = [span for span in asked if span.concept != "distance" and span not in places]
        if "hours" in concepts or (times and not asked):
            acts += self._hours(times)
            # In "when do they open for dinner?", dinner is no question of its own.
            asked = [s for s in asked if s.concept != "hours" and not self._is_a_meal(s)]
        for span in asked:
            acts += self._about(span)
        unmarked = (m for m in self.said.phrases(self.clause) if not _overlaps(m, spans))
        named = [m.slot for m in unmarked if self.said.words[m.start] == m.slot in _CONTACT]
        acts += [Act("request", slot) for slot in named] if acts else []
        return list(dict.fromkeys(acts)) or self.named_fields() or self._own_words

    def named_fields(self) -> list[Act]:
        """With nothing marked, the usual fields that the clause names: "where's that?"."""
        senses = (mention.sense for mention in self.said.phrases(self.clause))
        slots = [PRICE if s.slot == "pricerange" else s.slot for s in senses if not s.values]
        return [Act("request", slot) for slot in dict.fromkeys(slots) if slot in FIELDS.values()]

    def _is_a_meal(self, span: Span) -> bool:
        return not span.concept and any(s.slot in KIND_SLOTS for s in self.said.senses(span))

    def _has(self, slot: str) -> bool:
        return slot in (self.venue.facts if self.venue else self.town.ontology.coverage)

    def _distance(self, origin: Span | None) -> list[Act]:
        said = self.said
        vehicles = [m for m in said.phrases(self.clause) if m.values == ("transport",)]
        if (vehicles or not {"get", "transport"}.isdisjoint(said.words)) and self._has("transport"):
            return [Act("request", "address"), Act("request", "transport")]
        others = [v for v in (*said.state.listed, *said.state.offered) if v != said.state.venue]
        if "apart" in said.words and others and (other := self.town.venue(others[-1])):
            return [Act("request", DISTANCE, self.town.near_want(other))]
        if origin is None or origin.concept in ("centre", "it"):
            directions = "address" if self._has("address") and not self._located() else DISTANCE
            far = not {"far", "long", "minutes", "near", "close"}.isdisjoint(said.words)
            centre = "centre" if origin and origin.concept == "centre" else None
            acts = [Act("request", DISTANCE if far else directions, centre)]
            return acts if far or not self._has("address") else [Act("request", "address"), *acts]
        near = references.landmark_of(said, origin) or said.phrase(origin)
        if near in self.town.ontology.values.get(NEAR, ()):
            return [Act("confirm", NEAR, near)]
        here = self.venue and near == self.town.near_want(self.venue)
        return [Act("request", DISTANCE, HERE if here else near)]

    def _located(self) -> bool:
        return bool(self.venue and self.venue.position)

    def _hours(self, times: list[Span]) -> list[Act]:
        words = self.said.words_of(self.clause)
        open_ended = not _OPEN_ENDED.isdisjoint(words)
        acts = [Act("request", HOURS)] if open_ended else []
        for whole in self._alternatives(replace(times[0], end=times[-1].end)) if times else ():
            lead = self.said.words[max(whole.start - 1, 0) : whole.start]
            said = [*(w for w in lead if w in _TIME_LINKS), *self.said.words_of(whole)]
            when = read_time(said) or (whole.concept == "now" and NOW)
            if when or not open_ended:
                acts.append(Act("request", OPEN, when or self.said.phrase(whole)))
        if acts:
            return acts
        return [Act("request", OPEN, NOW) if _ABOUT_HOURS & {*words} else Act("request", HOURS)]

    def _alternatives(self, times: Span) -> list[Span]:
        """Split times at "or" and "and": "on Tuesday at eight" is one, "Monday or Friday" two."""
        words = self.said.words
        joins = [at for at in range(times.start, times.end) if words[at] in ("or", "and")]
        if "between" in words[max(times.start - 1, 0) : times.end]:
            joins = []
        bounds = zip([times.start, *(at + 1 for at in joins)], [*joins, times.end], strict=True)
        return [replace(times, start=start, end=end) for start, end in bounds if start < end]

    def _about(self, span: Span) -> list[Act]:
        said, concept = self.said, span.concept
        if span.role == Role.PLACE or (not concept and self.town.places.find(said.phrase(span))):
            places = references.place_of(said, span)
            checks = [Act("confirm", act.slot, act.value) for act in places[:1]]
            return checks or [Act("request", "area" if self._has("area") else "address")]
        if concept in ("price", "amount", "cheaper", "cheapest", *PRICE_RANGES):
            return self._price(span)
        if concept in ("rating", "stars", "best", "better"):
            own, other = ("stars", "rating") if concept == "stars" else ("rating", "stars")
            known = [slot for slot in (own, other) if self._has(slot)]
            notes = self.town.notes.about(self.venue.id) if self.venue else ()
            reviewed = own == "rating" and any(note.kind == REVIEW for note in notes)
            opinions = [Act("request", QUESTION, ON_THE_WHOLE)] if reviewed else []
            return [Act("request", slot) for slot in known[:1]] + opinions or [Act("request", own)]
        if span.role == Role.ASKED and concept == "area":
            within_town = self._has("area") and not self.town.map.is_region
            acts = [Act("request", "area" if within_town or not self.venue else PLACE)]
            plain = any(sense.slot == "area" for sense in said.senses(span))
            return acts if plain or not self._has("address") else [Act("request", "address"), *acts]
        if concept == "food" and span.role == Role.ASKED and self._asks_about_a_dish(span):
            return self._by_lexicon(span) or self._own_words
        kinds = (m for m in said.phrases(span) if m.values and m.slot in KIND_SLOTS)
        subject = set(said.words_of(span)) - _OF_DURATION - {said.words[m.start] for m in kinds}
        if not concept and subject and subject <= _ABOUT_HOURS:
            return self._hours([])
        if span.role == Role.ASKED and concept in FIELDS:
            return [Act("request", FIELDS[concept])]
        asked = set(terms(said.phrase(span)))
        exact = [s for s in self.town.ontology.values if asked and set(terms(s)) == asked]
        if exact and self.town.ontology.is_yes_no(exact[0]) and asked != {concept}:
            return [Act("confirm", exact[0], "yes")] if self._has(exact[0]) else self._own_words
        if concept in WISHES and WISHES[concept].terms:
            wish = Wish("", concept=concept)
            facts = self.venue.facts if self.venue else self.town.ontology.coverage
            if slot := next((slot for slot in facts if wish.is_named_by(slot)), None):
                return [Act("confirm", slot, "yes")]
        if self._names_a_price(span):
            return [Act("request", PRICE)]
        return self._by_lexicon(span) or self._by_field_name(span) or self._own_words

    def _asks_about_a_dish(self, span: Span) -> bool:
        """ "Could they do a cake?" wants a yes or a no, which naming the cuisine does not give."""
        words = self.said.words_of(self.clause)
        names_the_field = any(not sense.values for sense in self.said.senses(span))
        return len(words) > 3 and _OPEN_ENDED.isdisjoint(words) and not names_the_field

    def _names_a_price(self, span: Span) -> bool:
        """Whether it asks for a kind of price that the venue has: "what's a double there?"."""
        texts = prices.texts_of(self.venue) if self.venue else []
        priced = {term for text in texts for term in terms(prices.read(text).kind or "")}
        own = set(terms(self.said.phrase(span))) - _ASKING_PRICE
        return bool(priced & own) and own <= priced

    def _price(self, span: Span) -> list[Act]:
        said, venue = self.said, self.venue
        words = said.words_of(self.clause)
        ranges = [s.values[0] for s in said.senses(span) if s.slot == "pricerange" and s.values]
        checked = next((r for r in (*ranges, span.concept) if r in PRICE_RANGES), None)
        if checked and self._has("pricerange"):
            return [Act("confirm", "pricerange", checked)]
        if span.concept == "amount" and not {"star", "stars"}.isdisjoint(words):
            return [Act("request", "stars")]
        priced = bool(prices.texts_of(venue)) if venue else self.town.can_search(PRICE)
        ranged = self._has("pricerange") and ("range" in words or not priced)
        return [Act("request", "pricerange" if ranged else PRICE)]

    def _by_lexicon(self, span: Span) -> list[Act]:
        """Where one phrase of the town's is all that a span says."""
        said = self.said
        for mention in said.phrases(span):
            if (
                mention.slot == "pricerange"
                and not mention.values
                and len(terms(said.phrase(span))) < 2
            ):
                return [Act("request", PRICE)]
            rest = [*said.words[span.start : mention.start], *said.words[mention.end : span.end]]
            for sense in () if terms(" ".join(rest)) else (mention.sense, *mention.rivals):
                # "Is there a cafe?" is answered yes by a venue that is one too, and never no.
                checked = span.role != Role.ASKED or sense.slot not in KIND_SLOTS
                checked |= bool(self.venue and sense.values and self._is(sense))
                if not (self._has(sense.slot) and checked):
                    continue
                if sense.slot == "food" and sense.values and not self._is_cuisine(sense.values):
                    continue
                return said.acts("confirm" if sense.values else "request", sense.slot, sense.values)
        return []

    def _is(self, kind: Sense) -> bool:
        own = self.town.set_of_ids([self.venue.id] if self.venue else [])
        return bool(own & self.town.having(kind.slot, kind.values[0]))

    def _is_cuisine(self, foods: tuple[str, ...]) -> bool:
        """A venue's cuisine says that it is not Thai, but not that it has no pizza."""
        return any(map(self._is_served, foods)) or glossary().peoples.issuperset(foods)

    def _is_served(self, food: str) -> bool:
        return self.venue is not None and food in map(str.lower, self.venue.values("food"))

    def _by_field_name(self, span: Span) -> list[Act]:
        """A field of the venue's that no word list knows: "the awards", "which metro"."""
        if self.venue is None:
            return []
        phrase = self.said.phrase(span)
        own = [slot for slot in self.venue.facts if slot not in FIELDS.values()]
        for slot in own:
            if terms(phrase) and set(terms(phrase)) == set(terms(slot)):
                yes_no = self.town.ontology.is_yes_no(slot)
                return [Act("confirm", slot, "yes") if yes_no else Act("request", slot)]
        told = [slot for slot in own if not self.town.ontology.is_yes_no(slot)]
        told = [slot for slot in told if slot not in ("pricerange", "entrance fee", "city")]
        likeness = {s: float(vector(s) @ vector(phrase)) for s in told[:MAX_FIELDS_COMPARED]}
        best = max(likeness, key=likeness.__getitem__, default=None)
        return [Act("request", best)] if best and likeness[best] >= SAME_FIELD else []
