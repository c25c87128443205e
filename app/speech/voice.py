"""Piper, a sentence at a time."""

import json
from pathlib import Path

import onnxruntime
from piper import PiperConfig, PiperVoice

from app.speech.models import voice_file
from app.speech.settings import THREADS

PAUSE_SECONDS = 0.15


class Voice:
    def __init__(self, name: str) -> None:
        file = voice_file(name)
        config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = THREADS, 1
        self._piper = PiperVoice(onnxruntime.InferenceSession(file, options), config)

    def __call__(self, sentence: str) -> tuple[int, bytes]:
        """The sample rate, and 16-bit samples that end in a pause."""
        rate = self._piper.config.sample_rate
        chunks = [chunk.audio_int16_bytes for chunk in self._piper.synthesize(sentence)]
        return rate, b"".join(chunks) + bytes(2 * int(PAUSE_SECONDS * rate))
