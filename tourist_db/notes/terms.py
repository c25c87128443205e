"""The terms of a text: the words and set phrases that carry its subject."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

WEAK = 0.25
"""The weight of a word that most questions could hold. Others weigh 1."""
LONGEST_PHRASE = 3

_WORD = re.compile(r"[^\W_]+")
_NO_APOSTROPHES = str.maketrans("", "", "'`\u2019")


@dataclass(slots=True, frozen=True)
class WordLists:
    """`data/note_words.toml`, which says what each list is for."""

    empty: frozenset[str]
    weak: frozenset[str]
    opinions: frozenset[str]
    aspects: frozenset[str]
    judging: list[str]
    permissions: list[str]
    pointing: list[str]
    seeking: list[str]
    openers: frozenset[str]
    subjects: dict[str, int]
    """Each word or phrase, and the number of its subject, from 1."""
    related: frozenset[str]
    """Those that belong to their subject without meaning the same."""
    phrase_starts: frozenset[str]
    stance: dict[str, frozenset[str]]


@cache
def word_lists() -> WordLists:
    lists = tomllib.loads(files("tourist_db").joinpath("data/note_words.toml").read_text("utf-8"))
    subjects: dict[str, int] = {}
    related: set[str] = set()
    for number, line in enumerate(lists["subjects"], 1):
        same, _, others = (part.strip() for part in line.partition("|"))
        related |= _with_plurals(others.split(", "))
        subjects |= dict.fromkeys(_with_plurals(f"{same}, {others}".split(", ")), number)
    return WordLists(
        frozenset(lists["empty"].split()),
        _with_plurals(lists["weak"].split()),
        _with_plurals(lists["opinions"].split()),
        _with_plurals(lists["aspects"].split()),
        lists["judging"],
        lists["permissions"],
        lists["pointing"],
        lists["seeking"],
        frozenset(lists["openers"].split()),
        subjects,
        frozenset(related),
        frozenset(term.split()[0] for term in subjects if " " in term),
        {name: frozenset(words.split()) for name, words in lists["stance"].items()},
    )


def _with_plurals(terms: list[str]) -> frozenset[str]:
    plurals = [f"{term[:-1]}ies" for term in terms if term.endswith("y")]
    return frozenset([*plurals, *(term + s for term in terms if term for s in ("", "s"))])


def words_of(text: str) -> list[str]:
    """Lower-case words, without apostrophes or punctuation."""
    return _WORD.findall(text.casefold().translate(_NO_APOSTROPHES))


def without_name(words: list[str], name: str) -> list[str]:
    """The words with "it" for a venue's name, which would outweigh what is said of the venue.

    Two words of the name in a row stand for all of it, as people shorten names.

    >>> without_name(words_of("Has the Acorn Guest House a guest lounge?"), "Acorn Guest House")
    ['has', 'it', 'a', 'guest', 'lounge']
    """
    parts = [word for word in words_of(name) if word != "the"]
    if not parts or parts[0] not in words:
        return words
    kept: list[str] = []
    place = 0
    while place < len(words):
        length = 0
        for word, part in zip(words[place : place + len(parts)], parts, strict=False):
            if word.removesuffix("s") != part.removesuffix("s"):
                break
            length += 1
        if length >= min(2, len(parts)):
            kept[len(kept) - (kept[-1:] == ["the"]) :] = ["it"]
            place += length
        else:
            kept.append(words[place])
            place += 1
    return kept


def terms_of(words: Sequence[str]) -> list[str]:
    """Each term once, in order.

    >>> terms_of(words_of("Um, do you know if they've got high chairs or a lift?"))
    ['high chairs', 'lift']
    """
    lists, terms, place = word_lists(), [], 0
    while place < len(words):
        term, length = words[place], 1
        if term in lists.phrase_starts:
            for size in range(min(LONGEST_PHRASE, len(words) - place), 1, -1):
                if (phrase := " ".join(words[place : place + size])) in lists.subjects:
                    term, length = phrase, size
                    break
        if term not in lists.empty and len(term) > 1:
            terms.append(term)
        place += length
    return list(dict.fromkeys(terms))


def holds(words: Sequence[str], phrases: Sequence[str]) -> bool:
    text = f" {' '.join(words)} "
    return any(f" {phrase} " in text for phrase in phrases)


def weight_of(term: str) -> float:
    return WEAK if term in word_lists().weak or term.isdecimal() else 1.0


def subject_of(term: str) -> int:
    """The number of a term's listed subject, or 0."""
    return word_lists().subjects.get(term, 0)


def sense_of(term: str) -> int | str:
    """What terms that surely mean the same have in common: their subject, or else their stem."""
    lists = word_lists()
    if term in lists.subjects and term not in lists.related:
        return lists.subjects[term]
    return stem_of(term)


def stem_of(term: str) -> str:
    for ending in ("ing", "ies", "ed", "es", "s", "e", "y"):
        if term.endswith(ending) and len(term) > len(ending) + 2:
            return term.removesuffix(ending)
    return term
