"""Towns and their venues."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from cicerone.wire.imports import ColumnReport, ImportConflict, SheetReport, VenueChange
from cicerone.wire.notes import NotesReport
from cicerone.wire.turns import Facts, Identifier

MAX_UPLOAD_BYTES = 128 * 2**20
MAX_FILES = 100

Cell = str | bool | int | float | list[str] | None
VenueFields = Annotated[dict[Identifier, Cell], Field(max_length=200)]
"""Slots and their values, with `latitude` and `longitude`. They are read as a file's row is."""
Synonyms = dict[Identifier, dict[Identifier, Annotated[list[Identifier], Field(max_length=100)]]]
"""Slot to value to other words for it."""
Detail = Annotated[str, Field(max_length=300, pattern=r"^[^\x00]*$")] | None


class TownInfo(BaseModel):
    name: str
    venues: int
    types: dict[str, int]
    default: bool
    credit: str | None = Field(description="Show this wherever the town's data is shown.")


class SlotInfo(BaseModel):
    venues: int = Field(description="How many have a value.")
    searchable: bool
    asked: bool = Field(description="The guide may ask visitors about it.")
    values: int
    examples: list[str]


class OfficeDetails(BaseModel):
    """How visitors reach a person. Visitors are told all of it."""

    model_config = ConfigDict(extra="forbid")

    name: Detail = None
    phone: Detail = None
    email: Detail = None
    address: Detail = None
    hours: Detail = Field(default=None, description="As a venue's opening hours are written.")
    emergency: Detail = Field(default=None, description="If not that of the time zone's country.")


class TownDetails(TownInfo):
    slots: dict[str, SlotInfo]
    located: int = Field(description="The venues that have a position.")
    timezone: str | None
    office: OfficeDetails = OfficeDetails()
    note_count: int = Field(default=0, description="Its FAQs, reviews and notices.")


class TownSettings(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    timezone: Identifier | None = None
    credit: Identifier | None = None
    office: OfficeDetails = OfficeDetails()


FlatVenue = dict[str, str | list[str] | int | float]
"""A venue's slots, its `id`, and its `latitude` and `longitude` where they are known."""


class VenuePage(BaseModel):
    total: int
    items: list[FlatVenue]
    credit: str | None = None


class TownSnapshot(BaseModel):
    """All that a simulator needs to draw goals and to check answers."""

    name: str
    revision: int
    venues: list[Facts]
    extra_values: dict[str, list[str]]


class ImportOptions(BaseModel):
    type: str | None = None
    map: dict[str, str] = {}
    sheets: dict[str, str] = {}
    dry_run: bool = False
    replace: bool = False
    overwrite_edits: bool = False
    if_revision: int | None = None
    timezone: str | None = None
    encoding: str | None = None


class SkippedRow(BaseModel):
    row: int
    reason: str


class FileReport(BaseModel):
    name: str
    unit: str = Field(description="What `row` counts: row, line, record, feature or section.")
    venues: int
    note_count: int = Field(default=0, description="The FAQs, reviews and notices that it holds.")
    columns: dict[str, str] = Field(description="Each column that was used, and its slot.")
    left_out: list[str] = Field(description="The columns that visitors can't read.")
    details: list[ColumnReport] = Field(description="Every column, in the file's order.")
    skipped_count: int
    skipped: list[SkippedRow] = Field(description="The first thousand.")
    notes: list[str]


class ImportReport(BaseModel):
    town: TownDetails = Field(description="The town as it is now or, after a dry run, would be.")
    dry_run: bool
    revision: int = Field(description="After a dry run, send it as `if_revision` to do just this.")
    added: int
    updated: int
    unchanged: int
    removed: int
    changes: list[VenueChange] = Field(description="The first 200 of each kind.")
    conflict_count: int = 0
    conflicts: list[ImportConflict] = Field(default=[], description="The first thousand.")
    published: list[str] = Field(description="The slots that visitors could not read before.")
    withdrawn: list[str] = Field(description="The slots that they can read no longer.")
    files: list[FileReport]
    sheets: list[SheetReport] = []
    note_changes: NotesReport | None = Field(default=None, description="Where files held notes.")
    notes: list[str]
