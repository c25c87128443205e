"""The belief update, after the Hidden Information State model (Young et al. 2007).

    b'(g') = k * prior(g') * sum over readings a and goals g that a turns into g' of
             confidence(a) * plausibility(a | g, prompt) * b(g) / prior(g)

A goal is split only when a reading names a value, so the belief holds just the partitions that
the dialogue has given cause for.
"""

import math
from operator import itemgetter

from app.dialogue.errands import revise_errand
from app.dialogue.hearing import Hearing, Reading
from app.dialogue.state import DialogueState, Goal
from app.dialogue.weights import TrackerWeights
from cicerone.acts import DONTCARE
from tourist_db import wants
from tourist_db.town import Town, VenueSet

MAX_GOALS = 8
MIN_PROBABILITY = 0.02
"""Relative to the top goal, as given out."""
MAX_EXCLUSIONS = 12
GROUNDED = 0.5
NEGLIGIBLE = 1e-12
PURPOSEFUL = frozenset({"request", "reqalts", "thankyou", "bye", "restart", "help"})
FILLERS = frozenset({"affirm", "ack", "hello", "repeat"})

Edit = tuple[int, str, float, float, float]
"""A column, its new want, and the plausibility of that if it is fresh, repeated or changed."""
Hypothesis = tuple[float, Goal, VenueSet]
"""A probability, a goal and the venues that match it."""

__all__ = ["GROUNDED", "Hypothesis", "TrackerWeights", "track"]


def track(
    state: DialogueState, hearing: Hearing, town: Town, weights: TrackerWeights, unlisted: float
) -> list[Hypothesis]:
    """Take one turn into the state's belief, and give the goals, likeliest first.

    `unlisted` is what the confidences of the N-best list leave short of 1.
    """
    _add_slots(state, hearing, town)
    update = _Update(state, hearing, town, weights)
    for reading in hearing.readings:
        update.add(reading)
    evidence = update.finish(hearing, unlisted)

    slots = state.slots
    ranked: list[Hypothesis] = []
    floor = total = 0.0
    for goal in sorted(evidence, key=evidence.__getitem__, reverse=True)[:MAX_GOALS]:
        if (mass := evidence[goal]) < floor:
            break
        if not (venues := town.matching(zip(slots, goal, strict=True))):
            mass *= weights.no_match
        ranked.append((mass, goal, venues))
        floor = floor or mass * MIN_PROBABILITY ** (1 / weights.temper)
        total += mass
    ranked.sort(key=itemgetter(0), reverse=True)

    before, top = state.goals[0], ranked[0][1]
    if before != top:
        state.friction += any(old and old != new for old, new in zip(before, top, strict=True))
    state.goals, state.evidence = [], []
    hopeless, temper, tempered = weights.no_match_kept / weights.no_match, weights.temper, 0.0
    for mass, goal, venues in ranked:
        state.goals.append(goal)
        state.evidence.append(mass / total if venues else mass / total * hopeless)
        tempered += mass**temper
    _ground(state, hearing)
    return [(mass**temper / tempered, goal, venues) for mass, goal, venues in ranked]


def _add_slots(state: DialogueState, hearing: Hearing, town: Town) -> None:
    spoken: list[str] = []
    for reading in hearing.readings:
        spoken += reading.wanted
        spoken += reading.denied
    if "affirm" in hearing.chance:
        spoken += [*hearing.prompt.confirming, *state.proposal]
    for slot in spoken:
        if slot not in state.slots and town.can_search(slot):
            state.slots.append(slot)
            state.goals = [(*goal, wants.UNSTATED) for goal in state.goals]
    if "type" in spoken and len(town.ontology.types) == 1:
        _assume_only_type(state, hearing, next(iter(town.ontology.types)))


def _assume_only_type(state: DialogueState, hearing: Hearing, kind: str) -> None:
    """Hearing the town's only type is no evidence, and should not split any goal."""
    column = state.slots.index("type")
    said = [reading for reading in hearing.readings if reading.wanted.get("type") == kind]
    if said and all(goal[column] in (wants.UNSTATED, kind) for goal in state.goals):
        state.goals = [(*goal[:column], kind, *goal[column + 1 :]) for goal in state.goals]
        for reading in said:
            del reading.wanted["type"]


