"""The words that give facts their meaning, read from `data/values.toml`."""

import tomllib
from importlib.resources import files
from typing import Any

_ENTRIES: dict[str, Any] = tomllib.loads(
    files("tourist_db").joinpath("data/values.toml").read_text("utf-8")
)


def _items(line: str) -> list[str]:
    return [item.strip() for item in line.split(",")]


def _set(table: str, name: str) -> frozenset[str]:
    return frozenset(_items(_ENTRIES[table][name]))


def _by_word(lines: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, line in lines.items() for word in _items(line)}


def _same_in_names() -> dict[str, str]:
    """Every way to write a number up to 99 becomes one word: `21st` is `twentyone`."""
    names = _ENTRIES["names"]
    numbers = _items(names["numbers"])
    numbers += [ten + unit for ten in _items(names["tens"]) for unit in ("", *numbers[1:10])]
    same = _by_word(names["same"])
    for number, word in enumerate(numbers):
        same |= {f"{number}{ending}": word for ending in ("", "st", "nd", "rd", "th")}
    for line in (names["ordinals"], names["roman"]):
        same |= zip(_items(line), numbers[1:], strict=False)
    return same


FREE, CONCESSIONS = _set("prices", "free"), _set("prices", "concessions")
CURRENCIES = _by_word(_ENTRIES["currencies"])
INDOORS, PARTICLES = _set("places", "indoors"), _set("places", "particles")
STREETS, STREET_ENDS = _set("places", "streets"), _set("places", "street_ends")
MAYBE_STREETS = _set("places", "maybe_streets")
SERVICES = _set("kinds", "services")
FAMILIES = _by_word(_ENTRIES["families"])
SAME_IN_NAMES = _same_in_names()
