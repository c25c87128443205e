"""What is written of each venue, cut into passages and indexed by term."""

import copy
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, wait
from enum import IntEnum
from functools import lru_cache, reduce
from threading import Thread, Timer
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct

from cicerone.arrays import Indices
from tourist_db.meaning.background import in_steps
from tourist_db.meaning.concepts import UNREAD_SLOTS
from tourist_db.meaning.encoder import WIDTH, Vectors, encoder
from tourist_db.meaning.likeness import WORD_VECTORS
from tourist_db.meaning.terms import DENIED, sentences, stated_terms, terms
from tourist_db.revising import Edit
from tourist_db.town import Town
from tourist_db.venue import Venue

MAX_FACT_LENGTH = 40
"""A longer value is read as prose."""
MAX_PROSE_LENGTH = 3_000
SHARED_START = 5
GIST_WORDS = 24
PATIENCE = 0.5
"""The seconds that a turn waits for an index: enough for a town of a few hundred venues."""
QUIET_SECONDS = 3
INDEXED_AT_ONCE = 400
"""Venues. So few take some milliseconds, and only their vectors are left to the thread."""
FEW_VENUES = 3_000
"""In a larger town, a word that only one venue has is matched by its spelling alone, and
venues have no vectors of their own."""
REMEMBERED_WISHES = 48
Result = TypeVar("Result")
_ROMANCE = frozenset({"de", "del", "di", "du", "des", "della", "do", "da"})
"""A name with one of these starts with what its bearer is. An English one ends with it."""
_NOWHERE = np.empty(0, np.int32)


class Source(IntEnum):
    """Where a passage comes from, the weakest evidence first."""

    PROSE = 0
    NAME = 1
    FACT = 2


class Passage(Struct, gc=False):
    source: Source
    slot: str
    text: str
    terms: frozenset[str]


def passages(venue: Venue) -> Iterator[Passage]:
    """A venue's name, each of its short facts, and each sentence of its longer ones."""
    for slot in venue.facts:
        for value in () if slot in UNREAD_SLOTS else venue.values(slot):
            if slot == "name":
                yield Passage(Source.NAME, slot, value, _name_terms(value))
            elif len(value) <= MAX_FACT_LENGTH and slot != "description":
                yield _fact(slot, value)
            else:
                for sentence in sentences(value[:MAX_PROSE_LENGTH]):
                    yield Passage(Source.PROSE, slot, sentence, frozenset(stated_terms(sentence)))


def _name_terms(name: str) -> frozenset[str]:
    words, lower = terms(name), name.lower()
    last = terms(lower.partition(" of ")[0].partition(",")[0])[-1:]
    heads = words[:1] if _ROMANCE.intersection(lower.split()) else last
    return frozenset([*words, *map(head_term, heads)])


def head_term(word: str) -> str:
    """The term of a name that says its bearer is this. Palace and palacio share theirs."""
    return f"={word[:5]}"


@lru_cache(8_192)
def _fact(slot: str, value: str) -> Passage:
    if value.lower() in ("yes", "no"):
        mark = DENIED if value.lower() == "no" else ""
        return Passage(Source.FACT, slot, value, frozenset(mark + term for term in terms(slot)))
    plain = terms(value)
    free_of = bool(plain) and plain[-1].endswith("-free")
    return Passage(Source.FACT, slot, value, frozenset(plain if free_of else stated_terms(value)))


class PassageIndex:
    """Passages are numbered in the order of their venues, and then of `passages`. Those of an
    edited venue come last, and its earlier ones hold no term any more."""

    def __init__(self, venues: Sequence[Venue]) -> None:
        holders: dict[str, array[int]] = defaultdict(lambda: array("i"))
        owners, sources = array("i"), array("b")
        for index, venue in enumerate(venues):
            for passage in passages(venue):
                for term in passage.terms:
                    holders[term].append(len(owners))
                owners.append(index)
                sources.append(passage.source)
        self._holders = dict(holders)
        self._terms = sorted(holders)
        self.venue_count = len(venues)
        self.owners, self.sources = np.asarray(owners), np.asarray(sources)
        """For each passage: the index of its venue, and its `Source`."""

    def revised(self, edit: Edit) -> "PassageIndex":
        index = copy.copy(self)
        holders = index._holders = self._holders.copy()
        for term in (
            {t for passage in passages(edit.old) for t in passage.terms} if edit.old else ()
        ):
            held = np.asarray(holders[term])
            holders[term] = array("i", held[self.owners[held] != edit.index].tobytes())
        added = list(passages(edit.new)) if edit.new else []
        for number, passage in enumerate(added, len(self.owners)):
            for term in passage.terms:
                holders[term] = holders.get(term, array("i")) + array("i", [number])
        index.owners = np.append(self.owners, np.full(len(added), edit.index, np.int32))
        index.sources = np.append(self.sources, np.array([p.source for p in added], np.int8))
        index.venue_count = max(self.venue_count, edit.index + 1)
        return index

    def holding(self, *wanted: str) -> Indices:
        """The passages that hold all of these terms."""
        found = [np.asarray(self._holders.get(term, _NOWHERE)) for term in wanted] or [_NOWHERE]
        return reduce(lambda some, more: np.intersect1d(some, more, assume_unique=True), found)

    def starting_like(self, term: str) -> list[str]:
        """The first few terms that share a long enough start with this one."""
        start = term[: max(SHARED_START, len(term) - 2)]
        at = bisect_left(self._terms, start)
        alike = [other for other in self._terms[at : at + 8] if other.startswith(start)]
        return alike if len(term) >= SHARED_START else []

    def vocabulary(self) -> list[str]:
        """The terms worth a vector, the commonest first."""
        least = 1 if self.venue_count <= FEW_VENUES else 2
        counts = {t: len(held) for t, held in self._holders.items() if t.isalpha() and t[2:]}
        return sorted((t for t in counts if counts[t] >= least), key=lambda t: -counts[t])


