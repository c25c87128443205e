"""Reading and writing the state of dialogues, a batch of turns at a time."""

import secrets
import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
import sqlalchemy as sa

from app.dialogue.here_and_now import without_positions
from app.dialogue.state import DialogueState
from app.storage.judging import AnsweredTurn, Miss, misses_of, outcome_after
from app.storage.states import decode_state
from app.storage.tables import GREETED, OFFERED, SPOKEN, Outcome, dialogues, shortfalls, turns
from cicerone.errors import Unavailable, UnknownDialogue
from cicerone.records import encode
from cicerone.wire.dialogues import MAX_TURNS_PER_DIALOGUE
from cicerone.wire.turns import Utterance

_WANTED = dialogues.c.id.in_(sa.bindparam("ids", expanding=True))
_READ = sa.select(dialogues).where(_WANTED)
_LOCK = sa.select(*dialogues.c["id", "turns"]).where(_WANTED).with_for_update(skip_locked=True)
_START = dialogues.insert()
_UPDATE = dialogues.update().where(dialogues.c.id == sa.bindparam("dialogue_id"))
_APPEND = turns.insert()
_NOTE_SHORTFALL = shortfalls.insert()


class DialogueBusy(Unavailable):
    """Another server has changed the dialogue since it was read, or has it locked."""

    def __init__(self) -> None:
        super().__init__("Another server is answering this dialogue. Send the same again shortly.")


class StoredDialogue(msgspec.Struct, gc=False):
    """A dialogue as its last turn left it."""

    town: str
    """Differs from the state's once that town has been deleted."""
    state: DialogueState
    stage: int
    outcome: int
    spoken: int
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


def read_states(connection: sa.Connection, ids: Sequence[str]) -> dict[str, StoredDialogue]:
    return {
        row.id: StoredDialogue(
            row.town, decode_state(row.state), row.stage, row.outcome, row.spoken, row.updated_at
        )
        for row in connection.execute(_READ, {"ids": ids})
    }


def ongoing(
    connection: sa.Connection, senders: Sequence[str], active_since: float
) -> dict[str, str]:
    """The id of each sender's latest dialogue, where that can go on."""
    wanted = {f"sender_{n}": sender for n, sender in enumerate(senders)}
    rows = connection.execute(_ongoing(len(senders)), {"active_since": active_since, **wanted})
    return {row.sender: row.id for row in rows}


@cache
def _ongoing(senders: int) -> sa.Select[str, str]:
    """The query for that many senders, with one index seek for each."""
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
    """What the log keeps of an utterance: everything but where the visitor stood."""
    return Utterance(text=said.text, asr=said.asr, slu=without_positions(said.slu))


def read_turn(connection: sa.Connection, dialogue_id: str, number: int) -> sa.Row[str, str] | None:
    wanted = (turns.c.dialogue_id == dialogue_id) & (turns.c.number == number)
    return connection.execute(sa.select(turns.c.said, turns.c.reply).where(wanted)).first()


def write(
    connection: sa.Connection,
    answered: Sequence[AnsweredTurn],
    before: Mapping[str, StoredDialogue],
) -> set[str]:
    """Store turns of different dialogues, which were read as `before`.

    Returns the ids of the dialogues that have changed since, or that another transaction has
    locked. Their turns are not stored.
    """
    last_turns = _lock(connection, [*before])
    free = [t for t in answered if t.state.turn == last_turns.get(t.reply.dialogue_id, 0) + 1]
    now = time.time()
    started, changed, updated, missed = [], [], [], []
    for turn in free:
        dialogue_id, state, misses = turn.reply.dialogue_id, turn.state, misses_of(turn)
        last = before.get(dialogue_id) or StoredDialogue(
            "", state, GREETED, Outcome.GREETED, 0, now
        )
        row = {
            "updated_at": now,
            "turns": state.turn,
            "spoken": last.spoken + (turn.understood is not None),
            "stage": max(last.stage, _stage(turn)),
            "done": turn.reply.done,
            "located": True if state.position else None,
            "state": encode(state).decode(),
        }
        outcome = int(outcome_after(last.outcome, turn, misses))
        if state.turn == 1:
            row |= {"id": dialogue_id, "town": state.town, "policy": state.policy}
            started.append(row | {"started_at": now, "outcome": outcome, "sender": turn.sender})
        elif outcome != last.outcome:  # setting it at every turn would rewrite its index
            changed.append(row | {"dialogue_id": dialogue_id, "outcome": outcome})
        else:
            updated.append(row | {"dialogue_id": dialogue_id})
        missed += [_shortfall_row(turn, place, miss) for place, miss in enumerate(misses)]
    _release_senders(connection, [row["sender"] for row in started if row["sender"]])
    logged = [_log_row(turn, now) for turn in free]
    for statement, rows in (
        (_START, started),
        (_APPEND, logged),
        (_NOTE_SHORTFALL, missed),
        (_UPDATE, changed),
        (_UPDATE, updated),
    ):
        if rows:
            connection.execute(statement, rows)
    return {turn.reply.dialogue_id for turn in answered} - {row["dialogue_id"] for row in logged}


def _lock(connection: sa.Connection, ids: Sequence[str]) -> dict[str, int]:
    """Lock those of the dialogues that are free, and give the number of each one's last turn.

    SQLite locks no rows. There, a turn that slips in breaks the log's primary key, and the
    transaction starts again.
    """
    return {row.id: row.turns for row in connection.execute(_LOCK, {"ids": ids})} if ids else {}


def _release_senders(connection: sa.Connection, senders: Sequence[object]) -> None:
    """Unlink senders from their earlier dialogues, whose ids are larger if the clock went back."""
    if senders:
        earlier = sa.select(dialogues.c.id).where(dialogues.c.sender.in_(senders))
        unlocked = dialogues.c.id.in_(earlier.with_for_update(skip_locked=True))
        connection.execute(dialogues.update().where(unlocked).values(sender=None))


def _stage(turn: AnsweredTurn) -> int:
    if turn.reply.venue or turn.state.venue is not None:
        return OFFERED
    return GREETED if turn.understood is None else SPOKEN


def _log_row(turn: AnsweredTurn, now: float) -> dict[str, Any]:
    return {
        "dialogue_id": turn.reply.dialogue_id,
        "number": turn.state.turn,
        "at": now,
        "said": encode(kept_of(turn.said)).decode(),
        "understood": encode(turn.understood).decode(),
        "confidence": turn.confidence,
        "decision": encode(turn.decision).decode(),
        "reply": encode(turn.reply).decode(),
    }


def _shortfall_row(turn: AnsweredTurn, place: int, miss: Miss) -> dict[str, Any]:
    venue = turn.reply.venue if miss.venue_id is not None else None
    name = venue["name"] if venue else None
    return {
        "dialogue_id": turn.reply.dialogue_id,
        "number": turn.state.turn,
        "place": place,
        "kind": miss.kind,
        "words": miss.words,
        "venue_id": miss.venue_id,
        "venue": name[0] if isinstance(name, list) else name,
        "closed": False,
    }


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


def retire(connection: sa.Connection, town: str, limit: int) -> int:
    """File a deleted town's dialogues under another name, so that a new town inherits none."""
    name = f"{town[:170]} (deleted {time.strftime('%Y-%m-%d', time.gmtime())})"
    some = sa.select(dialogues.c.id).where(dialogues.c.town == town).limit(limit)
    update = dialogues.update().where(dialogues.c.id.in_(some))
    return connection.execute(update.values(town=name, sender=None)).rowcount
