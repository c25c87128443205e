"""From the end of a 3 s upload to the first audio of its reply, and what text turns notice of it.

python -m benchmarks.speech_latency [--recordings 30] [--postgresql]
"""

import argparse
import threading
import time
from itertools import count, cycle, islice
from random import Random

import numpy as np

from benchmarks.harness import Caller, Clock, database_url, header, milliseconds, row, running
from benchmarks.rig.recordings import RATE, encode, spoken
from benchmarks.speech import voice_named
from cicerone.wire.simulation import UserSettings
from simulator.jobs.world import World
from simulator.visitors.agenda_user import AgendaUser
from simulator.visitors.speaking import speak
from tourist_db.town import Town

SECONDS = 3
HEADER_BYTES = 44


def openings(world):
    """Simulated visitors' first sentences that nearly fill the time."""
    voice = voice_named("en_US-john-medium")
    for seed in count():
        words = speak(AgendaUser(world, UserSettings(), Random(seed)).speak(), Random(seed))
        if 30 < len(words) < 50:
            samples = spoken(voice(words))
            if SECONDS - 0.6 < len(samples) / RATE <= SECONDS:
                yield np.pad(samples, (0, SECONDS * RATE - len(samples)))


def spoken_turn(server, recording):
    """Seconds until the reply's text, and until its first sound. The upload itself is included."""
    greeting = server.client.say()
    start = time.perf_counter()
    reply = server.client.dialogues.say_aloud(recording, after=greeting)
    answered, received = time.perf_counter() - start, 0
    route = f"/v1/dialogues/{reply.dialogue_id}/turns/{reply.turn}/audio"
    with server.operator.stream("GET", route) as response:
        for chunk in response.raise_for_status().iter_bytes():
            if received <= HEADER_BYTES:
                sounded = time.perf_counter() - start
            received += len(chunk)
    return answered, sounded


def text_latencies(server):
    caller = Caller(server.port)
    for _ in range(300):
        caller.chat("demo", ["a cheap restaurant", "thai food in the centre", "phone number?"])
    return caller.latencies


def report(name, latencies):
    row(name, *(f"{milliseconds(latencies, share):.1f} ms" for share in (0.5, 0.9, 0.99)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recordings", type=int, default=30)
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    with database_url(options.postgresql) as url, running(worker=False, database_url=url) as server:
        world = World(Town.of(server.client.towns.snapshot("demo")))
        sentences = list(islice(openings(world), options.recordings + 1))
        first, *recordings = (encode(samples, "webm") for samples in sentences)
        loading = spoken_turn(server, first)[1]
        with Clock(server.process.pid) as clock:
            answered, sounded = zip(*[spoken_turn(server, r) for r in recordings], strict=True)
        header("Wait", "Median", "90%", "99%")
        report("Upload to the reply's text", answered)
        report("Upload to its first audio", sounded)
        speeches = (
            np.concatenate(Random(n).choices(sentences, k=10))[: 29 * RATE] for n in range(3)
        )
        long = [spoken_turn(server, encode(samples, "webm"))[1] for samples in speeches]
        report("The same from a 29 s recording", long)
        report("Text turn, no speech", text_latencies(server))

        done = threading.Event()

        def keep_talking():
            for recording in cycle(recordings):
                spoken_turn(server, recording)
                if done.is_set():
                    return

        talker = threading.Thread(target=keep_talking)
        talker.start()
        report("Text turn, beside ceaseless speech", text_latencies(server))
        done.set()
        talker.join()
        print(f"\nThe first spoken turn, which loads the models: {loading:.1f} s.")
        print(f"CPU for a spoken turn, with its whole reply: {clock.cpu / len(recordings):.2f} s.")


if __name__ == "__main__":
    main()
