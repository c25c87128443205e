"""The belief update, after the Hidden Information State model (Young et al. 2007).

    b'(g') = k * prior(g') * sum over readings a and goals g that a turns into g' of
             confidence(a) * plausibility(a | g, prompt) * b(g) / prior(g)

A goal is split only when a reading names a value, so the belief holds just the partitions that
the dialogue has given cause for.
"""

from collections.abc import Iterable
from operator import attrgetter, itemgetter

from msgspec import Struct
from msgspec.structs import replace

from app.dialogue.belief.observation import Observation
from app.dialogue.belief.plausibility import weigh
from app.dialogue.belief.weights import TrackerWeights
from app.dialogue.state import DialogueState, Partition
from tourist_db import wants
from tourist_db.town import Town, VenueSet

MAX_GOALS = 8
MIN_PROBABILITY = 0.02
"""Relative to the top goal, as given out."""


class ScoredGoal(Struct, gc=False):
    """One hypothesis of the belief."""

    probability: float
    wants: Partition
    venues: VenueSet
    """Those that meet it."""


def update_belief(
    state: DialogueState, observation: Observation, town: Town, weights: TrackerWeights
) -> list[ScoredGoal]:
    """Take one turn into the state's belief, and give the goals, likeliest first."""
    _add_slots(state, observation, town)
    evidence = weigh(state, observation, town, weights)

    slots, temper = state.errand.slots, weights.temper
    ranked: list[ScoredGoal] = []
    floor = total = tempered = 0.0
    for goal, mass in _ranked(evidence):
        if mass < floor:
            break
        if not (venues := town.matching(zip(slots, goal))):
            mass *= weights.no_match
        ranked.append(ScoredGoal(mass, goal, venues))
        floor = floor or mass * MIN_PROBABILITY ** (1 / temper)
        total += mass
        tempered += mass**temper
    if len(ranked) > 1:
        ranked.sort(key=attrgetter("probability"), reverse=True)

    before, top = state.errand.goals[0], ranked[0].wants
    if before != top:
        for column, old in enumerate(before):
            if old and old != top[column]:
                state.friction += 1
                break
    state.errand.goals, state.errand.evidence = [], []
    hopeless = weights.no_match_kept / weights.no_match
    for scored in ranked:
        share = scored.probability / total
        state.errand.goals.append(scored.wants)
        state.errand.evidence.append(share if scored.venues else share * hopeless)
        scored.probability = scored.probability**temper / tempered
    if observation.prompt.claimed or state.errand.grounded:
        _note_grounding(state, observation)
    return ranked


def _ranked(evidence: dict[Partition, float]) -> Iterable[tuple[Partition, float]]:
    if len(evidence) == 1:
        return evidence.items()
    return sorted(evidence.items(), key=itemgetter(1), reverse=True)[:MAX_GOALS]


def _add_slots(state: DialogueState, observation: Observation, town: Town) -> None:
    spoken: list[str] = []
    for reading, _ in observation.readings:
        spoken += reading.wanted
        if reading.denied:
            spoken += reading.denied
    if "affirm" in observation.chance:
        spoken += [*observation.prompt.confirming, *state.proposal]
    for slot in spoken:
        if slot not in state.errand.slots and slot in town.searchable:
            state.errand.slots.append(slot)
            for row, goal in enumerate(state.errand.goals):
                state.errand.goals[row] = (*goal, wants.UNSTATED)
    if len(town.ontology.types) == 1 and "type" in spoken:
        _assume_only_type(state, observation, next(iter(town.ontology.types)))


def _assume_only_type(state: DialogueState, observation: Observation, kind: str) -> None:
    """Hearing the town's only type is no evidence, and should not split any goal."""
    column = state.errand.slots.index("type")
    if any(goal[column] not in (wants.UNSTATED, kind) for goal in state.errand.goals):
        return
    for rank, (reading, confidence) in enumerate(observation.readings):
        if reading.wanted.get("type") == kind:
            state.errand.goals = [
                (*goal[:column], kind, *goal[column + 1 :]) for goal in state.errand.goals
            ]
            rest = {slot: want for slot, want in reading.wanted.items() if slot != "type"}
            observation.readings[rank] = replace(reading, wanted=rest), confidence


def _note_grounding(state: DialogueState, observation: Observation) -> None:
    """Note the top goal's wants that the visitor has now confirmed, or heard and let pass."""
    prompt = observation.prompt
    for column, want in enumerate(state.errand.goals[0]):
        slot = state.errand.slots[column]
        known, sureness = state.errand.grounded.get(slot, (want, 0.0))
        if known != want:
            del state.errand.grounded[slot]
            sureness = 0.0
        claimed = prompt.claimed.get(slot)
        if want and claimed and (want in claimed or wants.accepts(want, claimed)):
            assent = 0.0
            for reading, confidence in observation.readings:
                said = reading.wanted.get(slot)
                if slot in prompt.confirming:
                    agrees = said == want or (said is None and "affirm" in reading.intents)
                else:
                    agrees = said in (None, want) and "negate" not in reading.intents
                if agrees and slot not in reading.denied:
                    assent += confidence
            if assent > sureness:
                state.errand.grounded[slot] = want, assent
