"""A town's names and places, by their keys and by their words."""

import copy
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator, Sequence

from app.english.words import PUNCTUATION, bare
from cicerone.acts import canonical
from tourist_db import folding
from tourist_db.places import places_of
from tourist_db.town import Town
from tourist_db.value_words import SAME_IN_NAMES
from tourist_db.venue import Venue
from tourist_db.vocabulary import LOCAL_NAME

MAX_NAMES_PER_WORD = 40
"""A word in more names than this is no clue to any of them."""
MAX_BRANCHES = 5


class NameIndex:
    """Get it as `town.part(NameIndex)`. Its values are tuples, so that copies can share them."""

    def __init__(self, town: Town) -> None:
        self.whole: dict[str, tuple[str, ...]] = {}
        """Per key, the first few names that have it."""
        self.bearers: dict[str, tuple[str, ...]] = {}
        """Per word, the first few names that hold it."""
        self.by_last_word: dict[str, str] = {}
        for name in town.names:
            self._add(name, name)
        for venue in town.venues if LOCAL_NAME in town.ontology.coverage else ():
            for other in venue.values(LOCAL_NAME):
                self._add(canonical(venue.name), other)
        self.keys = sorted(self.whole)
        self.place_words = set(folding.plain_words(" ".join(town.places.spellings.values())))
        self.by_start: dict[str, list[str]] = {}
        """The words of names and places, by their first two letters."""
        for word in sorted(filter(str.isalpha, self.place_words.union(self.bearers))):
            self.by_start.setdefault(word[:2], []).append(word)

    def _add(self, name: str, spelling: str) -> None:
        words = words_of(spelling)
        for key in _keys(spelling, words):
            _note(self.whole, key, name, MAX_BRANCHES)
        for word in words:
            _note(self.bearers, word, name, MAX_NAMES_PER_WORD + 1)
        self.by_last_word.setdefault(name.rpartition(" ")[2], name)

    def revised(self, town: Town) -> "NameIndex":
        before = {pair for edit in town.edits for pair in _spellings(edit.old)}
        after = {pair for edit in town.edits for pair in _spellings(edit.new)}
        index = copy.copy(self)
        if before != after:
            index.whole, index.bearers = self.whole.copy(), self.bearers.copy()
            index.keys, index.by_last_word = self.keys.copy(), self.by_last_word.copy()
        for name, spelling in sorted(before - after):
            if name not in town.names:
                index._remove(name, spelling)
        words: list[str] = []
        for name, spelling in sorted(after - before):
            for key in _keys(spelling, words_of(spelling)).difference(index.whole):
                insort(index.keys, key)
            index._add(name, spelling)
            words += words_of(spelling)
        places = [place for e in town.edits if e.new for place in places_of(e.new).values()]
        if new_words := set(folding.plain_words(" ".join(places))) - self.place_words:
            index.place_words = self.place_words | new_words
        for word in filter(str.isalpha, [*words, *sorted(new_words)]):
            if word not in (alike := index.by_start.get(word[:2], [])):
                index.by_start = index.by_start | {word[:2]: [*alike, word]}
        return index

    def _remove(self, name: str, spelling: str) -> None:
        words = words_of(spelling)
        for key in _keys(spelling, words).intersection(self.whole):
            if not _forget(self.whole, key, name):
                del self.keys[bisect_left(self.keys, key)]
        for word in set(words).intersection(self.bearers):
            if len(self.bearers[word]) <= MAX_NAMES_PER_WORD:
                _forget(self.bearers, word, name)
        if self.by_last_word.get(last := name.rpartition(" ")[2]) == name:
            del self.by_last_word[last]

    def longest(self, words: Sequence[str], start: int) -> tuple[int, tuple[str, ...]] | None:
        """Where the longest whole name that starts at a word ends, and the names that it may be."""
        keys, key, found = self.keys, "", None
        for end in range(start, len(words)):
            if words[end] in PUNCTUATION or not (part := _folded(words[end])):
                continue
            key += part
            at = bisect_left(keys, key)
            if at == len(keys) or not keys[at].startswith(key):
                break
            # On its own, "5" is no venue called Five.
            if keys[at] == key and (
                end > start or part == words[end] or words[end] in self.bearers
            ):
                found = end + 1, self.whole[key]
        return found


def words_of(name: str) -> list[str]:
    words = bare(name)
    return words[1:] if words[1:] and words[0] == "the" else words


def _folded(word: str) -> str:
    return SAME_IN_NAMES.get(word, word) if word.isascii() else folding.key(word)


def _keys(spelling: str, words: Iterable[str]) -> set[str]:
    ways = [words, *map(words_of, folding.spellings(spelling)[1:])]
    return {"".join(map(_folded, way)) for way in ways} - {""}


def _spellings(venue: Venue | None) -> Iterator[tuple[str, str]]:
    """A venue's canonical name, with each text that stands for it."""
    if venue:
        name = canonical(venue.name)
        yield from ((name, text) for text in (name, *venue.values(LOCAL_NAME)))


def _note(table: dict[str, tuple[str, ...]], key: str, name: str, most: int) -> None:
    names = table.get(key, ())
    if len(names) < most and name not in names:
        table[key] = (*names, name)


def _forget(table: dict[str, tuple[str, ...]], key: str, name: str) -> bool:
    """Whether the key still has any name."""
    table[key] = tuple(other for other in table[key] if other != name)
    if not table[key]:
        del table[key]
    return key in table
