"""The belief as a reply shows it."""

from app.dialogue.belief.observation import LIKELY, NOT_ABOUT_A_VENUE
from app.dialogue.belief.tracker import ScoredGoal
from app.dialogue.situation import Situation
from app.dialogue.state import GROUNDED
from cicerone.wire.turns import Belief, Hypothesis
from tourist_db import wants
from tourist_db.wants import Want

NAMED_VENUES = 3


def describe(now: Situation) -> Belief:
    hypotheses = [_hypothesis(now, scored) for scored in now.hypotheses]
    slots = {
        slot: {
            _spelled(want): min(chance, 1.0)
            for want, chance in sorted(chances.items(), key=lambda item: -item[1])
            if not wants.is_exclusion(want)
        }
        for slot, chances in now.marginals().items()
    }
    requested = [
        slot
        for (slot, about), chance in now.observation.questions.items()
        if chance >= LIKELY and about is None and slot not in NOT_ABOUT_A_VENUE
    ]
    stated = {slot: chances for slot, chances in slots.items() if chances}
    return Belief(hypotheses[0].constraints, stated, sorted(requested), hypotheses)


def _hypothesis(now: Situation, scored: ScoredGoal) -> Hypothesis:
    goal, venues = dict(zip(now.slots, scored.wants, strict=True)), scored.venues
    excluded = {slot: wants.values_of(w) for slot, w in goal.items() if wants.is_exclusion(w)}
    return Hypothesis(
        constraints={slot: _spelled(w) for slot, w in goal.items() if w and slot not in excluded},
        probability=scored.probability,
        matches=venues.bit_count(),
        venues=[venue.name for venue in now.best(venues, NAMED_VENUES, goal)],
        grounded=[
            slot
            for slot, (want, sureness) in now.state.errand.grounded.items()
            if goal.get(slot) == want and sureness >= GROUNDED
        ],
        excluded=excluded,
    )


def _spelled(want: Want) -> str:
    return "|".join(wants.values_of(want))
