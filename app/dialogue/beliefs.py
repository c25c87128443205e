"""The belief as a reply shows it."""

from app.dialogue.situation import Situation
from app.dialogue.state import GROUNDED
from cicerone.acts import MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE
from cicerone.wire.turns import Belief, Hypothesis
from tourist_db import wants
from tourist_db.town import VenueSet
from tourist_db.wants import Want

NAMED_VENUES = 3


def describe(now: Situation) -> Belief:
    hypotheses = [
        _hypothesis(now, probability, dict(zip(now.state.errand.slots, goal, strict=True)), venues)
        for probability, goal, venues in now.hypotheses
    ]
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
        for (slot, about), chance in now.hearing.questions.items()
        if chance >= 0.5 and about is None and slot not in (MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE)
    ]
    stated = {slot: chances for slot, chances in slots.items() if chances}
    return Belief(hypotheses[0].constraints, stated, sorted(requested), hypotheses)


def _hypothesis(
    now: Situation, probability: float, goal: dict[str, Want], venues: VenueSet
) -> Hypothesis:
    excluded = {slot: wants.values_of(w) for slot, w in goal.items() if wants.is_exclusion(w)}
    return Hypothesis(
        constraints={slot: _spelled(w) for slot, w in goal.items() if w and slot not in excluded},
        probability=probability,
        matches=venues.bit_count(),
        venues=[venue.name for venue in now.town.best(venues, goal, NAMED_VENUES)],
        grounded=[
            slot
            for slot, (want, sureness) in now.state.errand.grounded.items()
            if goal.get(slot) == want and sureness >= GROUNDED
        ],
        excluded=excluded,
    )


def _spelled(want: Want) -> str:
    return "|".join(wants.values_of(want))