class Texts:
    """A town's index of passages, made on a thread of its own when it is first wanted.
    Get it as `town.part(Texts)`.

    Until it is ready, that of the town's last revision stands in. An old index can only misjudge
    which venue to offer: what is said of a venue is read from the venue itself.
    """

    def __init__(self, town: Town) -> None:
        self._venues = town.venues
        self._index: PassageIndex | None = None
        self._made: Future[None] | None = None
        self._results: dict[Hashable, Any] = {}
        self.gists: Vectors | None = None
        """In a town of `FEW_VENUES`, a vector for each: of its name, kinds and first sentence."""
        self._gist_of: dict[str, Vectors] = {}

    def revised(self, town: Town) -> "Texts":
        texts = Texts(town)
        texts._index, texts.gists, texts._gist_of = self._index, self.gists, self._gist_of
        # A large town follows its edits. A small one is soon indexed again, with its vectors.
        if self._index and self._made and self._made.done() and len(town.venues) > FEW_VENUES:
            texts._index = reduce(PassageIndex.revised, town.edits, self._index)
            texts._made, texts.gists = self._made, None
        return texts

    def prepare(self) -> Future[None]:
        """Start on the index and its words' vectors, unless that has been done."""
        if self._made is None:
            self._made = Future()
            index = PassageIndex(self._venues) if len(self._venues) <= INDEXED_AT_ONCE else None
            self._index = index or self._index
            Thread(target=self._make, args=[self._made, index], name="texts", daemon=True).start()
        return self._made

    def prepare_soon(self) -> None:
        """Prepare, in a small town only once the server has had time to start."""
        if len(self._venues) > INDEXED_AT_ONCE:
            self.prepare()
            return
        timer = Timer(QUIET_SECONDS, self.prepare)
        timer.daemon = True
        timer.start()

    def index(self) -> PassageIndex | None:
        if self._made is None:
            small = len(self._venues) <= FEW_VENUES
            wait([self.prepare()], PATIENCE if small or self._index is None else 0)
        return self._index

    def remembered(self, key: Hashable, work_out: Callable[[], Result]) -> Result:
        """A result that rests on the index. It is kept only once the index is whole."""
        result: Result | None = self._results.get(key)
        if result is None:
            whole = self._made is not None and self._made.done()
            result = work_out()
            if len(self._results) >= REMEMBERED_WISHES:
                self._results = {}
            if whole:
                self._results[key] = result
        return result

    def _make(self, made: Future[None], index: PassageIndex | None) -> None:
        self._index = index or PassageIndex(self._venues)
        if 0 < len(self._venues) <= FEW_VENUES:
            texts = [_gist(venue) for venue in self._venues]
            known = dict(self._gist_of)
            in_steps(
                lambda new: known.update(zip(new, encoder().vectors(new), strict=True)),
                sorted((text for text in texts if text not in known), key=len),
            )
            self.gists = np.array([known.get(text, np.zeros(WIDTH, np.float32)) for text in texts])
            self._gist_of = dict(zip(texts, self.gists, strict=True))
        in_steps(WORD_VECTORS.learn, WORD_VECTORS.unknown(self._index.vocabulary()))
        made.set_result(None)


def _gist(venue: Venue) -> str:
    kinds = [value for slot in ("category", "type", "food") for value in venue.values(slot)]
    opening = venue.first("description").split()[:GIST_WORDS]
    return f"{venue.name}, {', '.join(kinds)}. {' '.join(opening)}"
