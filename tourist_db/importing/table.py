"""What every reader gives: named columns of raw cells."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Literal

from cicerone.errors import Invalid, TooLarge
from tourist_db.importing import geometry, headings, nested
from tourist_db.importing.geometry import Position
from tourist_db.vocabulary import key

MAX_ROWS = 500_000
MAX_CELLS = 10_000_000
MAX_COLUMNS = 5_000
MAX_SLOTS = 200
MAX_NESTED_COLUMNS = 2_000
MAX_NESTING = 32
HEADER_SEARCH_ROWS = 50
TOTALS = ("total", "totals", "grand total", "subtotal", "summe", "gesamt")

Cells = dict[int, Any]
"""A column's cells by row number, without the empty ones."""
Row = tuple[int, Sequence[Any]]


@dataclass(slots=True)
class Table:
    name: str
    unit: str = "row"
    """What the row numbers count."""
    rows: list[int] = field(default_factory=list)
    columns: dict[str, Cells] = field(default_factory=dict)
    positions: dict[int, Position] = field(default_factory=dict)
    """From geometry, as opposed to columns."""
    skipped: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    cells: int = 0
    hidden: set[str] = field(default_factory=set)
    """The columns that a spreadsheet does not show."""
    parents: dict[str, str] = field(default_factory=dict)
    """For a column that comes from a nested object, the record's own member that holds it."""
    origin: Literal["file", "export", "operator"] = "file"
    """A town's export has slots for headings, and what an operator types is meant to be public."""
    sheet: str | None = None
    """Its name within a workbook or a database, or among a JSON file's lists."""
    is_hidden: bool = False
    fault: str | None = None
    """Why a sheet can't be read, which matters only if it is to be imported."""

    def add(self, number: int, record: Mapping[str, Any]) -> None:
        """Take in a record. `{"contact": {"phone": 1}}` fills the column `contact phone`."""
        self._fill(number, record, "", "", 0)
        self.count(number, 0)

    def _fill(
        self, number: int, record: Mapping[str, Any], parent: str, top: str, depth: int
    ) -> None:
        if depth > MAX_NESTING:
            raise TooLarge(f"{self.unit} {number} is nested more than {MAX_NESTING} levels deep.")
        self.cells += len(record)
        for name, cell in record.items():
            if parent:
                # "The single price" is English, and "the price single" is not.
                name = f"{name} price" if parent in ("price", "prices") else f"{parent} {name}"
            if type(cell) in (dict, list):
                cell = nested.simplest(cell)
                if geometry.is_geojson(cell):
                    if position := geometry.of_geojson(cell):
                        self.positions.setdefault(number, position)
                    continue
            if type(cell) is dict:
                self._fill(number, cell, name, top or name, depth + 1)
                continue
            if (cells := self.columns.get(name)) is None:
                if parent and len(self.parents) >= MAX_NESTED_COLUMNS:
                    self._note_overflow(top)
                    continue
                cells = self.columns[name] = {}
                if parent:
                    self.parents[name] = top
            if cell is not None:
                cells[number] = cell

    def _note_overflow(self, member: str) -> None:
        note = f"Only the first {MAX_NESTED_COLUMNS:,} nested keys were read, as in {member!r}."
        if not any(known.startswith(note[:15]) for known in self.notes):
            self.notes.append(note)

    def append(self, other: "Table", label: str) -> None:
        """Take in the one record of another table, which `label` names if it is skipped."""
        number = len(self.rows) + len(self.skipped) + 1
        for row in other.rows:
            for name, cells in other.columns.items():
                if row in cells:
                    self.columns.setdefault(name, {})[number] = cells[row]
            if row in other.positions:
                self.positions[number] = other.positions[row]
            self.count(number, other.cells)
        for reason in other.skipped.values():
            self.skipped[number] = f"{reason} ({label})"
        self.parents |= other.parents
        self.notes += [note for note in other.notes if note not in self.notes]

    def count(self, number: int, cells: int) -> None:
        self.rows.append(number)
        self.cells += cells
        if len(self.rows) > MAX_ROWS or self.cells > MAX_CELLS or len(self.columns) > MAX_COLUMNS:
            raise TooLarge(
                f"it has more than {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} "
                "cells. Split it, or leave columns out."
            )


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts a file's or a table's name before an error's message."""
    try:
        yield
    except (Invalid, TooLarge) as error:
        raise type(error)(f"{name}: {error}") from None


