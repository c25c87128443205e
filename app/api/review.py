"""An operator's view of visitors' dialogues."""

import time
from typing import Annotated

from fastapi import APIRouter, Query

from app.api.access import OPERATOR, Server
from app.storage import review
from cicerone.wire.review import DialoguePage, Ending, Statistics, UnclearPhrase
from cicerone.wire.turns import Identifier

router = APIRouter(tags=["review"], dependencies=OPERATOR)

Days = Annotated[int, Query(ge=1, le=36_500, description="How far to look back.")]
Limit = Annotated[int, Query(ge=1, le=500)]


def _since(days: int) -> float:
    return time.time() - days * 86_400


@router.get("/v1/review/dialogues")
def list_dialogues(
    server: Server,
    town: Identifier | None = None,
    ending: Ending | None = None,
    after: Annotated[str | None, Query(pattern=r"^[0-9]\.[0-9a-f]{1,64}$")] = None,
    limit: Limit = 50,
) -> DialoguePage:
    """Failed ones first, then the newest. Those in which the visitor said nothing are left out."""
    name = server.catalog.town(town).name
    return server.database.run(lambda db: review.page(db, name, ending, after, limit))


@router.get("/v1/review/statistics")
def dialogue_statistics(
    server: Server, town: Identifier | None = None, days: Days = 30
) -> Statistics:
    name = server.catalog.town(town).name
    return server.database.run(lambda db: review.statistics(db, name, _since(days)))


@router.get("/v1/review/phrases")
def least_understood_phrases(
    server: Server, town: Identifier | None = None, days: Days = 30, limit: Limit = 20
) -> list[UnclearPhrase]:
    """Visitors' commonest phrases among those understood with a confidence under a half."""
    name = server.catalog.town(town).name
    return server.database.run(lambda db: review.unclear_phrases(db, name, _since(days), limit))


@router.delete("/v1/dialogues/{dialogue_id}", status_code=204)
def delete_dialogue(dialogue_id: Identifier, server: Server) -> None:
    """Remove a dialogue and all its turns, for good."""
    server.database.run(lambda connection: review.delete(connection, dialogue_id))
    server.database.erase_deleted()
