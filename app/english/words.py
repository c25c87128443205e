"""Text to plain words, and which of them are English."""

import gzip
import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from anyascii import anyascii

from app.english.glossary import DATA

PUNCTUATION = frozenset(".,?")
FILLERS = frozenset({"ah", "eh", "er", "erm", "hm", "hmm", "mm", "uh", "uhm", "um", "umm"})
FUNCTION_WORDS = PUNCTUATION | {
    "a", "an", "and", "any", "are", "at", "by", "can", "de", "do", "el", "for", "from", "i", "in",
    "is", "it", "la", "le", "me", "my", "no", "not", "of", "on", "one", "or", "place", "please",
    "some", "that", "the", "there", "this", "to", "we", "what", "with", "yes", "you",
}  # fmt: skip
NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    )
}
SHORT_FORMS = {
    "!": ".", ";": ".", "&": "and", "/": "or", "*": "star", "\u2605": "star", "st": "saint",
    "u": "you", "ur": "your", "r": "are", "pls": "please", "plz": "please", "thx": "thanks",
    "thanx": "thanks", "ok": "okay", "addr": "address", "smth": "something", "wat": "what",
    "w": "with", "wo": "without",
    "dunno": "dont know", "wanna": "want to", "gimme": "give me", "cannot": "cant",
}  # fmt: skip

# Some corpora and keyboards set a clitic apart: "do n't", "King 's".
_DROPPED = re.compile(
    r" (?=n['\u2019]t\b|['\u2019](?:s|m|d|ll|re|ve)\b)|['`\u2019\u00b4]|(?<=\bst)\.|(?<=\bw)/|"
    r"[\u0300-\u036f]"
)
_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.:]\d+|st\b|[nr]d\b|th\b)?|[.,?!;&/*\u2605]")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z\u00c0-\u00de][^\W\d_A-Z][\w']*")
_LATIN = {letter: anyascii(chr(letter)) for letter in range(0xC0, 0x250) if chr(letter).isalpha()}
"""For letters such as ø and æ, which are no plain letter with an accent."""
_SPECIAL = FILLERS | SHORT_FORMS.keys()


@dataclass(slots=True, frozen=True)
class English:
    everyday: frozenset[str]
    """The commonest 4,000 words."""
    common: frozenset[str]
    """The commonest 11,000."""
    proper: frozenset[str]
    known: frozenset[str]


@cache
def english() -> English:
    lines = gzip.decompress((DATA / "english.txt.gz").read_bytes()).decode().splitlines()
    first, second, third, proper = (frozenset(line.split()) for line in lines)
    first |= {"okay", "hi", "bye", "goodbye", "yeah", "yep", "yup", "nope", "nah", "whats", "hiya"}
    first |= {"wheres", "theres", "thats", "cheers", "restart", "downtown", "anyplace", "howdy"}
    return English(first, first | second, proper, first | second | third | proper)


def split(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes; `.`, `,` and `?` are words of their own."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("\u00b4", "'"))
        text = text.translate(_LATIN)
    words: list[str] = _WORD.findall(_DROPPED.sub("", text.casefold()))
    if _SPECIAL.isdisjoint(words):
        return words
    return " ".join([SHORT_FORMS.get(w, w) for w in words if w not in FILLERS]).split()


def bare(text: str) -> list[str]:
    """The words of a name or value."""
    return [word for word in split(text) if word not in PUNCTUATION]


def capitalised(text: str) -> frozenset[str]:
    """The words that have a capital though they start no sentence."""
    if text.islower() or text.istitle():
        return frozenset()
    return frozenset(split(" ".join(_CAPITALISED.findall(text))))
