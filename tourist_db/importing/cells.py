"""Raw cells to facts. Cleaning a fact again leaves it as it is, so an export imports the same."""

import datetime
import html
import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

from cicerone.errors import TooLarge
from tourist_db.importing.table import Cells
from tourist_db.vocabulary import HOURS, vocabulary

MAX_CHARACTERS = 20_000
MAX_NAME_CHARACTERS = 300
MAX_WORDS_PER_ITEM = 4
FORMULA_STARTS = ("=", "+", "-", "@")

Fact = str | list[str]

PROSE_SLOTS = frozenset(
    {"id", "name", "address", "street", "description", "details", HOURS, "website"}
)
LIST_SLOTS = frozenset({"type", "category", "food", "drinks"})
NEVER_YES_NO = PROSE_SLOTS | {"type", "area", "stars", "pricerange", "housenumber", "postcode"}

_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,31});")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\ufeff\xad]")
_LIST_MARK = re.compile(r"[;|,]")
_QUANTITY = re.compile(r"price|fee|cost|rating|floor|level|number|count|rooms|beds|seats|capacity")


def text(cell: Any) -> str:
    """A cell as one line, empty if it says that the fact is unknown."""
    if type(cell) is not str:
        cell = spelled(cell)
    if len(cell) > MAX_CHARACTERS:
        check_length(cell)
    while "&" in cell and (plain := _ENTITY.sub(lambda m: html.unescape(m[0]), cell)) != cell:
        cell = plain
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    line = " ".join(cell.split())
    if line.startswith("'") and line.lstrip("'").startswith(FORMULA_STARTS):
        line = line.lstrip("'")
    elif line.startswith('="') and line.endswith('"') and line[2:-1].replace(" ", "").isdigit():
        line = line[2:-1].strip()  # how spreadsheet exports guard a leading zero
    return "" if line.lower() in vocabulary().unknown else line


def check_length(found: Fact) -> None:
    if (len(found) if isinstance(found, str) else len(";".join(found))) > MAX_CHARACTERS:
        raise TooLarge(f"a cell has more than {MAX_CHARACTERS:,} characters. Shorten it.")


def spelled(cell: Any) -> str:
    match cell:
        case bool():
            return "yes" if cell else "no"
        case float():
            return f"{cell:.15g}" if math.isfinite(cell) else ""
        case datetime.datetime() if cell.time() == datetime.time():
            return str(cell.date())
        case None | bytes():
            return ""
        case dict():
            return " ".join(str(v) for v in cell.values() if not isinstance(v, dict | list | None))
        case list():
            return ", ".join(str(v) for v in cell if not isinstance(v, dict | list | None))
    return str(cell)


def listed(found: Fact) -> list[str]:
    return [found] if isinstance(found, str) else found


def fact(slot: str, cell: Any) -> Fact:
    """Empty if unknown, and a list only where there are several values."""
    if type(cell) is str and cell.startswith('["'):
        with suppress(msgspec.DecodeError):
            cell = msgspec.json.decode(cell, type=list[str])
    if type(cell) is not list:
        line = cell = text(cell)
        if slot in PROSE_SLOTS or (slot not in LIST_SLOTS and ";" not in line):
            return line
        cell = [line]
    elif slot in PROSE_SLOTS:
        line = ("; " if slot == HOURS else ", ").join(filter(None, map(text, cell)))
        check_length(line)
        return line
    items = list(dict.fromkeys(item for part in cell for item in _split(slot, text(part)) if item))
    check_length(items)
    return items[0] if len(items) == 1 else items


def _split(slot: str, line: str) -> Iterable[str]:
    if slot == "type" and line.startswith(("/", "http://", "https://")):
        # Linked data names a class by its address: /contenido/entidades/Museos.
        line = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.split("[/#]", line.rstrip("/"))[-1])
        head = line.partition(" ")[0]
        line = head if vocabulary().type_in_english(head) != head else line
    if slot in LIST_SLOTS:
        items = [text(item) for item in _LIST_MARK.split(line)]
        if slot == "type":
            items = [vocabulary().type_in_english(item) for item in items]
        return [text(item.replace("_", " ")) if "_" in item else item for item in items]
    items = [text(item) for item in line.split(";")]
    short = all(item.count(" ") < MAX_WORDS_PER_ITEM for item in items)
    return items if short or slot == "phone" else [line]


def column(slot: str, cells: Cells) -> dict[int, Fact]:
    """A column's known facts. Equal cells are cleaned once, and share their result."""
    if _is_tidy(slot, cells):
        unknown = vocabulary().unknown
        known = {cell: cell for cell in set(cells.values()) if cell.lower() not in unknown}
        facts: dict[int, Fact] = {n: known[cell] for n, cell in cells.items() if cell in known}
        return facts if slot in NEVER_YES_NO else _yes_or_no(slot, facts)
    seen: dict[str, Fact] = {}
    facts = {}
    for number, cell in cells.items():
        if type(cell) is not str:
            found = fact(slot, cell)
        elif (found := seen.get(cell)) is None:  # type: ignore[assignment]
            found = seen[cell] = fact(slot, cell)
        if found:
            facts[number] = found
    return facts if slot in NEVER_YES_NO else _yes_or_no(slot, facts)


def _is_tidy(slot: str, cells: Cells) -> bool:
    """Most columns need no cleaning, which is far quicker to see of all their cells at once."""
    if slot in LIST_SLOTS or set(map(type, cells.values())) != {str}:
        return False
    joined = "|".join(["", *cells.values(), ""])
    untidy = ("&", ";", "  ", " |", "| ", "||", "|'", "|=", "|[")
    return (
        joined.isascii()
        and joined.isprintable()
        and not any(mark in joined for mark in untidy)
        and max(map(len, cells.values())) <= MAX_CHARACTERS
    )


def _yes_or_no(slot: str, facts: dict[int, Fact]) -> dict[int, Fact]:
    """`true` is always a yes, but `1` or `Y` only where the whole column is of that kind."""
    words = vocabulary().yes_no
    spellings = {found for found in facts.values() if type(found) is str}
    if all(found.lower() in words for found in spellings) and not _QUANTITY.search(slot):
        said = {found: words[found.lower()] for found in spellings}
    else:
        plain = ("yes", "no", "true", "false")
        said = {found: words[found.lower()] for found in spellings if found.lower() in plain}
    if ways := vocabulary().osm_yes.get(slot):
        said |= {found: "yes" for found in spellings if found.replace("_", " ") in ways}
    if not said:
        return facts
    return {
        n: said.get(found, found) if type(found) is str else found for n, found in facts.items()
    }
