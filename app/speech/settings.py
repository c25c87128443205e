"""The speech settings, read from `CICERONE_*`."""

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

Samples = NDArray[np.float32]

RATE = 16_000
"""Samples a second, of what the recogniser hears and of sound on the socket."""
MAX_SECONDS = 30
"""Whisper hears no more at once."""
MAX_RECORDING_BYTES = 12 * 2**20
"""Room for `MAX_SECONDS` of 48 kHz stereo in floating point."""
THREADS = 2
"""For each model. A second costs a third more CPU, and takes a quarter off the wait."""


class SpeechSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CICERONE_", env_ignore_empty=True)

    recogniser: str = "base.en"
    """A size of Whisper, the name of a Whisper model on the hub, or a folder."""
    voice: str = "en_US-ljspeech-medium"
    """The name of a Piper voice, or its .onnx file."""
    speech_workers: PositiveInt = 1
    """Processes that listen, and as many that speak. Each uses two cores while it works."""
    speech_queue: PositiveInt = 16
    """Recordings, and as many spoken replies, that may be in hand at once."""
    voice_sockets: PositiveInt = 32
    """Sockets that may be open at once. One address may hold half of them."""
    voice_idle_seconds: PositiveFloat = 25
    """A socket is closed after this long with nobody speaking."""
