"""Rasa's REST channel, so that a chat widget written for it needs only another URL."""

import hmac

from fastapi import APIRouter, Response

from app.api.access import Server
from cicerone.acts import Act, ScoredActs
from cicerone.wire.rasa import RasaButton, RasaMessage, RasaReply
from cicerone.wire.turns import Identifier, Turn

router = APIRouter(tags=["rasa"])

CHANNEL = "/webhooks/rest"
TOWN_CHANNEL = "/v1/towns/{town}/webhooks/rest"
"""For a widget that takes only a server's address, and so can't add `?town=`."""
OPENERS = frozenset({"/restart", "/session_start", "/get_started", "/greet", "/start"})
"""What widgets send by themselves, to be greeted."""
ACTS = {"/affirm": "affirm", "/deny": "negate", "/goodbye": "bye"}
"""Rasa's usual intents, which a widget's buttons may send."""
STREAM = "text/event-stream"


@router.get(f"{CHANNEL}/")
async def channel_health() -> dict[str, str]:
    return {"status": "ok"}


@router.get(f"{TOWN_CHANNEL}/")
async def town_channel_health(town: Identifier, server: Server) -> dict[str, str]:
    server.catalog.town(town)
    return {"status": "ok"}


@router.post(
    f"{CHANNEL}/webhook", response_model=list[RasaReply], responses={200: {"content": {STREAM: {}}}}
)
async def receive_message(
    message: RasaMessage, server: Server, town: Identifier | None = None, stream: bool = False
) -> list[RasaReply] | Response:
    """Go on with the sender's dialogue, or start one. Its id is never given out.

    With `stream`, the reply is a line of JSON and not a list, as Rasa's is.
    """
    town = server.catalog.town(town).name
    # A sender's name may be an e-mail address, so only a keyed hash of it is stored.
    sender = hmac.digest(
        server.token.encode(), f"{town}\0{message.sender}".encode(), "sha256"
    ).hex()
    reply = await server.turns.take(_turn_of(message.message, town), sender)
    buttons = [RasaButton(title=words, payload=words) for words in reply.suggestions or ()]
    answer = RasaReply(recipient_id=message.sender, text=reply.text, buttons=buttons)
    return Response(answer.model_dump_json() + "\n", media_type=STREAM) if stream else [answer]


@router.post(
    f"{TOWN_CHANNEL}/webhook",
    response_model=list[RasaReply],
    responses={200: {"content": {STREAM: {}}}},
)
async def receive_message_in_town(
    town: Identifier, message: RasaMessage, server: Server, stream: bool = False
) -> list[RasaReply] | Response:
    """The same, with the town in the path."""
    return await receive_message(message, server, town, stream)


def _turn_of(message: str, town: str) -> Turn:
    intent = message.partition("{")[0].strip()
    if intent in ACTS:
        return Turn(town=town, slu=[ScoredActs([Act(ACTS[intent])])])
    return Turn(town=town, text=None if intent in OPENERS else message)
