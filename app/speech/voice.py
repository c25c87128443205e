"""Piper, a sentence at a time."""

import json
from pathlib import Path

import av
import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice

from app.speech.models import voice_file
from app.speech.settings import THREADS
from app.speech.sound import Sound

PAUSE_SECONDS = 0.15
PEAK = 0.95
MAX_PHONEMES = 260
"""Over what a piece of English has. Symbols and other scripts are read out by their long names."""


class Voice:
    def __init__(self, name: str) -> None:
        file = voice_file(name)
        config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = THREADS, 1
        # Threads that spin after a run would take the cores from the recogniser.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._piper = PiperVoice(onnxruntime.InferenceSession(file, options), config)

    def __call__(self, text: str, rate: int | None = None) -> Sound:
        """The text spoken, at `rate` or the voice's own. A whole sentence ends in a pause."""
        own_rate = self._piper.config.sample_rate
        phonemes = [phoneme for part in self._piper.phonemize(text) for phoneme in (*part, " ")]
        ids = self._piper.phonemes_to_ids(phonemes[:-1][:MAX_PHONEMES])
        samples = np.ravel(self._piper.phoneme_ids_to_audio(ids)) if phonemes else np.zeros(1, "f")
        samples = samples * (PEAK / max(np.abs(samples).max(), 0.05))
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.sample_rate = own_rate
        resampler = av.AudioResampler(format="s16", layout="mono", rate=rate or own_rate)
        frames = [*resampler.resample(frame), *resampler.resample(None)]
        pause = 0 if text.endswith(",") else int(PAUSE_SECONDS * resampler.rate)
        pcm = b"".join(frame.to_ndarray().tobytes() for frame in frames)
        return Sound(resampler.rate, pcm + bytes(2 * pause))
