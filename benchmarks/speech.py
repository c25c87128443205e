"""The closed loop: a simulated visitor's words, in a synthetic voice, through the voice socket.

python -m benchmarks.speech [--visitors wishful] [--line noisy] [--dialogues 100] [--snr 4]
"""

import argparse
import os
import re
import tempfile
from functools import cache
from hashlib import sha256
from pathlib import Path
from random import Random

import numpy as np
from rapidfuzz.distance import Levenshtein

from app.speech.sound import Sound
from app.speech.voice import Voice
from benchmarks.harness import header, row, running
from benchmarks.rig.recordings import RATE, over_the_telephone, spoken
from benchmarks.rig.sockets import VoiceClient, kind_of
from benchmarks.rig.wishful import WishfulVisitor
from cicerone import EvaluateJob
from cicerone.acts import Act
from cicerone.records import decode, encode
from cicerone.wire.speech import SpokenReply
from simulator.jobs.evaluation import measure
from simulator.jobs.world import World
from simulator.visitors.agenda_user import AgendaUser
from simulator.visitors.crowd import kinds_of
from simulator.visitors.speaking import speak
from tourist_db.town import Town

SPEAKERS = [
    ("en_US-ljspeech-medium", 1.0),
    ("en_US-john-medium", 1.0),
    ("en_GB-cori-high", 1.0),
    ("en_US-ljspeech-medium", 0.9),
    ("en_US-john-medium", 1.1),
]
"""Three voices, two of them also at another pitch and pace."""
NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SPELLINGS = {str(n): word for n, word in enumerate(NUMBERS)} | {
    "center": "centre",
    "theater": "theatre",
    "ok": "okay",
    "postcode": "post code",
    "goodbye": "good bye",
    "alright": "all right",
}

voice_named = cache(Voice)


def words_of(text):
    words = re.findall(r"[^\W_]+", text.lower().replace("'", ""))
    return " ".join(SPELLINGS.get(word, word) for word in words).split()


class SimulatedVisitor:
    """The simulator's visitor, speaking in words."""

    def __init__(self, world, preset, chance):
        self.chance = chance
        self.user = AgendaUser(world, kinds_of(EvaluateJob(visitors=preset))[0].user, chance)

    def words(self):
        return speak(self.user.speak(), self.chance)

    def hear(self, reply):
        self.user.hear(reply.acts if reply else [Act("repeat")])

    def __getattr__(self, name):
        return getattr(self.user, name)


class Loop:
    def __init__(self, server, sounds, options):
        self.server, self.sounds, self.options = server, sounds, options
        self.town = Town.of(server.client.towns.snapshot("demo"))
        self.world = World(self.town)
        self.errors = self.length = 0

    def record(self, words, speaker, seed):
        """With the line's noise before it, and for long enough after it to end any turn."""
        name, pitch = speaker
        file = self.sounds / f"{name}-{sha256(words.encode()).hexdigest()}.npz"
        if not file.exists():
            sound = voice_named(name)(words)
            np.savez(file, rate=sound.rate, sound=np.frombuffer(sound.pcm, np.int16))
        with np.load(file) as kept:
            samples = spoken(Sound(int(kept["rate"]), kept["sound"].tobytes()), pitch)
        samples = np.pad(samples, (RATE // 4, 2 * RATE))
        if self.options.line == "clean":
            return samples
        return over_the_telephone(samples, self.options.snr, np.random.default_rng(seed))

    def say(self, dialogue_id, samples):
        """The replies: none if the server noticed no speech, and several if it cut in."""
        with VoiceClient(self.server.url, dialogue_id=dialogue_id) as voice:
            voice.command(aloud=False)
            voice.send(samples)
            voice.socket.send("{")  # answered by a problem, once all the sound has been heard
            voice.wait_for("problem")
        return [decode(SpokenReply, encode(f)) for f in voice.frames if kind_of(f) == "reply"]

    def dialogue(self, seed):
        """Its success, reward, turns, and turns to a fitting offer."""
        options, log = self.options, self.options.transcripts
        if options.visitors == "wishful":
            visitor = WishfulVisitor([venue.facts for venue in self.town.venues], Random(seed))
        else:
            visitor = SimulatedVisitor(self.world, options.visitors, Random(seed))
        reply = self.server.client.say()
        while not visitor.finished:
            heard = words = visitor.words()
            if options.line == "typed":
                replies = [reply := self.server.client.say(words, reply)]
            else:
                samples = self.record(words, SPEAKERS[seed % len(SPEAKERS)], (seed, visitor.turns))
                replies = self.say(reply.dialogue_id, samples)
                heard = " | ".join(entry.text for each in replies for entry in each.asr[:1])
            self.errors += Levenshtein.distance(words_of(words), words_of(heard))
            self.length += len(words_of(words))
            visitor.hear(replies[-1] if replies else None)
            told = " | ".join(each.text for each in replies)
            print(f"Said:  {words}\nHeard: {heard}\nGuide: {told}", file=log)
        success, reward = visitor.outcome()
        print(f"Dialogue {seed} {'succeeded' if success else 'failed'}.\n", file=log, flush=True)
        return [success, reward - visitor.turns, visitor.turns, visitor.first_fit or visitor.turns]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", default="wishful", help="or a preset of the simulator's")
    parser.add_argument("--line", choices=("noisy", "clean", "typed"), default="noisy")
    parser.add_argument("--dialogues", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first dialogue")
    parser.add_argument("--snr", type=float, default=4, help="on the noisy line, in decibels")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the voices' audio")
    parser.add_argument("--transcripts", type=argparse.FileType("w"), default=os.devnull)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running(worker=False) as server:
        loop = Loop(server, options.cache or Path(folder), options)
        seeds = range(options.seed, options.seed + options.dialogues)
        metrics = measure([loop.dialogue(seed) for seed in seeds])
    low, high = metrics.success_interval
    header("Visitors", "Line", "Word error", "Success (95% interval)", "Turns")
    row(
        options.visitors,
        f"telephone, {options.snr:g} dB" if options.line == "noisy" else options.line,
        f"{loop.errors / loop.length:.1%}",
        f"{metrics.success:.0%} ({low:.0%} to {high:.0%})",
        f"{metrics.turns:.1f}",
    )


if __name__ == "__main__":
    main()
