"""Whether an event is about what a visitor asked for: "live music", "something for children".

A subject and a listing seldom lie close enough in meaning to be compared directly. So both are
sorted into the kinds of `data/event_kinds.toml`, where a kind has many examples to be close to.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import numpy as np
from msgspec import Struct

from cicerone.wire.events import Event
from tourist_db.meaning.encoder import WIDTH, Vectors, encoder
from tourist_db.vocabulary import key

MAY_BE_OF_KIND = 0.42
"""The least cosine between a listing and a kind's example."""
IS_OF_KIND = 0.62
"""From here on, or where the listing also names the kind, the guide does not hedge."""
BEHIND_THE_BEST = 0.04
"""A further kind counts if it is nearly as close as the closest."""
ALLOWANCE_IF_NAMED = 0.12
"""A kind need not be as close if the listing uses one of its names."""
MAX_TIED = 2
"""A listing that is as close to more kinds than this is of none of them."""
MAY_BE_FOR_AUDIENCE = 0.45
NAMES_KIND = 0.8
"""Between a subject and a kind's name. "Cricket" must not pass for "sport"."""
SAME_SUBJECT = 0.55
"""Between a subject of no kind and a listing."""
MAX_CLAUSES = 4

_CLAUSE_END = re.compile(r"[.!?;:]\s")
_DENIES = re.compile(r"\b(?:no|not|unsuitable|without)\b|n't\b", re.IGNORECASE)
_FOR_ADULTS = re.compile(
    r"\badults?.only|\b(?:1[468]|21) ?\+|\bover.(?:1[468]|21)|\b(?:no|not|unsuitable)\b[^.]*"
    r"\b(?:child|kid|under|famil)",
    re.IGNORECASE,
)
_FORMAT = re.compile(
    r"\b(?:night|evening|club|festival|live|weekly|annual|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|)day)s?\b",
    re.IGNORECASE,
)
_IDLE = frozenset({
    "a", "an", "the", "any", "some", "something", "anything", "for", "with", "about", "of", "and",
    "event", "thing", "good", "night", "stuff", "to", "do", "activitie", "activity",
})  # fmt: skip


class Meaning(Struct, gc=False):
    """What an event is about. Worked out once, when it is stored."""

    kinds: list[str]
    possible_kinds: list[str]
    """Those that it is sure to be of too."""
    vector: Vectors
    words: frozenset[str]


class Subject(Struct, frozen=True):
    """What was asked for: "jazz for children" is two kinds, "fish market" a kind and a word."""

    kinds: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    """Those that name no kind, and which the listing must use."""
    free: bool = False
    vector: Vectors | None = None
    """Where there are such words: a listing that means the same will do too."""

    def fits(self, event: Event, meaning: Meaning) -> bool | None:
        """None where it may: the reply has to say so."""
        if (self.free and not is_free(event)) or not self.kinds.issubset(meaning.possible_kinds):
            return False
        if self.vector is None or self.words <= meaning.words:
            return self.kinds.issubset(meaning.kinds) or None
        return None if float(self.vector @ meaning.vector) >= SAME_SUBJECT else False


class _Kinds:
    def __init__(self) -> None:
        text = files("tourist_db").joinpath("data/event_kinds.toml").read_text("utf-8")
        self.entries = tomllib.loads(text)
        names, self.examples = (
            [
                (phrase.strip(), kind)
                for kind, entry in self.entries.items()
                for phrase in entry[part].split(",")
            ]
            for part in ("names", "examples")
        )
        self.names = dict(names)
        owners = [kind for _, kind in self.examples]
        self._first_example = {kind: owners.index(kind) for kind in self.entries}
        self.by_words = {_stems(name): kind for name, kind in names}
        self.cues = [(_stems(phrase), kind) for phrase, kind in (*names, *self.examples)]
        self.audiences = {kind for kind, entry in self.entries.items() if entry.get("audience")}

    @cached_property
    def name_vectors(self) -> Vectors:
        return encoder().vectors(list(self.names))

    @cached_property
    def example_vectors(self) -> Vectors:
        return encoder().vectors([_gist(example) for example, _ in self.examples])

    def widened(self, kinds: set[str]) -> list[str]:
        return sorted(kinds.union(*(self.entries[kind].get("within", ()) for kind in kinds)))

    def closeness(self, vectors: Vectors) -> dict[str, float]:
        """Per kind, the best cosine between any of these and one of its examples."""
        cosines = (self.example_vectors @ vectors.T).max(axis=1)
        best = np.maximum.reduceat(cosines, list(self._first_example.values()))
        return dict(zip(self._first_example, best.tolist(), strict=True))


