"""Filing notes as an operator sends them: each finds its venue, and new words get their vectors."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from cicerone.acts import canonical
from cicerone.errors import Invalid, TooLarge
from cicerone.wire import notes as wire
from tourist_db import schedule
from tourist_db.closures import USUAL
from tourist_db.notes import passages
from tourist_db.notes.note import REVIEW, Note
from tourist_db.notes.notebook import Notebook
from tourist_db.notes.store import Filing
from tourist_db.venue import Venue
from tourist_db.vocabulary import key

IDS_SHOWN = 5
_NO_CONTROLS = dict.fromkeys({*range(32), *range(127, 160)} - {ord("\n"), ord("\t")})
"""They would steer the terminal of whoever is told the note."""


class Directory:
    """A town's venues, by id and by name."""

    def __init__(self, venues: Sequence[Venue]) -> None:
        self._by_id = {venue.id: venue for venue in venues}
        self._by_name: dict[str, list[Venue]] = {}
        for venue in venues:
            self._by_name.setdefault(_bare(venue.name), []).append(venue)

    def name_of(self, venue_id: int | None) -> str:
        return "" if venue_id is None else self._by_id[venue_id].name

    def has(self, name: str) -> bool:
        return _bare(name) in self._by_name

    def find(self, name: str | None, venue_id: int | None) -> int | None:
        """The id of the venue that a note names, or None for the town."""
        if not name:
            if venue_id is not None and venue_id not in self._by_id:
                raise Invalid(f"There is no venue {venue_id}. Search the venues for the id.")
            return venue_id
        alike = self._by_name.get(_bare(name), [])
        if any(venue.id == venue_id for venue in alike):
            return venue_id
        found = [venue for venue in alike if canonical(venue.name) == canonical(name)] or alike
        if not found:
            raise Invalid(f"There is no venue {name!r}. Spell it as the town does, or add it.")
        if len(found) > 1:
            ids = ", ".join(str(venue.id) for venue in found[:IDS_SHOWN])
            raise Invalid(f"{len(found)} venues are named {name!r}. Give a venue_id, as: {ids}.")
        return found[0].id


def _bare(name: str) -> str:
    """A name without what people leave out of one: "the", accents, spaces and punctuation."""
    return key(canonical(name).removeprefix("the ").replace("&", "and"))


def file_notes(given: Iterable[wire.Note], directory: Directory, held: Notebook) -> Filing:
    """Work out what to store. Of notes with one ref, the last counts."""
    skipped, notes = [], {}
    for sent in given:
        try:
            note = draft(sent, directory)
            notes[note.ref] = note
        except Invalid as error:
            ref = sent.ref or (sent.question or sent.text)[:60]
            skipped.append(wire.SkippedNote(ref=ref, venue=sent.venue, reason=str(error)))
    filing = file_drafts(notes, directory, held)
    filing.report.skipped = skipped
    return filing


def file_drafts(notes: Mapping[str, Note], directory: Directory, held: Notebook) -> Filing:
    """The same for notes, by their refs, that have found their venues."""
    filing = Filing()
    for ref, note in notes.items():
        old = held.by_ref.get(ref)
        if old and replace(old, vectors=b"", source=note.source) == note:
            filing.report.unchanged += 1
            continue
        filing.report.added += old is None
        filing.report.updated += old is not None
        filing.written.append(note)
    if len(held) + filing.report.added > wire.MAX_NOTES_PER_TOWN:
        raise TooLarge(f"A town holds {wire.MAX_NOTES_PER_TOWN:,} notes at most. Delete some.")
    names = [directory.name_of(note.venue_id) for note in filing.written]
    filing.written = passages.embed(filing.written, names)
    return filing


def draft(sent: wire.Note, directory: Directory, source: str | None = None) -> Note:
    """The note to store, as yet without its vectors."""
    venue_id = directory.find(sent.venue, sent.venue_id)
    ref = sent.ref or made_ref(sent, venue_id)
    question, hours = (sent.question or "").translate(_NO_CONTROLS) or None, sent.hours or None
    if not (text := sent.text.translate(_NO_CONTROLS).strip()):
        raise Invalid("Its text holds no words.")
    if hours and hours.lower() != USUAL and not schedule.read(hours):
        raise Invalid(f"The hours {hours!r} can't be read. Write them as Mo-Fr 10:00-16:00.")
    return Note(ref, venue_id, sent.kind, question, text, sent.starts, sent.ends, hours, source)


def made_ref(sent: wire.Note, venue_id: int | None) -> str:
    """The same for the same question, so that a new answer replaces the old one."""
    words = sent.question if sent.question and sent.kind != REVIEW else sent.text
    identity = f"{venue_id} {sent.starts} {canonical(words)}"
    return f"{sent.kind}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def as_sent(note: Note, venue: Venue | None) -> wire.Note:
    """A stored note in the form in which it can be sent again."""
    fields = {name: getattr(note, name) for name in wire.Note.model_fields if name != "venue"}
    return wire.Note.model_construct(venue=venue.name if venue else None, **fields)