class _Update:
    """Sums the evidence for each new goal over the readings and the old goals."""

    def __init__(
        self, state: DialogueState, hearing: Hearing, town: Town, weights: TrackerWeights
    ) -> None:
        self.state, self.prompt, self.town, self.weights = state, hearing.prompt, town, weights
        self.evidence: dict[Goal, float] = {}
        self.passive = self.listed = 0.0
        self.likeliest = hearing.confidence
        claimed = self.prompt.claimed
        self.claims = [(i, claimed[slot]) for i, slot in enumerate(state.slots) if slot in claimed]
        echo = weights.echoed_in_offer if self.prompt.offered else weights.echoed
        echo = 1.0 if self.prompt.confirming else echo
        self.objections: list[list[int]] = []
        """Per goal, the slots that its holder has just heard the system get wrong."""
        self.masses: list[float] = []
        for goal, mass in zip(state.goals, state.evidence, strict=True):
            wrong = []
            for column, values in self.claims:
                if (want := goal[column]) in values:
                    mass *= echo
                elif want and not wants.accepts(want, values):
                    wrong.append(column)
            self.objections.append(wrong)
            self.masses.append(mass)

    def add(self, reading: Reading) -> None:
        state, weights, intents = self.state, self.weights, reading.intents
        confidence = reading.confidence**weights.sharpness
        if reading.confidence < self.likeliest:
            confidence *= weights.lower_rank
        self.listed += confidence
        agreed = (self.prompt.confirming or state.proposal) if "affirm" in intents else None
        refused = "negate" in intents and self.claims and not self.prompt.no_match
        drops_name = "name" in state.slots and "name" not in reading.wanted
        drops_name = drops_name and bool(reading.wanted or "reqalts" in intents)
        if not (reading.wanted or reading.denied or agreed or refused or drops_name):
            fills = intents.isdisjoint(PURPOSEFUL)
            self.passive += confidence * (weights.filler if fills else weights.other_act)
            return

        edits = [self._edit(slot, want, reading) for slot, want in reading.wanted.items()]
        touched = [edit[0] for edit in edits]
        if not agreed and not intents.isdisjoint(FILLERS):
            confidence *= weights.with_filler
        if len(edits) > 1:
            confidence *= weights.further ** (len(edits) - 1)
        several = len(self.town.ontology.types) > 1 or state.last_action == "no_match"
        errands = reading.wanted and several
        evidence = self.evidence
        for old, mass, objections in zip(state.goals, self.masses, self.objections, strict=True):
            mass *= confidence
            goal = list(old)
            if drops_name:
                self._drop_name(goal)
            if errands and revise_errand(goal, state, reading, self.town):
                mass *= weights.changed
            if agreed:
                mass *= self._agree(goal, agreed, reading)
            if reading.denied:
                mass *= self._deny(goal, reading)
            if refused:
                mass *= self._refuse(goal, objections, touched)
            else:
                for column in objections:
                    if column not in touched:
                        mass *= weights.unchallenged
            for column, want, if_fresh, if_repeated, if_changed in edits:
                held = goal[column]
                mass *= if_repeated if held == want else if_changed if held else if_fresh
                goal[column] = want
            new = tuple(goal)
            evidence[new] = evidence.get(new, 0.0) + mass

    def finish(self, hearing: Hearing, unlisted: float) -> dict[Goal, float]:
        """Add what leaves every goal as it is."""
        state, weights, evidence = self.state, self.weights, self.evidence
        blank = max(hearing.unheard - unlisted, 0.0) ** weights.sharpness
        unheard, passive = blank * weights.unheard, self.passive
        if self.prompt.asked or self.prompt.no_match:
            unheard, passive = unheard * weights.evasive, passive * weights.evasive
        elif self.prompt.offered:
            unheard *= weights.unheard_after_offer
        if passive or blank > NEGLIGIBLE:
            for goal, mass, wrong in zip(state.goals, self.masses, self.objections, strict=True):
                stays = unheard + passive * weights.unchallenged ** len(wrong)
                evidence[goal] = evidence.get(goal, 0.0) + mass * stays
        total = sum(evidence.values())
        if total < NEGLIGIBLE:
            return dict(zip(state.goals, state.evidence, strict=True))
        if unlisted > NEGLIGIBLE:
            before = sum(state.evidence)
            plausibility = total / before / (self.listed + blank)
            stays = unlisted**weights.sharpness * plausibility**weights.unlisted
            for goal, mass in zip(state.goals, state.evidence, strict=True):
                evidence[goal] = evidence.get(goal, 0.0) + mass * stays
        return evidence

    def _edit(self, slot: str, want: str, reading: Reading) -> Edit:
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
            fresh = self._value_prior(slot, want, reading.confidence)
        repeat = weights.repeated
        if slot in prompt.claimed:
            change *= weights.changed_no_match if prompt.no_match else weights.changed_claimed
            repeat *= weights.repeated_back if want in prompt.claimed[slot] else 1
        if slot == prompt.asked:
            change *= weights.changed_when_asked
        if "negate" in reading.intents or "deny" in reading.intents:
            change *= weights.changed_with_no
        elif "reqalts" in reading.intents:
            change *= weights.changed_with_alternative
        elif slot in self.state.grounded and self.state.grounded[slot][1] >= GROUNDED:
            change *= weights.changed_grounded
        fresh *= context
        return self.state.slots.index(slot), want, fresh, context * repeat, fresh * change

    def _value_prior(self, slot: str, want: str, confidence: float) -> float:
        weights, town = self.weights, self.town
        counts = town.ontology.values.get(slot)
        if not counts:
            return 1.0
        prior: float = weights.variety ** math.log10(len(counts))
        count = counts.get(want)
        if count is None:
            count = town.having(slot, want).bit_count()
            prior *= weights.either if len(wants.values_of(want)) > 1 else 1
        # Few venues make a value less likely, but a confident reading overrules that.
        supply = (count + 0.5) / (count + 0.5 + sum(counts.values()) / len(counts))
        damping: float = min(2 * supply, 1) ** (weights.popularity * (1 - confidence) ** 2)
        return prior * damping

    def _drop_name(self, goal: list[str]) -> None:
        """A search by constraints, or for something else, ends a search by name."""
        column = self.state.slots.index("name")
        if not wants.is_exclusion(goal[column]):
            goal[column] = wants.UNSTATED

    def _agree(self, goal: list[str], agreed: dict[str, str], reading: Reading) -> float:
        plausibility = 1.0
        for column, slot in enumerate(self.state.slots):
            if slot in agreed and slot not in reading.wanted:
                if goal[column] == agreed[slot]:
                    plausibility *= self.weights.affirmed
                elif self.prompt.confirming:
                    plausibility *= (
                        self.weights.contradicted if goal[column] else self.weights.adopted
                    )
                goal[column] = agreed[slot]
        return plausibility

    def _deny(self, goal: list[str], reading: Reading) -> float:
        plausibility = 1.0
        for slot, values in reading.denied.items():
            column = self.state.slots.index(slot)
            held = goal[column]
            kept = set(wants.values_of(held)) if wants.constrains(held) else set()
            if wants.is_exclusion(held):
                revised = wants.none_of([*values, *sorted(kept)][:MAX_EXCLUSIONS])
            elif kept.difference(values):
                revised = wants.any_of(kept.difference(values))
            else:
                revised = wants.none_of(values)
                if kept:
                    plausibility *= self.weights.changed
            if slot not in reading.wanted:
                goal[column] = revised
                if slot not in self.prompt.claimed:
                    plausibility *= self.weights.denial
        return plausibility

    def _refuse(self, goal: list[str], objections: list[int], corrected: list[int]) -> float:
        """A no fits a goal that the system got wrong. Any other goal has to give something up."""
        if objections or corrected or self.prompt.offered:
            return 1.0
        held = [column for column, _ in self.claims if goal[column]]
        for column in held:
            goal[column] = wants.UNSTATED
        return self.weights.contradicted if len(held) == len(self.claims) else 1.0


def _ground(state: DialogueState, hearing: Hearing) -> None:
    """Note the top goal's wants that the visitor has now confirmed, or heard and let pass."""
    prompt = hearing.prompt
    if not (prompt.claimed or state.grounded):
        return
    for slot, want in zip(state.slots, state.goals[0], strict=True):
        known, sureness = state.grounded.get(slot, (want, 0.0))
        if known != want:
            del state.grounded[slot]
            sureness = 0.0
        if want and slot in prompt.claimed and wants.accepts(want, prompt.claimed[slot]):
            assent = 0.0
            for reading in hearing.readings:
                said = reading.wanted.get(slot)
                if slot in prompt.confirming:
                    agrees = said == want or (said is None and "affirm" in reading.intents)
                else:
                    agrees = said in (None, want) and "negate" not in reading.intents
                if agrees and slot not in reading.denied:
                    assent += reading.confidence
            if assent > sureness:
                state.grounded[slot] = want, assent
