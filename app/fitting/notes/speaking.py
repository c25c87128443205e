"""A typed question as somebody might say it, and a recogniser might hear it."""

from functools import cache
from random import Random

from rapidfuzz import fuzz, process

from app.english.words import english
from tourist_db.notes.terms import words_of

OPENINGS = (
    "ok", "ok great", "oh perfect thank you", "yeah that sounds good", "awesome and", "cool um",
    "all right got it", "oh and one more thing", "before i forget", "that works for me",
    "hang on let me write that down ok", "ok that's not too far", "great i'll give them a call",
    "nice i've heard of that one", "sounds like a winner", "hmm let me see", "sweet",
)  # fmt: skip
LEADS = (
    "do you know", "do you happen to know", "i was wondering", "can you check for me",
    "could you find out", "quick question", "i'd like to know", "can you tell me", "just curious",
)  # fmt: skip
REASONS = (
    "we're coming up from the south on friday", "my cousin is joining us", "it's our anniversary",
    "i'm in town for a couple of nights", "it's my first time here", "we had trouble last year",
    "my boss asked me", "that would be a deal breaker", "we're flying in tomorrow",
    "the website didn't mention it", "i'm organising this for my colleagues",
)  # fmt: skip
ENDINGS = ("by any chance", "at this place", "over there", "or not", "at all", "or anything")
FILLERS = ("uh", "um", "like", "you know", "i mean", "kind of", "so")
WORD_ERROR = 0.1


def spoken(question: str, name: str, random: Random) -> str:
    def maybe(chance: float, choices: tuple[str, ...]) -> str:
        return random.choice(choices) if random.random() < chance else ""

    parts = [maybe(0.7, OPENINGS), maybe(0.2, REASONS), maybe(0.5, LEADS), question]
    parts += [maybe(0.2, (f"at {name}",)) if name else "", maybe(0.3, ENDINGS), maybe(0.1, REASONS)]
    heard = []
    for word in words_of(" ".join(parts)):
        heard += [maybe(0.1, FILLERS), maybe(0.05, (word, word[:2]))]
        heard.append(_misheard(word, random) if random.random() < WORD_ERROR else word)
    return " ".join(filter(None, heard))


def _misheard(word: str, random: Random) -> str:
    if len(word) < 4 and random.random() < 0.5:
        return ""
    if len(word) > 6 and random.random() < 0.3:
        cut = random.randrange(3, len(word) - 2)
        return f"{word[:cut]} {word[cut:]}"
    return random.choice(_near(word))


@cache
def _near(word: str) -> list[str]:
    return [near for near, _, _ in process.extract(word, _common(), scorer=fuzz.ratio, limit=4)]


@cache
def _common() -> list[str]:
    return sorted(english().common)
