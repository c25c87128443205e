"""Moves to words."""

from app.dialogue.moves import Move
from app.dialogue.situation import Situation


def phrase(now: Situation, move: Move) -> tuple[str, list[str]]:
    """The reply's text, and a few answers that the visitor might give to it."""
    return " ".join(f"{act.act} {act.slot or ''} {act.value or ''}." for act in move.acts), []
