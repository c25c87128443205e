"""The belief update, after the Hidden Information State model (Young et al. 2007).

    b'(g') = k * prior(g') * sum over readings a and goals g that a turns into g' of
             confidence(a) * plausibility(a | g, prompt) * b(g) / prior(g)

A goal is split only when a reading names a value, so the belief holds just the partitions that
the dialogue has given cause for.
"""

from dataclasses import dataclass
from operator import itemgetter

from app.dialogue.errands import revise_errand
from app.dialogue.hearing import Hearing, Reading
from app.dialogue.state import DialogueState, Goal
from cicerone.acts import DONTCARE
from tourist_db import wants
from tourist_db.town import Town, VenueSet

MAX_GOALS = 10
MIN_PROBABILITY = 0.004
MAX_EXCLUSIONS = 12
GROUNDED = 0.5

Hypothesis = tuple[float, Goal, VenueSet]
"""A probability, a goal and the venues that match it."""


@dataclass(frozen=True, slots=True)
class TrackerWeights:
    """Plausibilities, each relative to a visitor who states a value for a fresh slot."""

    sharpness: float = 1.0
    """The power to which confidences are raised."""
    unheard: float = 0.7
    """The truth is in no reading."""
    other_act: float = 1.0
    """A reading that states no value."""
    asked: float = 2.0
    """A value for the slot that was asked about."""
    repeated: float = 3.0
    """The value that the goal already holds."""
    dontcare: float = 1.0
    by_name: float = 0.7
    popularity: float = 0.1
    """The power of a value's share of the venues, relative to an average value's."""
    changed: float = 0.5
    """Another value than the goal holds."""
    changed_grounded: float = 0.25
    """The same, where the visitor had agreed to the old one."""
    changed_on_cue: float = 1.0
    """The same, after no match, or with a no or a request for something else."""
    unchallenged: float = 0.35
    """Letting a wrong value pass."""
    affirmed: float = 3.0
    """A yes to what the goal holds."""
    contradicted: float = 0.1
    """A no to what the goal holds, or a yes to what it doesn't."""
    denial: float = 0.5
    """Ruling out a value that the system had not mentioned."""
    no_match: float = 0.5
    """The prior of a goal that no venue meets."""


def track(
    state: DialogueState, hearing: Hearing, town: Town, weights: TrackerWeights
) -> list[Hypothesis]:
    """Take one turn into the state's belief, and give the goals, likeliest first."""
    _add_slots(state, hearing, town)
    update = _Update(state, hearing, town, weights)
    for reading in hearing.readings:
        update.add(reading)
    evidence = update.finish()

    slots = state.slots
    ranked = []
    for goal, mass in evidence.items():
        venues = town.matching(zip(slots, goal, strict=True))
        ranked.append((mass if venues else mass * weights.no_match, goal, venues))
    ranked.sort(key=itemgetter(0), reverse=True)
    floor = ranked[0][0] * MIN_PROBABILITY
    ranked = [entry for entry in ranked[:MAX_GOALS] if entry[0] >= floor]
    total = sum([entry[0] for entry in ranked])

    before, top = state.goals[0], ranked[0][1]
    if before != top:
        state.friction += any(old and old != new for old, new in zip(before, top, strict=True))
    state.goals = [entry[1] for entry in ranked]
    state.evidence = [evidence[goal] / total for goal in state.goals]
    _ground(state, hearing)
    return [(mass / total, goal, venues) for mass, goal, venues in ranked]


def _add_slots(state: DialogueState, hearing: Hearing, town: Town) -> None:
    spoken = [slot for reading in hearing.readings for slot in (*reading.wanted, *reading.denied)]
    if "affirm" in hearing.chance:
        spoken += [*hearing.prompt.confirming, *state.proposal]
    for slot in spoken:
        if slot not in state.slots and town.can_search(slot):
            state.slots.append(slot)
            state.goals = [(*goal, wants.UNSTATED) for goal in state.goals]


class _Update:
    """Sums the evidence for each new goal over the readings and the old goals."""

    def __init__(
        self, state: DialogueState, hearing: Hearing, town: Town, weights: TrackerWeights
    ) -> None:
        self.state, self.prompt, self.town, self.weights = state, hearing.prompt, town, weights
        self.evidence: dict[Goal, float] = {}
        self.unheard = hearing.unheard**weights.sharpness * weights.unheard
        self.passive = 0.0
        self.claims = [
            (column, hearing.prompt.claimed[slot])
            for column, slot in enumerate(state.slots)
            if slot in hearing.prompt.claimed
        ]
        self.objections = [
            [
                column
                for column, values in self.claims
                if (want := goal[column]) and want not in values and not wants.accepts(want, values)
            ]
            for goal in state.goals
        ]
        """Per goal, the slots that its holder has just heard the system get wrong."""

    def add(self, reading: Reading) -> None:
        state, weights, intents = self.state, self.weights, reading.intents
        confidence = reading.confidence**weights.sharpness
        agreed = (self.prompt.confirming or state.proposal) if "affirm" in intents else None
        refused = "negate" in intents and self.claims and not self.prompt.no_match
        drops_name = "name" in state.slots and "name" not in reading.wanted
        drops_name = drops_name and bool(reading.wanted or "reqalts" in intents)
        if not (reading.wanted or reading.denied or agreed or refused or drops_name):
            self.passive += confidence * weights.other_act
            return

        edits = [self._edit(slot, want, reading) for slot, want in reading.wanted.items()]
        touched = [edit[0] for edit in edits]
        errands = reading.wanted and len(self.town.ontology.types) > 1
        evidence = self.evidence
        for old, mass, objections in zip(state.goals, state.evidence, self.objections, strict=True):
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
            for column, want, if_fresh, if_changed in edits:
                held = goal[column]
                mass *= weights.repeated if held == want else if_changed if held else if_fresh
                goal[column] = want
            new = tuple(goal)
            evidence[new] = evidence.get(new, 0.0) + mass

    def finish(self) -> dict[Goal, float]:
        state, evidence = self.state, self.evidence
        if self.unheard or self.passive:
            for goal, mass, wrong in zip(state.goals, state.evidence, self.objections, strict=True):
                stays = self.unheard + self.passive * self.weights.unchallenged ** len(wrong)
                evidence[goal] = evidence.get(goal, 0.0) + mass * stays
        if any(evidence.values()):
            return evidence
        return dict(zip(state.goals, state.evidence, strict=True))

    def _edit(self, slot: str, want: str, reading: Reading) -> tuple[int, str, float, float]:
        """A slot's column and new want, and their plausibility if fresh and if changed."""
        weights, prompt = self.weights, self.prompt
        if want == DONTCARE:
            fresh = weights.dontcare
        elif slot == "name":
            fresh = weights.by_name
        else:
            fresh = self._popularity(slot, want) ** weights.popularity
        if slot == prompt.asked:
            fresh *= weights.asked
        if prompt.no_match or not reading.intents.isdisjoint(("negate", "deny", "reqalts")):
            change = weights.changed_on_cue
        elif self.state.grounded.get(slot, ("", 0.0))[1] >= GROUNDED:
            change = weights.changed_grounded
        else:
            change = weights.changed
        return self.state.slots.index(slot), want, fresh, fresh * change

    def _popularity(self, slot: str, want: str) -> float:
        counts = self.town.ontology.values.get(slot)
        if not counts:
            return 1.0
        count = counts.get(want) or self.town.having(slot, want).bit_count()
        return (count + 1) / (len(self.town.venues) / len(counts) + 1)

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
                elif goal[column] and self.prompt.confirming:
                    plausibility *= self.weights.contradicted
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
