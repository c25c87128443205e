"""A venue's notices in words: what they do to its hours, and then the office's own text."""

from collections.abc import Sequence
from datetime import date

from app.english.writing.opening_hours import tell_hours
from app.english.writing.times import day_name
from app.english.writing.wording import title
from tourist_db.closures import changes_hours
from tourist_db.notes.note import Note
from tourist_db.town import Town

LONGEST = 400


def tell_notices(town: Town, notices: Sequence[Note]) -> str:
    """Each starts with a space, to follow a reply."""
    return "".join(f" {_notice(town, note)}" for note in notices)


def _notice(town: Town, note: Note) -> str:
    venue = town.venue(note.venue_id)
    name, dates = title(venue.name) if venue else "it", _dates(note, town.clock.now().date())
    text = (
        note.text
        if len(note.text) <= LONGEST
        else note.text[:LONGEST].rpartition(" ")[0] + "\u2026"
    )
    if not changes_hours(note):
        return f'A notice for {name}{dates} says: "{text}"'
    if note.hours:
        effect = f"has other hours{dates or ' for now'}. {tell_hours('it', note.hours)}"
    else:
        effect = f"is closed{dates}."
    return f'Please note that {name} {effect} The notice says: "{text}"'


def _dates(note: Note, today: date) -> str:
    starts = note.starts if note.starts and note.starts > today else None
    if note.ends == today:
        return " today"
    if note.ends is None:
        return (
            f" from {day_name(starts, today)}"
            if starts
            else " until further notice" * bool(note.starts)
        )
    last = day_name(note.ends, today)
    if starts == note.ends:
        return f" on {last}"
    return (
        f" from {day_name(starts, today)} to {last}" if starts else f" up to and including {last}"
    )
