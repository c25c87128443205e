"""Turns the spans of one errand into acts: by a slot where one means the same, else as a wish."""

from dataclasses import replace
from itertools import takewhile

from app.dialogue.wishes import scope_of
from app.english.glossary import glossary
from app.english.reading import references
from app.english.reading.amounts import read_amount
from app.english.reading.sought import Sought, sought_by
from app.english.reading.spotting import NEGATORS
from app.english.reading.tagged import Tagged
from app.english.reading.times import read_time
from app.english.words import FUNCTION_WORDS, PUNCTUATION, english
from app.english.writing.wording import KIND_SLOTS
from app.understanding.mentions import Sense
from app.understanding.tagger import Role, Span
from cicerone.acts import DONTCARE, Act, wish_act
from tourist_db import wants
from tourist_db.geography import ME, NEAREST
from tourist_db.meaning import kinds
from tourist_db.meaning.concepts import SIGHT, WISHES
from tourist_db.meaning.kinds import Kinds
from tourist_db.meaning.terms import terms
from tourist_db.meaning.wishes import Wish, bears_on, settle
from tourist_db.moments import NOW
from tourist_db.town import VenueSet
from tourist_db.vocabulary import CAPACITY, NEAR, OPEN, ORDER, PLACE, PRICE
from tourist_db.wants import NUMERIC_SLOTS

MAX_KINDS = 24
SURE_OF_ONE_WORD = 0.8
"""For a price range to be read into one word that the glossary does not give as one."""
PRICE_RANGES = ("free", "cheap", "moderate", "expensive")
ORDERS = {
    "cheapest": "cheapest", "dearest": "dearest", "best": "best", "mustsee": "best",
    "cheaper": "cheapest", "dearer": "dearest", "better": "best", "closer": "nearest",
}  # fmt: skip
COMPARATIVES = ("cheaper", "dearer", "better", "closer")
DROPPED_SLOTS = {
    "price": ("pricerange", PRICE), "area": ("area", PLACE, NEAR), "food": ("food",),
    "kind": ("type",), "stars": ("stars",),
}  # fmt: skip
_ABOUT_HOURS = frozenset({"open", "opens", "opened", "closed", "close", "closes", "shut", "late"})
_NEGATIONS = frozenset({"no", "not", "cant", "dont", "wont", "nothing"})
_ANY_PLACE = frozenset({"place", "spot"})
_WITHIN_A_WAIVER = frozenset({"need", "to", "have", "include", "be", "it", "any", "free", "a"})
_WHOLLY = frozenset(
    {"completely", "totally", "entirely", "ideally", "preferably", "entry", "admission"}
)
_NEAREST_WORDS = frozenset({"nearest", "closest"})


