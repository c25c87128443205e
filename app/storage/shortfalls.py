"""What visitors wanted and did not get, grouped by meaning."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sqlalchemy as sa

from app.storage.dialogues import first_id_at
from app.storage.figures import folded
from app.storage.judging import words_of
from app.storage.log import decode_said
from app.storage.tables import dialogues, shortfalls, turns
from cicerone.wire.review import ShortfallKind, UnmetPhrase, UnmetWant
from tourist_db.meaning.encoder import Vectors, encoder, unit

SHORTFALLS_READ = 5_000
MAX_PHRASES = 400
"""The commonest are grouped. Each costs the encoder about a millisecond."""
SAME_MEANING = 0.6
"""The cosine from which two wordings count as one want."""
IN_OWN_WORDS = frozenset({"question", "wish", "not-understood"})
"""The other kinds are in the town's own terms, where "thai" and "italian" must stay apart."""


@dataclass
class Phrase:
    """The open shortfalls with one wording at one venue."""

    latest: UnmetPhrase
    rows: list[sa.Row[Any]] = field(default_factory=list)


def open_phrases(connection: sa.Connection, town: str, since: float) -> list[Phrase]:
    """Those that are neither mended nor dismissed, the commonest first."""
    its_town = sa.select(dialogues.c.town).where(dialogues.c.id == shortfalls.c.dialogue_id)
    query = (
        sa.select(shortfalls, turns.c.said)
        .join(turns)
        .where(shortfalls.c.dialogue_id >= first_id_at(since), ~shortfalls.c.closed)
        .where(its_town.scalar_subquery() == town)
        .order_by(shortfalls.c.dialogue_id.desc(), shortfalls.c.number, shortfalls.c.place)
        .limit(SHORTFALLS_READ)
    )
    alike: dict[object, list[sa.Row[Any]]] = defaultdict(list)
    for row in connection.execute(query):
        alike[row.kind, folded(row.words), row.venue_id].append(row)
    phrases = [Phrase(_described(rows), rows) for rows in alike.values()]
    return sorted(phrases, key=lambda phrase: -phrase.latest.dialogues)[:MAX_PHRASES]


def _described(rows: Sequence[sa.Row[Any]]) -> UnmetPhrase:
    latest = rows[0]
    return UnmetPhrase(
        kind=latest.kind,
        words=latest.words,
        venue=latest.venue,
        venue_id=latest.venue_id,
        dialogues=len({row.dialogue_id for row in rows}),
        said=words_of(decode_said(latest.said)),
        dialogue_id=latest.dialogue_id,
        turn=latest.number,
    )


def grouped(phrases: Sequence[Phrase]) -> list[UnmetWant]:
    """Join each phrase, the commonest first, to the closest group, if one is close enough."""
    worded = sorted({p.latest.words for p in phrases if p.latest.kind in IN_OWN_WORDS})
    vectors = dict(zip(worded, encoder().vectors(worded), strict=True)) if worded else {}
    groups: dict[ShortfallKind, dict[str, list[Phrase]]] = defaultdict(dict)
    sums: dict[ShortfallKind, dict[str, Vectors]] = defaultdict(dict)
    for phrase in phrases:
        heading, kind = phrase.latest.words, phrase.latest.kind
        if kind in IN_OWN_WORDS:
            vector = vectors[heading]
            heading = _closest(sums[kind], vector) or heading
            sums[kind][heading] = sums[kind].get(heading, 0) + vector
        groups[kind].setdefault(heading, []).append(phrase)
    wants = [
        UnmetWant(
            kind=kind,
            words=heading,
            dialogues=len({row.dialogue_id for phrase in members for row in phrase.rows}),
            phrases=[phrase.latest for phrase in members],
        )
        for kind, of_kind in groups.items()
        for heading, members in of_kind.items()
    ]
    return sorted(wants, key=lambda want: (want.kind == "declined", -want.dialogues))


def _closest(sums: dict[str, Vectors], vector: Vectors) -> str | None:
    """The heading of the group whose mean means the same as the vector, if any does."""
    if not sums:
        return None
    cosines = unit(np.array([*sums.values()])) @ vector
    return [*sums][cosines.argmax()] if cosines.max() >= SAME_MEANING else None


def close(connection: sa.Connection, phrases: Sequence[Phrase]) -> None:
    """Take phrases off the list. Their dialogues still count as unmet."""
    keys = [
        {"dialogue": row.dialogue_id, "turn": row.number, "nth": row.place}
        for phrase in phrases
        for row in phrase.rows
    ]
    update = shortfalls.update().filter_by(
        dialogue_id=sa.bindparam("dialogue"), number=sa.bindparam("turn"), place=sa.bindparam("nth")
    )
    if keys:
        connection.execute(update.values(closed=True), keys)
