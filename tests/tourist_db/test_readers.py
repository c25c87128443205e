import io
import json
import zipfile
from datetime import date, datetime

import pytest
from opening_hours import OpeningHours

from cicerone.errors import Invalid, TooLarge
from tests.tourist_db.importing import contents, delimited, load
from tourist_db import exporting

EEL = ({"name": "The Eel", "type": "restaurant", "phone": "01632 960001"}, (52.4, 0.26))
KML = """<?xml version="1.0" encoding="UTF-8"?><kml xmlns="http://www.opengis.net/kml/2.2">
<Document><name>Our map</name><Folder><name>Restaurants</name><Placemark><name>The Eel</name>{}
<Point><coordinates> 0.26,52.4,0 </coordinates></Point></Placemark></Folder></Document></kml>"""
MY_MAPS = """<description><![CDATA[Phone: 01632 960001<br>Key safe: 1234]]></description>
<ExtendedData><Data name="Phone"><value>01632 960001</value></Data>
<Data name="Key safe"><value>1234</value></Data></ExtendedData>"""
GIS_TABLE = """<description><![CDATA[<table><tr><td>TEL</td><td>01632 960001</td></tr>
<tr><td>OWNER</td><td>Jo</td></tr></table>]]></description>"""
GPX = """<gpx xmlns="http://www.topografix.com/GPX/1/1" xmlns:x="urn:x"><metadata><name>Ours</name>
</metadata><wpt lat="52.4" lon="0.26"><name>The Eel</name><cmt>ask for Jo</cmt><sym>Restaurant</sym>
<extensions><x:More><x:PhoneNumber>01632 960001</x:PhoneNumber></x:More></extensions></wpt></gpx>"""
PLAIN = {"name": "The Eel", "type": "restaurant", "phone": "01632 960001"}
SCHEMA = {
    "@context": "https://schema.org",
    "@type": "Restaurant",
    "name": {"de": "Der Aal", "en": "The Eel"},
    "telephone": "01632 960001",
    "geo": {"@type": "GeoCoordinates", "latitude": "52.4", "longitude": 0.26},
}
DATATOURISME = {
    "@type": ["schema:FoodEstablishment", "PointOfInterest", "Restaurant"],
    "rdfs:label": {"fr": ["L'Anguille"], "en": ["The Eel"]},
    "hasContact": [{"schema:telephone": ["01632 960001"]}],
    "hasAdministrativeContact": [{"schema:email": ["jo@example.org"]}],
    "hasBeenPublishedBy": [{"schema:legalName": "An office"}],
    "isLocatedAt": [{"schema:geo": {"schema:latitude": "52.4", "schema:longitude": "0.26"}}],
}
GRAPH = [
    {
        "@id": "a",
        "@type": "Restaurant",
        "rdfs:label": [{"@language": "fr", "@value": "L'Anguille"},
                       {"@language": "en", "@value": "The Eel"}],
        "hasContact": {"@id": "b"},
        "isLocatedAt": {"@id": "c"},
    },
    {"@id": "b", "@type": "Agent", "schema:telephone": "01632 960001"},
    {"@id": "c", "@type": "schema:Place", "name": "Here", "schema:geo": {
        "schema:latitude": {"@value": "52.4", "@type": "xsd:decimal"}, "schema:longitude": 0.26}},
]  # fmt: skip


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def with_geometry(cell):
    return delimited([("the_geom", *PLAIN), (cell, *PLAIN.values())])


POINT = {"type": "Point", "coordinates": [0.26, 52.4]}
WAYS = {
    "kml": KML.format("<phoneNumber>01632 960001</phoneNumber>"),
    "kml from My Maps": KML.format(MY_MAPS),
    "kml from a GIS": KML.format(GIS_TABLE),
    "kmz": zipped({"doc.kml": KML.format(MY_MAPS), "images/pin.png": "x"}),
    "gpx": GPX,
    "schema.org": json.dumps(SCHEMA),
    "an item list": json.dumps({"@type": "ItemList", "name": "Ours", "itemListElement": [
        {"@type": "ListItem", "item": SCHEMA}]}),
    "datatourisme": json.dumps(DATATOURISME),
    "a graph": json.dumps({"@context": {}, "@graph": GRAPH}),
    "one object with lists": json.dumps(
        PLAIN | {"location": POINT, "photos": [{"title": "Front"}, {"title": "Bar"}]}),
    "wkt": with_geometry("MULTIPOLYGON (((0.25 52.3, 0.27 52.3, 0.27 52.5, 0.25 52.3)))"),
    "geojson in a cell": with_geometry(json.dumps(POINT)),
    "an address over a pair": with_geometry("1 Quay\nEly\n(52.4, 0.26)"),
    "arcgis": json.dumps({"fields": [{"name": "name", "type": "text"}], "features": [
        {"attributes": PLAIN, "geometry": {"x": 0.26, "y": 52.4}}]}),
    "opendatasoft": json.dumps([{"recordid": "7", "fields": PLAIN, "geometry": POINT}]),
    "socrata": json.dumps({
        "meta": {"view": {"columns": [
            {"name": "id", "flags": ["hidden"]}, *({"name": n} for n in ("the_geom", *PLAIN))]}},
        "data": [["row-1", "POINT (0.26 52.4)", *PLAIN.values()]]}),
}  # fmt: skip


