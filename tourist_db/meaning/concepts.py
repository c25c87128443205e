"""Common needs and wishes, read from `data/concepts.toml`, which describes each field."""

import tomllib
from importlib.resources import files
from typing import Any

import msgspec

_ENTRIES: dict[str, Any] = tomllib.loads(
    files("tourist_db").joinpath("data/concepts.toml").read_text("utf-8")
)


class Concept(msgspec.Struct, frozen=True):
    """How a common wish is settled. One with no field set is settled by the visitor's words."""

    terms: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    suits: tuple[str, ...] = ()
    like: tuple[str, ...] = ()
    prices: tuple[str, ...] = ()
    need: str = ""
    strict: bool = False
    by_kind: bool = False
    lasting: bool = False


def _items(line: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in line.split(","))


def _concept(entry: dict[str, Any]) -> Concept:
    lists = {name for name, value in entry.items() if isinstance(value, str)} - {"need"}
    return msgspec.convert(entry | {name: _items(entry[name]) for name in lists}, Concept)


SIGHT = "sight"
"""The need for something to see or do."""
NEEDS = {need: [*map(_items, line.split(";"))] for need, line in _ENTRIES["needs"].items()}
NOT_SIGHTS = _items(_ENTRIES["sights"]["not"])
WISHES = {name: _concept(entry) for name, entry in _ENTRIES["wishes"].items()}
OWN_WORDS = Concept()
EMPTY_WORDS, NEGATORS, LATER_NEGATORS, UNREAD_SLOTS = (
    frozenset(_items(_ENTRIES["texts"][name]))
    for name in ("empty", "negators", "later_negators", "unread")
)
