"""What a keyboard or a speech recogniser makes of a visitor's words."""

import random
import re

from cicerone.wire.turns import ScoredText
from simulator.visitors.sounds import CLOSE_SOUNDS

N_BEST = 5
KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
SHORT_WORDS = ("a", "the", "and", "in", "is", "it", "i", "to", "of", "that", "uh", "for", "on")
PERSISTENCE = 0.6
"""The chance that a misheard word is misheard in the same way further down the list."""


def mistype(text: str, rng: random.Random, rate: float) -> str:
    """`rate` is the share of words with a slip: a key missed, doubled, swapped or next door."""
    typed = ""
    for word in text.split():
        typed += _slip(word + " ", rng) if rng.random() < rate else word + " "
    return typed.strip()


def _slip(word: str, rng: random.Random) -> str:
    at = rng.randrange(len(word))
    key = word[at]
    row = next((row for row in KEY_ROWS if key.lower() in row), None)
    slips = [word[:at] + word[at + 1 :], word[:at] + key + word[at:]]
    slips.append(word[:at] + word[at + 1 : at + 2] + key + word[at + 2 :])
    if row:
        place = row.index(key.lower())
        neighbour = rng.choice(row[max(place - 1, 0) : place] + row[place + 1 : place + 2])
        slips.append(word[:at] + neighbour + word[at + 1 :])
    return rng.choice(slips)


def mishear(text: str, rng: random.Random, rate: float) -> list[ScoredText]:
    """An N-best list whose top entry has a word error rate of about `rate`.

    A word that the top entry gets wrong may be right further down, and the worse the top entry,
    the flatter the confidences.
    """
    words = re.findall(r"[\w']+", text.lower())
    top = [_garble(word, rng) if rng.random() < rate else word for word in words]
    errors = sum(heard != word for heard, word in zip(top, words, strict=True))
    decay = min(0.1 + 0.25 * errors, 0.8)
    scores: dict[str, float] = {}
    heard = top
    for rank in range(N_BEST):
        entry = " ".join(filter(None, heard))
        scores[entry] = scores.get(entry, 0.0) + decay**rank
        heard = [
            first
            if first != word and rng.random() < PERSISTENCE
            else (_garble(word, rng) if rng.random() < rate else word)
            for first, word in zip(top, words, strict=True)
        ]
    total = sum(scores.values())
    ranked = sorted(scores.items(), key=lambda item: -item[1])
    return [ScoredText(entry, score / total) for entry, score in ranked]


def _garble(word: str, rng: random.Random) -> str:
    """The word lost, followed by another, replaced, or with some sounds changed."""
    draw = rng.random()
    if draw < 0.2:
        return ""
    if draw < 0.35:
        return f"{word} {rng.choice(SHORT_WORDS)}"
    letters = list(word)
    for at in rng.sample(range(len(word)), min(2, len(word))):
        close = next((group for group in CLOSE_SOUNDS if word[at] in group), "")
        letters[at] = rng.choice(close.replace(word[at], "") or word[at])
    changed = "".join(letters)
    return changed if draw > 0.6 and changed != word else rng.choice(SHORT_WORDS)
