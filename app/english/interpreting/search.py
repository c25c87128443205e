"""One errand of a turn, as its acts are gathered."""

from app.dialogue.wishes import scope_of
from app.english.interpreting.sought import Sought, sought_by
from app.english.interpreting.tagged import Tagged
from app.english.writing.wording import KIND_SLOTS
from app.understanding.tagger import Span
from cicerone.acts import DONTCARE, Act, wish_act
from tourist_db import wants
from tourist_db.meaning import kinds
from tourist_db.meaning.concepts import SIGHT, WISHES
from tourist_db.meaning.kinds import Kinds
from tourist_db.meaning.wishes import bears_on
from tourist_db.town import VenueSet

MAX_KINDS = 24


class Search:
    """The functions of this folder add a span's acts to it; `finish` gives them all."""

    def __init__(self, said: Tagged) -> None:
        self.said, self.town = said, said.town
        self.sought = Sought()
        self.acts: list[Act] = []
        self.needs: list[str] = []
        """What its wishes imply, should no kind of place be named."""
        self.implied_ranges: list[Act] = []
        """The price range that "the cheapest" implies, if any match lies in it."""
        self._last_kind_end = 0

    def add_kind(self, span: Span) -> None:
        found = sought_by(self.said, span)
        gap = self.said.words[self._last_kind_end : span.start]
        either = "or" in gap or gap in (["and"], [","])
        self.sought = self.sought.joined(found, either, self.town)
        self._last_kind_end = span.end

    def note(self, words: str, concept: str, wanted: bool = True) -> None:
        """Add a wish that is no slot."""
        self.acts.append(wish_act(words, concept, wanted))
        if wanted and concept in WISHES and WISHES[concept].need:
            self.needs.append(WISHES[concept].need)

    def finish(self) -> list[Act]:
        """All that the errand comes to, with the kinds of place first."""
        sought = self.kinds()
        acts = [*self.sought.acts, *self.acts]
        the_only_kind = sought.values == (*self.town.ontology.types,) and not sought.values[1:]
        goes_unsaid = the_only_kind and acts and not self.said.state.errand.want("type")
        if not (self.wants("name") or goes_unsaid):
            acts[:0] = [Act("inform", sought.slot, kind) for kind in sought.values[:MAX_KINDS]]
        if sought and sought.slot == "type" and self.said.state.errand.want("category"):
            acts.append(Act("inform", "category", DONTCARE))
        if self.implied_ranges:
            stated = [
                (a.slot or "", a.value or "")
                for a in (*acts, *self.implied_ranges)
                if a.act == "inform"
            ]
            held = zip(self.said.state.errand.slots, self.said.state.errand.goals[0], strict=True)
            goal = dict(held) | {s: v for s, v in stated if self.town.can_search(s)}
            acts += self.implied_ranges[:1] if self.town.matching(goal.items()) else []
        return list(dict.fromkeys(acts))

    def own_scope(self) -> VenueSet:
        """The venues of the kind or cuisine that is sought; none if these spans name neither."""
        town = self.town
        if foods := self.wants("food"):
            return town.having("food", wants.any_of(foods)) or town.implied_by("food")
        dining = kinds.for_need("eat", town) if self.wants("wish:food") else Kinds()
        return (self.sought.kinds or dining).venues(town)

    def wants(self, slot: str) -> list[str]:
        acts = (*self.sought.acts, *self.acts)
        return [act.value or "" for act in acts if act.slot == slot and act.act == "inform"]

    def scope(self) -> VenueSet:
        """The venues of the kind that is sought or, with none named, of the errand in hand."""
        if self.sought.kinds:
            return self.sought.kinds.venues(self.town)
        if self.wants("food"):
            return self.town.implied_by("food")
        return scope_of(self.said.state, self.town)

    def kinds(self) -> Kinds:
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
        if (
            self.wants("wish:quick")
            and not sought.named
            and kinds.serves("eat", sought.kinds.values)
        ):
            return kinds.called((*sought.kinds.values, *WISHES["quick"].suits[:3]), town)
        needs = [SIGHT for act in sought.acts if act.slot == "wish:pastime"]
        if sought.doubtful and (self.needs or foods or len(town.ontology.types) == 1):
            sought = self.sought = Sought()
        if sought.kinds or foods or not (needs := [*self.needs, *needs]):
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
