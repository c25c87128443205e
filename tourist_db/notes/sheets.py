"""Tables of notes: telling them from tables of venues, reading them, and writing one."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Any

import dateutil.parser
from pydantic import ValidationError

from cicerone.errors import Invalid
from cicerone.wire.notes import Note
from cicerone.wire.validation import explain
from tourist_db import exporting
from tourist_db.importing import cells, headings
from tourist_db.importing.table import Table
from tourist_db.notes.filing import Directory, made_ref
from tourist_db.notes.note import FAQ, NOTICE, REVIEW
from tourist_db.notes.pages import SECTION
from tourist_db.vocabulary import key

HEADINGS = {
    "question": "question, questions, faq, faq question, q, frage, pregunta, domanda, vraag",
    "answer": "answer, answers, faq answer, a, response, reply, antwort, respuesta, réponse, "
    "risposta, antwoord, acceptedAnswer text, acceptedAnswer",
    "review": "review, review text, review body, reviews, guest review, visitor review, "
    "review comment, testimonial, bewertung, reseña, avis",
    "notice": "notice, notices",
    "text": "text, comment, comments, feedback, body, content",
    "venue": "venue, venue name, place, place name, business, business name, hotel, hotel name, "
    "restaurant, restaurant name, attraction, property, itemReviewed name, itemReviewed, name",
    "author": "reviewer, reviewer name, author, author name, guest, guest name, user, username",
    "status": "status, published, public, approved",
    "kind": "kind",
    "ref": "ref",
    "venue_id": "venue_id",
    "starts": "starts, start, start date, from",
    "ends": "ends, end, end date, until, to",
    "hours": "hours",
}
"""For each field, the headings that mean it, the surest first."""
TELLING_HEADINGS = ("question", "answer", "review text")
"""They show which row of a sheet is its header."""
UNPUBLISHED = frozenset(
    {"no", "n", "false", "0", "draft", "hidden", "private", "pending", "rejected"}
)
OF_A_VENUE = frozenset({"type", "address", "phone", "postcode", "latitude", "food", "area"})
KINDS = (FAQ, REVIEW, NOTICE)


def fields_of(table: Table) -> dict[str, str]:
    """The column of each field that a table has."""
    columns = {key(column): column for column in table.columns if column not in table.hidden}
    found = {
        field: [columns[key(name)] for name in names.split(", ") if key(name) in columns]
        for field, names in HEADINGS.items()
    }
    return {field: names[0] for field, names in found.items() if names}


def kind_of(table: Table) -> str | None:
    """What a table's notes are where a row does not say. None: it holds no notes."""
    if table.unit == SECTION:
        return FAQ
    fields = fields_of(table)
    kinds = {
        _words(cell).lower() for cell in table.columns.get(fields.get("kind", ""), {}).values()
    }
    if ("text" in fields and kinds & set(KINDS)) or (
        "question" in fields and fields.keys() & {"answer", "text"}
    ):
        return FAQ
    # A list of venues may have a column of reviews, or of the office's private comments.
    slots = {slot for column in table.columns for slot in headings.read(column).slots[:1]}
    names = list(table.columns.get(fields.get("venue", ""), {}).values())
    if slots & OF_A_VENUE and len(set(map(str, names))) > len(table.rows) / 2:
        return None
    if "notice" in fields:
        return NOTICE
    is_of_reviews = "review" in table.name.lower() or "author" in fields
    column = fields.get("review") or (fields.get("text") if is_of_reviews else None)
    has_words = any(" " in _words(cell) for cell in table.columns.get(column or "", {}).values())
    return REVIEW if has_words else None


def _words(cell: Any) -> str:
    text = cell if isinstance(cell, str) else cells.spelled(cell)
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\xa0", " ").strip()
    is_inert = text.startswith("'") and text[1:].startswith(cells.FORMULA_STARTS)
    return text[1:] if is_inert else text


def read(table: Table, directory: Directory) -> Iterator[Note]:
    """The notes of a table. The rows that give none are entered in its `skipped`."""
    kind, fields = kind_of(table), fields_of(table)
    if kind == REVIEW and "venue" not in fields:
        raise Invalid(f"{table.name}: no column says what is reviewed. Head one `venue`.")
    for row in table.rows:
        try:
            if table.unit == SECTION:
                note = _of_section(
                    {name: own[row] for name, own in table.columns.items()}, directory
                )
            else:
                given = {f: _words(table.columns[c].get(row, "")) for f, c in fields.items()}
                note = _of_row({field: cell for field, cell in given.items() if cell}, kind)
            directory.find(note.venue, note.venue_id)
            yield note
        except ValidationError as error:
            table.skipped[row] = explain(error.errors())
        except Invalid as error:
            table.skipped[row] = str(error)


def _of_row(row: dict[str, str], kind: str | None) -> Note:
    if row.get("status", "").lower() in UNPUBLISHED:
        raise Invalid("not published")
    text = next((row[f] for f in (kind if kind != FAQ else "answer", "text") if f in row), None)
    if text is None or not cells.text(text[:50]):
        raise Invalid("no answer" if kind == FAQ else "no text")
    if kind == REVIEW and "venue" not in row:
        raise Invalid("names no venue")
    stated = row.get("kind", "").lower()
    fields: dict[str, Any] = {f: row[f] for f in ("ref", "venue_id", "question") if f in row}
    fields |= {"kind": stated if stated in KINDS else kind, "text": text}
    if fields["kind"] == NOTICE:
        fields |= {field: _day(row[field]) for field in ("starts", "ends") if field in row}
        fields["hours"] = row.get("hours")
    return Note.model_validate(fields | {"venue": cells.text(row.get("venue", "")) or None})


def _day(text: str) -> date:
    """A date that reads the same whichever comes first, and leaves nothing to a default."""
    try:
        day_first = not text[:4].isdecimal()
        day: date
        [day] = {
            dateutil.parser.parse(text, default=default, dayfirst=order, ignoretz=True).date()
            for default, order in ((datetime(1, 1, 1), False), (datetime(4, 3, 2), day_first))
        }
    except (ValueError, OverflowError):
        raise Invalid(f"the date {text[:30]!r} is unclear; write it as 2027-01-31") from None
    return day


def _of_section(section: dict[str, Any], directory: Directory) -> Note:
    """Under a heading that is a venue's name, the notes are that venue's."""
    venue_id, subjects = None, list[str]()
    for level, heading in section["headings"].items():
        if directory.has(heading):
            venue_id, subjects = directory.find(heading, None), []
        elif level > 1 or len(section["headings"]) == 1:  # the page's title is no subject
            subjects.append(heading)
    # "Prices" says little without the "Parking" above it.
    question = subjects[-1] if subjects and subjects[-1].endswith("?") else ": ".join(subjects[-2:])
    note = Note(venue_id=venue_id, question=question or None, text=section["text"])
    if section["part"]:
        note.ref = f"{made_ref(note, venue_id)}-{section['part'] + 1}"
    return note


def to_csv(notes: Iterable[Note]) -> bytes:
    """A file that imports back the same."""
    columns = ["ref", "venue", "venue_id", "kind", "question", "text", "starts", "ends", "hours"]
    rows = [[exporting.inert(str(getattr(note, c) or "")) for c in columns] for note in notes]
    return exporting.csv_lines([columns, *rows]).encode("utf-8-sig")