class Search:
    """Give it an errand's spans one by one, and then take its acts."""

    def __init__(self, said: Tagged) -> None:
        self.said, self.town = said, said.town
        self.sought = Sought()
        self._acts: list[Act] = []
        self._needs: list[str] = []
        """What its wishes imply, should no kind of place be named."""
        self._ranges: list[Act] = []
        """The price range that "the cheapest" implies, if any match lies in it."""
        self._times: list[Span] = []
        self._last_kind_end = 0

    def add(self, span: Span) -> None:
        said = self.said
        words = said.words_of(span)
        after_in = said.words[: span.start][-1:] in (["in"], ["on"]) and span.role != Role.UNWANTED
        if after_in and span.role != Role.DROPPED and self.town.places.find(" ".join(words)):
            self._place(span)
        elif _NEAREST_WORDS.issuperset(words) and span.role == Role.WISH and not said.venue:
            self._near(replace(span, role=Role.LANDMARK, concept="me"))
        elif (
            span.role == Role.KIND
            and _ANY_PLACE.issuperset(words)
            and said.words[: span.start][-1:] == ["a"]
        ):
            return
        elif references.names_a_venue(said, span):
            self._acts += references.venue_acts(said, span)
        elif span.role == Role.TIME:
            self._times.append(span)
        elif said.words[: span.start][-1:] == ["mind"] and any(
            s.values for s in self._senses(span)
        ):
            self._wish(span)  # not to mind Italian is to take it
        elif span.role == Role.WISH and self._is_not_needed(span):
            self._drop(span)
        elif span.role == Role.UNWANTED or self._is_plainly_refused(span):
            self._refuse(span)
        elif span.role == Role.DROPPED:
            self._drop(span)
        elif span.role == Role.LANDMARK:
            self._near(span)
        elif span.role in (Role.PLACE, Role.VENUE) or (not span.concept and self._is_place(span)):
            self._place(span)
        elif span.role == Role.KIND and not self._is_a_facility(span):
            self._kind(span)
        else:
            self._wish(span)

    def acts(self) -> list[Act]:
        sought = self._kinds()
        if self._times:
            self._time(self._times, sought.venues(self.town) or self._scope())
        acts = [*self.sought.acts, *self._acts]
        the_only_kind = sought.values == (*self.town.ontology.types,) and not sought.values[1:]
        if not (self.wants("name") or (the_only_kind and acts)):
            acts[:0] = [Act("inform", sought.slot, kind) for kind in sought.values[:MAX_KINDS]]
        if sought and sought.slot == "type" and self.said.state.errand.want("category"):
            acts.append(Act("inform", "category", DONTCARE))
        if self._ranges:
            stated = [
                (a.slot or "", a.value or "") for a in (*acts, *self._ranges) if a.act == "inform"
            ]
            held = zip(self.said.state.errand.slots, self.said.state.errand.goals[0], strict=True)
            goal = dict(held) | {s: v for s, v in stated if self.town.can_search(s)}
            acts += self._ranges[:1] if self.town.matching(goal.items()) else []
        return list(dict.fromkeys(acts))

    def own_scope(self) -> VenueSet:
        """The venues of the kind or cuisine that is sought; none if these spans name neither."""
        town = self.town
        if foods := self.wants("food"):
            return town.having("food", wants.any_of(foods)) or town.implied_by("food")
        dining = kinds.for_need("eat", town) if self.wants("wish:food") else Kinds()
        return (self.sought.kinds or dining).venues(town)

    def wants(self, slot: str) -> list[str]:
        acts = (*self.sought.acts, *self._acts)
        return [act.value or "" for act in acts if act.slot == slot and act.act == "inform"]

    def _scope(self) -> VenueSet:
        """The venues of the kind that is sought or, with none named, of the errand in hand."""
        if self.sought.kinds:
            return self.sought.kinds.venues(self.town)
        if self.wants("food"):
            return self.town.implied_by("food")
        return scope_of(self.said.state, self.town)

    def _kinds(self) -> Kinds:
        """The kinds to search among: those named, or else those that the wishes imply."""
        town, sought, errand = self.town, self.sought, self.said.state.errand
        in_hand = scope_of(self.said.state, town)
        if foods := self.wants("food"):
            # For dinner, or after ice cream, a kebab is found wherever it is served.
            serving = town.having("food", wants.any_of(foods))
            kind = sought.kinds.venues(town) if sought.kinds else in_hand
            if serving and not serving & kind and not sought.named:
                types = (t for t in town.ontology.types if town.having("type", t) & serving)
                return Kinds("type", tuple(types))
        needs = [WISHES[act.slot[5:]].need for act in sought.acts if act.slot == "wish:pastime"]
        if sought.doubtful and (self._needs or foods or len(town.ontology.types) == 1):
            sought = self.sought = Sought()
        if sought.kinds or foods or not (needs := [*self._needs, *needs]):
            return sought.kinds
        implied = kinds.for_need(needs[0], town)
        begun = any(wants.constrains(errand.want(slot)) for slot in (*KIND_SLOTS, "food", "name"))
        subjects = [w for c in ("food", "topic", "pastime") for w in self.wants(f"wish:{c}")]
        if begun and not (subjects and not in_hand & implied.venues(town)):
            return Kinds()
        if subjects and needs[0] == SIGHT and not bears_on(town, subjects[0], implied.venues(town)):
            # A museum may cover any subject, but what to do is not understood.
            return kinds.for_need("museum", town) if self.wants("wish:topic") else Kinds()
        return implied or Kinds("type", ("restaurant",) if self.wants("wish:food") else ())

    def _note(self, words: str, concept: str, wanted: bool = True) -> None:
        self._acts.append(wish_act(words, concept, wanted))
        if wanted and concept in WISHES and WISHES[concept].need:
            self._needs.append(WISHES[concept].need)

    def _is_place(self, span: Span) -> bool:
        of_other_slots = any(s.values and s.slot not in ("area", PLACE) for s in self._senses(span))
        return not of_other_slots and bool(references.place_of(self.said, span))

    @property
    def _has_landmark(self) -> bool:
        spans = (span for clause in self.said.clauses for span in clause.spans)
        return any(span.role == Role.LANDMARK and span.concept != "me" for span in spans)

    def _is_not_needed(self, span: Span) -> bool:
        """ "It doesn't need to have parking"."""
        before = self.said.words[max(span.start - 6, 0) : span.start]
        at = next((n for n, word in enumerate(before) if word in ("dont", "doesnt")), len(before))
        return "need" in before[at:] and _WITHIN_A_WAIVER.issuperset(before[at + 1 :])

    def _is_plainly_refused(self, span: Span) -> bool:
        """Whether a facility or cuisine comes straight after "without" or "anything but"."""
        words = self.said.words
        return span.role == Role.WISH and any(
            (mention.sense.role == "amenity" or mention.slot == "food")
            and (
                words[: mention.start][-1:] in (["without"], ["except"])
                or words[: mention.start][-2:] == ["anything", "but"]
            )
            for mention in self.said.phrases(span)
        )

    def _is_a_facility(self, span: Span) -> bool:
        senses = self._senses(span)
        return not span.concept and bool(senses) and all(s.role == "amenity" for s in senses)

    def _senses(self, span: Span) -> list[Sense]:
        return [s for s in self.said.senses(span) if s.role not in ("service", "pointer")]

    def _kind(self, span: Span) -> None:
        found = sought_by(self.said, span)
        gap = self.said.words[self._last_kind_end : span.start]
        either = "or" in gap or gap in (["and"], [","])
        self.sought = self.sought.joined(found, either, self.town)
        self._last_kind_end = span.end

    def _wish(self, span: Span) -> None:
        said, concept = self.said, span.concept
        senses = [sense for sense in self._senses(span) if sense.values]
        for sense in senses:
            # A slot of the town's own is better evidence than the tagger's guess at a concept.
            own = sense.role == "other" and sense.source == "exact" and sense.slot != NEAR
            if own and self.town.can_search(sense.slot) and self._covers(span, sense):
                refused = not NEGATORS.isdisjoint(said.words[max(span.start - 1, 0) : span.end])
                self._acts += said.acts("deny" if refused else "inform", sense.slot, sense.values)
                return
        ranges = [sense for sense in senses if sense.slot == "pricerange"]
        senses = [sense for sense in senses if sense not in ranges]
        free_of = "-free" in said.quote(span).lower() or said.words_of(span)[1:][-1:] == ["free"]
        free_of &= terms(said.phrase(span)) not in ((), ("free",)) and "for" not in said.words_of(
            span
        )
        free_of &= said.words_of(span)[0] not in _WHOLLY
        counts = concept in ("", *PRICE_RANGES) and any(map(str.isdecimal, said.words_of(span)))
        if ((counts or concept == "amount") and self._amount(span)) or concept == "amount":
            return
        if concept in COMPARATIVES and said.venue:
            self._acts = [act for act in self._acts if act.act != "reqalts"]
            self._acts.append(Act("reqalts", ORDER, concept))
        elif concept == "cheaper" and self.town.having("pricerange", "cheap") & self._scope():
            self._acts.append(Act("inform", "pricerange", "cheap"))
        elif concept in ORDERS:
            self._order(span)
        elif free_of and concept in ("", "food", *PRICE_RANGES):
            self._note(said.quote(span), "allergy")
        elif concept in PRICE_RANGES or (ranges and not concept):
            self._price(span, ranges)
        elif said.words_of(span)[0] == "any" and not senses and self._senses(span):
            self._drop(span)
        elif not self._by_slot(span, senses) and terms(said.phrase(span)):
            self._own_words(span)

    def _own_words(self, span: Span) -> None:
        said, concept = self.said, span.concept
        types = kinds.called([said.phrase(span)], self.town)
        if types and concept in ("topic", "food", "") and not self.sought.kinds:
            self.sought = Sought(types)
        elif concept == "food" and self._is_a_lacking_cuisine(span):
            self._acts.append(Act("inform", "food", terms(said.phrase(span))[0]))
        elif concept in WISHES and WISHES[concept].terms:
            self._note(self._common_words(span), concept)
        else:
            self._note(said.quote(span), concept if concept in WISHES else "")
            held = wants.constrains(said.state.errand.want("food"))
            if concept == "food" and held and not self.wants("food"):
                self._acts.append(Act("inform", "food", DONTCARE))

    def _is_a_lacking_cuisine(self, span: Span) -> bool:
        """A dish may be on any menu, but a people's cooking would be in the town's data."""
        first, *others = terms(self.said.phrase(span))
        of_a_people = not others and first.endswith(("ian", "ese", "ish", "can"))
        of_a_people &= first in english().proper or first not in english().known
        unheard_of = of_a_people and not settle(self.town, Wish(first, concept="food")).met
        return unheard_of and self.town.can_search("food")

    def _common_words(self, span: Span) -> str:
        """The visitor's words if they hold a term of the wish, else its usual name."""
        own, usual = set(terms(self.said.phrase(span))), WISHES[span.concept].terms
        plain = len(own) < 3 and any(own.issuperset(terms(term)) for term in usual)
        return self.said.quote(span) if plain else glossary().wishes[span.concept].name

    def _by_slot(self, span: Span, senses: list[Sense]) -> bool:
        """Take a wish as the want of a slot, if one means the same. Says whether that was all."""
        town, concept = self.town, span.concept
        common = Wish("", concept=concept)
        if common.rules.terms:
            slots = [slot for slot in town.ontology.values if town.ontology.is_yes_no(slot)]
            twin = next((slot for slot in slots if common.is_named_by(slot)), None)
            if twin and self._scope() & town.known(twin):
                self._acts.append(Act("inform", twin, "yes"))
                return False
            senses = [s for s in senses if s.slot == "food" and s.source == "exact"]
            senses = [s for s in senses if s.values[0] in town.ontology.values.get("food", ())]
        done = False
        for sense in senses:
            if sense.slot in KIND_SLOTS:
                if self.said.holds(sense) and not self.sought.kinds and concept:
                    self._kind(span)
                    return True
            elif sense.slot == "food":
                done |= self._food(sense, span)
            elif town.can_search(sense.slot) and self._covers(span, sense):
                self._acts += self.said.acts("inform", sense.slot, sense.values)
                done = sense.role != "amenity"
        return done

    def _covers(self, span: Span, sense: Sense) -> bool:
        """Whether a phrase is all that a span says, and not just one of its words."""
        words = self.said.words
        mention = next(m for m in self.said.phrases(span) if m.sense is sense)
        rest = [*words[span.start : mention.start], *words[mention.end : span.end]]
        return not set(terms(" ".join(rest))) - NEGATORS or span.concept == "food"

    def _food(self, sense: Sense, span: Span) -> bool:
        known = self.town.ontology.values.get("food", {})
        dish = glossary().dishes.issuperset(sense.values) or sense.source == "synonym"
        if sense.source != "reference" and not known.keys() & set(sense.values):
            if dish or not self.town.can_search("food"):
                return False
        elif not self._covers(span, sense):
            return False
        self._acts += self.said.acts("inform", "food", sense.values)
        [food, *others] = sense.values
        if not others and any(food != other and food in other.split() for other in known):
            self._note(food, "cuisine")  # where there is no plain French, modern French will do
        return True

    def _price(self, span: Span, senses: list[Sense]) -> None:
        said, words = self.said, self.said.words_of(span)
        values = tuple(value for sense in senses for value in sense.values)
        refused = span.concept == "cheap" and values == ("expensive",)
        refused |= bool(values) and not NEGATORS.isdisjoint(words) and span.concept not in values
        if not values and words[-2:] == ["price", "range"] and len(words) < 4:
            self._drop(replace(span, concept="price"))
            return
        if not values and len(words) == 1 and span.confidence < SURE_OF_ONE_WORD:
            return
        free = span.concept == "free" and "free" not in words and "nothing" not in words
        values = values or ("cheap" if free else span.concept,)
        if not self.town.can_search("pricerange"):
            # "Elegant" may be in a description, where "upmarket" is in no price range.
            own_words = not senses and span.concept == "expensive" and len(words) == 1
            self._note(*((words[0], "") if own_words else [span.concept or values[0]] * 2))
        elif refused:
            self._acts += said.acts("deny", "pricerange", values)
        else:
            self._acts += said.acts("inform", "pricerange", values)
            if values[0] in WISHES and not values[1:]:
                self._note(values[0], values[0])

    def _order(self, span: Span) -> None:
        order, can = ORDERS[span.concept], self.town.can_search
        if order in ("cheapest", "dearest") and not (can(PRICE) or can("pricerange")):
            self._note(order, "order")
            return
        self._acts.append(Act("inform", ORDER, order))
        ranges = [
            s for s in self._senses(span) if s.slot == "pricerange" and s.source != "reference"
        ]
        self._ranges += [Act("inform", s.slot, s.values[0]) for s in ranges if s.values]
        if span.concept == "mustsee":
            self._needs.append("sight")

    def _amount(self, span: Span) -> bool:
        town = self.town
        # The limit may lie just outside the span: "can't go *above 80*".
        words = self.said.words
        before = takewhile(
            lambda w: w not in PUNCTUATION, words[max(span.start - 3, 0) : span.start][::-1]
        )
        negated = "not " if not _NEGATIONS.isdisjoint(before) else ""
        text = self.said.quote(span)
        spaced = text if text[:1].isdecimal() and "star" not in text else text.replace("-", " ")
        negated += "table for " * (
            words[: span.start][-1:] == ["for"] and span.end - span.start == 1
        )
        amount = read_amount(negated + spaced, self.said.prompt.asked, town.searchable)
        bare = len(self.said.words) == 1 and self.said.prompt.asked not in (
            *NUMERIC_SLOTS,
            "pricerange",
        )
        if amount is None or bare:
            return False
        if town.known(amount.slot) & self._scope():
            self._acts.append(Act("inform", amount.slot, amount.value))
        elif amount.slot != CAPACITY and len(self.said.words_of(span)) > 1:
            self._note(self.said.quote(span), "amount")
        return True

    def _place(self, span: Span) -> None:
        said, town = self.said, self.town
        senses = [sense for sense in self._senses(span) if sense.values]
        if references.is_the_town(said, span) and not town.map.is_region:
            return
        if acts := references.place_of(said, span):
            self._acts += acts
        elif span.concept == "centre" and town.map.centre and not town.map.is_region:
            self._acts.append(Act("inform", ORDER, "nearest"))
        elif (near := references.landmark_of(said, span)) and town.can_place(near):
            self._acts.append(Act("inform", NEAR, near))
        elif any(sense.slot in KIND_SLOTS for sense in senses) and span.role == Role.VENUE:
            self._kind(span)
        elif senses and all(sense.slot == "food" for sense in senses):
            self._wish(span)
        elif senses and senses[0].slot == "area" and town.can_search("area"):
            self._acts += said.acts("inform", "area", senses[0].values)
        elif references.is_the_town(said, span):
            return
        elif town.map.is_region and span.concept != "centre":
            self._acts.append(Act("inform", PLACE, said.phrase(span)))
        else:
            self._note(said.quote(span), "place")

    def _near(self, span: Span) -> None:
        said, town = self.said, self.town
        for sense in self._senses(span):
            if sense.slot == "area" and sense.source == "reference" and said.venue:
                self._acts += said.acts("inform", "area", sense.values)
                return
        if (
            span.concept == "it"
            and not said.has_venue
            and (meant := references.place_meant(said, span))
        ):
            self.add(meant)
            return
        near = references.landmark_of(said, span)
        if span.concept == "me" and self._has_landmark:
            return  # the "nearest" of "the nearest pub to the castle"
        if span.concept and Act("reqalts", ORDER, "closer") in self._acts:
            return
        placed = near is not None and (near == ME or town.can_place(near))
        listed = near in town.ontology.values.get(NEAR, ())
        has_area = any(sense.slot == "area" and sense.values for sense in self._senses(span))
        places = (
            [] if (span.concept and not has_area) or listed else references.place_of(said, span)
        )
        if places and (not placed or places[0].slot == "area"):
            self._acts += places
            return
        if near and placed and town.can_search(NEAR):
            nearest = not _NEAREST_WORDS.isdisjoint(said.words) and not listed
            self._acts.append(Act("inform", NEAR, NEAREST + near if nearest else near))
        elif (venue := town.landmark(near or "") or said.venue) and span.concept == "it":
            self._acts += said.acts("inform", "area", tuple(venue.values("area")[:1]))
        elif not self.wants(NEAR):
            self._note(near or said.phrase(span), "near")

    def _time(self, spans: list[Span], venues: VenueSet) -> None:
        said = self.said
        words = [word for span in spans for word in said.words_of(span)]
        when = read_time(words) or read_time(said.words_of(spans[0]))
        when = when or (NOW if spans[0].concept == "now" else None)
        known = self.town.known(OPEN) & venues
        if said.state.speaks_of_events and not self._acts and not self.sought.kinds:
            self._acts.append(Act("inform", OPEN, when or " ".join(words)))
        elif not _ABOUT_HOURS.isdisjoint(said.words):
            self._acts.append(Act("inform" if known else "request", OPEN, when or " ".join(words)))
        elif when and known & ~kinds.for_need("sleep", self.town).venues(self.town):
            self._acts.append(Act("inform", OPEN, when))

    def _refuse(self, span: Span) -> None:
        said = self.said
        searched = [s for s in self._senses(span) if s.values and self.town.can_search(s.slot)]
        if span.concept == "name" and (names := references.venue_names(said, span)):
            self._acts += said.acts("deny", "name", names)
        elif searched:
            for sense in searched:
                yes_no = sense.role == "amenity"
                self._acts += said.acts(
                    "inform" if yes_no else "deny", sense.slot, ("no",) if yes_no else sense.values
                )
        elif acts := references.place_of(said, span):
            self._acts += [Act("deny", act.slot, act.value) for act in acts]
        elif terms(said.phrase(span)):
            self._note(said.quote(span), "", wanted=False)

    def _drop(self, span: Span) -> None:
        said, held = self.said, self.said.state.errand.want
        slots = [s.slot for s in self._senses(span) if self.town.can_search(s.slot)]
        first, *others = DROPPED_SLOTS.get(span.concept) or slots or [""]
        for slot in (first, *filter(held, others)):
            if self.town.can_search(slot):
                self._acts.append(Act("inform", slot, DONTCARE))
        words = set(said.words_of(span)) - FUNCTION_WORDS
        for wish in said.state.errand.wishes:
            if (span.concept and wish.concept == span.concept) or words & set(terms(wish.words)):
                self._acts.append(wish_act(DONTCARE, wish.concept))
                twins = [slot for slot in said.state.errand.slots if wish.is_about(slot)]
                self._acts += [Act("inform", slot, DONTCARE) for slot in twins]
