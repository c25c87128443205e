"""The parts of an import's report, and what a town remembers of its imports."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

LEFT_OUT, PUBLISHED, UNDECIDED = "-", "+", "?"
"""What may be chosen for a column, other than a slot, or for a sheet."""

Basis = Literal[
    "chosen", "heading", "contents", "shared", "shown",
    "hidden", "marked", "unsure", "unrecognised", "bookkeeping",
]  # fmt: skip


class ColumnReport(BaseModel):
    name: str
    slot: str = Field(description="What it means or, while it is private, what it would be called.")
    public: bool = Field(description="Visitors can read it. A private column is not stored.")
    basis: Basis = Field(description="Why it is public or private.")
    reason: str = Field(description="`basis` in words.")
    question: str | None = Field(description="Where its meaning is a guess, what to decide.")
    filled: int = Field(description="How many rows have a value.")
    samples: list[str]


class SheetReport(BaseModel):
    """A workbook's sheet, a database's table, or one of a JSON file's lists."""

    file: str
    name: str
    rows: int
    left_out: str | None = Field(description="Why, if it was.")


class FactChange(BaseModel):
    slot: str
    before: str | None
    after: str | None


class VenueChange(BaseModel):
    venue: int
    name: str
    change: Literal["added", "updated", "removed"]
    facts: list[FactChange] = Field(description="Of an updated venue, those that differ.")


class ImportConflict(BaseModel):
    """Where a file disagrees with an edit by hand, or with an earlier file on what an id means."""

    venue: int
    name: str
    slot: str | None = Field(default=None, description="None where it is about the whole venue.")
    kept: Literal["edit", "file", "both"]
    message: str


class LastImportInfo(BaseModel):
    time: datetime
    files: list[str]
    can_undo: bool


class ImportMemory(BaseModel):
    """What the town's next import starts from."""

    revision: int
    map: dict[str, str] = Field(description="Each column's slot, `-` (private) or `+` (public).")
    sheets: dict[str, str] = Field(description="`-` or `+`.")
    edited: int = Field(description="The venues that were added, changed or deleted by hand.")
    last: LastImportInfo | None
    slots: list[str] = Field(description="The usual meanings that a column can be given.")
