"""Taking turns by voice: listen, draft the answer during a pause, commit it, speak, give way."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from rapidfuzz import fuzz

from app.english.language import Ending, Primer, ending_of, spoken_form, words_in
from app.speech.endpointing import Endpointer
from app.speech.service import Speech
from app.speech.settings import MAX_SECONDS, RATE, Samples
from cicerone.errors import TooLarge
from cicerone.records import Record
from cicerone.wire.speech import SpokenReply, VoiceEvent
from cicerone.wire.turns import Reply, ScoredText

DRAFT_AFTER_SECONDS = 0.11
"""Of silence. Gaps within a word are shorter."""
DRAFT_AFTER_SHARE = 0.02
"""Of the utterance's length, if that is more: a long one is too dear to draft at each breath."""
PAUSE_SECONDS = {Ending.CLOSED: 0.4, Ending.OPEN: 0.63, Ending.UNFINISHED: 1.6}
"""The silence that ends a turn. A whole sentence is given just over an ordinary hesitation."""
CAPTION_SECONDS = 1.2
"""Of speech between two showings of the words so far."""
FRAME_BYTES = 2 * RATE // 5
LEAD_SECONDS = 2
"""How far sound is sent ahead of its playing. What is talked over is then never made."""
ECHO_WORDS, ECHO_LIKENESS = 5, 88
"""A visitor may well say a few of the guide's words back, but not this many while it speaks."""


class Dialogue(Protocol):
    async def primer(self) -> Primer: ...
    async def preview(self, asr: list[ScoredText]) -> Reply: ...
    async def take(self, asr: list[ScoredText]) -> SpokenReply: ...


@dataclass
class Draft:
    """The recognition of an utterance as far as a pause, which may prove to be its end."""

    until: int
    heard: asyncio.Task[list[ScoredText]]


@dataclass
class Utterance:
    primer: Primer
    talked_over: str
    """What the guide was saying when it began."""
    captioned_until: int
    draft: Draft | None = None


