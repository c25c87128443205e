"""Recognition and synthesis, as the routes see them. Nothing heavy is imported here."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from importlib.util import find_spec

from app.english.language import Primer
from app.speech.settings import Samples, SpeechSettings
from app.speech.sound import Sound
from app.speech.workers import Workers
from cicerone.errors import Unavailable
from cicerone.wire.turns import ScoredText

REMEMBERED_PIECES = 64
MAX_REPLY_SECONDS = 60


class Speech:
    def __init__(self, settings: SpeechSettings) -> None:
        size = (settings.speech_workers, settings.speech_queue)
        self.settings = settings
        self.recognisers = Workers(
            "app.speech.recogniser:Recogniser", settings.recogniser, "CICERONE_RECOGNISER", *size
        )
        self._voices = Workers("app.speech.voice:Voice", settings.voice, "CICERONE_VOICE", *size)
        self.installed = all(map(find_spec, ("faster_whisper", "piper", "safetensors")))
        self._sounds: OrderedDict[tuple[str, int | None], asyncio.Task[Sound]] = OrderedDict()

    async def load(self) -> None:
        self.require()
        await asyncio.gather(self.recognisers.load(), self._voices.load())

    async def recognise(
        self, sound: bytes | Samples, primer: Primer, quick: bool = False
    ) -> list[ScoredText]:
        """The N-best words in a sound file or in samples."""
        self.require()
        heard: list[ScoredText] = await self.recognisers.run(sound, primer, quick)
        return heard

    async def synthesise(self, piece: str, rate: int | None = None) -> Sound:
        """One piece of a reply. A recent one is not made again, so it can be made ahead."""
        self.require()
        key = (piece, rate)
        making = self._sounds.pop(key, None)
        if making is None or (making.done() and (making.cancelled() or making.exception())):
            making = asyncio.create_task(self._voices.run(piece, rate))
        self._sounds[key] = making
        if len(self._sounds) > REMEMBERED_PIECES:
            self._sounds.popitem(last=False)
        return await asyncio.shield(making)

    async def speak(self, pieces: list[str], rate: int | None = None) -> AsyncIterator[Sound]:
        """Each piece's sound in turn, up to `MAX_REPLY_SECONDS`."""
        seconds = 0.0
        for piece in pieces:
            yield (sound := await self.synthesise(piece, rate))
            if (seconds := seconds + sound.seconds) > MAX_REPLY_SECONDS:
                return

    def require(self) -> None:
        if not self.installed:
            raise Unavailable(
                "This server lacks the extra `speech`. Install it, with "
                "`pip install '.[speech]'` in Cicerone's folder, and restart. Text works."
            )

    def close(self) -> None:
        self.recognisers.close()
        self._voices.close()
