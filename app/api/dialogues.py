"""Logged dialogues."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from app.api.access import OPERATOR, Server
from app.api.review import ALL_DAYS, Days, since
from app.storage import log
from app.storage.database import Database
from cicerone.records import encode
from cicerone.wire.dialogues import Dialogue, Feedback
from cicerone.wire.turns import Identifier

router = APIRouter(tags=["dialogue"])

PAGE = 200


class JSONLines(StreamingResponse):
    media_type = "application/jsonl"


@router.get("/v1/dialogues/{dialogue_id}", response_model_exclude_defaults=True)
def read_dialogue(
    dialogue_id: Identifier, server: Server, from_turn: Annotated[int, Query(ge=1, le=10**6)] = 1
) -> Dialogue:
    """The turns so far, about 1 MiB at a time. The id can't be guessed, and is the key."""
    return server.database.run_quick(lambda db: log.read(db, dialogue_id, from_turn))


@router.post("/v1/dialogues/{dialogue_id}/feedback")
def give_feedback(dialogue_id: Identifier, feedback: Feedback, server: Server) -> Feedback:
    """Say whether the guide helped. A later answer replaces an earlier one."""
    server.database.run_quick(lambda db: log.note_feedback(db, dialogue_id, feedback.helped))
    return feedback


@router.get("/v1/log", dependencies=OPERATOR, response_class=JSONLines)
def export_log(
    server: Server,
    town: Identifier | None = None,
    rated: bool = False,
    days: Days = ALL_DAYS,
    limit: Annotated[int, Query(ge=1)] = 10**9,
) -> JSONLines:
    """Visitors' dialogues as a corpus, one a line, newest first. `rated`: those with feedback."""
    return JSONLines(_lines(server.database, town, rated, since(days), limit))


def _lines(
    database: Database, town: str | None, rated: bool, start: float, limit: int
) -> Iterator[bytes]:
    before = None
    while page := database.run(
        partial(
            log.read_corpus,
            town=town,
            rated=rated,
            since=start,
            before=before,
            limit=min(limit, PAGE),
        )
    ):
        yield b"".join(encode(line) + b"\n" for line in page)
        before, limit = page[-1].id, limit - len(page)
