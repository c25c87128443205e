import csv
import io
import json
import sqlite3
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cicerone.errors import Invalid, TooLarge
from tests.tourist_db.importing import contents, delimited, load
from tourist_db import exporting
from tourist_db.importing.readers import files

HEADER = ["Name", "Type", "Cuisine", "Phone", "Postcode", "Garden", "Lat", "Lon"]
ROWS = [
    ["Café Niño", "cafe", "spanish;tapas", "01632 960001", "01067", "yes", 52.2, -0.5],
    ['The "Crown", Old', "pub", "?", "+44 1632 960002", "ZZ1 1AA", "no", 52.21, -0.51],
    ["Fish &amp; Chips", "restaurant", "british", "not available", "", "", 52.22, -0.52],
]
TABLE = [HEADER, *ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [
    ({"name": "Café Niño", "type": "cafe", "food": ["spanish", "tapas"], "phone": "01632 960001",
      "postcode": "01067", "garden": "yes"}, (52.2, -0.5)),
    ({"name": 'The "Crown", Old', "type": "pub", "phone": "+44 1632 960002", "postcode": "ZZ1 1AA",
      "garden": "no"}, (52.21, -0.51)),
    ({"name": "Fish & Chips", "type": "restaurant", "food": "british"}, (52.22, -0.52)),
]  # fmt: skip


def workbook(*sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def database(*statements, page_size=4096):
    db = sqlite3.connect(":memory:")
    db.execute(f"PRAGMA page_size={page_size}")
    db.execute(f'CREATE TABLE "my places" ({", ".join(HEADER)})')
    db.executemany('INSERT INTO "my places" VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ROWS)
    for statement in statements:
        db.execute(statement)
    return db.serialize()


def geojson(shape):
    features = [
        {
            "type": "Feature",
            "properties": dict(list(r.items())[:-2]),
            "geometry": shape(r["Lon"], r["Lat"]),
        }
        for r in RECORDS
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def square(x, y):
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return {"type": "Polygon", "coordinates": [[[x + a / 1e3, y + b / 1e3] for a, b in corners]]}


def respelled(spellings):
    return [[spellings.get(cell, cell) for cell in row] for row in TABLE]


COMMAS = [[str(c).replace(".", ",") if isinstance(c, float) else c for c in row] for row in TABLE]
ENDLESS = """CREATE VIEW v AS
    WITH RECURSIVE c(name) AS (SELECT 1 UNION ALL SELECT 1 FROM c) SELECT * FROM c"""
WAYS = {
    "csv": delimited(TABLE),
    "tsv": delimited(TABLE, delimiter="\t"),
    "decimal commas": delimited(COMMAS, delimiter=";"),
    "latin-1": delimited(TABLE).encode("latin-1"),
    "byte-order mark": delimited(TABLE).encode("utf-8-sig"),
    "utf-16": delimited(TABLE, delimiter="\t").encode("utf-16"),
    "old mac lines": delimited(TABLE, lineterminator="\r"),
    "no last line break": delimited(TABLE).rstrip(),
    "title and blanks": "\nPlaces to go, 2027\n\n" + delimited([*TABLE, [], ["Source: us"]]),
    "excel's hint": "sep=;\n" + delimited(TABLE, delimiter=";"),
    "a total": delimited([*TABLE, ["Total", "", "", "3"]]),
    "coordinates as text": geojson(lambda x, y: {"coordinates": [str(x), str(y)]}),
    "1 and 0": delimited(respelled({"yes": "1", "no": "0"})),
    "TRUE": delimited(respelled({"yes": "TRUE", "no": "FALSE"})),
    "spanish": delimited(respelled({"Name": "NOMBRE", "Cuisine": "Cocina", "Phone": "Teléfono"})),
    "xlsx": workbook([["Places"], [], *respelled({"yes": True, "no": False})], [["Notes"], ["x"]]),
    "json": json.dumps(RECORDS),
    "wrapped json": json.dumps({"count": 3, "result": {"records": RECORDS}}),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "points": geojson(lambda x, y: {"type": "Point", "coordinates": [x, y]}),
    "polygons": geojson(square),
    "sqlite": database(),
    "sqlite with small pages": database(page_size=1024),
    "sqlite with a view that never ends": database(ENDLESS),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_same_table_gives_the_same_town(way):
    assert contents(load(WAYS[way])[0]) == EXPECTED


FAULTS = {
    "is empty": "",
    "holds no venues": "name,type\n",
    "middle of row 4": delimited(TABLE)[:-30],
    "quote in row 3 is never closed": delimited(TABLE).partition("Crown")[0],
    "not valid JSON, or it is truncated": WAYS["json"][:-20],
    "line 3 is not valid JSON": WAYS["json lines"][:-5],
    "not a workbook, or it is truncated": WAYS["xlsx"][:-200],
    "truncated or damaged": WAYS["sqlite"][:5000],
    "HTML or XML": "<html>Not found</html>",
    "a PDF": b"%PDF-1.7",
    "no column holds the venues' names. Its columns are: Betrieb, Art": "Betrieb,Art\nA,pub\n",
    "two columns are headed 'phone'": "name,type,phone,phone\nA,pub,1,2\n",
    "'Phone' and 'phone' both mean phone": "name,type,Phone,phone\nA,pub,1,2\n",
    "--type restaurant": "name,food\nA,thai\n",
    "seem swapped": "name,type,lat,lon\nA,pub,151.2,-33.8\n",
    "Overpass stopped early": '{"elements": [], "remark": "runtime error: Query timed out"}',
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_wrong_file_names_the_cause(cause):
    with pytest.raises(Invalid, match=f"^venues.*{cause}"):
        load(FAULTS[cause])


def test_limits(monkeypatch):
    with pytest.raises(TooLarge, match="nested"):
        load('[{"name": "A", "a": ' + '{"a": ' * 5000 + "1" + "}" * 5001 + "]")
    with pytest.raises(TooLarge, match="20,000 characters"):
        load("name,type,description\nA,pub," + "x" * 20_001)
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 2**20)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 2**21)
    with pytest.raises(TooLarge, match="unpacks"):
        load(file.getvalue())


def test_skipped_rows_have_their_numbers_and_reasons():
    _, report = load("Title\n\nname,type\nA,pub\n,pub\nA,pub\nB,pub,stray\nC,pub\n")
    skipped = [(row.row, row.reason[:17]) for row in report.files[0].skipped]
    assert skipped == [(5, "no name"), (6, "the same as row 4"), (7, "more cells than t")]
    assert report.added == 2


def test_a_map_names_and_drops_columns():
    text = "Betrieb,Art,Intern,This\nA,pub,secret,x1\n"
    town, _ = load(text, map={"betrieb": "name", "Art": "type", "Intern": "-", "This": "+"})
    assert town.venues[0].facts == {"name": "A", "type": "pub", "this info": "x1"}
    with pytest.raises(Invalid, match=r"'Firma'.*Betrieb"):
        load(text, map={"Firma": "name"})


def test_openstreetmap_tags():
    tags = {"name": "Alte Mühle", "amenity": "fast_food", "cuisine": "ice_cream;pizza",
            "addr:street": "Markt", "addr:housenumber": "3", "contact:phone": "+49 1",
            "internet_access": "wlan", "diet:vegan": "only", "addr:suburb": "Au"}  # fmt: skip
    elements = [
        {"type": "way", "id": 7, "nodes": [1, 2], "tags": tags},
        {"type": "node", "id": 1, "lat": 51.0, "lon": 12.0},
        {"type": "node", "id": 2, "lat": 51.2, "lon": 12.2},
    ]
    town, report = load(json.dumps({"elements": elements}))
    facts = {"name": "Alte Mühle", "type": "fast food", "food": ["ice cream", "pizza", "vegan"],
             "vegetarian": "yes", "street": "Markt",
             "address": "Markt 3", "phone": "+49 1", "internet": "yes", "vegan": "yes"}  # fmt: skip
    assert contents(town) == [(facts, (51.1, 12.1))]
    assert report.files[0].left_out == ["addr:suburb"]
    exported, _ = load(b"".join(exporting.to_csv(town)))
    assert contents(exported) == contents(town)
    assert "OpenStreetMap" in report.town.credit and exported.build().credit == report.town.credit


def test_categories_are_searched_by_and_the_rest_is_only_told():
    records = [
        {"name": f"V{n}", "type": "hotel", "style": "ab"[n % 2] + "rt", "hours": "24/7",
         "motto": f"We are number {n}", "price": {"single": 50},
         "view": "sea" if n < 3 else "hill" if n < 6 else None}
        for n in range(20)
    ]  # fmt: skip
    slots = load(json.dumps(records))[1].town.slots
    assert {s for s in slots if slots[s].searchable} == {"name", "type", "style", "view"}
    assert {s for s in slots if slots[s].asked} == set()
    assert slots["price"].venues == 20


PIECES = st.sampled_from([*"=+-@';,\"|[]_ \n\t1aé?", "&amp;", "yes", "true", "n/a", '["', "/"])
CELLS = st.lists(PIECES, max_size=5).map("".join)
FIELDS = dict.fromkeys(["food", "phone", "note", "address"], CELLS | st.lists(CELLS, max_size=3))


@given(st.lists(st.fixed_dictionaries(FIELDS), min_size=1, max_size=3))
def test_an_export_imports_back_the_same_and_holds_no_formula(records):
    named = [
        {"name": f"=V{n}", "type": "pub", "lat": -1.5, "lon": 2} | r for n, r in enumerate(records)
    ]
    town, _ = load(json.dumps(named))
    table = b"".join(exporting.to_csv(town))
    for export in (table, b"".join(exporting.to_geojson(town, None))):
        assert contents(load(export)[0]) == contents(town)
    cells = [c for row in csv.reader(io.StringIO(table.decode())) for c in row if c != "-1.5"]
    assert not any(cell.startswith(("=", "+", "-", "@", "\t", "\r")) for cell in cells)


@given(st.sampled_from(list(WAYS.values())), st.floats(0, 1), st.binary(max_size=3))
def test_a_damaged_file_never_crashes_a_reader(data, share, noise):
    data = data.encode() if isinstance(data, str) else data
    at = int(share * len(data))
    for damaged in (data[:at], data[:at] + noise + data[at + len(noise) :]):
        try:
            town, _ = load(damaged)
        except (Invalid, TooLarge) as error:
            assert str(error).startswith("venues")
        else:
            assert all({"name", "type"} <= venue.facts.keys() for venue in town.venues)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Pod Złotą Gęsią", "Karczma Śląska", "Łazienki"]),
        ("cp1251", ["Кафе Пушкин", "Гостиница Нева"]),
        ("cp1254", ["Şişli Köftecisi", "Karaköy Güllüoğlu"]),
    ],
)
def test_another_code_page_is_refused_until_it_is_named(encoding, names):
    data = delimited([("name", "type"), *((name, "bar") for name in names)]).encode(encoding)
    with pytest.raises(Invalid, match=f"--encoding {encoding}"):
        load(data)
    assert [venue.name for venue in load(data, encoding=encoding)[0].venues] == names


def test_a_few_western_accents_are_not_taken_for_another_code_page():
    [venue] = load("name,type\nCafé Crème,bar\n".encode("cp1252"))[0].venues
    assert venue.name == "Café Crème"
