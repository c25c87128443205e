"""Replies to a turn that holds several errands, or goes back to one."""

from app.dialogue import moves
from app.dialogue.belief.observation import LIKELY
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from cicerone.acts import ERRAND


def serve_errand(now: Situation) -> Move | None:
    """With several errands in one reply, a question would leave unclear which one it is about."""
    if not now.one_of_several:
        return None
    if not now.matches:
        return moves.no_match(now)
    if now.venue and now.fits and now.observation.chance_of("reqalts") >= LIKELY:
        if not now.unseen:
            return moves.no_other(now, now.venue)
        return moves.offer(now, now.alternative(), now.questions, "offer_another")
    if now.venue and now.fits and now.questions:
        return moves.answer(now, now.venue, now.questions)
    has_grounds = now.goal or now.state.errand.wishes
    return moves.offer(now, now.best(now.candidates)[0], now.questions) if has_grounds else None


def recall_errand(now: Situation) -> Move | None:
    """ "Back to the hotel", and nothing more."""
    only_that = now.said and all(act.slot == ERRAND for act in now.said)
    return moves.offer(now, now.venue, []) if only_that and now.venue and now.fits else None
