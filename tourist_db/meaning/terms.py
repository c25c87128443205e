"""The words of a text in the form in which they are compared, and which of them it denies."""

import re
import unicodedata
from functools import lru_cache

from tourist_db.meaning.concepts import EMPTY_WORDS, LATER_NEGATORS, NEGATORS

DENIED = "-"
"""Starts a term that its text denies."""
REACH_AFTER, REACH_BEFORE = 4, 3
"""How many words after and before a negator it denies."""

_TOKEN = re.compile(r"[^\W_]+(?:-free\b)?|[,;:()]")
_DROPPED = re.compile(r"['\u2019\u0300-\u036f]")
_CLAUSE_ENDS = frozenset({",", ";", ":", "(", ")", "but"})
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\u00e0-\u00ff]{3}[.!?])\s+(?=[^a-z])|\n+")


def terms(text: str) -> tuple[str, ...]:
    """The words that carry a phrase's meaning, in the singular.

    >>> terms("some really good sea views"), terms("gluten free") == terms("Gluten-free dishes")
    (('sea', 'view'), True)
    """
    words = [word for word in _tokens(text) if word not in EMPTY_WORDS and word not in _CLAUSE_ENDS]
    if words[1:] and words[-1] == "free":
        words[-2:] = [f"{words[-2]}-free"]
    return tuple(map(singular, words))


def stated_terms(sentence: str) -> set[str]:
    """A sentence's terms, those that it denies marked so.

    >>> sorted(stated_terms("No gluten-free dishes, but a terrace"))
    ['-gluten-free', 'terrace']
    """
    words = _tokens(sentence)
    denied: set[int] = set()
    if not (NEGATORS.isdisjoint(words) and LATER_NEGATORS.isdisjoint(words)):
        for at, word in enumerate(words):
            if word in NEGATORS:
                denied.update(_clause(words, range(at + 1, len(words))[:REACH_AFTER]))
            if word in LATER_NEGATORS:
                denied.update(_clause(words, range(at - 1, -1, -1)[:REACH_BEFORE]))
    return {
        DENIED + singular(word) if at in denied else singular(word)
        for at, word in enumerate(words)
        if word not in _UNREAD
    }


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


@lru_cache(65_536)
def singular(word: str) -> str:
    """A key that a noun shares with its plural. It need not be a word."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 5:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else word[:-1]


def _tokens(text: str) -> list[str]:
    plain = text if text.isascii() else unicodedata.normalize("NFKD", text)
    return _TOKEN.findall(_DROPPED.sub("", plain.lower()))


def _clause(words: list[str], places: range) -> range:
    """As many of these places as come before the end of a clause."""
    stop = next((n for n, at in enumerate(places) if words[at] in _CLAUSE_ENDS), len(places))
    return places[:stop]


_UNREAD = EMPTY_WORDS | NEGATORS | LATER_NEGATORS | _CLAUSE_ENDS
