"""An operator's questions about visitors' dialogues. Each is answered from an index."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from statistics import fmean
from typing import Any

import sqlalchemy as sa

from app.storage.dialogues import first_id_at, unknown
from app.storage.log import decode_said
from app.storage.tables import OFFERED, SPOKEN, dialogues, turns
from cicerone.wire.review import DialoguePage, DialogueSummary, Ending, Statistics, UnclearPhrase

UNCLEAR = sa.literal_column("0.5", sa.Double)
"""Written out, as a partial index serves only a query that repeats its condition."""
UNCLEAR_TURNS_READ = 5_000

_GROUPS: tuple[tuple[Ending, bool | None, int], ...] = (
    ("not-helped", False, SPOKEN),
    ("not-helped", False, OFFERED),
    ("no-venue", None, SPOKEN),
    ("venue", None, OFFERED),
    ("helped", True, SPOKEN),
    ("helped", True, OFFERED),
)
"""Stretches of the index, the worst first. Within each, ids are in order of time."""


def _in_group(town: str, helped: bool | None, stage: int) -> sa.ColumnElement[bool]:
    verdict = dialogues.c.helped.is_(None) if helped is None else dialogues.c.helped == helped
    return (dialogues.c.town == town) & verdict & (dialogues.c.stage == stage)


def page(
    connection: sa.Connection, town: str, only: Ending | None, after: str | None, limit: int
) -> DialoguePage:
    """`after` is a group's number, a dot and the last id seen in it."""
    first, _, last_seen = (after or "0.").partition(".")
    found: list[tuple[int, Ending, sa.Row[Any]]] = []
    for number, (ending, helped, stage) in enumerate(_GROUPS):
        if number < int(first) or only not in (None, ending) or len(found) > limit:
            continue
        query = (
            sa.select(*dialogues.c["id", "policy", "started_at", "turns"])
            .where(_in_group(town, helped, stage))
            .order_by(dialogues.c.id.desc())
            .limit(limit + 1 - len(found))
        )
        if after and number == int(first):
            query = query.where(dialogues.c.id < last_seen)
        found += [(number, ending, row) for row in connection.execute(query)]
    shown = found[:limit]
    openings = _openings(connection, [row.id for *_, row in shown])
    items = [
        DialogueSummary(
            dialogue_id=row.id,
            policy=row.policy,
            started_at=datetime.fromtimestamp(row.started_at, UTC),
            turns=row.turns,
            ending=ending,
            opening=openings.get(row.id, ""),
        )
        for _, ending, row in shown
    ]
    more = f"{shown[-1][0]}.{shown[-1][2].id}" if len(found) > limit else None
    return DialoguePage(items=items, next=more)


def _openings(connection: sa.Connection, ids: list[str]) -> dict[str, str]:
    """A dialogue may open with the guide's greeting, or with a recording of nothing."""
    query = (
        sa.select(turns.c.dialogue_id, turns.c.said)
        .where(turns.c.dialogue_id.in_(ids), turns.c.number <= 3)
        .order_by(turns.c.number.desc())
    )
    return {id_: words for id_, said in connection.execute(query) if (words := _words(said))}


def _words(said: str) -> str:
    utterance = decode_said(said)
    return utterance.text or (utterance.asr[0].text if utterance.asr else "")


def statistics(connection: sa.Connection, town: str, since: float) -> Statistics:
    endings: dict[Ending, int] = {ending: 0 for ending, *_ in _GROUPS}
    replies = 0
    for ending, helped, stage in _GROUPS:
        count, total = connection.execute(
            sa.select(sa.func.count(), sa.func.sum(dialogues.c.turns)).where(
                _in_group(town, helped, stage), dialogues.c.id >= first_id_at(since)
            )
        ).one()
        endings[ending] += count
        replies += total or 0
    held = sum(endings.values())
    return Statistics(
        dialogues=held,
        endings=endings,
        success=(endings["helped"] + endings["venue"]) / held if held else None,
        turns=replies / held if held else None,
    )


def unclear_phrases(
    connection: sa.Connection, town: str, since: float, limit: int
) -> list[UnclearPhrase]:
    """The commonest among the latest turns that had no reading likelier than not."""
    its_town = sa.select(dialogues.c.town).where(dialogues.c.id == turns.c.dialogue_id)
    query = (
        sa.select(*turns.c["dialogue_id", "said", "confidence"])
        .where(turns.c.confidence < UNCLEAR, turns.c.at >= since)
        .where(its_town.scalar_subquery() == town)
        .order_by(turns.c.at.desc())
        .limit(UNCLEAR_TURNS_READ)
    )
    alike: dict[str, list[sa.Row[Any]]] = defaultdict(list)
    for row in connection.execute(query):
        if words := " ".join(re.findall(r"[\w']+", _words(row.said).lower())):
            alike[words].append(row)
    phrases = [
        UnclearPhrase(
            text=_words(rows[0].said),
            count=len(rows),
            confidence=fmean(row.confidence for row in rows),
            dialogue_id=rows[0].dialogue_id,
        )
        for rows in sorted(alike.values(), key=len, reverse=True)[:limit]
    ]
    return sorted(phrases, key=lambda phrase: (-phrase.count, phrase.confidence))


def delete(connection: sa.Connection, dialogue_id: str) -> None:
    """Delete a dialogue and its turns."""
    if not connection.execute(dialogues.delete().where(dialogues.c.id == dialogue_id)).rowcount:
        raise unknown(dialogue_id)
