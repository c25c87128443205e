"""Reading the log of visitors' dialogues, and noting their feedback."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
import sqlalchemy as sa

from app.storage.dialogues import first_id_at, unknown
from app.storage.tables import dialogues, turns
from cicerone.acts import ScoredActs
from cicerone.wire.dialogues import CorpusDialogue, CorpusTurn, Dialogue, LoggedTurn, SystemTurn
from cicerone.wire.turns import Decision, Reply, Utterance

PAGE_CHARACTERS = 2**20
"""Stored text in a page of a dialogue: hundreds of ordinary turns, or 60 of the largest."""

_HEADER = sa.select(*dialogues.c["id", "town", "policy", "helped", "started_at"])
decode_reply = msgspec.json.Decoder(Reply).decode
decode_said = msgspec.json.Decoder(Utterance).decode
decode_understood = msgspec.json.Decoder(list[ScoredActs] | None).decode
_decode_decision = msgspec.json.Decoder(Decision).decode


def read(connection: sa.Connection, dialogue_id: str, from_turn: int = 1) -> Dialogue:
    """A dialogue's turns, up to `PAGE_CHARACTERS` of them."""
    header = connection.execute(_HEADER.where(dialogues.c.id == dialogue_id)).first()
    if header is None:
        raise unknown(dialogue_id)
    logged, size, next_turn = [], 0, None
    for row in _turns_from(connection, dialogue_id, from_turn):
        if size > PAGE_CHARACTERS:
            next_turn = row.number
            break
        size += len(row.said) + len(row.reply)
        reply = decode_reply(row.reply)
        logged.append(
            LoggedTurn(
                turn=reply.turn,
                said=decode_said(row.said),
                text=reply.text,
                acts=reply.acts,
                venue=reply.venue,
                done=reply.done,
                venues=reply.venues or [],
                wishes=reply.wishes or [],
                venue_ids=reply.venue_ids or [],
                sources=reply.sources or [],
                suggestions=reply.suggestions or [],
            )
        )
    return Dialogue(
        dialogue_id=dialogue_id,
        town=header.town,
        policy=header.policy,
        helped=header.helped,
        turns=logged,
        next_turn=next_turn,
    )


def _turns_from(connection: sa.Connection, dialogue_id: str, first: int) -> Iterator[sa.Row[Any]]:
    """A few at a time, so that a reader who stops early has not fetched the rest."""
    query = sa.select(turns).where(turns.c.dialogue_id == dialogue_id).order_by(turns.c.number)
    while rows := connection.execute(query.where(turns.c.number >= first).limit(64)).all():
        yield from rows
        first = rows[-1].number + 1


class Said(msgspec.Struct):
    said: Utterance
    at: datetime


def said_in(connection: sa.Connection, dialogue_id: str, numbers: range) -> dict[int, Said]:
    """What the visitor said in those turns, by number."""
    query = sa.select(*turns.c["number", "said", "at"]).filter_by(dialogue_id=dialogue_id)
    rows = connection.execute(query.where(turns.c.number.in_(numbers)).order_by(turns.c.number))
    return {r.number: Said(decode_said(r.said), datetime.fromtimestamp(r.at, UTC)) for r in rows}


def note_feedback(connection: sa.Connection, dialogue_id: str, helped: bool) -> None:
    update = dialogues.update().where(dialogues.c.id == dialogue_id).values(helped=helped)
    if not connection.execute(update).rowcount:
        raise unknown(dialogue_id)


def read_corpus(
    connection: sa.Connection,
    town: str | None,
    rated: bool,
    since: float,
    before: str | None,
    limit: int,
) -> list[CorpusDialogue]:
    """A page of dialogues, newest first, in the form of a corpus."""
    query = (
        _HEADER.where(dialogues.c.id >= first_id_at(since))
        .order_by(dialogues.c.id.desc())
        .limit(limit)
    )
    if town is not None:
        query = query.where(dialogues.c.town == town)
    if rated:
        query = query.where(dialogues.c.helped.is_not(None))
    if before is not None:
        query = query.where(dialogues.c.id < before)
    headers = connection.execute(query).all()
    rows = _turns_of(connection, [header.id for header in headers])
    return [_corpus_dialogue(header, rows[header.id]) for header in headers]


def _turns_of(connection: sa.Connection, ids: Sequence[str]) -> dict[str, list[sa.Row[Any]]]:
    query = sa.select(turns).where(turns.c.dialogue_id.in_(ids)).order_by(turns.c.number)
    found = defaultdict(list)
    for row in connection.execute(query):
        found[row.dialogue_id].append(row)
    return found


def _corpus_dialogue(header: sa.Row[Any], rows: Sequence[sa.Row[Any]]) -> CorpusDialogue:
    """A corpus pairs the visitor's words with the reply before them, not the one after."""
    system, paired = SystemTurn(), []
    for row in rows:
        said, reply = decode_said(row.said), decode_reply(row.reply)
        if row.confidence is not None:
            paired.append(
                CorpusTurn(
                    system=system,
                    text=said.text,
                    asr=said.asr,
                    slu=said.slu,
                    understood=decode_understood(row.understood),
                    decision=_decode_decision(row.decision),
                    said_at=datetime.fromtimestamp(row.at, UTC),
                )
            )
        system = SystemTurn(reply.text, reply.acts)
    return CorpusDialogue(
        turns=paired,
        id=header.id,
        success=header.helped,
        town=header.town,
        policy=header.policy,
        started_at=datetime.fromtimestamp(header.started_at, UTC),
        last_reply=system,
    )
