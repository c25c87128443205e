"""Sound as it is sent: one channel of 16-bit samples."""

import struct
from dataclasses import dataclass

UNKNOWN_LENGTH = 0xFFFFFFFF


@dataclass(frozen=True)
class Sound:
    rate: int
    pcm: bytes

    @property
    def seconds(self) -> float:
        return len(self.pcm) / 2 / self.rate


def wav_header(rate: int) -> bytes:
    """The header of a WAV file that goes on until its stream ends."""
    layout = struct.pack("<IHHIIHH", 16, 1, 1, rate, 2 * rate, 2, 16)
    length = struct.pack("<I", UNKNOWN_LENGTH)
    return b"RIFF" + length + b"WAVEfmt " + layout + b"data" + length
