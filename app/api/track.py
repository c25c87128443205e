"""POST /v1/track."""

from fastapi import APIRouter

from app import tracking
from app.api.access import OPERATOR, Server
from app.api.turns import check_acts
from app.dialogue import beliefs
from cicerone.wire.dialogues import Tracked, TrackRequest

router = APIRouter(tags=["research"], dependencies=OPERATOR)


@router.post("/v1/track")
def track(request: TrackRequest, server: Server) -> Tracked:
    """The belief after each turn of recorded dialogues. Nothing is stored."""
    listener = server.catalog.listener(request.town)
    for turns in request.dialogues:
        for turn in turns:
            check_acts(turn)
    return Tracked(
        [
            [beliefs.describe(now) for now in tracking.follow(listener, turns)]
            for turns in request.dialogues
        ]
    )
