"""Spoken turns and spoken replies."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, FastAPI, Path, Query, Request
from fastapi.requests import HTTPConnection
from fastapi.responses import StreamingResponse
from msgspec.structs import asdict

from app.api.access import Server
from app.english.language import primer, spoken_form
from app.speech.service import Speech
from app.speech.settings import MAX_RECORDING_BYTES, MAX_SECONDS, SpeechSettings
from app.speech.sound import wav_header
from app.storage import replies
from cicerone.errors import Invalid
from cicerone.wire.speech import SpeechStatus, SpokenReply
from cicerone.wire.turns import Identifier, Position, Turn


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    with closing(Speech(SpeechSettings())) as app.state.speech:
        yield


async def _speech_of(connection: HTTPConnection) -> Speech:
    speech: Speech = connection.app.state.speech
    return speech


router = APIRouter(tags=["speech"], lifespan=_running)
ServerSpeech = Annotated[Speech, Depends(_speech_of)]
_RECORDING = {
    "description": f"A recording of at most {MAX_SECONDS} s: webm, ogg, mp4, mp3, flac or wav.",
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


class WavStream(StreamingResponse):
    media_type = "audio/wav"


@router.get("/v1/speech")
async def speech_status(speech: ServerSpeech) -> SpeechStatus:
    return SpeechStatus(available=speech.installed, max_seconds=MAX_SECONDS)


@router.post("/v1/speech", status_code=204)
async def load_speech(speech: ServerSpeech) -> None:
    """Answer once the models are loaded, which otherwise happens on first use."""
    await speech.load()


@router.post(
    "/v1/turns/audio",
    max_body_size=MAX_RECORDING_BYTES,
    openapi_extra={"requestBody": _RECORDING},
)
async def take_spoken_turn(
    request: Request,
    server: Server,
    speech: ServerSpeech,
    dialogue_id: Annotated[str, Query(max_length=200, pattern=r"^[^\x00]*$")] = "",
    town: Annotated[str, Query(max_length=200)] = "",
    turn: Annotated[int | None, Query(ge=1, le=1_000_000)] = None,
    include: Annotated[tuple[Literal["belief", "why"], ...], Query(max_length=2)] = (),
    latitude: Annotated[float | None, Query(ge=-90, le=90)] = None,
    longitude: Annotated[float | None, Query(ge=-180, le=180)] = None,
) -> SpokenReply:
    """The reply of `POST /v1/turns`, with what was heard. The recording is not kept."""
    last = None
    if dialogue_id:
        town, last = await asyncio.to_thread(
            server.database.run_quick, lambda db: replies.before(db, dialogue_id, turn)
        )
    place = server.catalog.town(town)
    position = _position(latitude, longitude)
    asr = await speech.recognise(await request.body(), primer(place, last))
    reply = await server.turns.take(
        Turn(
            asr=asr,
            position=position,
            dialogue_id=dialogue_id or None,
            town=place.name,
            turn=turn,
            include=include,
        )
    )
    return SpokenReply(asr=asr, **asdict(reply))


def _position(latitude: float | None, longitude: float | None) -> Position | None:
    if latitude is not None and longitude is not None:
        return Position(latitude, longitude)
    if latitude is None and longitude is None:
        return None
    raise Invalid("A position takes both latitude and longitude.")


@router.get("/v1/dialogues/{dialogue_id}/turns/{turn}/audio", response_class=WavStream)
async def speak_reply(
    dialogue_id: Identifier,
    turn: Annotated[int, Path(ge=1, le=1_000_000)],
    server: Server,
    speech: ServerSpeech,
) -> WavStream:
    """That reply in its short spoken form: one channel of 16 bits, sent a sentence at a time."""
    reply = await asyncio.to_thread(
        server.database.run_quick, lambda connection: replies.read(connection, dialogue_id, turn)
    )
    sounds = speech.speak(spoken_form(reply) or [""])
    first = await anext(sounds)  # now, while an error can still be answered

    async def stream() -> AsyncIterator[bytes]:
        yield wav_header(first.rate) + first.pcm
        async for sound in sounds:
            yield sound.pcm

    return WavStream(stream(), headers={"Cache-Control": "no-store"})
