"""What FAQs and notices say that venues have, for searches: "a hotel with a gym"."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from tourist_db.notes.note import REVIEW, Note
from tourist_db.notes.stance import Senses, senses_of, verdict
from tourist_db.notes.terms import sense_of, terms_of, word_lists, words_of

REMEMBERED_WISHES = 256
NOTES_READ = 2000
"""For one wish, which bounds a turn's cost. A venue whose notes go unread counts as unknown."""


@dataclass(slots=True, frozen=True)
class Statements:
    """Venues' ids, each with the note that says so. A venue in doubt is in neither."""

    affirmed: dict[int, Note] = field(default_factory=dict)
    denied: dict[int, Note] = field(default_factory=dict)


class Facilities:
    """An index from what notes speak of to the notes."""

    def __init__(self, notes: Iterable[Note]) -> None:
        self._index: dict[int | str, list[Note]] = {}
        for note in notes:
            if note.kind != REVIEW and note.venue_id is not None:
                for sense in _senses_in(note.question, note.text):
                    self._index.setdefault(sense, []).append(note)
        self._known: dict[tuple[Senses, date], Statements] = {}

    def stated(self, wish: str, day: date, names: Callable[[int], str]) -> Statements:
        """The venues whose notes say that they have, or lack, what the words ask for."""
        words = words_of(wish)
        wished = senses_of(words) or frozenset(map(sense_of, terms_of(words)))
        # A wish for "no stairs" is not met by a yes to stairs.
        is_negative = not word_lists().stance["denying"].isdisjoint(words) and not any(
            term.startswith("non ") for term in terms_of(words)
        )
        if is_negative or not wished:
            return Statements()
        if (found := self._known.get((wished, day))) is None:
            if len(self._known) >= REMEMBERED_WISHES:
                self._known = {}
            found = self._known[wished, day] = _read(self._index, names, wished, day)
        return found


@lru_cache(2**17)
def _senses_in(question: str | None, text: str) -> Senses:
    return senses_of(words_of(f"{question or ''} . {text}"))


def _read(
    index: dict[int | str, list[Note]], name_of: Callable[[int], str], wished: Senses, day: date
) -> Statements:
    by_venue: dict[int, list[Note]] = {}
    for note in min((index.get(sense, []) for sense in wished), key=len):
        if note.venue_id is not None and note.holds_on(day):
            by_venue.setdefault(note.venue_id, []).append(note)
    found, read = Statements(), 0
    for venue_id, notes in by_venue.items():
        if (read := read + len(notes)) > NOTES_READ:
            break
        verdicts = {verdict(note, name_of(venue_id), wished): note for note in reversed(notes)}
        if False in verdicts:
            found.denied[venue_id] = verdicts[False]
        elif True in verdicts:
            found.affirmed[venue_id] = verdicts[True]
    return found
