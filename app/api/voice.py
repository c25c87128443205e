"""WS /v1/voice: a spoken dialogue over one socket, and the bounds on that socket."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import msgspec
import numpy as np
from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from fastapi.websockets import WebSocketState

from app.api.access import Server
from app.api.audio import ServerSpeech
from app.api.problems import diagnose, problem
from app.api.rate_limit import caller_of, count_request
from app.speech.conversation import Conversation
from app.speech.endpointing import detector
from app.speech.service import Speech
from app.speech.settings import MAX_SECONDS, RATE
from app.turns.spoken import SpokenDialogue
from cicerone.errors import Forbidden, Invalid, RateLimited, TooSlow, Unavailable
from cicerone.records import Record, decode, encode
from cicerone.wire.speech import VoiceCommand, VoiceEvent
from cicerone.wire.turns import Turn

router = APIRouter()

STEP_BYTES = 2 * RATE // 25
"""A long frame is heard 40 ms at a time, so that its pauses are found as a live stream's are."""
FASTEST, BURST_SECONDS = 4, 1
"""Sound is taken at up to four times the speed of speech, after a head start of this long."""
STALL_SECONDS = 3
"""With no frame for this long in mid-utterance, the client is taken to have said all."""
LIFE_SECONDS = 15 * 60
POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013

_open_sockets: Counter[str] = Counter()


@router.websocket("/v1/voice")
async def voice(socket: WebSocket, server: Server, speech: ServerSpeech) -> None:
    # A browser can't read why a handshake was refused, so problems come as frames.
    await socket.accept()
    try:
        _check_origin(socket, server.settings.origins)
        with _holding_a_place(socket, speech.settings.voice_sockets):
            turn = _first_turn(socket)
            dialogue = SpokenDialogue(server.database, server.catalog, server.turns, turn)
            await dialogue.primer()
            await speech.load()
            await asyncio.to_thread(detector)
            async with asyncio.TaskGroup() as tasks:
                await VoiceSocket(socket, speech, dialogue, tasks).run()
    except Exception as error:
        cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
        if not isinstance(cause, WebSocketDisconnect):
            await _close_with(socket, cause)


class VoiceSocket:
    """Turns frames into a conversation, until the client leaves or oversteps a bound."""

    def __init__(
        self, socket: WebSocket, speech: Speech, dialogue: SpokenDialogue, tasks: asyncio.TaskGroup
    ) -> None:
        self._socket, self._dialogue = socket, dialogue
        self._conversation = Conversation(speech, dialogue, self._send, tasks)
        self._patience = speech.settings.voice_idle_seconds
        self._opened = self._paced_until = time.monotonic()
        self._odd_byte = b""

    async def run(self) -> None:
        await self._send(VoiceEvent("ready"))
        while True:
            message = await self._receive()
            if message["type"] == "websocket.disconnect":
                raise WebSocketDisconnect
            if message.get("bytes") is not None:
                await self._hear(self._odd_byte + message["bytes"])
            else:
                await self._obey(decode(VoiceCommand, message["text"].encode()))

    async def _receive(self) -> Any:
        conversation = self._conversation
        while (left := self._seconds_left()) > 0:
            is_open = conversation.is_in_mid_utterance and left > STALL_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(STALL_SECONDS if is_open else left):
                    return await self._socket.receive()
            if is_open:
                await conversation.end()
        raise TooSlow(
            f"The socket has had no turn for {self._patience:g} s, or has been open for "
            f"{LIFE_SECONDS // 60} minutes. Open another to go on."
        )

    def _seconds_left(self) -> float:
        """Only a turn extends a socket's time. An utterance or a reply under way may finish."""
        conversation = self._conversation
        last_turn = conversation.last_turn_at
        patience = self._patience if last_turn < self._opened + LIFE_SECONDS else 0
        due = max(last_turn, conversation.speaks_until) + patience
        return due + (MAX_SECONDS if conversation.utterance else 0) - time.monotonic()

    async def _hear(self, pcm: bytes) -> None:
        whole = len(pcm) // 2 * 2
        pcm, self._odd_byte = pcm[:whole], pcm[whole:]
        for start in range(0, whole, STEP_BYTES):
            samples = np.frombuffer(pcm[start : start + STEP_BYTES], "<i2") / np.float32(2**15)
            await self._conversation.hear(samples)
            now = time.monotonic()
            self._paced_until = max(self._paced_until, now) + len(samples) / RATE / FASTEST
            if self._paced_until > now + BURST_SECONDS:
                await asyncio.sleep(self._paced_until - now - BURST_SECONDS)

    async def _obey(self, command: VoiceCommand) -> None:
        conversation = self._conversation
        if command.position is not msgspec.UNSET:
            self._dialogue.next_turn.position = command.position
        if command.aloud is not None:
            conversation.aloud = command.aloud
        if command.action == "hold":
            conversation.hold()
        elif command.action == "end":
            await conversation.end()
        elif command.action == "hush":
            conversation.hush()

    async def _send(self, frame: Record | bytes) -> None:
        if self._socket.application_state != WebSocketState.CONNECTED:
            raise WebSocketDisconnect
        if isinstance(frame, bytes):
            return await self._socket.send_bytes(frame)
        if isinstance(frame, VoiceEvent) and frame.event == "speech":
            count_request(self._socket.scope)  # an utterance counts as an upload would
        return await self._socket.send_text(encode(frame).decode())


def _first_turn(socket: WebSocket) -> Turn:
    """The query as a turn, so that it meets the same checks. Other parameters are passed over."""
    query = socket.query_params
    fields = {name: query.get(name) or None for name in ("dialogue_id", "town", "turn")}
    turn = decode(Turn, encode({**fields, "include": query.getlist("include")}))
    if "features" in turn.include:
        raise Invalid("`include` takes `belief` and `why` here.")
    return turn


def _check_origin(socket: WebSocket, allowed: list[str]) -> None:
    """Browsers apply no same-origin rule to sockets, so the server must."""
    origin = socket.headers.get("origin")
    if not origin or origin in allowed or "*" in allowed:
        return
    if urlsplit(origin).netloc not in map(socket.headers.get, ("host", "x-forwarded-host")):
        raise Forbidden(
            "This site may not use the guide. Name it in CICERONE_ALLOWED_ORIGINS or, if it is the "
            "guide's own, have the proxy pass the Host header on."
        )


@contextmanager
def _holding_a_place(socket: WebSocket, places: int) -> Iterator[None]:
    caller = caller_of(socket.scope)
    if _open_sockets.total() >= places:
        raise Unavailable("Too many visitors are talking. Try again in a moment, or use text.")
    if _open_sockets[caller] >= max(places // 2, 1):
        raise RateLimited(f"Your address has {_open_sockets[caller]} sockets open. Close one.")
    _open_sockets[caller] += 1
    try:
        yield
    finally:
        _open_sockets[caller] -= 1
        if not _open_sockets[caller]:
            del _open_sockets[caller]


async def _close_with(socket: WebSocket, error: Exception) -> None:
    found = problem(diagnose(error))
    if socket.application_state == WebSocketState.CONNECTED:
        with suppress(WebSocketDisconnect):
            await socket.send_text(encode(VoiceEvent("problem", problem=found)).decode())
            await socket.close(TRY_AGAIN_LATER if found.status in (429, 503) else POLICY_VIOLATION)
