import pytest
import sqlalchemy as sa

from app.storage import schema, town_import
from app.storage.database import Database
from cicerone.errors import Conflict, Unavailable
from cicerone.wire.towns import ImportOptions
from tourist_db import editing, store, tables

FILE = "name,type,phone,address\nEel,pub,01,1 Quay\nPike,pub,02,2 Quay\nCarp,pub,03,3 Quay\n"


class Office:
    """Imports and edits one town, in this process."""

    def __init__(self, folder, url):
        self.path = folder / "venues.csv"
        self.database = Database(url or f"sqlite:///{folder / 'towns.db'}")
        with self.database.engine.begin() as connection:
            schema.bring_up_to_date(connection)

    def load(self, text, **options):
        """With no text, undoes the last import."""
        self.path.write_text(text or "")
        files = text and [(self.path.name, str(self.path))]
        order = town_import.Order("", "ely", ImportOptions(**options).model_dump_json(), files)
        report = town_import.carry_out(self.database, order).report
        store.sweep(self.database.run)
        return report

    def record(self):
        return self.database.run(lambda db: store.read(db, "ely"))

    def edit(self, change, *arguments):
        town = self.record().build()
        self.database.run(lambda db: change(db, town, *arguments))

    def change(self, venue_id, **fields):
        self.edit(editing.change_venue, venue_id, fields, False)

    def phones(self):
        return {venue.name: venue.facts.get("phone") for venue in self.record().venues}


@pytest.fixture
def database_url(request):
    return request.getfixturevalue("postgres").new_database() if hasattr(request, "param") else None


@pytest.fixture
def office(tmp_path, database_url):
    office = Office(tmp_path, database_url)
    office.load(FILE)
    yield office
    office.database.engine.dispose()


def conflicts(report):
    return [(conflict.name, conflict.slot, conflict.kept) for conflict in report.conflicts]


def test_an_edit_stands_until_the_files_own_value_changes(office):
    office.change(1, phone="11")
    office.change(2, phone=None, name="Zander", address="9 Hill")
    for text in (FILE, FILE.replace("1 Quay", "4 Quay")):
        assert ("Eel", "phone", "edit") in conflicts(office.load(text, replace=True))
        assert office.phones() == {"Eel": "11", "Zander": None, "Carp": "03"}
    assert office.record().venues[0].facts["address"] == "4 Quay"
    assert conflicts(office.load(FILE.replace("01", "21")))[0] == ("Eel", "phone", "file")
    assert office.phones()["Eel"] == "21"


def test_a_file_that_catches_up_ends_the_edit(office):
    office.change(2, name="Zander", address="9 Hill", phone="12")
    report = office.load(FILE.replace("Pike,pub,02,2 Quay", "Zander,pub,12,9 Hill"))
    assert (report.added, report.unchanged, report.conflicts) == (0, 3, [])
    assert office.record().edits == {}


def test_a_deleted_venue_stays_deleted_until_its_row_changes(office):
    office.edit(editing.delete_venue, 2)
    with_a_new_column = FILE.replace("address", "address,garden").replace("Quay", "Quay,yes")
    for text in (FILE, with_a_new_column):
        assert conflicts(office.load(text)) == [("Pike", None, "edit")]
        assert "Pike" not in office.phones()
    assert conflicts(office.load(FILE.replace("02", "22"))) == [("Pike", None, "file")]
    assert office.phones()["Pike"] == "22"


def test_a_venue_added_by_hand_outlasts_replace_and_joins_its_row(office):
    office.edit(editing.add_venue, {"name": "Roach", "type": "cafe", "phone": "04", "motto": "Hi"})
    assert office.load(FILE, replace=True).removed == 0
    office.load(FILE + "Roach,cafe,,4 Quay\n")
    assert office.record().venues[3].facts == {
        "name": "Roach", "type": "cafe", "phone": "04", "motto": "Hi", "address": "4 Quay",
    }  # fmt: skip


def test_the_files_win_on_request(office):
    office.change(1, phone="11")
    office.edit(editing.delete_venue, 2)
    office.edit(editing.add_venue, {"name": "Roach", "type": "cafe"})
    office.load(FILE, replace=True, overwrite_edits=True)
    assert office.phones() == {"Eel": "01", "Pike": "02", "Carp": "03"}


def test_a_withdrawn_column_takes_its_corrections_with_it(office):
    office.change(1, phone="11")
    office.load(FILE, map={"phone": "-"})
    assert set(office.phones().values()) == {None}


def test_undo_brings_back_venues_and_choices_and_keeps_later_edits(office):
    office.change(3, phone="13")
    wrong = "name,type,phone,address\nEel,pub,99,9 Hill\nRoach,pub,04,4 Quay\nPike,pub,02,2 Quay\n"
    office.load(wrong, replace=True, map={"address": "-"})
    assert office.load(wrong).unchanged == 3  # and so is not the import that is undone
    office.change(1, website="eel.example")
    office.edit(editing.delete_venue, 2)
    office.edit(editing.add_venue, {"name": "Bream", "type": "pub"})
    office.edit(editing.change_synonyms, {"type": {"pub": ["local"]}}, False)
    assert office.load(None, dry_run=True).published == ["address"]
    office.load(None)
    assert office.phones() == {"Eel": "01", "Carp": "13", "Bream": None}
    town = office.record()
    assert town.venues[0].facts["website"] == "eel.example"
    assert (town.customs.mapping, town.customs.synonyms) == ({}, {"type": {"pub": ["local"]}})
    office.load(FILE)
    assert office.phones() == {"Eel": "01", "Carp": "13", "Bream": None}
    with pytest.raises(Conflict, match="no import to undo"):
        office.load(None)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_only_the_edition_that_undo_needs_is_kept(office):
    with pytest.raises(Conflict, match="delete the town"):
        office.load(None)
    count = sa.select(sa.func.count()).select_from(tables.venues.join(tables.editions))
    count = count.where(tables.editions.c.town == "ely")
    for phone in ("11", "21"):
        office.change(2, phone=phone)
        office.load(FILE.replace("01", phone))
    assert office.database.run(lambda db: db.scalar(count)) == 6
    office.edit(editing.delete_town)
    store.sweep(office.database.run)
    assert office.database.run(lambda db: db.scalar(count)) == 0


def test_an_import_does_what_its_preview_said_or_nothing(office):
    text = FILE.replace("01", "11").replace("Carp,pub,03,3", "Roach,pub,04,4")
    preview = office.load(text, replace=True, dry_run=True)
    changes = [(c.change, c.name, [(f.before, f.after) for f in c.facts]) for c in preview.changes]
    assert changes == [
        ("updated", "Eel", [("01", "11")]),
        ("added", "Roach", []),
        ("removed", "Carp", []),
    ]
    office.change(2, phone="12")
    with pytest.raises(Conflict, match="changed since the preview"):
        office.load(text, replace=True, if_revision=preview.revision)
    assert (
        office.load(text, replace=True, if_revision=preview.revision + 1).changes == preview.changes
    )


def test_a_full_database_is_named_and_changes_nothing(office):
    office.database.engine.dispose()
    sa.event.listen(
        office.database.engine, "connect", lambda db, _: db.execute("PRAGMA max_page_count=1")
    )
    with pytest.raises(Unavailable, match="full"):
        office.load(FILE + "".join(f"Pub {n},pub,,\n" for n in range(500)))
    assert len(office.phones()) == 3
