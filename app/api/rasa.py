"""Rasa's REST channel, so that a chat widget written for it needs only another URL."""

import hmac

from fastapi import APIRouter

from app.api.access import Server
from cicerone.wire.rasa import RasaButton, RasaMessage, RasaReply
from cicerone.wire.turns import Identifier, Turn

router = APIRouter(prefix="/webhooks/rest", tags=["rasa"])

OPENERS = frozenset({"/restart", "/session_start", "/get_started", "/greet", "/start"})
"""What widgets send by themselves, to be greeted."""


@router.get("/")
async def channel_health() -> dict[str, str]:
    return {"status": "ok"}


@router.post("/webhook")
async def receive_message(
    message: RasaMessage, server: Server, town: Identifier | None = None
) -> list[RasaReply]:
    """Go on with the sender's dialogue, or start one. Its id is never given out."""
    town = server.catalog.town(town).name
    # A sender's name may be an e-mail address, so only a keyed hash of it is stored.
    sender = hmac.digest(
        server.token.encode(), f"{town}\0{message.sender}".encode(), "sha256"
    ).hex()
    opens = message.message.partition("{")[0].strip() in OPENERS
    turn = Turn(town=town, text=None if opens else message.message)
    reply = await server.turns.take(turn, sender)
    buttons = [RasaButton(title=words, payload=words) for words in reply.suggestions or ()]
    return [RasaReply(recipient_id=message.sender, text=reply.text, buttons=buttons)]
