"""Rasa's REST channel, so that a chat widget written for it needs only another URL."""

import asyncio
import hmac
from contextlib import suppress
from weakref import WeakValueDictionary

from fastapi import APIRouter

from app.api.access import Server
from app.services import Services
from app.storage import senders
from cicerone.errors import NotFound
from cicerone.wire.rasa import RasaButton, RasaMessage, RasaReply
from cicerone.wire.turns import Identifier, Reply, Turn

router = APIRouter(prefix="/webhooks/rest", tags=["rasa"])

OPENERS = frozenset({"/restart", "/session_start", "/get_started", "/greet", "/start"})
"""What widgets send by themselves, to be greeted."""

_in_hand: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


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
    async with _in_hand.setdefault(sender, asyncio.Lock()):
        reply = await _answer(server, sender, town, message.message)
    buttons = [RasaButton(title=words, payload=words) for words in reply.suggestions or ()]
    return [RasaReply(recipient_id=message.sender, text=reply.text, buttons=buttons)]


async def _answer(server: Services, sender: str, town: str, words: str) -> Reply:
    run = server.database.run
    opens = words.partition("{")[0].strip() in OPENERS
    if not opens and (
        known := await asyncio.to_thread(run, lambda db: senders.open_dialogue(db, sender))
    ):
        with suppress(NotFound):  # it has expired
            return await server.desk.take(Turn(dialogue_id=known, text=words))
    reply = await server.desk.take(Turn(town=town, text=None if opens else words or None))
    await asyncio.to_thread(run, lambda db: senders.attach(db, sender, reply.dialogue_id))
    return reply
