import io
import json
import zipfile

import openpyxl
import pytest
import xlwt

from cicerone.errors import Invalid
from tests.tourist_db.importing import contents, delimited, load
from tourist_db import exporting
from tourist_db.record import TownRecord
from tourist_db.venue import Venue

NAMES = ["Eel", "Pike", "Carp", "Tench"]
PHONES = [f"01632 96000{n}" for n in range(4)]
MOBILES = [f"07700 90000{n}" for n in range(4)]
BASE = {"Name": NAMES, "Type": ["pub"] * 4, "Phone": PHONES}


def grid(columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def table(more):
    return delimited(grid(BASE | more))


def slots(town):
    return {slot for venue in town.venues for slot in venue.facts} - {"name", "type"}


def phones(town):
    return [venue.facts.get("phone") for venue in town.venues]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Owner's mobile", MOBILES), ("Mobile", MOBILES), ("Contact mobile", MOBILES),
        ("Jo's number", MOBILES), ("Contact number", MOBILES), ("password", ["swordfish"] * 4),
        ("internal notes", ["late payer", "fine"] * 2), ("Notes", ["rude", "ok"] * 2),
        ("OwesUsMoney", ["yes", "no"] * 2), ("Paid", ["Y", "N"] * 2),
        ("Home address", [f"{n} Elm Street" for n in range(1, 5)]),
        ("Ref", ["Ann", "Bo", "Cy", "Di"]), ("Send to", ["jo@example.org"] * 4),
        ("Follow-up", ["ok", "ok", "ok", "he is selling up and has not told the staff"]),
        ("Private description", ["Damp"] * 4), ("Passwort", ["a", "b"] * 2),
        ("internalnotes", ["rude", "ok"] * 2), ("Credit rating", ["poor", "good"] * 2),
    ],
)  # fmt: skip
def test_a_column_that_is_unknown_or_marked_stays_private_until_published(heading, cells):
    town, report = load(table({heading: cells}))
    assert (slots(town), phones(town)) == ({"phone"}, PHONES)
    [*_, column] = report.files[0].details
    assert (column.name, column.public, column.samples[0]) == (heading, False, cells[0])
    town, report = load(table({heading: cells}), town, map={heading: "+"})
    assert len(slots(town)) == 2 and report.published == [*slots(town) - {"phone"}]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Private parking", ["yes", "no"] * 2), ("Mobile tickets", ["1", "0"] * 2),
        ("Quiz night", ["Y", "", "", "N"]), ("View", ["river", "street"] * 2),
        ("Signature dish", NAMES), ("Bank holiday hours", ["closed", "9-5", "10-4", "11-3"]),
        ("Instagram", [f"@{name}" for name in NAMES]),
    ],
)  # fmt: skip
def test_what_is_plainly_for_visitors_is_public(heading, cells):
    assert slots(load(table({heading: cells}))[0]) == {"phone", heading.lower()}


def test_a_mobile_does_not_stand_in_for_a_missing_phone():
    text = table({"Phone": ["", *PHONES[1:]], "Mobile": [MOBILES[0], "", "", ""]})
    assert phones(load(text)[0])[0] is None


