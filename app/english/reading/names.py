"""Finds venues by their whole or partial names, at a cost that the town's size doesn't change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from app.english.reading.name_index import MAX_BRANCHES, MAX_NAMES_PER_WORD, NameIndex, words_of
from app.english.words import FUNCTION_WORDS, PUNCTUATION, bare, english
from tourist_db.town import Town

INDEFINITE = frozenset({"a", "an", "any", "some", "another"})
PLACE_PREPOSITIONS = frozenset({"in", "to", "around", "visiting", "of", "north", "south"})


class NameMatch(NamedTuple):
    start: int
    end: int
    names: tuple[str, ...]
    whole: bool


class Names:
    def __init__(self, town: Town) -> None:
        self.index, self._places = town.part(NameIndex), town.places
        self.bearers = self.index.bearers
        self._no_clues = FUNCTION_WORDS | set(bare(town.name))

    def __contains__(self, word: str) -> bool:
        """Whether it is a word of a name or a place."""
        return word in self.bearers or word in self.index.whole or word in self.index.place_words

    def find(self, words: Sequence[str], meaningful: Collection[int]) -> Iterator[NameMatch]:
        """Matches that may overlap. `meaningful`: the places of words with another meaning."""
        covered, named = 0, False
        for start, word in enumerate(words):
            skipped = word in PUNCTUATION or (word == "the" and start + 1 < len(words))
            if not skipped and (whole := self.index.longest(words, start)):
                covered = max(covered, whole[0])
                yield NameMatch(start, *whole, whole=True)
            if start >= covered and word not in self._no_clues:
                names = self.bearers.get(word, ())
                if 0 < len(names) <= MAX_NAMES_PER_WORD:
                    for part in self._partial(words, start, names, meaningful):
                        # "Lyon" is the city, though a museum bears its name. After another
                        # part of a name, it says which branch.
                        if named or not self._places.find(" ".join(words[part.start : part.end])):
                            named = True
                            yield part

    def _partial(
        self, words: Sequence[str], clue: int, names: Sequence[str], meaningful: Collection[int]
    ) -> Iterator[NameMatch]:
        """The names that share the longest run of words around a clue."""
        word = words[clue]
        rare = word not in english().common and clue not in meaningful and word[2:].isalpha()
        if not rare and not self._shares_a_name(words, clue, names):
            return
        runs: dict[tuple[int, int], list[str]] = defaultdict(list)
        for name in names:
            runs[_run(words, clue, words_of(name))].append(name)
        start, end = max(runs, key=lambda run: run[1] - run[0])
        found = tuple(runs[start, end])
        content = [at for at in range(start, end) if words[at] not in self._no_clues]
        if not INDEFINITE.isdisjoint(words[max(start - 2, 0) : start]):
            return
        if len(content) > 1 and not rare:
            # Everyday words name a venue only as its name begins: "Pizza Hut", not "good Chinese".
            said = list(words[start:end])
            found = tuple(name for name in found if words_of(name)[: end - start] == said)
            telling = bool(found) and (
                len(found) > 1 or any(at not in meaningful for at in content)
            )
        elif len(content) > 1:
            telling = True
        else:
            a_district = start > 0 and words[start - 1] in PLACE_PREPOSITIONS and len(found) > 1
            telling = rare and len(found) < 3 and not a_district
        if telling and len(found) <= MAX_BRANCHES:
            yield NameMatch(start, end, found, whole=False)

    def _shares_a_name(self, words: Sequence[str], clue: int, names: Sequence[str]) -> bool:
        """Whether a word nearby is in one of these names too: a quick test before the exact one."""
        joined = " ".join(names)
        return any(
            word in self.bearers and word not in self._no_clues and word[:3] in joined
            for word in (*words[max(clue - 2, 0) : clue], *words[clue + 1 : clue + 3])
        )


def _run(words: Sequence[str], clue: int, name: Sequence[str]) -> tuple[int, int]:
    """The words around a clue that are all in the name, in whatever order."""
    start, end = clue, clue + 1
    while start and words[start - 1] in name and clue - start < len(name):
        start -= 1
    while end < len(words) and words[end] in name and end - clue < len(name):
        end += 1
    while words[start] in FUNCTION_WORDS:
        start += 1
    while words[end - 1] in FUNCTION_WORDS:
        end -= 1
    return start, end