@pytest.mark.parametrize("way", WAYS)
def test_the_same_place_in_any_form(way):
    assert contents(load(WAYS[way])[0]) == [EEL]


def test_a_zip_of_one_place_a_file_is_one_table():
    places = {f"objects/{n}.json": json.dumps(SCHEMA | {"name": f"Eel {n}"}) for n in range(3)}
    others = {
        "objects/9.json": json.dumps({"@type": "MusicEvent", "name": "Gig"}),
        "index.json": json.dumps([{"label": "Eel 0", "file": "0.json"}]),
        "context.jsonld": json.dumps({"@context": {}}),
        "README.txt": "Read me",
        "__MACOSX/objects/._0.json": "\0",
    }
    town, report = load(zipped(places | others))
    assert [venue.name for venue in town.venues] == ["Eel 0", "Eel 1", "Eel 2"]
    [file] = report.files
    assert [row.reason for row in file.skipped] == ["an event, not a place (venues/objects/9.json)"]


def test_schema_org_facts():
    hotel = SCHEMA | {
        "@type": ["LodgingBusiness", "https://schema.org/BedAndBreakfast"],
        "description": {"de": "Alt", "en": "<p>Old</p>"},
        "address": {"streetAddress": "1 Quay", "addressLocality": "Ely",
                    "addressCountry": {"name": "gb"}},
        "starRating": {"ratingValue": "3.0"},
        "aggregateRating": {"ratingValue": 8.7, "bestRating": 10},
        "offers": [{"price": "75.00", "priceCurrency": "GBP"}, {"price": 50.5}, {"price": 0.8},
                   {"name": "Cleaning", "price": 30}],
        "amenityFeature": [{"name": "view_lakeView", "value": True},
                           {"name": "Sauna", "value": False}],
        "petsAllowed": False,
    }  # fmt: skip
    assert load(json.dumps(hotel))[0].venues[0].facts == EEL[0] | {
        "type": "guesthouse", "description": "Old", "address": "1 Quay", "city": "Ely",
        "country": "United Kingdom", "stars": "3", "rating": "8.7/10", "price": "50.50-75 GBP",
        "lake view": "yes", "dogs": "no",
    }  # fmt: skip


def test_hours_hold_only_for_their_dates():
    year = date.today().year + 1

    def hours(*rules):
        record = SCHEMA | {"openingHoursSpecification": rules}
        return load(json.dumps(record), timezone="UTC")[0].venues[0].facts.get("opening hours")

    daily = {"opens": "09:00:00", "closes": "17:00:00"}
    weekend = daily | {"dayOfWeek": ["https://schema.org/Saturday", "Sunday"]}
    assert hours(weekend) == "Mo-Fr off; Sa-Su 09:00-17:00"
    assert hours(daily | {"validThrough": "2020-12-31T00:00:00"}) is None
    assert hours(daily | {"validThrough": f"01/02/{year}"}) is None
    summer = OpeningHours(
        hours(daily | {"validFrom": f"{year}-06-01", "validThrough": f"{year}-08-31"})
    )
    moments = (datetime(year, 7, 1, 12), datetime(year, 7, 1, 18), datetime(year, 9, 1, 12))
    assert [str(summer.state(moment)[0]) for moment in moments] == ["open", "closed", "unknown"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GPX[:-20], "not valid KML or GPX, or it is truncated"),
        ("// ours\n[{}]", "JSON after a comment"),
        ("<!DOCTYPE gpx>" + GPX, "DOCTYPE"),
        ("<kml><NetworkLink/></kml>", "only links to a map"),
        (zipped({"a.shp": "x"}), "shapefile"),
        (zipped({"a.json": "[{"}), r"a\.json: it is not valid JSON"),
    ],
    ids=range(6),
)
def test_a_wrong_file_names_the_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        load(data)


def test_two_imports_cannot_build_a_town_whose_export_is_refused(monkeypatch):
    def wide(prefix, count):
        return delimited(
            [["name", *(f"{prefix}{n}" for n in range(count))], ["A", *["yes"] * count]]
        )

    town, _ = load(wide("a", 99), type="pub")
    load(wide("b", 99), town)
    for export in (exporting.to_csv(town), exporting.to_geojson(town, None)):
        assert contents(load(b"".join(export))[0]) == contents(town)
    with pytest.raises(TooLarge, match="201 slots"):
        load(wide("c", 1), town)
    monkeypatch.setattr(exporting, "MAX_UPLOAD_BYTES", 20_000)
    town, _ = load("name,type,description\nA,pub," + "x" * 10_000)
    with pytest.raises(TooLarge, match="export would be over"):
        load("name,type,description\nB,pub," + "x" * 10_000, town)
