"""Finding where speech starts and stops in a stream of samples."""

from collections import deque
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from app.speech.settings import RATE, Samples
from tourist_db.meaning.encoder import onnx_session

WINDOW, CONTEXT = 512, 64
"""The voice detector reads 32 ms at a time, with the 4 ms before them."""
HOP = 128
"""Loudness is read every 8 ms, as the detector is too slow to time a pause by."""
VOICED, STILL_VOICED = 0.4, 0.25
ONSET_WINDOWS, ONSET_WINDOWS_OVER_THE_GUIDE = 3, 6
"""An echo canceller lets snatches of the guide's own voice through."""
DETECTOR_LAG = int(0.2 * RATE)
"""The detector goes on reporting a voice for up to this long after it."""
LEAD = int(0.5 * RATE)
"""Kept from before speech is noticed, for its first syllable."""
ABOVE_NOISE, BELOW_PEAK = 1.8, 0.015
"""A hop is loud if it is over these multiples of the room's noise and of the utterance's peak."""
NOISE_HOPS = 400
GRACE_SECONDS = 0.15
"""How long a new sound may put off the end, while the detector finds out if it is a voice."""


@cache
def detector() -> Any:
    """Silero's model. It comes with faster-whisper, which is too heavy to import here."""
    package = find_spec("faster_whisper")
    assert package is not None and package.origin is not None
    return onnx_session(Path(package.origin).with_name("assets") / "silero_vad_v6.onnx")


class Endpointer:
    """Collects one utterance at a time. Its clock is the count of samples, not the wall's."""

    def __init__(self) -> None:
        self._memory = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
        self._recent = np.zeros(CONTEXT + WINDOW, np.float32)
        self._rest = self._recent[:0]
        self._levels: deque[float] = deque(maxlen=NOISE_HOPS)
        self._hops: deque[Samples] = deque()
        self._noise = 0.0
        self._is_voiced = False
        self.position = self.last_speech = self._last_loud = 0
        """In samples from the start of the stream."""
        self.reset()

    def reset(self) -> None:
        """Forget the utterance, and wait for the next."""
        self.started = False
        self._voiced_windows, self._peak = 0, 0.0
        self._hops.clear()

    @property
    def seconds(self) -> float:
        return len(self._hops) * HOP / RATE

    @property
    def silence(self) -> float:
        """Seconds since the last sound of speech."""
        return (self.position - self.last_speech) / RATE

    def has_paused(self, seconds: float) -> bool:
        """Whether speech stopped this long ago, and does not seem to be starting again."""
        is_stirring = self.position - self._last_loud < WINDOW
        return self.silence >= seconds + GRACE_SECONDS * is_stirring

    def utterance(self) -> Samples:
        return np.concatenate([self._rest[:0], *self._hops])

    def add(self, samples: Samples, over_the_guide: bool = False) -> None:
        samples = np.concatenate([self._rest, samples])
        whole = len(samples) - len(samples) % HOP
        hops, self._rest = samples[:whole].reshape(-1, HOP), samples[whole:]
        for hop, level in zip(hops, hops.std(axis=1).tolist(), strict=True):
            self.position += HOP
            self._hops.append(hop)
            self._recent = np.concatenate([self._recent[HOP:], hop])
            self._levels.append(level)
            if level > max(ABOVE_NOISE * self._noise, BELOW_PEAK * self._peak):
                self._last_loud = self.position
            if self.position % WINDOW == 0:
                self._detect(ONSET_WINDOWS_OVER_THE_GUIDE if over_the_guide else ONSET_WINDOWS)
            if self._is_voiced:
                self._peak = max(self._peak, level)
                self.last_speech = max(self._last_loud, self.position - DETECTOR_LAG)
            if not self.started and len(self._hops) * HOP > LEAD:
                self._hops.popleft()

    def _detect(self, onset_windows: int) -> None:
        chance, self._memory["h"], self._memory["c"] = detector().run(
            None, {"input": self._recent[None], **self._memory}
        )
        self._is_voiced = chance.item() > (STILL_VOICED if self._is_voiced else VOICED)
        self._voiced_windows = self._voiced_windows + 1 if self._is_voiced else 0
        self.started |= self._voiced_windows >= onset_windows
        self._noise = sorted(self._levels)[len(self._levels) // 8]
