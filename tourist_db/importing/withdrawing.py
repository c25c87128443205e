"""Takes out of a town what a column gave it, once that column is private or means something else.

A town remembers which slots each column has filled. A slot goes from every venue when no public
column fills it any more. Where one still does, only the private column's own values go.
"""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from tourist_db.importing import cells
from tourist_db.importing.columns import Column
from tourist_db.importing.edits import POSITION
from tourist_db.importing.meaning import Batch
from tourist_db.record import Filled
from tourist_db.venue import Venue
from tourist_db.vocabulary import key, own_slot, vocabulary

_NEEDED = frozenset({"name", "type"})
_DELIBERATE = ("chosen", "marked", "hidden")


class Withdrawal:
    def __init__(self, filled: Filled) -> None:
        self._filled = filled
        self._orphans: set[str] = set()
        """Slots that have lost a column, and go unless another fills them."""
        self._lost: dict[str, set[str]] = {}
        """By a column's key, the slots that it has ceased to fill."""

    def forget_column(self, name: str) -> None:
        """In every sheet and file that has had it."""
        lost = {slot for slots in self._filled.pop(key(name), {}).values() for slot in slots}
        self._lose(name, lost)

    def forget_slot(self, name: str) -> None:
        """For a column that no file has now, which an early town knows only by its slot."""
        self.forget_column(name)
        self._orphans.add(vocabulary().slot(name))

    def forget_sheet(self, sheet: str, private: Iterable[Column]) -> None:
        for name, by_sheet in self._filled.items():
            self._orphans.update(by_sheet.pop(key(sheet), ()))
            self._lost.setdefault(name, set())
        for column in private:
            self._lose(column.name, set())

    def _lose(self, name: str, slots: set[str]) -> None:
        self._lost.setdefault(key(name), set()).update(slots)
        self._orphans |= slots
        # A town from before columns were remembered has it under the column's own name.
        if (own := own_slot(name)) not in vocabulary().slots:
            self._orphans.add(own)

    def learn(self, batch: Batch) -> None:
        """Note what a table's columns fill. What one has filled before, it has the last word on."""
        sheet = key(batch.table.sheet or "")
        for column in batch.columns:
            if column.public:
                by_sheet = self._filled.setdefault(key(column.name), {})
                known = by_sheet.get(sheet, [])
                if column.slot == "facilities":
                    batch.covered.update(known)
                by_sheet[sheet] = sorted({*known, *batch.made_from(column)})
                self._lose(column.name, set())
            elif column.basis in _DELIBERATE:
                self._lose(column.name, set(self._filled.get(key(column.name), {}).pop(sheet, ())))

    def _fed(self) -> set[str]:
        sheets = (by_sheet.values() for by_sheet in self._filled.values())
        return {slot for lists in sheets for slots in lists for slot in slots} | _NEEDED

    def apply_to_rows(self, venues: dict[int, Venue], batch: Batch, ids: Mapping[int, int]) -> None:
        """Take out the values that the batch's private columns hold. `ids` are by row."""
        fed = self._fed()
        for column in batch.columns:
            if column.public or column.basis not in _DELIBERATE:
                continue
            likely = {*column.heading.slots, *column.heading.hints, column.looks.guess() or ""}
            slots = (self._lost.get(key(column.name), set()) | (likely - fed)) - batch.covered
            slots -= _NEEDED | {""}
            for row, cell in batch.table.columns[column.name].items() if slots else ():
                if venue := venues.get(ids.get(row, 0)):
                    value = cells.spelled(cell)[: cells.MAX_CHARACTERS]
                    held = [s for s in slots if venue.facts.get(s) == cells.fact(s, value)]
                    venues[venue.id] = _without(venue, held)

    def apply(self, venues: dict[int, Venue]) -> None:
        if slots := self._orphans - self._fed():
            for venue in venues.values():
                venues[venue.id] = _without(venue, slots)


def _without(venue: Venue, slots: Collection[str]) -> Venue:
    if POSITION not in slots and venue.facts.keys().isdisjoint(slots):
        return venue
    facts = {slot: fact for slot, fact in venue.facts.items() if slot not in slots}
    return replace(venue, facts=facts, position=None if POSITION in slots else venue.position)
