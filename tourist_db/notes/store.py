"""Notes in SQL. Every change raises the revision of the town's notebook."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa
from msgspec.structs import asdict

from cicerone.wire.notes import NotesReport
from tourist_db.notes.note import Note
from tourist_db.notes.notebook import NO_NOTES, Notebook
from tourist_db.notes.tables import notebooks, notes

REFS_PER_STATEMENT = 500


@dataclass(slots=True)
class Filing:
    """The changes that some notes make to a town's notebook."""

    written: list[Note] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    report: NotesReport = field(default_factory=NotesReport)

    def __bool__(self) -> bool:
        return bool(self.written or self.removed)

    def store(self, connection: sa.Connection, town: str) -> None:
        if self:
            write(connection, town, self.written, self.removed)


def revisions(connection: sa.Connection) -> dict[str, int]:
    """Every town that has ever had notes, and a number that rises whenever they change."""
    return {row.town: row.revision for row in connection.execute(sa.select(notebooks))}


def read(connection: sa.Connection, town: str, held: Notebook = NO_NOTES) -> Notebook:
    """The town's notes. Of those that are `held` already, only the refs are read."""
    # The revision comes first: what is written meanwhile is then read again the next time.
    revision = revisions(connection).get(town, 0)
    if revision == held.revision:
        return held
    if revision < held.revision:  # the database was restored
        held = NO_NOTES
    columns = [notes.c[name] for name in Note.__struct_fields__]
    newer = sa.select(*columns).where(notes.c.town == town, notes.c.revision > held.revision)
    known = held.by_ref | {row.ref: Note(*row) for row in connection.execute(newer)}
    refs = sorted(connection.scalars(sa.select(notes.c.ref).where(notes.c.town == town)))
    return Notebook((known[ref] for ref in refs if ref in known), revision)


def write(
    connection: sa.Connection, town: str, written: Sequence[Note], removed: Collection[str] = ()
) -> None:
    """Store notes in place of any with the same refs, and delete those that are `removed`."""
    revision = _advance(connection, town)
    refs = [*removed, *(note.ref for note in written)]
    for start in range(0, len(refs), REFS_PER_STATEMENT):
        some = notes.c.ref.in_(refs[start : start + REFS_PER_STATEMENT])
        connection.execute(notes.delete().where(notes.c.town == town, some))
    if written:
        rows = [{"town": town, "revision": revision, **asdict(note)} for note in written]
        connection.execute(notes.insert(), rows)


def last_written_at(connection: sa.Connection, town: str, revision: int) -> set[str]:
    """The refs of the notes that have not changed since that revision wrote them."""
    query = sa.select(notes.c.ref).where(notes.c.town == town, notes.c.revision == revision)
    return set(connection.scalars(query))


def forget_venue(connection: sa.Connection, town: str, venue_id: int) -> None:
    _advance(connection, town)
    connection.execute(notes.delete().where(notes.c.town == town, notes.c.venue_id == venue_id))


def forget_town(connection: sa.Connection, town: str) -> None:
    _advance(connection, town)
    connection.execute(notes.delete().where(notes.c.town == town))


def _advance(connection: sa.Connection, town: str) -> int:
    """Raise the revision. This takes the notebook's lock, so writers queue up."""
    raising = notebooks.update().where(notebooks.c.town == town)
    raising = raising.values(revision=notebooks.c.revision + 1)
    revision: int | None = connection.scalar(raising.returning(notebooks.c.revision))
    if revision is None:
        connection.execute(notebooks.insert().values(town=town, revision=1))
    return revision or 1
