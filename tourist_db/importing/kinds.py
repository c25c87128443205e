"""Kinds of place in plain English, from tags and from the classes of standard vocabularies."""

from collections.abc import Sequence
from functools import cache, lru_cache

from tourist_db.importing.headings import words_of
from tourist_db.vocabulary import comma_list, read_data, vocabulary


class _Known:
    """The lists of `data/kinds.toml`."""

    def __init__(self) -> None:
        entries = read_data("kinds")
        self.nouns = frozenset(comma_list(entries["lists"]["nouns"]))
        self.sidelines = frozenset(comma_list(entries["lists"]["sidelines"]))
        self.wide, self.plain, self.other = (
            {kind: frozenset(comma_list(line)) for kind, line in entries["classes"][part].items()}
            for part in ("wide", "plain", "other")
        )


@cache
def _known() -> _Known:
    return _Known()


@lru_cache(4096)
def _kind(tag: str) -> str | None:
    """`Public Parks` is the kind `public park`, and `Bird Watching` is none."""
    *rest, last = vocabulary().type_in_english(tag).lower().split() or [""]
    for noun in (last, last.removesuffix("s"), last.removesuffix("es"), last[:-3] + "y"):
        kind = " ".join([*rest, noun])
        if (noun in _known().nouns or kind in _known().nouns) and len(rest) < 3:
            return kind
    return None


def is_kind(line: str) -> bool:
    """Whether a value is a kind and no more: `museum`, but not `Clock Museum`."""
    return _kind(line) in _known().nouns


def among_tags(tags: Sequence[str], name: str) -> list[str]:
    """The kinds that a venue's tags give, its main one first.

    `Museums and Galleries` says that it is one or the other, so its name has to say which. Failing
    that, and any other kind, it is taken for the first.
    """
    named = {_kind(word) for word in name.split()}
    sure, either = [], []
    for tag in tags:
        parts = tag.replace(" & ", " and ").split(" and ")
        found = [kind for kind in map(_kind, parts) if kind]
        if len(parts) == 1 or "attraction" in found:
            sure += found[:1]
        else:
            sure += [kind for kind in found if kind.split()[-1] in named]
            either += found[:1]
    if all(kind.split()[-1] in _known().sidelines for kind in sure):
        sure = either[:1] + sure

    def order(kind: str) -> tuple[bool, bool]:
        noun = kind.split()[-1]
        return noun not in named, noun in _known().sidelines

    return sorted(dict.fromkeys(sure), key=order)


def of_classes(classes: Sequence[str]) -> list[str]:
    """The kinds that schema.org's or DATAtourisme's classes give. Nothing if it is no place."""
    known, kinds = _known(), []
    if any(name.endswith("Event") for name in classes):
        return []
    for name in classes:
        plain = [kind for kind, names in known.plain.items() if name in names]
        vague = any(name in names for names in (*known.wide.values(), *known.other.values()))
        if plain or not vague:
            kinds += plain or [" ".join("shop" if w == "store" else w for w in words_of(name))]
    wide = [kind for kind, names in known.wide.items() if not names.isdisjoint(classes)]
    return list(dict.fromkeys(kinds)) or wide[:1]


def is_standard_place(classes: Sequence[str]) -> bool:
    """Whether a class is known to be of venues, as `City` and `schema:Place` alone are not."""
    known = _known()
    lists = [*known.plain.values(), *(v for kind, v in known.wide.items() if kind != "place")]
    named = any(name in names for name in classes for names in lists)
    return named or "PointOfInterest" in classes or any(map(is_kind, classes))


def other_than_a_place(classes: Sequence[str]) -> str:
    """What a record of these classes is, for the report."""
    if any(name.endswith("Event") for name in classes):
        return "an event"
    others = _known().other.items()
    return next((what for what, names in others if not names.isdisjoint(classes)), "something else")