def xlsx(sheets, hidden_columns=(), hidden_sheets=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden_sheets else "visible"
        for row in rows:
            sheet.append([None, *row])
        for place in hidden_columns:
            sheet.column_dimensions["BCDEFG"[place]].hidden = True
    book.save(file)
    return file.getvalue()


def xls(sheets, hidden_columns=(), hidden_sheets=()):
    book, file = xlwt.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        sheet.visibility = int(title in hidden_sheets)
        for y, row in enumerate(rows):
            for x, cell in enumerate(row, 1):
                sheet.write(y, x, cell)
        for place in hidden_columns:
            sheet.col(place + 1).hidden = True
    book.save(file)
    return file.getvalue()


def ods(sheets, hidden_columns=(), hidden_sheets=()):
    def row(cells):
        text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        filled = "".join(map(text.format, cells))
        return f"<table:table-row><table:table-cell/>{filled}</table:table-row>"

    shown = ["collapse" if n in hidden_columns else "visible" for n in range(-1, 6)]
    columns = "".join(f'<table:table-column table:visibility="{state}"/>' for state in shown)
    styles = {title: "off" if title in hidden_sheets else "on" for title in sheets}
    tables = "".join(
        f'<table:table table:name="{title}" table:style-name="{styles[title]}">'
        f"{columns}{''.join(map(row, rows))}</table:table>"
        for title, rows in sheets.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>"
            '<style:style style:name="off" style:family="table">'
            '<style:table-properties table:display="false"/></style:style>'
            "</office:automatic-styles><office:body><office:spreadsheet>"
            f"{tables}</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


@pytest.mark.parametrize("book", [xlsx, xls, ods])
def test_hidden_columns_and_sheets_are_private_until_published(book):
    sheets = {
        "Pubs": grid(BASE | {"Description": NAMES, "Garden": ["yes"] * 4}),
        "Next year": [["Name", "Type"], ["Roach", "pub"]],
    }
    data = book(sheets, [3], ["Next year"])
    town, report = load(data)
    assert (slots(town), phones(town)) == ({"phone", "garden"}, PHONES)
    assert [(s.name, s.left_out) for s in report.sheets] == [
        ("Pubs", None),
        ("Next year", "is hidden"),
    ]
    load(data, town, map={"Description": "+"}, sheets={"next year": "+"})
    assert len(town.venues) == 5 and "description" in slots(town)


@pytest.mark.parametrize("title", ["Owners (private)", "Sheet2"])
@pytest.mark.parametrize("heading", ["Mobile", "Phone"])
def test_a_second_sheet_of_the_same_venues_gives_no_contact_details(title, heading):
    owners = grid({"Name": NAMES, heading: MOBILES})
    town, _ = load(xlsx({"Pubs": grid(BASE | {"Phone": ["", *PHONES[1:]]}), title: owners}))
    assert (slots(town), phones(town)) == ({"phone"}, [None, *PHONES[1:]])


def test_a_workbook_with_only_a_private_sheet_says_how_to_publish_it():
    with pytest.raises(Invalid, match=r'--sheet "Internal=\+"'):
        load(xlsx({"Internal": grid(BASE)}))
    assert len(load(xlsx({"Members": grid(BASE)}))[0].venues) == 4


def test_choices_are_remembered_until_forgotten():
    text = table({"Tier": ["gold", "bronze"] * 2, "Blurb": NAMES})
    town, _ = load(text, map={"Tier": "private", "Blurb": "description"})
    load(text.replace("Tier", "TIER "), town, "june.csv")
    assert slots(town) == {"phone", "description"}
    load(text, town, map={"tier": "?"})
    assert slots(town) == {"phone", "description", "tier"}


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Tier", ["gold", "bronze"] * 2),
        ("Email", [f"{name}@example.org" for name in NAMES]),
        ("Amenities", ["sauna, bar"] * 4),
        ("Monday", ["10:00-12:00"] * 4),
        ("Position", ["52.1, 0.2"] * 4),
    ],
)
def test_a_column_that_is_made_private_is_withdrawn_from_every_venue(heading, cells):
    for later in (table({heading: cells}).rpartition("Tench")[0], table({})):
        town, _ = load(table({heading: cells}))
        load(later, town, map={heading: "-"})
        assert contents(town) == contents(load(table({}))[0])


def test_forgetting_a_choice_withdraws_nothing():
    town, _ = load(table({"Motto": NAMES}), map={"Motto": "+"})
    load(table({}), town, map={"Motto": "?"})
    assert (slots(town), town.customs.mapping) == ({"phone", "motto"}, {})


def test_a_column_that_shared_a_slot_takes_only_its_own_values_with_it():
    town, _ = load(table({"Phone": ["", *PHONES[1:]]}))
    mobiles = delimited([("Name", "Mobile"), ("Eel", MOBILES[0])])
    load(mobiles, town, map={"Mobile": "phone"})
    load(mobiles, town, map={"Mobile": "-"})
    assert phones(town) == [None, *PHONES[1:]]


def test_what_an_earlier_version_published_is_withdrawn_if_it_is_marked():
    facts = {"name": "Eel", "type": "pub", "phone": MOBILES[0], "password": "x", "motto": "Onward"}
    town = TownRecord("test", [Venue(1, facts)], next_id=2)
    _, report = load(f"Name,Mobile,Password,Motto\nEel,{MOBILES[0]},y,Upward\n", town)
    assert town.venues[0].facts == {"name": "Eel", "type": "pub", "motto": "Upward"}
    assert report.withdrawn == ["password", "phone"]


def test_an_export_brings_what_was_published_but_not_what_has_been_withdrawn():
    text = table({"Mobile": MOBILES, "Tier": ["gold", "bronze"] * 2})
    town, _ = load(text, map={"Mobile": "+"})
    exports = [b"".join(exporting.to_csv(town)), b"".join(exporting.to_geojson(town, None))]
    assert all(contents(load(export)[0]) == contents(town) for export in exports)
    load(text, town, map={"Tier": "-"})
    assert all("tier" not in slots(load(export, town)[0]) for export in exports)


def test_nested_members_are_private_too():
    record = {"name": "Eel", "type": "pub", "owner": {"name": "Jo", "phone": MOBILES[0]}}
    assert slots(load(json.dumps([record]))[0]) == set()
