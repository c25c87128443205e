"""Tracking recorded dialogues with the code that serves live ones."""

from collections.abc import Sequence

from msgspec.structs import astuple

from app.dialogue.description import describe
from app.dialogue.here_and_now import settle, town_for
from app.dialogue.situation import medium_of, take_in
from app.dialogue.state import DialogueState
from app.understanding.parser import Parser, Said
from cicerone.acts import SYSTEM_ACTS, canonical
from cicerone.wire.dialogues import RecordedTurn, SystemTurn
from cicerone.wire.turns import Belief
from tourist_db.town import Town

ABREAST = 32
ELSEWHERE = -1
"""Stands for an offered venue that the town lacks."""


def replay(parser: Parser, dialogues: Sequence[Sequence[RecordedTurn]]) -> list[list[Belief]]:
    """The belief after each turn of each dialogue."""
    tracked = []
    for start in range(0, len(dialogues), ABREAST):
        tracked += _replay_abreast(parser, dialogues[start : start + ABREAST])
    return tracked


def _replay_abreast(
    parser: Parser, dialogues: Sequence[Sequence[RecordedTurn]]
) -> list[list[Belief]]:
    town = parser.town
    states = [DialogueState(town.name, "") for _ in dialogues]
    tracked: list[list[Belief]] = [[] for _ in dialogues]
    for number in range(max(map(len, dialogues))):
        rows = [row for row, turns in enumerate(dialogues) if number < len(turns)]
        said = [heard_after(states[row], town, dialogues[row][number]) for row in rows]
        views = [town_for(town, turn.utterance, turn.state) for turn in said]
        for row, view, parse in zip(rows, views, parser.parse(said), strict=True):
            now = take_in(
                states[row],
                view,
                settle(parse.n_best, view, states[row]) or [],
                parse.weights,
                medium_of(dialogues[row][number]),
            )
            tracked[row].append(describe(now))
    return tracked


def heard_after(state: DialogueState, town: Town, turn: RecordedTurn) -> Said:
    """Note what the system said, and give what the visitor answered."""
    note_system_turn(state, town, turn.system)
    return Said(turn, state, turn.system.text)


def note_system_turn(state: DialogueState, town: Town, system: SystemTurn) -> None:
    acts = [act for act in system.acts if act.act in SYSTEM_ACTS]
    state.last_acts = list(map(astuple, acts))
    for act in acts:
        if act.act == "offer" and act.value:
            namesakes = town.names.get(canonical(act.value))
            state.errand.venue = town.venues[namesakes[0]].id if namesakes else ELSEWHERE
            if state.errand.venue not in state.errand.offered:
                state.errand.offered.append(state.errand.venue)
