"""Mends words that are neither English nor the town's. A real word is never changed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property, lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from app.english.reading.names import Names
from app.english.words import FUNCTION_WORDS, PUNCTUATION, english
from cicerone.caching import remembering

MAX_LETTERS = 30
MAX_MENDED = 24
"""Words of one text. With more unknown ones it is no English, and each costs a search."""
REMEMBERED_WORDS = 4_096

_SOUNDS = {"ph": "f", "ch": "x", "sh": "x", "c": "k", "q": "k", "z": "s", "x": "ks", "h": ""}
_SPELLINGS = re.compile(r"ph|ch|sh|[cqzx]|(?<=.)h")
_SOFT_C = re.compile(r"c(?=[eiy])")
_SILENT = re.compile(r"(?<=.)[aeiouyw]|(.)(?=\1)")
_LONG_RUN = re.compile(r"(.)\1\1+")
_SAME_START = str.maketrans("kqzseiouyp", "ccccaaaaaf")


@lru_cache(REMEMBERED_WORDS)
def sound(word: str) -> str:
    """The consonants as they are spoken: "sentre" and "center" have the same."""
    return _SILENT.sub("", _SPELLINGS.sub(lambda s: _SOUNDS[s[0]], _SOFT_C.sub("s", word)))


class Speller:
    def __init__(self, terms: Collection[str], names: Names) -> None:
        """`terms` are the words of the town's slots and values, and win a tie."""
        self._terms, self._names = terms, names
        self._long_terms = sorted(term for term in terms if len(term) > 5)
        self._by_start = _grouped((_start(word), word) for word in sorted(terms))
        self._mended = remembering(REMEMBERED_WORDS, Speller._mend, self)

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        return _grouped((sound(word), word) for word in sorted(self._terms))

    def knows(self, word: str) -> bool:
        return self._is_word(word) or word in self._names or word[0].isdigit()

    def _is_word(self, word: str) -> bool:
        return word in english().known or word in self._terms or word in PUNCTUATION

    def mend(self, words: list[str]) -> list[str]:
        if all(map(self._is_word, set(words) - english().known)):
            return words
        mended: list[str] = []
        follows_unknown, room = False, MAX_MENDED
        for word, following in zip(words, [*words[1:], ""], strict=True):
            unknown = not self.knows(word)
            if mended and (unknown or follows_unknown) and self._is_target(mended[-1] + word):
                mended[-1] += word
            elif unknown and room and self._may_be_a_slip(word, following):
                mended += self._mended(word)
                room -= 1
            else:
                mended.append(word)
            follows_unknown = unknown
        return mended

    def _may_be_a_slip(self, word: str, following: str) -> bool:
        return len(word) <= MAX_LETTERS and not self._is_target(word + following)

    def _is_target(self, word: str) -> bool:
        return word in self._terms or word in self._names or word in english().everyday

    def _mend(self, word: str) -> tuple[str, ...]:
        for shortened in (_LONG_RUN.sub(r"\1", word), _LONG_RUN.sub(r"\1\1", word)):
            if self._is_word(shortened):
                return (shortened,)
        usual = [*self._by_start.get(_start(word), ()), *_everyday().get(_start(word), ())]
        if len(word) < 4:
            # So short a word is one slip from many: only a lost or swapped letter will do.
            slips = [w for w in usual if len(w) in (3, 4) and set(w) == set(word) and word[2:]]
            return (_closest(word, slips, 1) or word,)
        # Names may be very many, so a slip in their first two letters goes unmended.
        names = self._names.index.by_start.get(word[:2], [])
        if found := _closest(word, usual, 1) or (word[4:] and _closest(word, names, 1)):
            return (found,)
        if parts := self._parts(word):
            return parts
        spoken = sound(word)
        alike = self._by_sound.get(spoken, []) if spoken[2:] else []
        found = _closest(word, alike, (len(word) + 1) // 3 + (len(word) > 7))
        if len(word) > 7:
            found = found or _closest(word, usual, 2) or _closest(word, names, 2)
        if len(word) > 4:
            found = found or _closest(word, self._long_terms, 1)
        return (found or word,)

    def _parts(self, word: str) -> tuple[str, ...]:
        """Two words typed without the space between them."""
        for cut in range(len(word) - 2, 0, -1):
            first, second = word[:cut], word[cut:]
            # "Walkable" and "ballpark" are words, though no list has them.
            telling = first in self._terms or not FUNCTION_WORDS.isdisjoint((first, second))
            if (
                (cut > 1 or first in "ai")
                and self._is_target(first)
                and self._is_target(second)
                and telling
            ):
                return first, second
        return ()


def _start(word: str) -> str:
    return word[0].translate(_SAME_START)


@cache
def _everyday() -> dict[str, list[str]]:
    return _grouped((_start(word), word) for word in sorted(english().everyday))


def _closest(word: str, choices: list[str], slips: int) -> str | None:
    found = extractOne(word, choices, scorer=OSA.distance, score_cutoff=slips)
    return found[0] if found else None


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, word in pairs:
        groups[key].append(word)
    return dict(groups)
