"""Tracking recorded dialogues with the code that serves live ones."""

from collections.abc import Iterator, Sequence

from msgspec.structs import astuple

from app.dialogue.situation import Situation
from app.dialogue.state import DialogueState
from app.language.understanding import Listener
from cicerone.acts import SYSTEM_ACTS, canonical
from cicerone.wire.dialogues import RecordedTurn, SystemTurn
from tourist_db.town import Town

ELSEWHERE = -1
"""Stands for an offered venue that the town lacks."""


def follow(listener: Listener, turns: Sequence[RecordedTurn]) -> Iterator[Situation]:
    """The situation after each turn. They share one state, so read each before the next."""
    town = listener.town
    state = DialogueState(town.name, "")
    for turn in turns:
        note_system_turn(state, town, turn.system)
        n_best, weights = listener.understand(turn, state, turn.system.text)
        yield Situation(state, town, n_best or [], weights)


def note_system_turn(state: DialogueState, town: Town, system: SystemTurn) -> None:
    acts = [act for act in system.acts if act.act in SYSTEM_ACTS]
    state.last_acts = list(map(astuple, acts))
    for act in acts:
        if act.act == "offer" and act.value:
            namesakes = town.names.get(canonical(act.value))
            state.venue = town.venues[namesakes[0]].id if namesakes else ELSEWHERE
            if state.venue not in state.offered:
                state.offered.append(state.venue)
