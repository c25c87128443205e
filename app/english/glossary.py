"""What English speakers call things in any town, read from `data/glossary.toml`."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

DATA = files("app.english") / "data"


@dataclass(slots=True, frozen=True)
class SlotWords:
    name: str
    label: str
    having: str | None
    """For an amenity, what follows "with"."""
    words: list[str]


@dataclass(slots=True, frozen=True)
class WishWords:
    name: str
    yes: str
    """What follows "it" where a venue meets the wish."""
    no: str


class Glossary:
    def __init__(self, entries: dict[str, Any]) -> None:
        self.slots: list[SlotWords] = []
        self._by_column: dict[str, SlotWords] = {}
        for name, entry in entries["slots"].items():
            slot = SlotWords(
                name, entry.get("label", name), entry.get("having"), _items(entry["words"])
            )
            self.slots.append(slot)
            for column in (name, *_items(entry.get("columns", ""))):
                self._by_column[_bare(column)] = slot
        self.synonyms = {
            slot: [_items(line) for line in lines] for slot, lines in entries["synonyms"].items()
        }
        self.umbrellas = {
            noun: (_items(entry["types"]), _items(entry["words"]))
            for noun, entry in entries["umbrellas"].items()
        }
        lists = {name: frozenset(_items(line)) for name, line in entries["lists"].items()}
        self.peoples, self.dishes, self.styles = lists["peoples"], lists["dishes"], lists["styles"]
        self.eateries, self.not_sights = lists["eateries"], lists["not_sights"]
        self.idioms, self.plain = lists["idioms"], lists["plain"]
        self.sound_alikes = _table(entries["sound_alikes"])
        self.services = _table(entries["services"])
        self.references = {slot: _table(table) for slot, table in entries["references"].items()}
        self.wishes = {name: WishWords(*words) for name, words in entries["wishes"].items()}
        self.nouns: dict[str, str] = entries["nouns"]

    def slot(self, column: str) -> SlotWords | None:
        """The entry for a town's slot, however the town spells it."""
        return self._by_column.get(column) or self._by_column.get(_bare(column))

    def label(self, column: str) -> str:
        known = self.slot(column)
        return known.label if known else re.sub(r"^has[ _]|[_:]", " ", column).strip()

    def amenity(self, column: str) -> str:
        known = self.slot(column)
        return (known and known.having) or self.label(column)

    def is_amenity(self, column: str) -> bool:
        known = self.slot(column)
        return bool(known and known.having)

    def umbrella(self, kinds: Iterable[str]) -> str:
        """One noun for several types."""
        bare = {_bare(kind) for kind in kinds}
        fitting = (n for n, (of, _) in self.umbrellas.items() if bare <= set(map(_bare, of)))
        return next(fitting, "attraction")


@cache
def glossary() -> Glossary:
    return Glossary(tomllib.loads((DATA / "glossary.toml").read_text("utf-8")))


def _items(line: str) -> list[str]:
    return [item.strip() for item in line.split(",") if item]


def _table(lines: dict[str, str]) -> dict[str, list[str]]:
    return {key: _items(line) for key, line in lines.items()}


def _bare(column: str) -> str:
    return re.sub(r"^has|[\W_]", "", column.lower())
