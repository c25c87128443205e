"""The sum in the belief update: how well each reading fits each goal, and what it makes of it."""

import math

from app.dialogue.belief.errands import errand_of, revise_errand
from app.dialogue.belief.observation import Observation, Reading
from app.dialogue.belief.weights import TrackerWeights
from app.dialogue.state import GROUNDED, DialogueState, Partition
from cicerone.acts import DONTCARE
from tourist_db import wants
from tourist_db.town import Town
from tourist_db.wants import Want

MAX_EXCLUSIONS = 12
NEGLIGIBLE = 1e-12
PURPOSEFUL = frozenset({"request", "reqalts", "thankyou", "bye", "restart", "help"})
FILLERS = frozenset({"affirm", "ack", "hello", "repeat"})

Edit = tuple[int, Want, float, float, float]
"""A column, its new want, and the plausibility of that if it is fresh, repeated or changed."""


def weigh(
    state: DialogueState, observation: Observation, town: Town, weights: TrackerWeights
) -> dict[Partition, float]:
    """The evidence for each new goal, summed over the readings and the old goals."""
    update = _Update(state, observation, town, weights)
    for reading, confidence in observation.readings:
        update.add(reading, confidence)
    return update.finish(observation)


class _Update:
    __slots__ = (
        "claims", "evidence", "held", "likeliest", "listed", "passive", "prompt", "state", "town",
        "weights",
    )  # fmt: skip

    def __init__(
        self, state: DialogueState, observation: Observation, town: Town, weights: TrackerWeights
    ) -> None:
        prompt = observation.prompt
        self.state, self.prompt, self.town, self.weights = state, prompt, town, weights
        self.evidence: dict[Partition, float] = {}
        self.passive = self.listed = 0.0
        self.likeliest = observation.confidence
        self.claims: list[tuple[int, list[str]]] = []
        if claimed := prompt.claimed:
            for column, slot in enumerate(state.errand.slots):
                if slot in claimed:
                    self.claims.append((column, claimed[slot]))
        echo = weights.echoed_in_offer if prompt.offered else weights.echoed
        echo = 1.0 if prompt.confirming else echo
        self.held: list[tuple[Partition, float, list[int]]] = []
        """Each old goal, its mass, and the slots that its holder heard the system get wrong."""
        for row, goal in enumerate(state.errand.goals):
            mass, wrong = state.errand.evidence[row], []
            for column, values in self.claims:
                if (want := goal[column]) in values:
                    mass *= echo
                elif want and not wants.accepts(want, values):
                    wrong.append(column)
            self.held.append((goal, mass, wrong))

    def add(self, reading: Reading, heard: float) -> None:
        state, weights = self.state, self.weights
        intents, wanted = reading.intents, reading.wanted
        confidence = heard**weights.sharpness
        if heard < self.likeliest:
            confidence *= weights.lower_rank
        self.listed += confidence
        agreed = (self.prompt.confirming or state.proposal) if "affirm" in intents else None
        refused = "negate" in intents and self.claims and not self.prompt.no_match
        drops_name = "name" in state.errand.slots and "name" not in wanted
        drops_name = drops_name and bool(wanted or "reqalts" in intents)
        if not (wanted or reading.denied or agreed or refused or drops_name):
            fills = intents.isdisjoint(PURPOSEFUL)
            self.passive += confidence * (weights.filler if fills else weights.other_act)
            return

        edits, touched = [], []
        for slot, want in wanted.items():
            touched.append(column := state.errand.slots.index(slot))
            edits.append(self._edit(column, slot, want, intents, heard))
        if not agreed and not intents.isdisjoint(FILLERS):
            confidence *= weights.with_filler
        if len(edits) > 1:
            confidence *= weights.further ** (len(edits) - 1)
        errand = errand_of(reading, state, self.town)
        evidence = self.evidence
        for old, mass, objections in self.held:
            mass *= confidence
            goal = [*old]
            if drops_name:
                self._drop_name(goal)
            if errand is not None and revise_errand(goal, state, reading, errand, self.town):
                mass *= weights.changed
            if agreed:
                mass *= self._agree(goal, agreed, reading)
            if reading.denied:
                mass *= self._deny(goal, reading)
            if refused:
                mass *= self._refuse(goal, objections, touched)
            elif objections:
                for column in objections:
                    if column not in touched:
                        mass *= weights.unchallenged
            for column, want, if_fresh, if_repeated, if_changed in edits:
                held = goal[column]
                mass *= if_repeated if held == want else if_changed if held else if_fresh
                goal[column] = want
            new = tuple(goal)
            evidence[new] = evidence.get(new, 0.0) + mass

    def finish(self, observation: Observation) -> dict[Partition, float]:
        """Add what leaves every goal as it is."""
        state, weights, evidence = self.state, self.weights, self.evidence
        unlisted = observation.unlisted
        blank = (
            (observation.unheard - unlisted) ** weights.sharpness
            if observation.unheard > unlisted
            else 0.0
        )
        unheard, passive = blank * weights.unheard, self.passive
        if self.prompt.asked or self.prompt.no_match:
            unheard, passive = unheard * weights.evasive, passive * weights.evasive
        elif self.prompt.offered:
            unheard *= weights.unheard_after_offer
        if passive or blank > NEGLIGIBLE:
            for goal, mass, wrong in self.held:
                stays = unheard + passive * weights.unchallenged ** len(wrong)
                evidence[goal] = evidence.get(goal, 0.0) + mass * stays
        total = sum(evidence.values())
        if total < NEGLIGIBLE:
            return dict(zip(state.errand.goals, state.errand.evidence, strict=True))
        if unlisted > NEGLIGIBLE:
            before = sum(state.errand.evidence)
            plausibility = total / before / (self.listed + blank)
            stays = unlisted**weights.sharpness * plausibility**weights.unlisted
            for row, goal in enumerate(state.errand.goals):
                evidence[goal] = evidence.get(goal, 0.0) + state.errand.evidence[row] * stays
        return evidence

    def _edit(self, column: int, slot: str, want: Want, intents: set[str], heard: float) -> Edit:
        weights, prompt = self.weights, self.prompt
        context = 1.0
        if prompt.asked:
            context = weights.asked if slot == prompt.asked else weights.unasked
        elif prompt.offered:
            context = weights.after_offer
        elif not prompt.claimed and not prompt.wrapping_up:
            context = weights.opening
        change = weights.changed
        if want == DONTCARE:
            fresh = weights.dontcare * (1 if slot == prompt.asked else weights.dontcare_unasked)
            change *= weights.changed_to_dontcare
        elif slot == "name":
            fresh = weights.by_name
        else:
            fresh = self._value_prior(slot, want, heard)
        repeat = weights.repeated
        if slot in prompt.claimed:
            change *= weights.changed_no_match if prompt.no_match else weights.changed_claimed
            repeat *= weights.repeated_back if want in prompt.claimed[slot] else 1
        if slot == prompt.asked:
            change *= weights.changed_when_asked
        if "negate" in intents or "deny" in intents:
            change *= weights.changed_with_no
        elif "reqalts" in intents:
            change *= weights.changed_with_alternative
        elif slot in self.state.errand.grounded and self.state.errand.grounded[slot][1] >= GROUNDED:
            change *= weights.changed_grounded
        fresh *= context
        return column, want, fresh, context * repeat, fresh * change

    def _value_prior(self, slot: str, want: Want, confidence: float) -> float:
        weights, town = self.weights, self.town
        counts = town.ontology.values.get(slot)
        if not counts:
            return 1.0
        prior: float = weights.variety ** math.log10(len(counts))
        count = counts.get(want) if isinstance(want, str) else None
        if count is None:
            count = town.having(slot, want).bit_count()
            prior *= weights.either if len(wants.values_of(want)) > 1 else 1
        # Few venues make a value less likely, but a confident reading overrules that.
        supply = (count + 0.5) / (count + 0.5 + town.usual_count[slot])
        if supply < 0.5:
            prior *= (2 * supply) ** (weights.popularity * (1 - confidence) ** 2)
        return prior

    def _drop_name(self, goal: list[Want]) -> None:
        """A search by constraints, or for something else, ends a search by name."""
        column = self.state.errand.slots.index("name")
        if not wants.is_exclusion(goal[column]):
            goal[column] = wants.UNSTATED

    def _agree(self, goal: list[Want], agreed: dict[str, str], reading: Reading) -> float:
        plausibility = 1.0
        for column, slot in enumerate(self.state.errand.slots):
            if slot in agreed and slot not in reading.wanted:
                if goal[column] == agreed[slot]:
                    plausibility *= self.weights.affirmed
                elif self.prompt.confirming:
                    plausibility *= (
                        self.weights.contradicted if goal[column] else self.weights.adopted
                    )
                goal[column] = agreed[slot]
        return plausibility

    def _deny(self, goal: list[Want], reading: Reading) -> float:
        plausibility = 1.0
        for slot, values in reading.denied.items():
            if slot in reading.wanted:
                # "Not cheap, moderate" is one change, which the new value's edit weighs.
                plausibility *= self.weights.contradicted if reading.wanted[slot] in values else 1
                continue
            column = self.state.errand.slots.index(slot)
            held = goal[column]
            listed = wants.constrains(held) and not isinstance(held, wants.Bound)
            kept = set(wants.values_of(held)) if listed else set()
            revised: Want
            if wants.is_exclusion(held):
                revised = wants.none_of([*values, *sorted(kept)][:MAX_EXCLUSIONS])
            elif kept.difference(values):
                revised = wants.any_of(kept.difference(values))
            else:
                revised = wants.none_of(values)
                if kept:
                    plausibility *= self.weights.changed
            goal[column] = revised
            if slot not in self.prompt.claimed:
                plausibility *= self.weights.denial
        return plausibility

    def _refuse(self, goal: list[Want], objections: list[int], corrected: list[int]) -> float:
        """A no fits a goal that the system got wrong. Any other goal has to give something up."""
        if objections or corrected or self.prompt.offered:
            return 1.0
        held = [column for column, _ in self.claims if goal[column]]
        for column in held:
            goal[column] = wants.UNSTATED
        return self.weights.contradicted if len(held) == len(self.claims) else 1.0
