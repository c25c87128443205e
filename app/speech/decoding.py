"""A recording's bytes to samples."""

import io

import av
import numpy as np

from app.speech.settings import MAX_SECONDS, RATE, Samples
from cicerone.errors import Invalid, TooLarge

MAX_RATE = 192_000
# FFmpeg also reads playlists, which would have it open whatever files or addresses they name.
_ONLY_RECORDINGS = {
    "format_whitelist": "aac,aiff,amr,au,caf,flac,matroska,mov,mp3,ogg,wav",
    "protocol_whitelist": "none",
}


def decode(recording: bytes) -> Samples:
    """One channel at `RATE`. It stops at the limit, as a small file can hold hours of silence."""
    resampler = av.AudioResampler(format="flt", layout="mono", rate=RATE)
    frames, seconds = [], 0.0
    try:
        with av.open(io.BytesIO(recording), "r", container_options=_ONLY_RECORDINGS) as container:
            if not container.streams.audio:
                raise Invalid("The recording has no sound track.")
            for frame in container.decode(audio=0):
                if frame.sample_rate > MAX_RATE:  # the resampler's filter grows with it
                    raise Invalid(f"A recording has at most {MAX_RATE:,} samples a second.")
                seconds += frame.samples / frame.sample_rate
                if seconds > MAX_SECONDS + 0.5:  # codecs pad their last frame
                    raise TooLarge(f"A recording lasts at most {MAX_SECONDS} seconds.")
                frames += resampler.resample(frame)
            frames += resampler.resample(None)
    except (av.FFmpegError, ValueError) as error:
        raise Invalid(
            "The body is not a recording that can be read. Send the bytes of a webm, ogg, mp4, "
            "mp3, flac or wav file as the whole body."
        ) from error
    samples: Samples = np.concatenate([np.zeros(0, "f"), *(f.to_ndarray()[0] for f in frames)])
    return np.clip(np.nan_to_num(samples), -1, 1, out=samples)
