"""Reading and writing the state of dialogues, a batch of turns at a time."""

import secrets
import time
from collections.abc import Mapping, Sequence
from functools import cache

import msgspec
import sqlalchemy as sa

from app.dialogue.here_and_now import without_positions
from app.dialogue.state import DialogueState
from app.storage.statements import execute_many
from app.storage.states import decode_state
from app.storage.tables import OFFERED, dialogues, turns
from app.turns.pipeline import Answer
from cicerone.errors import UnknownDialogue
from cicerone.records import encode
from cicerone.wire.dialogues import MAX_TURNS_PER_DIALOGUE
from cicerone.wire.turns import Utterance

_READ = sa.select(
    dialogues.c.id, dialogues.c.state, dialogues.c.stage, dialogues.c.updated_at
).where(dialogues.c.id.in_(sa.bindparam("ids", expanding=True)))
_START = dialogues.insert()
_UPDATE = dialogues.update().where(dialogues.c.id == sa.bindparam("dialogue_id"))
_APPEND = turns.insert()


class Stored(msgspec.Struct, gc=False):
    state: DialogueState
    stage: int
    updated_at: float


def first_id_at(seconds: float) -> str:
    """Dialogues started before this time have smaller ids, and the rest larger ones."""
    return f"{max(int(seconds * 1000), 0):012x}"


def new_id() -> str:
    """The time, which keeps new rows together in the index, then 128 random bits."""
    return first_id_at(time.time()) + secrets.token_hex(16)


def unknown(dialogue_id: str) -> UnknownDialogue:
    return UnknownDialogue(
        f"There is no dialogue {dialogue_id!r}. Leave dialogue_id out to start one."
    )


def read_states(connection: sa.Connection, ids: Sequence[str]) -> dict[str, Stored]:
    rows = connection.execute(_READ, {"ids": ids}).all() if ids else ()
    return {key: Stored(decode_state(state), stage, at) for key, state, stage, at in rows}


def ongoing(
    connection: sa.Connection, senders: Sequence[str], active_since: float
) -> dict[str, str]:
    """The id of each sender's latest dialogue, where that can go on."""
    if not senders:
        return {}
    wanted = {f"sender_{n}": sender for n, sender in enumerate(senders)}
    rows = connection.execute(_ongoing(len(senders)), {"active_since": active_since, **wanted})
    return {row.sender: row.id for row in rows}


@cache
def _ongoing(senders: int) -> sa.Select[str, str]:
    """One seek for each. Grouping by sender would read all that a kiosk has ever held."""
    own = dialogues.alias()
    latest = sa.select(own.c.id).order_by(own.c.id.desc()).limit(1)
    ids = [latest.where(own.c.sender == sa.bindparam(f"sender_{n}")) for n in range(senders)]
    return sa.select(dialogues.c.sender, dialogues.c.id).where(
        dialogues.c.id.in_([query.scalar_subquery() for query in ids]),
        ~dialogues.c.done,
        dialogues.c.turns < MAX_TURNS_PER_DIALOGUE,
        dialogues.c.updated_at >= sa.bindparam("active_since"),
    )


def kept_of(said: Utterance) -> Utterance:
    """Where the visitor stood is not kept."""
    return Utterance(text=said.text, asr=said.asr, slu=without_positions(said.slu))


def read_turn(connection: sa.Connection, dialogue_id: str, number: int) -> sa.Row[str, str] | None:
    wanted = (turns.c.dialogue_id == dialogue_id) & (turns.c.number == number)
    return connection.execute(sa.select(turns.c.said, turns.c.reply).where(wanted)).first()


def write(
    connection: sa.Connection,
    answers: Sequence[Answer],
    before: Mapping[str, Stored],
    senders: Mapping[str, str | None],
) -> None:
    now = time.time()
    started, advanced, updated, logged = [], [], [], []
    # One order for all writers, so that two batches cannot deadlock.
    for answer in sorted(answers, key=lambda answer: answer.reply.dialogue_id):
        reply, state = answer.reply, answer.now.state
        row = {
            "updated_at": now,
            "turns": state.turn,
            "done": reply.done,
            "located": True if state.position else None,
            "state": encode(state).decode(),
        }
        offered = reply.venue or state.venue is not None
        stage = OFFERED if offered else int(answer.understood is not None)
        if state.turn == 1:
            first = {"id": reply.dialogue_id, "town": state.town, "policy": state.policy}
            started.append(
                row
                | first
                | {"started_at": now, "stage": stage, "sender": senders[reply.dialogue_id]}
            )
        elif stage > before[reply.dialogue_id].stage:  # named only then, to spare its index
            advanced.append(row | {"dialogue_id": reply.dialogue_id, "stage": stage})
        else:
            updated.append(row | {"dialogue_id": reply.dialogue_id})
        logged.append(
            {
                "dialogue_id": reply.dialogue_id,
                "number": state.turn,
                "at": now,
                "said": encode(kept_of(answer.turn)).decode(),
                "understood": encode(answer.understood).decode(),
                "confidence": None
                if answer.understood is None
                else answer.now.observation.confidence,
                "decision": encode(answer.decision).decode(),
                "reply": encode(reply).decode(),
            }
        )
    execute_many(connection, _START, started)
    execute_many(connection, _APPEND, logged)
    execute_many(connection, _UPDATE, advanced)
    execute_many(connection, _UPDATE, updated)


def policies_in_use(connection: sa.Connection, active_since: float) -> set[str]:
    """The policies of the dialogues that can still go on."""
    running = sa.select(dialogues.c.policy).where(dialogues.c.updated_at >= active_since)
    return set(connection.scalars(running.distinct()))


def erase_positions(connection: sa.Connection, active_since: float, limit: int) -> int:
    """Take visitors' positions out of the states of dialogues that have expired."""
    expired = dialogues.c.located.is_not(None) & (dialogues.c.updated_at < active_since)
    query = sa.select(dialogues.c.id, dialogues.c.state).where(expired).limit(limit)
    rows = connection.execute(query).all()
    for dialogue_id, stored in rows:
        state = decode_state(stored)
        state.position = None
        update = dialogues.update().where(dialogues.c.id == dialogue_id, expired)
        connection.execute(update.values(state=encode(state).decode(), located=None))
    return len(rows)


def purge(connection: sa.Connection, idle_since: float, limit: int) -> int:
    """Delete the oldest dialogues that have had no turn since then, with their log."""
    old = (dialogues.c.id < first_id_at(idle_since)) & (dialogues.c.updated_at < idle_since)
    oldest = sa.select(dialogues.c.id).where(old).order_by(dialogues.c.id).limit(limit)
    return connection.execute(dialogues.delete().where(dialogues.c.id.in_(oldest))).rowcount
