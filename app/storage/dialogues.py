"""Reading and writing the state of dialogues, a batch of turns at a time."""

import secrets
import time
from collections.abc import Sequence

import msgspec
import sqlalchemy as sa

from app.conversation import Answer
from app.dialogue.state import DialogueState
from app.storage.tables import dialogues, turns
from cicerone.errors import NotFound
from cicerone.wire.turns import Utterance

_decode_state = msgspec.json.Decoder(DialogueState).decode
_encode = msgspec.json.Encoder().encode

_READ = sa.select(dialogues.c.id, dialogues.c.state).where(
    dialogues.c.id.in_(sa.bindparam("ids", expanding=True))
)
_START = dialogues.insert()
_UPDATE = dialogues.update().where(dialogues.c.id == sa.bindparam("dialogue_id"))
_APPEND = turns.insert()


def new_id() -> str:
    """The time, which keeps new rows together in the index, then 128 random bits."""
    return f"{time.time_ns() // 1_000_000:012x}{secrets.token_hex(16)}"


def unknown(dialogue_id: str) -> NotFound:
    return NotFound(f"There is no dialogue {dialogue_id!r}. Leave dialogue_id out to start one.")


def read_states(connection: sa.Connection, ids: Sequence[str]) -> dict[str, DialogueState]:
    rows = connection.execute(_READ, {"ids": ids}) if ids else ()
    return {dialogue_id: _decode_state(state) for dialogue_id, state in rows}


def encode_said(said: Utterance) -> str:
    """Where the visitor stood is not kept."""
    return _encode({"text": said.text, "asr": said.asr, "slu": said.slu}).decode()


def read_turn(connection: sa.Connection, dialogue_id: str, number: int) -> sa.Row[str, str] | None:
    wanted = (turns.c.dialogue_id == dialogue_id) & (turns.c.number == number)
    return connection.execute(sa.select(turns.c.said, turns.c.reply).where(wanted)).first()


def write(connection: sa.Connection, answers: Sequence[Answer]) -> None:
    now = time.time()
    started, updated, logged = [], [], []
    # One order for all writers, so that two batches cannot deadlock.
    for answer in sorted(answers, key=lambda answer: answer.reply.dialogue_id):
        reply, state = answer.reply, answer.now.state
        row = {
            "updated_at": now,
            "turns": state.turn,
            "done": reply.done,
            "state": _encode(state).decode(),
        }
        if state.turn == 1:
            first = {"id": reply.dialogue_id, "town": state.town, "policy": state.policy}
            started.append(row | first | {"started_at": now})
        else:
            updated.append(row | {"dialogue_id": reply.dialogue_id})
        logged.append(
            {
                "dialogue_id": reply.dialogue_id,
                "number": state.turn,
                "at": now,
                "said": encode_said(answer.turn),
                "understood": _encode(answer.understood).decode(),
                "confidence": None if answer.understood is None else answer.now.hearing.confidence,
                "decision": _encode(answer.decision).decode(),
                "reply": _encode(reply).decode(),
            }
        )
    for statement, rows in ((_APPEND, logged), (_START, started), (_UPDATE, updated)):
        if rows:
            connection.execute(statement, rows)