class Conversation:
    """One visitor's. `send` takes a reply, an event or sound; `tasks` owns the background work."""

    def __init__(
        self,
        speech: Speech,
        dialogue: Dialogue,
        send: Callable[[Record | bytes], Awaitable[None]],
        tasks: asyncio.TaskGroup,
    ) -> None:
        self._speech, self._dialogue, self._send, self._tasks = speech, dialogue, send, tasks
        self._endpointer = Endpointer()
        self._recognising = asyncio.Lock()
        self._speaking: asyncio.Task[None] | None = None
        self._saying = ""
        self._is_held = False
        self.utterance: Utterance | None = None
        self.aloud = True
        self.speaks_until = self.last_turn_at = time.monotonic()

    @property
    def is_in_mid_utterance(self) -> bool:
        """Whether a pause, and not a button, is to end what the visitor is saying."""
        return self.utterance is not None and not self._is_held

    async def hear(self, samples: Samples) -> None:
        """Take in the next moment of sound, and answer if it ends a turn."""
        endpointer = self._endpointer
        endpointer.add(samples, over_the_guide=time.monotonic() < self.speaks_until)
        if not endpointer.started:
            return None
        utterance = self.utterance or await self._begin()
        if endpointer.seconds > MAX_SECONDS + 1:
            raise TooLarge(f"An utterance lasts at most {MAX_SECONDS} seconds. Say less at a time.")
        if endpointer.silence < max(DRAFT_AFTER_SECONDS, endpointer.seconds * DRAFT_AFTER_SHARE):
            return self._caption_if_due(utterance)
        draft = self._draft(utterance)
        if not self._is_held and endpointer.has_paused(PAUSE_SECONDS[Ending.CLOSED]):
            heard = await draft.heard
            if endpointer.has_paused(PAUSE_SECONDS[ending_of(heard[0].text if heard else "")]):
                await self.end()
        return None

    def hold(self) -> None:
        """The visitor holds a button: all is speech, and no pause ends it, until `end`."""
        self._is_held = self._endpointer.started = True

    async def end(self) -> None:
        """Answer what has been said so far."""
        if not self._endpointer.started:
            return await self._send(VoiceEvent("nothing"))
        utterance = self.utterance or await self._begin()
        heard = await self._draft(utterance).heard
        self.utterance, self._is_held = None, False
        self._endpointer.reset()
        if heard and _is_echo(heard[0].text, utterance.talked_over):
            return await self._send(VoiceEvent("nothing"))
        reply = await self._dialogue.take(heard)
        self.last_turn_at = time.monotonic()
        await self._send(reply)
        if self.aloud:
            self._saying = reply.text
            self._speaking = self._tasks.create_task(self._speak(spoken_form(reply)))
        return None

    def hush(self) -> None:
        if self._speaking:
            self._speaking.cancel()
        self.speaks_until = min(self.speaks_until, time.monotonic())

    async def _begin(self) -> Utterance:
        talked_over = self._saying if time.monotonic() < self.speaks_until else ""
        self.hush()
        await self._send(VoiceEvent("speech"))
        primer = await self._dialogue.primer()
        self.utterance = Utterance(primer, talked_over, self._endpointer.position)
        return self.utterance

    def _draft(self, utterance: Utterance) -> Draft:
        endpointer = self._endpointer
        if utterance.draft is None or utterance.draft.until < endpointer.last_speech:
            until = utterance.captioned_until = endpointer.position
            work = self._recognise(utterance, endpointer.utterance(), until)
            utterance.draft = Draft(until, self._tasks.create_task(work))
        return utterance.draft

    async def _recognise(
        self, utterance: Utterance, samples: Samples, until: int
    ) -> list[ScoredText]:
        async with self._recognising:
            if until < self._endpointer.last_speech:  # the visitor has gone on meanwhile
                return []
            heard = await self._speech.recognise(samples, utterance.primer)
        if self.aloud and until >= self._endpointer.last_speech:
            self._tasks.create_task(self._prepare_opening(heard))
        await self._show(utterance, heard)
        return heard

    async def _prepare_opening(self, heard: list[ScoredText]) -> None:
        with suppress(Exception):  # the turn itself will meet the same fault, and report it
            for piece in spoken_form(await self._dialogue.preview(heard))[:1]:
                await self._speech.synthesise(piece, RATE)

    def _caption_if_due(self, utterance: Utterance) -> None:
        """Captions take only time that no turn is waiting for, and less of it as they lengthen."""
        waited = (self._endpointer.position - utterance.captioned_until) / RATE
        is_due = waited >= max(CAPTION_SECONDS, self._endpointer.seconds / 3)
        may_be_ending = self._endpointer.silence > 0
        if is_due and not may_be_ending and self._speech.recognisers.has_idle_process:
            utterance.captioned_until = self._endpointer.position
            self._tasks.create_task(self._caption(utterance, self._endpointer.utterance()))

    async def _caption(self, utterance: Utterance, samples: Samples) -> None:
        async with self._recognising:
            heard = await self._speech.recognise(samples, utterance.primer, quick=True)
        await self._show(utterance, heard)

    async def _show(self, utterance: Utterance, heard: list[ScoredText]) -> None:
        if heard and utterance is self.utterance:
            await self._send(VoiceEvent("words", heard[0].text))

    async def _speak(self, pieces: list[str]) -> None:
        async for sound in self._speech.speak(pieces, RATE):
            for start in range(0, len(sound.pcm), FRAME_BYTES):
                await self._send(frame := sound.pcm[start : start + FRAME_BYTES])
                now = time.monotonic()
                self.speaks_until = max(self.speaks_until, now) + len(frame) / 2 / RATE
                await asyncio.sleep(self.speaks_until - now - LEAD_SECONDS)
        await self._send(VoiceEvent("spoken"))


def _is_echo(heard: str, saying: str) -> bool:
    """Whether the microphone picked up the guide, through a loudspeaker."""
    words, said = words_in(heard), " ".join(words_in(saying))
    is_part = len(words) >= ECHO_WORDS and len(said) >= len(" ".join(words))
    return is_part and fuzz.partial_ratio(" ".join(words), said) >= ECHO_LIKENESS
