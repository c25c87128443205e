"""CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from cicerone.errors import Invalid
from tourist_db.importing.table import HEADER_SEARCH_ROWS, Row, Table, find_header, from_grid

SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 200_000
EXPORT_ENDING = '"latitude","longitude"'
_EXCEL_HINT = re.compile(r'"?sep=.?"?(?=[\r\n])')


def read(name: str, text: str, mapped: Collection[str]) -> Table:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    sample = text[:SAMPLE_CHARACTERS]
    separator = max(SEPARATORS, key=lambda separator: _fit(sample, separator, mapped))
    widths: list[int] = []
    table = from_grid(name, _rows(text, separator, widths), mapped)
    first_line = sample.partition("\r\n")[0]
    if first_line.startswith('"id","name","type",') and first_line.endswith(EXPORT_ENDING):
        table.origin = "export" if first_line == first_line.lower() else "file"
    cut_short = len(widths) > 1 and widths[-1] < min(widths[-len(table.rows) - 1 : -1], default=0)
    if cut_short and not text.endswith(("\n", "\r")) and table.rows[-1] > max([0, *table.skipped]):
        raise Invalid(
            f"it ends in the middle of row {table.rows[-1]}, so it seems truncated. Get the whole "
            "file, or end it with a line break if that row is complete."
        )
    return table


def _fit(sample: str, separator: str, mapped: Collection[str]) -> tuple[int, int]:
    """The right separator is the one that brings out a header."""
    rows: list[Row] = []
    with suppress(Invalid):
        rows.extend(islice(_rows(sample, separator, []), HEADER_SEARCH_ROWS))
    (_, score), index = find_header(rows, mapped)
    return score, len(rows[index][1]) if rows else 0


def _rows(text: str, separator: str, widths: list[int]) -> Iterator[Row]:
    """The rows that hold anything, numbered as a spreadsheet shows them."""
    ran_out = False

    def lines() -> Iterator[str]:
        nonlocal ran_out
        yield from io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
        ran_out = True

    number = 0
    try:
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        for number, cells in enumerate(reader, 1):
            # Only an open quote makes the reader look past the last line before it gives a row.
            if ran_out:
                raise Invalid(
                    f"a quote in row {number} is never closed. If the file is truncated, get the "
                    "whole of it; otherwise close the quote."
                )
            if "".join(cells).strip():
                widths.append(len(cells))
                yield number, cells
    except csv.Error as error:
        raise Invalid(f"row {number + 1} can't be read ({error}). Is a quote left open?") from None