def header_score(cells: Sequence[Any], mapped: Iterable[str]) -> tuple[bool, int]:
    """How like a header a row is: whether it has a name column, and how many usual ones."""
    names = [cell for cell in cells[:MAX_COLUMNS] if isinstance(cell, str) and len(cell) < 100]
    own = {key(column) for column in mapped}
    slots = {slot for name in names for slot in headings.read(name).slots[:1]}
    found = own.intersection(map(key, names))
    return bool(found) or "name" in slots, len(slots) + 2 * len(found)


def find_header(rows: Sequence[Row], mapped: Iterable[str]) -> tuple[tuple[bool, int], int]:
    """The score and the index of the header, which may come after titles and blank rows."""
    widths = [sum(cell != "" for cell in cells) for _, cells in rows]
    widest = max(widths, default=0)
    wide = next((index for index, width in enumerate(widths) if 2 * width > widest), 0)
    # A venue below the header may well be a "Hotel" in "Town", so the search stops early.
    scores = [header_score(cells, mapped) for _, cells in rows[: wide + 3]]
    best = max(range(len(scores)), key=lambda index: (scores[index][1], -index), default=0)
    if not scores or (scores[best][1] < 2 and best != wide):
        best = wide
    return (scores[best] if scores else (False, 0)), best


def from_grid(
    name: str, rows: Iterator[Row], mapped: Iterable[str], hidden: Collection[int] = ()
) -> Table:
    """A table from the rows of a spreadsheet or a delimited file. Columns count from 0."""
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        raise Invalid("it is empty.")
    _, start = find_header(top, mapped)
    header = [str(cell).strip() for cell in top[start][1]]
    width, named = len(header), sum(map(bool, header))
    margin = next((place for place, title in enumerate(header) if title), 0)
    table = Table(name)
    table.columns = {f"column {index}": {} for index in range(1, width + 1)}
    columns = list(table.columns.values())
    previous = top[start][0]
    for number, cells in chain(top[start + 1 :], rows):
        filled = len(cells) - cells.count("")
        first = min(margin, len(cells) - 1)
        alone = filled == 1 and named > 2
        if len(cells) > width and any(str(cell).strip() for cell in cells[width:]):
            table.skipped[number] = "more cells than the header has; quote cells with separators"
        elif cells == top[start][1]:
            table.skipped[number] = "repeats the header"
        elif alone and (number > previous + 1 or str(cells[first]).startswith(("# ", "```"))):
            table.skipped[number] = "a note, not a venue"
        elif filled < named and str(cells[first]).strip(" :").lower() in TOTALS:
            table.skipped[number] = "a total, not a venue"
        else:
            previous = number
            table.count(number, filled)
            for column, cell in zip(columns, cells, strict=False):
                if cell != "":
                    column[number] = cell
    table.hidden = {title for place, title in enumerate(header) if place in hidden}
    table.columns = _name_columns(header, columns, table.notes)
    return table


def _name_columns(header: list[str], columns: list[Cells], notes: list[str]) -> dict[str, Cells]:
    named: dict[str, Cells] = {}
    for place, (title, cells) in enumerate(zip(header, columns, strict=True), 1):
        if not title:
            if cells:
                notes.append(f"Column {place} has no heading and was left out.")
        elif named.get(title) and cells and named[title] != cells:
            raise Invalid(f"two columns are headed {title!r}. Rename one of them.")
        else:
            named[title] = named.get(title) or cells
    return named
