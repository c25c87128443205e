"""How a town's visitors fared, what they ask for, and what of it is hard to understand."""

import heapq
import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import chain
from statistics import fmean
from typing import Any, get_args

import sqlalchemy as sa

from app.storage.judging import words_of
from app.storage.log import decode_said, decode_understood
from app.storage.review import GROUPS
from app.storage.tables import dialogues, turns
from cicerone.acts import DONTCARE, THIS
from cicerone.wire.review import Day, Ending, Request, Statistics, Success, UnclearPhrase

UNCLEAR = sa.literal_column("0.5", sa.Double)
"""Written out, as a partial index serves only a query that repeats its condition."""
TURNS_READ = 5_000
"""Phrases and requests are counted over this many of the latest turns."""
DIALOGUES_READ = 2_000
DAY_SECONDS = 86_400


def statistics(connection: sa.Connection, town: str, since: float, offset: float) -> Statistics:
    """Totals, and the same for each day. `offset` is the town's from UTC, in seconds."""
    by_day: dict[int, Counter[Ending]] = defaultdict(Counter)
    day = sa.func.floor((dialogues.c.started_at + offset) / DAY_SECONDS).label("day")
    totals = sa.select(day, sa.func.count(), sa.func.sum(dialogues.c.spoken)).group_by("day")
    spoken = 0
    for group in GROUPS:
        for number, count, said in connection.execute(totals.where(group.holds(town, since))):
            by_day[int(number)][group.ending] += count
            spoken += said
    endings = sum(by_day.values(), Counter[Ending]())
    held = endings.total()
    return Statistics(
        **dict(_success(endings)),
        endings={ending: endings[ending] for ending in get_args(Ending)},
        success=_share(endings["helped"] + endings["venue"], held),
        turns=_share(spoken, held),
        days=[
            Day(day=date(1970, 1, 1) + timedelta(number), **dict(_success(counts)))
            for number, counts in sorted(by_day.items())
        ],
    )


def _success(endings: Counter[Ending]) -> Success:
    rated = endings["helped"] + endings["not-helped"]
    return Success(
        dialogues=endings.total(),
        rated=rated,
        rated_success=_share(endings["helped"], rated),
        inferred_success=_share(endings["venue"], endings.total() - rated),
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _of_town(town: str) -> sa.ColumnElement[bool]:
    its_town = sa.select(dialogues.c.town).where(dialogues.c.id == turns.c.dialogue_id)
    return its_town.scalar_subquery() == town


def commonest_requests(
    connection: sa.Connection, town: str, since: float, limit: int
) -> list[Request]:
    """What the latest turns searched for and asked about, counted once a dialogue."""
    newest = sa.select(dialogues.c.id).order_by(dialogues.c.id.desc()).limit(DIALOGUES_READ)
    by_group = (connection.scalars(newest.where(group.holds(town, since))) for group in GROUPS)
    ids = heapq.nlargest(DIALOGUES_READ, chain.from_iterable(map(list, by_group)))
    query = (
        sa.select(turns.c.dialogue_id, turns.c.understood)
        .where(turns.c.dialogue_id.in_(ids), turns.c.confidence >= UNCLEAR)
        .order_by(turns.c.dialogue_id.desc())
        .limit(TURNS_READ)
    )
    asked: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for row in connection.execute(query):
        for reading in (decode_understood(row.understood) or [])[:1]:
            for act in reading.acts:
                if act.slot and act.slot != THIS and act.value != DONTCARE:
                    if act.act == "inform":
                        asked[act.slot, act.value].add(row.dialogue_id)
                    elif act.act in ("request", "confirm"):
                        asked[act.slot, None].add(row.dialogue_id)
    requests = [
        Request(slot=slot, value=value, dialogues=len(ids)) for (slot, value), ids in asked.items()
    ]
    return sorted(requests, key=lambda request: -request.dialogues)[:limit]


def unclear_phrases(
    connection: sa.Connection, town: str, since: float, limit: int
) -> list[UnclearPhrase]:
    """The commonest among the latest turns that had no reading likelier than not."""
    query = (
        sa.select(*turns.c["dialogue_id", "said", "confidence"])
        .where(turns.c.confidence < UNCLEAR, turns.c.at >= since, _of_town(town))
        .order_by(turns.c.at.desc())
        .limit(TURNS_READ)
    )
    alike: dict[str, list[sa.Row[Any]]] = defaultdict(list)
    for row in connection.execute(query):
        if words := folded(words_of(decode_said(row.said))):
            alike[words].append(row)
    phrases = [
        UnclearPhrase(
            text=words_of(decode_said(rows[0].said)),
            count=len(rows),
            confidence=fmean(row.confidence for row in rows),
            dialogue_id=rows[0].dialogue_id,
        )
        for rows in sorted(alike.values(), key=len, reverse=True)[:limit]
    ]
    return sorted(phrases, key=lambda phrase: (-phrase.count, phrase.confidence))


def folded(text: str) -> str:
    """The words without their case and punctuation."""
    return " ".join(re.findall(r"[\w']+", text.lower()))
