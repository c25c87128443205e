"""Listening and speaking, as the routes see them. Nothing heavy is imported here."""

import asyncio
import struct
from collections.abc import AsyncIterator
from importlib.util import find_spec
from typing import Any

from app.speech.priming import Primer
from app.speech.settings import SpeechSettings
from app.speech.workers import Workers
from cicerone.errors import Unavailable
from cicerone.wire.turns import ScoredText

UNKNOWN_LENGTH = 0xFFFFFFFF


class Speech:
    def __init__(self, settings: SpeechSettings) -> None:
        size = (settings.speech_workers, settings.speech_queue)
        self._ears = Workers(
            "app.speech.recogniser:Recogniser", settings.recogniser, "CICERONE_RECOGNISER", *size
        )
        self._mouth = Workers("app.speech.voice:Voice", settings.voice, "CICERONE_VOICE", *size)
        self.installed = all(map(find_spec, ("faster_whisper", "piper", "safetensors")))

    async def load(self) -> None:
        await asyncio.gather(self._run(self._ears), self._run(self._mouth))

    async def listen(self, recording: bytes, primer: Primer) -> list[ScoredText]:
        heard: list[ScoredText] = await self._run(self._ears, recording, primer)
        return heard

    async def speak(self, pieces: list[str]) -> AsyncIterator[bytes]:
        """A WAV stream. Its first piece is made here, while an error can still be answered."""
        rate, first = await self._run(self._mouth, pieces[0] if pieces else "")

        async def stream() -> AsyncIterator[bytes]:
            yield wav_header(rate) + first
            for piece in pieces[1:]:
                yield (await self._mouth.run(piece))[1]

        return stream()

    async def _run(self, workers: Workers, *arguments: object) -> Any:
        if not self.installed:
            raise Unavailable(
                "This server lacks the extra `speech`. Install it, with "
                "`pip install '.[speech]'` in Cicerone's folder, and restart. Text works."
            )
        workers.admit()
        return await workers.run(*arguments)

    def close(self) -> None:
        self._ears.close()
        self._mouth.close()


def wav_header(rate: int) -> bytes:
    """For one channel of 16 bits that goes on until the stream ends."""
    layout = struct.pack("<IHHIIHH", 16, 1, 1, rate, 2 * rate, 2, 16)
    length = struct.pack("<I", UNKNOWN_LENGTH)
    return b"RIFF" + length + b"WAVEfmt " + layout + b"data" + length
