"""A town as it is stored and edited."""

from dataclasses import dataclass, field
from datetime import datetime

from msgspec import Struct

from tourist_db.notes.note import Note
from tourist_db.notes.notebook import NO_NOTES, Notebook
from tourist_db.notes.store import Filing
from tourist_db.office import Office
from tourist_db.town import Town
from tourist_db.venue import Venue

CUSTOMS_MEMBER = "cicerone"
"""Where an exported GeoJSON file keeps the customs."""

Filled = dict[str, dict[str, list[str]]]
"""By a column's key and its sheet's, the slots that it has filled."""


class Customs(Struct, omit_defaults=True):
    """All that is known of a town beside its venues."""

    extra_values: dict[str, list[str]] = {}
    """Per slot, what visitors may ask for though no venue has it."""
    synonyms: dict[str, dict[str, list[str]]] = {}
    timezone: str | None = None
    credit: str | None = None
    mapping: dict[str, str] = {}
    """What the operator has chosen for columns, by their headings."""
    sheets: dict[str, str] = {}
    filled: Filled = {}
    office: Office = Office()

    def absorb(self, other: "Customs") -> None:
        _unite(self.extra_values, other.extra_values)
        for slot, by_value in other.synonyms.items():
            _unite(self.synonyms.setdefault(slot, {}), by_value)
        self.timezone = other.timezone or self.timezone
        self.credit = other.credit or self.credit
        self.office = self.office if other.office == Office() else other.office
        self.mapping, self.sheets = other.mapping | self.mapping, other.sheets | self.sheets


def _unite(lists: dict[str, list[str]], more: dict[str, list[str]]) -> None:
    for name, items in more.items():
        lists[name] = list(dict.fromkeys([*lists.get(name, ()), *items]))


class Edit(Struct, omit_defaults=True):
    """Marks a venue as added, changed or deleted by hand. It is deleted if the town lacks it."""

    filed: Venue | None
    """As files last gave it. None if it was added by hand."""
    is_recent: bool = False
    """It has been edited since the last import."""
    imported: Venue | None = None
    """If so, as that import left it."""


class LastImport(Struct):
    """What it takes to undo an import."""

    time: datetime
    files: list[str]
    edition: str | None
    """The one that it replaced. None if it made the town."""
    customs_before: Customs
    customs_after: Customs
    notes_before: list[Note] = []
    """Those that it changed or removed."""
    notes_revision: int = 0
    """The notebook's revision that it wrote, if any."""


@dataclass(slots=True)
class TownRecord:
    name: str
    venues: list[Venue] = field(default_factory=list)
    customs: Customs = field(default_factory=Customs)
    revision: int = 0
    """0 for a town that has never been stored."""
    next_id: int = 1
    """Dialogues remember venues by id, so none is ever given out twice."""
    edition: str | None = None
    """Which set of stored rows holds its venues. None: the town is new, or was deleted."""
    last_import: LastImport | None = None
    edits: dict[int, Edit] = field(default_factory=dict)
    """By a venue's id."""
    notes: Notebook = NO_NOTES
    """Read only for an import."""
    filing: Filing = field(default_factory=Filing)
    """What an import does to them."""

    def build(self) -> Town:
        customs = self.customs
        town = Town(
            self.name,
            self.venues,
            customs.extra_values,
            customs.synonyms,
            self.revision,
            customs.timezone,
            customs.credit,
        )
        town.office, town.notes = customs.office, self.notes
        return town