_kinds = cache(_Kinds)


def meanings_of(events: Sequence[Event]) -> list[Meaning]:
    texts = [_texts(event) for event in events]
    vectors = encoder().vectors([text for own in texts for text in own])
    ends = np.cumsum([len(own) for own in texts]).tolist()
    return [
        _meaning(event, vectors[end - len(own) : end])
        for event, own, end in zip(events, texts, ends, strict=True)
    ]


def _texts(event: Event) -> list[str]:
    """The whole listing, and then its parts."""
    parts = [
        event.title,
        *filter(None, [event.category]),
        *_affirmed(event.description)[:MAX_CLAUSES],
    ]
    return list(dict.fromkeys(map(_gist, [". ".join(parts), *parts])))


def _meaning(event: Event, vectors: Vectors) -> Meaning:
    table = _kinds()
    # A title alone misleads ("Rock Pool Safari"), and so does a clause, so the whole has most say.
    overall, in_part = table.closeness(vectors[:1]), table.closeness(vectors)
    scores = {k: (overall[k] + in_part[k]) / 2 for k in overall if k not in table.audiences}
    floor = max(MAY_BE_OF_KIND, max(scores.values()) - BEHIND_THE_BEST)
    closest = {kind for kind, score in scores.items() if score >= floor}
    possible = closest if len(closest) <= MAX_TIED else set()
    possible |= {kind for kind in table.audiences if in_part[kind] >= MAY_BE_FOR_AUDIENCE}
    sure = {kind for kind in possible if scores.get(kind, in_part[kind]) >= IS_OF_KIND}
    stated = _stated(event)
    for kind in {kind for words, kind in table.cues if words <= stated}:
        if kind in table.audiences:
            (sure if in_part[kind] >= MAY_BE_FOR_AUDIENCE else possible).add(kind)
        elif scores[kind] >= floor - ALLOWANCE_IF_NAMED:
            (sure if scores[kind] >= floor else possible).add(kind)
    sure |= _labels(event)
    for_adults = _FOR_ADULTS.search(f"{event.title}. {event.description or ''}")
    barred = table.audiences if for_adults else set()
    sure, possible = sure - barred, (sure | possible) - barred
    return Meaning(table.widened(sure), table.widened(possible), vectors[0].copy(), stated)


def meaning_by_category(event: Event) -> Meaning:
    """From its category and its words alone."""
    kinds = _kinds().widened(_labels(event))
    return Meaning(kinds, kinds, np.zeros(WIDTH, np.float32), _stated(event))


def _labels(event: Event) -> set[str]:
    labels = (event.category or "").replace(";", ",").replace("&", ",").split(",")
    return set(filter(None, (_kinds().by_words.get(_stems(label)) for label in labels)))


@lru_cache(1024)
def subject_of(text: str) -> Subject:
    table, said = _kinds(), _stems(text)
    free, words = "free" in said, said - {"free"}
    if words in table.by_words:
        return Subject(frozenset([table.by_words[words]]), free=free)
    named = {word: table.by_words.get(frozenset([word])) for word in words - {"live"}}
    kinds = frozenset(filter(None, named.values()))
    if not (rest := frozenset(word for word, kind in named.items() if not kind)):
        return Subject(kinds, free=free)
    [vector] = encoder().vectors([text])
    cosines = table.name_vectors @ vector
    if not kinds and cosines.max() >= NAMES_KIND:
        return Subject(frozenset([list(table.names.values())[int(np.argmax(cosines))]]), free=free)
    return Subject(kinds, rest, free, vector)


def is_free(event: Event) -> bool:
    price = key(event.price or "")
    is_zero = {letter for letter in price if letter.isdigit()} == {"0"} and len(price) < 8
    return is_zero or price in ("free", "freeentry", "freeadmission")


def _affirmed(description: str | None) -> list[str]:
    """Its clauses, but for such as "no live music this week"."""
    return [c for c in _CLAUSE_END.split(description or "") if c and not _DENIES.search(c)]


def _gist(text: str) -> str:
    """Without the words that would make "Boxing Night" resemble "Jazz Night"."""
    return _FORMAT.sub("", text).strip() or text


def _stated(event: Event) -> frozenset[str]:
    return _stems(" ".join([event.title, event.category or "", *_affirmed(event.description)]))


def _stems(text: str) -> frozenset[str]:
    words = text.lower().replace("-", " ").replace("/", " ").replace("sses", "ss").split()
    return frozenset(key(word).removesuffix("s") for word in words) - _IDLE - {""}
