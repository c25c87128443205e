"""An operator's view of visitors' dialogues."""

import time
from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Depends, Query

from app.api.access import OPERATOR, Server
from app.storage import figures, review, shortfalls
from app.turns import recheck
from cicerone.wire.review import (
    DialoguePage,
    Dismissal,
    Ending,
    Rechecked,
    Request,
    ReviewedDialogue,
    Statistics,
    UnclearPhrase,
    UnmetWant,
)
from cicerone.wire.turns import Identifier

router = APIRouter(tags=["review"], dependencies=OPERATOR)

ALL_DAYS = 36_500
Days = Annotated[int, Query(ge=1, le=ALL_DAYS, description="How far to look back.")]
Limit = Annotated[int, Query(ge=1, le=500)]


def since(days: int) -> float:
    return time.time() - days * 86_400


def _town_name(server: Server, town: Identifier | None = None) -> str:
    return server.catalog.town(town).name


TownName = Annotated[str, Depends(_town_name)]


@router.get("/v1/review/dialogues")
def list_dialogues(
    server: Server,
    name: TownName,
    ending: Ending | None = None,
    days: Days = ALL_DAYS,
    after: Annotated[str | None, Query(pattern=r"^[0-9]\.[0-9a-f]{1,64}$")] = None,
    limit: Limit = 50,
) -> DialoguePage:
    """Failed ones first, then the newest. Those in which the visitor said nothing are left out."""
    return server.database.run(lambda db: review.page(db, name, since(days), ending, after, limit))


@router.get("/v1/review/dialogues/{dialogue_id}")
def review_dialogue(dialogue_id: Identifier, server: Server) -> ReviewedDialogue:
    """A dialogue with what was understood at each turn, and what fell short."""
    return server.database.run(lambda connection: review.read(connection, dialogue_id))


@router.get("/v1/review/statistics")
def dialogue_statistics(server: Server, name: TownName, days: Days = 30) -> Statistics:
    """Success as visitors rated it and as it is inferred, in all and by day."""
    zone = server.catalog.town(name).clock.timezone
    ahead = datetime.now(ZoneInfo(zone) if zone else UTC).utcoffset()
    offset = ahead.total_seconds() if ahead else 0
    return server.database.run(lambda db: figures.statistics(db, name, since(days), offset))


@router.get("/v1/review/requests")
def commonest_requests(
    server: Server, name: TownName, days: Days = 30, limit: Limit = 20
) -> list[Request]:
    """What visitors search for and ask about most."""
    return server.database.run(lambda db: figures.commonest_requests(db, name, since(days), limit))


@router.get("/v1/review/phrases")
def least_understood_phrases(
    server: Server, name: TownName, days: Days = 30, limit: Limit = 20
) -> list[UnclearPhrase]:
    """Visitors' commonest phrases among those understood with a confidence under a half."""
    return server.database.run(lambda db: figures.unclear_phrases(db, name, since(days), limit))


@router.get("/v1/review/unmet")
def unmet_wants(
    server: Server, name: TownName, days: Days = 30, limit: Limit = 50
) -> list[UnmetWant]:
    """What visitors wanted and did not get, grouped by meaning, the commonest first."""
    phrases = server.database.run(lambda db: shortfalls.open_phrases(db, name, since(days)))
    return shortfalls.grouped(phrases)[:limit]


@router.post("/v1/review/unmet/recheck")
def recheck_unmet(server: Server, name: TownName, days: Days = 30) -> Rechecked:
    """Try the unmet wants again. Those that now succeed leave the list."""
    return recheck.close_mended(server.database, server.catalog, name, since(days))


@router.post("/v1/review/unmet/dismiss", status_code=204)
def dismiss_unmet(dismissal: Dismissal, server: Server, name: TownName, days: Days = 30) -> None:
    """Take wordings off the list, until a visitor uses them again."""
    phrases = server.database.run(lambda db: shortfalls.open_phrases(db, name, since(days)))
    named = [
        phrase
        for phrase in phrases
        if phrase.latest.kind == dismissal.kind and phrase.latest.words in dismissal.words
    ]
    server.database.run(lambda connection: shortfalls.close(connection, named))


@router.delete("/v1/dialogues/{dialogue_id}", status_code=204)
def delete_dialogue(dialogue_id: Identifier, server: Server) -> None:
    """Remove a dialogue and all its turns, for good."""
    server.database.run(lambda connection: review.delete(connection, dialogue_id))
    server.database.erase_deleted()
