"""The belief update, after the Hidden Information State model (Young et al. 2007).

    b'(g') = k * prior(g') * sum over readings a and goals g that a turns into g' of
             confidence(a) * plausibility(a | g, prompt) * b(g) / prior(g)

A goal is split only when a reading names a value, so the belief holds just the partitions that
the dialogue has given cause for.
"""

from collections.abc import Iterable
from operator import itemgetter

from msgspec.structs import replace

from app.dialogue.hearing import Hearing
from app.dialogue.plausibility import weigh
from app.dialogue.state import DialogueState, Partition
from app.dialogue.weights import TrackerWeights
from tourist_db import wants
from tourist_db.town import Town, VenueSet

MAX_GOALS = 8
MIN_PROBABILITY = 0.02
"""Relative to the top goal, as given out."""

Hypothesis = tuple[float, Partition, VenueSet]
"""A probability, a goal and the venues that match it."""

_FIRST, _SECOND = itemgetter(0), itemgetter(1)


def track(
    state: DialogueState, hearing: Hearing, town: Town, weights: TrackerWeights
) -> list[Hypothesis]:
    """Take one turn into the state's belief, and give the goals, likeliest first."""
    _add_slots(state, hearing, town)
    evidence = weigh(state, hearing, town, weights)

    slots, temper = state.errand.slots, weights.temper
    ranked: list[Hypothesis] = []
    floor = total = tempered = 0.0
    for goal, mass in _ranked(evidence):
        if mass < floor:
            break
        if not (venues := town.matching(zip(slots, goal))):
            mass *= weights.no_match
        ranked.append((mass, goal, venues))
        floor = floor or mass * MIN_PROBABILITY ** (1 / temper)
        total += mass
        tempered += mass**temper
    if len(ranked) > 1:
        ranked.sort(key=_FIRST, reverse=True)

    before, top = state.errand.goals[0], ranked[0][1]
    if before != top:
        for column, old in enumerate(before):
            if old and old != top[column]:
                state.friction += 1
                break
    state.errand.goals, state.errand.evidence = [], []
    hypotheses = []
    hopeless = weights.no_match_kept / weights.no_match
    for mass, goal, venues in ranked:
        state.errand.goals.append(goal)
        state.errand.evidence.append(mass / total if venues else mass / total * hopeless)
        hypotheses.append((mass**temper / tempered, goal, venues))
    if hearing.prompt.claimed or state.errand.grounded:
        _ground(state, hearing)
    return hypotheses


def _ranked(evidence: dict[Partition, float]) -> Iterable[tuple[Partition, float]]:
    if len(evidence) == 1:
        return evidence.items()
    return sorted(evidence.items(), key=_SECOND, reverse=True)[:MAX_GOALS]


def _add_slots(state: DialogueState, hearing: Hearing, town: Town) -> None:
    spoken: list[str] = []
    for reading, _ in hearing.readings:
        spoken += reading.wanted
        if reading.denied:
            spoken += reading.denied
    if "affirm" in hearing.chance:
        spoken += [*hearing.prompt.confirming, *state.proposal]
    for slot in spoken:
        if slot not in state.errand.slots and slot in town.searchable:
            state.errand.slots.append(slot)
            for row, goal in enumerate(state.errand.goals):
                state.errand.goals[row] = (*goal, wants.UNSTATED)
    if len(town.ontology.types) == 1 and "type" in spoken:
        _assume_only_type(state, hearing, next(iter(town.ontology.types)))


def _assume_only_type(state: DialogueState, hearing: Hearing, kind: str) -> None:
    """Hearing the town's only type is no evidence, and should not split any goal."""
    column = state.errand.slots.index("type")
    if any(goal[column] not in (wants.UNSTATED, kind) for goal in state.errand.goals):
        return
    for rank, (reading, confidence) in enumerate(hearing.readings):
        if reading.wanted.get("type") == kind:
            state.errand.goals = [
                (*goal[:column], kind, *goal[column + 1 :]) for goal in state.errand.goals
            ]
            rest = {slot: want for slot, want in reading.wanted.items() if slot != "type"}
            hearing.readings[rank] = replace(reading, wanted=rest), confidence


def _ground(state: DialogueState, hearing: Hearing) -> None:
    """Note the top goal's wants that the visitor has now confirmed, or heard and let pass."""
    prompt = hearing.prompt
    for column, want in enumerate(state.errand.goals[0]):
        slot = state.errand.slots[column]
        known, sureness = state.errand.grounded.get(slot, (want, 0.0))
        if known != want:
            del state.errand.grounded[slot]
            sureness = 0.0
        claimed = prompt.claimed.get(slot)
        if want and claimed and (want in claimed or wants.accepts(want, claimed)):
            assent = 0.0
            for reading, confidence in hearing.readings:
                said = reading.wanted.get(slot)
                if slot in prompt.confirming:
                    agrees = said == want or (said is None and "affirm" in reading.intents)
                else:
                    agrees = said in (None, want) and "negate" not in reading.intents
                if agrees and slot not in reading.denied:
                    assent += confidence
            if assent > sureness:
                state.errand.grounded[slot] = want, assent
