"""Making recordings, for tests and benchmarks."""

import io

import av
import numpy as np
from scipy import signal

RATE = 16_000
FORMATS = {
    "wav": ("wav", "pcm_s16le", RATE),
    "telephone": ("wav", "pcm_mulaw", 8_000),
    "webm": ("webm", "libopus", 48_000),
    "ogg": ("ogg", "libopus", 48_000),
    "mp4": ("mp4", "aac", 44_100),
    "mp3": ("mp3", "libmp3lame", 22_050),
    "flac": ("flac", "flac", 48_000),
}


def spoken(speech, pitch=1.0):
    """What a `Voice` gave, at `RATE`, with a pause either side. A higher `pitch` is faster too."""
    rate = speech.rate
    samples = np.frombuffer(speech.pcm, np.int16) / 2**16
    return np.pad(signal.resample_poly(samples, RATE // 50, round(rate * pitch / 50)), RATE // 4)


def pink_noise(length, rng):
    spectrum = np.fft.rfft(rng.standard_normal(length))
    noise = np.fft.irfft(spectrum / np.sqrt(np.arange(1, len(spectrum) + 1)), length)
    return noise / noise.std()


def over_the_telephone(samples, snr, rng):
    """300 to 3,400 Hz, with pink noise `snr` decibels below the speech within that band."""
    band = signal.butter(4, (300, 3_400), "bandpass", fs=RATE, output="sos")
    speech, noise = signal.sosfilt(band, [samples, pink_noise(len(samples), rng)])
    loudness = np.trim_zeros(speech.round(3)).std() if samples.any() else 0.05
    return speech + noise / noise.std() * loudness * 10 ** (-snr / 20)


def encode(samples, kind="wav", layout="mono"):
    container, codec, rate = FORMATS[kind]
    file = io.BytesIO()
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.float32(samples)[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
