"""Over the socket, in real time: the wait for a reply, and how often a hesitation is cut off.

python -m benchmarks.speech_latency [--utterances 11] [--hesitations 40] [--seed 0] [--verbose]
"""

import argparse
import statistics
from itertools import count, islice
from random import Random

import numpy as np

from benchmarks.harness import Clock, header, milliseconds, row, running
from benchmarks.rig.recordings import RATE, spoken
from benchmarks.rig.sockets import VoiceClient, kind_of
from benchmarks.speech import voice_named
from cicerone.wire.simulation import UserSettings
from simulator.jobs.world import World
from simulator.visitors.agenda_user import AgendaUser
from simulator.visitors.speaking import speak
from tourist_db.town import Town

VOICES = ("en_US-john-medium", "en_US-ljspeech-medium")
HESITATION_SECONDS = 0.6
AUDIBLE = 0.02
"""A sample counts as sound if it is over this share of the peak."""
ROOM_NOISE = 0.001


def sentences(world, seed):
    """Simulated visitors' first sentences, with the voice that says each."""
    for number in count(seed):
        words = speak(AgendaUser(world, UserSettings(), Random(number)).speak(), Random(number))
        if len(words.split()) >= 4 and len(words) < 70:
            yield words, voice_named(VOICES[number % len(VOICES)])


def audible(samples):
    loud = np.flatnonzero(np.abs(samples) > AUDIBLE * np.abs(samples).max())
    return slice(loud[0], loud[-1] + 1)


def in_a_room(*parts):
    samples = np.concatenate(parts)
    return samples + ROOM_NOISE * np.random.default_rng(0).standard_normal(len(samples))


def wait_for_reply(server, samples):
    """Seconds from the last sound of speech to the reply's text, and to its first sound."""
    with VoiceClient(server.url, dialogue_id=server.client.say().dialogue_id) as voice:
        sound = in_a_room(samples, np.zeros(20 * RATE))
        started = voice.stream(sound, until=lambda frame: kind_of(frame) == "sound")
        stopped = started + audible(samples).stop / RATE
        reply = voice.kinds().index("reply")
        return voice.times[reply] - stopped, voice.times[-1] - stopped, voice.frames[reply]


def heard_of_hesitant(server, first, second):
    """What was taken as turns before the sentence was over. Pauses are timed by their samples, so
    the sound need not be sent in real time."""
    gap = np.zeros(int(HESITATION_SECONDS * RATE))
    rest = second[audible(second).start :][: RATE // 3]
    with VoiceClient(server.url, dialogue_id=server.client.say().dialogue_id) as voice:
        voice.command(aloud=False)
        voice.send(in_a_room(first[: audible(first).stop], gap, rest))
        voice.socket.send("{")  # answered by a problem, once all the sound has been heard
        voice.wait_for("problem")
        return [frame["asr"][:1] for frame in voice.frames if kind_of(frame) == "reply"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utterances", type=int, default=11)
    parser.add_argument("--hesitations", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    show, chance = print if options.verbose else lambda *_: None, Random(options.seed)
    with running(worker=False) as server:
        said = sentences(World(Town.of(server.client.towns.snapshot("demo"))), options.seed)
        sounds = [
            spoken(voice(f"{words}.")) for words, voice in islice(said, options.utterances + 1)
        ]
        wait_for_reply(server, sounds[0])  # loads the models
        with Clock(server.process.pid) as clock:
            answered, sounded, replies = zip(
                *[wait_for_reply(server, s) for s in sounds[1:]], strict=True
            )
        for text, sound, reply in zip(answered, sounded, replies, strict=True):
            show(f"{text:.2f} {sound:.2f}", reply["asr"][:1], reply["text"])
        header("From the last sound of speech", "Median", "90%")
        for name, waits in (("To the reply's text", answered), ("To its first sound", sounded)):
            row(
                name,
                f"{1000 * statistics.median(waits):.0f} ms",
                f"{milliseconds(waits, 0.9):.0f} ms",
            )
        print(
            f"\nThe server's CPU for a turn, to its first sound: {clock.cpu / len(sounded):.2f} s."
        )

        cut_off = 0
        for sentence, voice in islice(said, options.hesitations):
            words = sentence.split()
            at = chance.randrange(1, len(words))
            halves = " ".join(words[:at]).rstrip(",") + ",", " ".join(words[at:]) + "."
            if early := heard_of_hesitant(server, *(spoken(voice(half)) for half in halves)):
                cut_off += 1
                show(halves, early)
        print(
            f"Cut off at a {HESITATION_SECONDS} s hesitation: {cut_off} of {options.hesitations}."
        )


if __name__ == "__main__":
    main()
