"""The closed loop: a simulated visitor's words, through a synthetic voice, into the audio route.

python -m benchmarks.speech [--dialogues 100] [--snr 4] [--cache FOLDER]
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

from app.english.speech.priming import primer
from app.speech.recogniser import Recogniser
from app.speech.settings import SpeechSettings
from app.speech.sound import Sound
from app.speech.voice import Voice
from benchmarks.harness import header, row, running
from benchmarks.rig.recordings import encode, over_the_telephone, spoken
from cicerone.wire.simulation import UserSettings
from cicerone.wire.turns import ScoredText, Turn
from simulator.jobs.evaluation import measure
from simulator.jobs.world import World
from simulator.visitors.agenda_user import AgendaUser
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


class Loop:
    def __init__(self, client, town, sounds):
        self.client, self.sounds = client, sounds
        self.world = World(Town.of(client.towns.snapshot(town)))
        self.heard = {}
        self.recogniser = cache(lambda: Recogniser(SpeechSettings().recogniser))

    def record(self, words, speaker, snr, seed):
        name, pitch = speaker
        file = self.sounds / f"{name}-{sha256(words.encode()).hexdigest()}.npz"
        if not file.exists():
            sound = voice_named(name)(words)
            np.savez(file, rate=sound.rate, sound=np.frombuffer(sound.pcm, np.int16))
        with np.load(file) as kept:
            samples = spoken(Sound(int(kept["rate"]), kept["sound"].tobytes()), pitch)
        if snr is None:
            return encode(samples)
        return encode(over_the_telephone(samples, snr, np.random.default_rng(seed)), "telephone")

    def send_recording(self, recording, last):
        reply = self.client.dialogues.say_aloud(recording, after=last)
        self.heard[sha256(recording).digest(), primer(self.world.town, last)] = reply.asr
        return reply, reply.asr

    def send_top_alone(self, recording, last):
        """The same recogniser, primed alike; but only its first guess is passed on, as certain."""
        key = sha256(recording).digest(), primer(self.world.town, last)
        if key not in self.heard:
            self.heard[key] = self.recogniser()(recording, key[1])
        top = [ScoredText(entry.text) for entry in self.heard[key][:1]]
        return self.client.turn(Turn(asr=top, dialogue_id=last.dialogue_id)), top

    def dialogue(self, seed, snr, send, log):
        """Its scores, its word errors and its words."""
        user = AgendaUser(self.world, UserSettings(), Random(seed))
        reply, errors, length = self.client.say(town=self.world.name), 0, 0
        while not user.finished:
            words = speak(user.speak(), Random(f"{seed} {user.turns}"))
            recording = self.record(words, SPEAKERS[seed % len(SPEAKERS)], snr, (seed, user.turns))
            reply, asr = send(recording, reply)
            errors += Levenshtein.distance(words_of(words), words_of(asr[0].text if asr else ""))
            length += len(words_of(words))
            user.hear(reply.acts)
            heard = " | ".join(f"{entry.text} {entry.confidence:.2f}" for entry in asr)
            print(f"Said:  {words}\nHeard: {heard}\nGuide: {reply.text}", file=log)
        success, reward = user.outcome()
        print(f"Dialogue {seed} {'succeeded' if success else 'failed'}.\n", file=log, flush=True)
        return (
            [success, reward - user.turns, user.turns, user.first_fit or user.turns],
            errors,
            length,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dialogues", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first dialogue")
    parser.add_argument("--snr", type=float, default=4, help="on the telephone, in decibels")
    parser.add_argument("--only", nargs="+", choices=("clean", "noisy", "top"))
    parser.add_argument("--cache", type=Path, help="a folder that keeps the voices' audio")
    parser.add_argument("--transcripts", type=argparse.FileType("w"), default=os.devnull)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.dialogues)
    with (
        tempfile.TemporaryDirectory() as folder,
        running(worker=False) as server,
    ):
        loop = Loop(server.client, "demo", options.cache or Path(folder))
        conditions = {
            "noisy": (f"Telephone, {options.snr:g} dB", options.snr, loop.send_recording),
            "top": ("The same, top hypothesis alone", options.snr, loop.send_top_alone),
            "clean": ("Clean", None, loop.send_recording),
        }
        header("Line", "Word error", "Success (95% interval)", "Turns", "Reward")
        for name in options.only or conditions:
            label, snr, send = conditions[name]
            held = [loop.dialogue(seed, snr, send, options.transcripts) for seed in seeds]
            scores, errors, lengths = zip(*held, strict=True)
            metrics = measure(scores)
            low, high = metrics.success_interval
            row(
                label,
                f"{sum(errors) / sum(lengths):.1%}",
                f"{metrics.success:.0%} ({low:.0%} to {high:.0%})",
                f"{metrics.turns:.1f}",
                f"{metrics.reward:.1f}",
            )


if __name__ == "__main__":
    main()
