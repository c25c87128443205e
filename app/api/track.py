"""POST /v1/track."""

from fastapi import APIRouter, Response

from app.api.access import OPERATOR, Server
from app.api.bodies import Body, describe_body, json_response
from app.api.turns import check_acts
from app.turns import replay as tracking
from cicerone.records import decode
from cicerone.wire.dialogues import Tracked, TrackRequest

router = APIRouter(tags=["research"], dependencies=OPERATOR)

_EXAMPLE = {"dialogues": [[{"text": "cheap Thai food"}, {"text": "in the north"}]]}


@router.post(
    "/v1/track", response_model=Tracked, openapi_extra=describe_body(TrackRequest, _EXAMPLE)
)
def track(body: Body, server: Server) -> Response:
    """The belief after each turn of recorded dialogues. Nothing is stored."""
    request = decode(TrackRequest, body)
    parser = server.catalog.parser(request.town)
    for turns in request.dialogues:
        for turn in turns:
            check_acts(turn)
    return json_response(Tracked(tracking.replay(parser, request.dialogues)))
