"""What data files call things, read from `data/vocabulary.toml`."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from cicerone.acts import MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE, THIS, canonical

HOURS = "opening hours"
OPEN, NEAR, DISTANCE = "open", "near", "distance"
"""Slots that are worked out from opening hours and positions."""
PRICE, RATING, STARS, CAPACITY = "price", "rating", "stars", "capacity"
LOCAL_NAME = "local name"
PLACE = "place"
"""Any street, district, town, county or country that a venue is in."""
ORDER = "order"
"""In a goal, it rules nothing out and sorts: see `tourist_db.ranking.ORDERS`."""

OSM_ID = re.compile(r"(node|way|relation)/\d+")

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_TAKEN = frozenset({OPEN, DISTANCE, PLACE, ORDER}).union(
    slot.replace("-", " ") for slot in (THIS, MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE)
)


def key(name: str) -> str:
    """A name without case, accents, spaces or punctuation. One that has no letters stays."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", name.casefold())) or name


def own_slot(column: str) -> str:
    """The slot of a column that is none of the usual ones."""
    slot = canonical(re.sub(r"[_:.\-]", " ", column.lower().removeprefix("diet:")))
    return f"{slot} info" if slot in _TAKEN else slot


class Vocabulary:
    def __init__(self, entries: dict[str, Any]) -> None:
        self.slots = frozenset(entries["columns"])
        self._columns: dict[str, list[tuple[str, int]]] = {}
        for slot, line in entries["columns"].items():
            for rank, column in enumerate(comma_list(line)):
                self._columns.setdefault(key(column), []).append((slot, rank))
        lists = {name: frozenset(comma_list(line)) for name, line in entries["lists"].items()}
        self.unknown, self.number_first = lists["unknown"], lists["number_first"]
        self.yes_no = dict.fromkeys(lists["yes"], "yes") | dict.fromkeys(lists["no"], "no")
        self.ignored = frozenset(map(key, lists["ignored"]))
        osm = entries["osm"]
        self.osm_types, self.osm_tags = comma_list(osm["types"]), frozenset(comma_list(osm["tags"]))
        self.osm_yes = {slot: frozenset(comma_list(line)) for slot, line in osm["yes"].items()}
        self._types = by_word(entries["types"])
        self._synonyms = {slot: by_word(table) for slot, table in entries["synonyms"].items()}

    def meanings(self, column: str) -> list[tuple[str, int]]:
        """The usual slots that a column may be, each with how far down its list of names."""
        return self._columns.get(key(column), [])

    def slot(self, column: str) -> str:
        meanings = self.meanings(column)
        return meanings[0][0] if meanings else own_slot(column)

    def type_in_english(self, value: str) -> str:
        return self._types.get(key(value), value)

    def synonyms(self, values: dict[str, dict[str, int]]) -> dict[str, dict[str, list[str]]]:
        """The English words for these slots' values."""
        found = {
            slot: {v: [words[key(v)]] for v in values.get(slot, ()) if key(v) in words}
            for slot, words in self._synonyms.items()
        }
        return {slot: by_value for slot, by_value in found.items() if by_value}


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(read_data("vocabulary"))


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files("tourist_db").joinpath(f"data/{name}.toml").read_text("utf-8"))


def comma_list(line: str) -> list[str]:
    return [" ".join(item.split()) for item in line.split(",")]


def by_word(lines: dict[str, str]) -> dict[str, str]:
    return {key(word): english for english, line in lines.items() for word in comma_list(line)}
