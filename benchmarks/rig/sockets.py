"""A client of `WS /v1/voice`, for tests and benchmarks."""

import json
import time
from contextlib import suppress
from urllib.parse import urlencode

import numpy as np
from websockets.sync.client import connect

RATE, FRAME = 16_000, 320


class VoiceClient:
    """`with VoiceClient(url, dialogue_id=...) as voice`. `frames` has all that has come so far."""

    def __init__(self, url, origin=None, **query):
        address = f"{url.replace('http', 'ws', 1)}/v1/voice?{urlencode(query, doseq=True)}"
        self._connecting = connect(address, origin=origin, proxy=None, max_queue=None)
        self.frames, self.times = [], []

    def __enter__(self):
        self.socket = self._connecting.__enter__()
        self.greeting = self.receive()
        return self

    def __exit__(self, *_):
        self.socket.close()

    def command(self, **fields):
        self.socket.send(json.dumps(fields))

    def send(self, samples):
        """All at once."""
        self.socket.send((np.clip(samples, -1, 1) * 32_767).astype("<i2").tobytes())

    def stream(self, samples, until=lambda frame: False):
        """As a microphone would, each 20 ms once they have passed. Gives the time of sample 0."""
        started = time.perf_counter()
        for start in range(0, len(samples), FRAME):
            due = started + (start + FRAME) / RATE
            with suppress(TimeoutError):
                while True:
                    if until(self.receive(max(due - time.perf_counter(), 0))):
                        return started
            self.send(samples[start : start + FRAME])
        return started

    def receive(self, timeout=120):
        frame = self.socket.recv(timeout)
        self.times.append(time.perf_counter())
        self.frames.append(frame if isinstance(frame, bytes) else json.loads(frame))
        return self.frames[-1]

    def wait_for(self, kind):
        while kind_of(frame := self.receive()) != kind:
            assert kind_of(frame) != "problem", frame
        return frame

    def kinds(self):
        return [kind_of(frame) for frame in self.frames]


def kind_of(frame):
    """`sound`, `reply`, or an event's name."""
    return "sound" if isinstance(frame, bytes) else frame.get("event", "reply")
