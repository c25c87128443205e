import io

import openpyxl
import pytest

from app.storage import town_import
from app.storage.database import Database
from cicerone.errors import Invalid
from cicerone.wire.towns import ImportOptions
from tourist_db import store as towns
from tourist_db.notes import store
from tourist_db.notes.filing import as_sent
from tourist_db.notes.listing import notes_in_use
from tourist_db.notes.note import Note
from tourist_db.notes.sheets import to_csv

VENUES = "id,name,type,phone\n1,The Eel,pub,01632 960001\n2,Café Olé,cafe,01632 960002\n"
FAQS = "Venue,Question,Answer\nthe eel,Do you take dogs?,In the garden.\n,Do I tip?,If you like.\n"
PAGE = """---
title: Visiting
---
# Visiting Port

## Parking
### Prices
It costs **2 pounds**; see [the map](https://example.org/map). <!-- raise this in May -->

- Sundays are free
- Bikes are free

## The Eel
### Do you take dogs?
In the garden.

**Is there wifi?**

No.
"""


class Office:
    """Imports as the server does, in this process."""

    def __init__(self, folder):
        self.folder, self.database = folder, Database(f"sqlite:///{folder}/test.db")
        self.database.prepare()
        self.imports({"venues.csv": VENUES})

    def imports(self, files, **options):
        for name, data in (files or {}).items():
            (self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        paths = files and [(name, str(self.folder / name)) for name in files]
        order = town_import.Order("", "port", ImportOptions(**options).model_dump_json(), paths)
        return town_import.carry_out(self.database, order).report

    def town(self):
        record = self.database.run(lambda db: towns.read(db, "port"))
        record.notes = self.database.run(lambda db: store.read(db, "port"))
        return record.build()

    def notes(self):
        town = self.town()
        sent = [as_sent(note, town.venue(note.venue_id)) for note in notes_in_use(town)]
        return {(note.venue, note.kind, note.question, note.text) for note in sent}


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path)
    yield office
    office.database.engine.dispose()


DOGS = ("The Eel", "faq", "Do you take dogs?", "In the garden.")
TIPS = (None, "faq", "Do I tip?", "If you like.")


def test_a_sheet_of_questions_and_a_file_of_reviews_become_notes_and_no_venues(office):
    reviews = "Place;Reviewer;Comment\nCAFE OLE;Ann Private;Lovely cake.\nRitz;Bo;Too grand.\n"
    faqs = "Our FAQs\n\n" + FAQS + ",Is it sunny?,\n"
    report = office.imports({"faqs.csv": faqs, "guests.csv": reviews})
    assert office.notes() == {DOGS, TIPS, ("Café Olé", "review", None, "Lovely cake.")}
    assert [[skip.row for skip in file.skipped] for file in report.files] == [[6], [3]]
    assert (report.town.venues, report.town.note_count) == (2, 3)


def test_a_list_of_venues_with_comments_stays_one(office):
    office.imports({"reviewed.csv": "name,type,comments\nThe Pike,pub,Owes us money\n"})
    assert (len(office.town().venues), office.notes()) == (3, set())


def test_a_workbook_gives_venues_and_their_notes_but_no_hidden_sheet(office):
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheets = {
        "Places": [("name", "type"), ("The Pike", "pub")],
        "FAQ": [("Venue", "Question", "Answer"), ("The Pike", "Any darts?", "Two boards.")],
        "Old": [("Question", "Answer"), ("Alarm code?", "It is 1234.")],
    }
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(file)
    office.imports({"all.xlsx": file.getvalue()})
    assert office.notes() == {("The Pike", "faq", "Any darts?", "Two boards.")}


def test_a_page_is_read_by_its_headings_and_replaces_itself(office):
    office.imports({"visit.md": PAGE})
    prices = (
        "It costs 2 pounds; see the map (https://example.org/map). Sundays are free; Bikes are free"
    )
    parking = (None, "faq", "Parking: Prices", prices)
    assert office.notes() == {parking, DOGS, ("The Eel", "faq", "Is there wifi?", "No.")}
    office.imports({"visit.md": PAGE[: PAGE.index("**Is")]})
    assert office.notes() == {parking, DOGS}
    with pytest.raises(Invalid, match="no text under a heading"):
        office.imports({"visit.md": "Just words."})


def test_replacing_notes_keeps_the_venues_and_can_be_undone_around_a_later_edit(office):
    office.imports({"faqs.csv": FAQS})
    new = "Question,Answer\nDo I tip?,Never.\nAny tax?,None.\nAny maps?,Free ones.\n"
    office.imports({"new.csv": new}, replace=True, dry_run=True)
    assert office.notes() == {DOGS, TIPS}
    office.imports({"new.csv": new}, replace=True)
    assert (len(office.town().venues), len(office.notes() - {DOGS, TIPS})) == (2, 3)
    [tax] = notes_in_use(office.town(), words="tax")
    edited = Note(tax.ref, None, "faq", "Any tax?", "A pound.")
    office.database.run(lambda db: store.write(db, "port", [edited]))
    office.imports(None)
    assert office.notes() == {DOGS, TIPS, (None, "faq", "Any tax?", "A pound.")}


def test_notes_follow_a_renamed_venue_and_come_back_with_a_removed_one(office):
    office.imports({"faqs.csv": FAQS})
    office.imports({"venues.csv": VENUES.replace("The Eel", "The Eel Inn")})
    renamed = ("The Eel Inn", *DOGS[1:])
    assert office.notes() == {renamed, TIPS}
    office.imports({"venues.csv": "id,name,type\n2,Café Olé,cafe\n"}, replace=True)
    assert office.notes() == {TIPS}
    office.imports(None)
    assert office.notes() == {renamed, TIPS}


def test_an_export_runs_no_formula_and_imports_back_unchanged(office):
    rows = 'venue,kind,text,ends\nThe Eel,notice,"=1+1, ""shut""\nall day",2030-01-31\n'
    rows += ",review,Nice town,\n"
    office.imports({"faqs.csv": FAQS, "more.csv": rows})
    town = office.town()
    exported = to_csv(as_sent(note, town.venue(note.venue_id)) for note in notes_in_use(town))
    assert b'"=' not in exported
    changes = office.imports({"export.csv": exported}, replace=True).note_changes
    assert (changes.unchanged, changes.added, changes.updated, changes.removed) == (4, 0, 0, 0)


def test_a_notice_takes_any_date_that_can_mean_only_one_day(office):
    days = ["2030-02-03", "31/01/2030", "3 March 2030", "03/04/2030", "March", "47000"]
    rows = "".join(f"The Eel,Notice {number},{day}\n" for number, day in enumerate(days))
    [file] = office.imports({"notices.csv": f"venue,notice,ends\n{rows}"}).files
    ends = {note.text: str(note.ends) for note in notes_in_use(office.town())}
    assert ends == {"Notice 0": "2030-02-03", "Notice 1": "2030-01-31", "Notice 2": "2030-03-03"}
    assert ["is unclear" in skip.reason for skip in file.skipped] == [True] * 3
