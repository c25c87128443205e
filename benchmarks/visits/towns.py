"""The towns' raw files, read without the product's importer, as the truth to grade against."""

import csv
import html
import io
import json
import math
import re
import sqlite3
import unicodedata
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

BLANKS = {"", "?", "not available", "none"}


def fold(text):
    """Lower case, without accents, entities, curly apostrophes or doubled encoding."""
    text = html.unescape(str(text))
    with suppress(UnicodeError):
        text = text.encode("cp1252").decode()
    text = unicodedata.normalize("NFKD", text.replace("\u2019", "'").casefold())
    return " ".join("".join(c for c in text if not unicodedata.combining(c)).split())


def words(text):
    return re.findall(r"\w+", fold(text).replace("'", ""))


class Point(NamedTuple):
    latitude: float
    longitude: float

    def km_to(self, other):
        north = self.latitude - other.latitude
        east = (self.longitude - other.longitude) * math.cos(math.radians(self.latitude))
        return 111.2 * math.hypot(north, east)


@dataclass(eq=False)
class Row:
    """A venue of a raw file. Its cells are folded text, and blank ones are left out."""

    name: str
    cells: dict
    point: Point | None = None

    def values(self, columns):
        """The cells under `a|b`, or under every column for `*`."""
        names = self.cells if columns == "*" else columns.split("|")
        return [self.cells[name] for name in names if name in self.cells]


def make_row(record, name="name", point=None):
    cells = {}
    for column, value in record.items():
        if isinstance(value, dict):
            cells |= {f"{column}.{key}": fold(inner) for key, inner in value.items()}
        elif column:
            cells[column] = fold(";".join(map(str, value)) if isinstance(value, list) else value)
    cells = {column: value for column, value in cells.items() if value not in BLANKS}
    return Row(cells.get(name, ""), cells, Point(*map(float, point)) if point else None)


def read_multiwoz(path):
    return [make_row(r, point=r["location"]) for r in json.loads(path.read_bytes())]


def read_dstc3(path):
    return [make_row(record) for record in json.loads(path.read_bytes())["venues"]]


def read_pydial(path):
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        database.row_factory = sqlite3.Row
        return [make_row(dict(r)) for r in database.execute("select * from SFRestaurants")]


def read_geojson(path):
    rows = []
    for feature in json.loads(path.read_bytes())["features"]:
        place = feature["geometry"]["coordinates"]
        corner = place if feature["geometry"]["type"] == "Point" else place[0][0]
        rows.append(make_row(feature["properties"], point=corner[::-1]))
    return rows


def read_overpass(path):
    rows = []
    for element in json.loads(path.read_bytes())["elements"]:
        place = element.get("center", element)
        rows.append(make_row(element["tags"], point=(place["lat"], place["lon"])))
    return rows


def csv_reader(name, latitude, longitude, encoding="utf-8-sig", delimiter=","):
    def read(path):
        lines = io.StringIO(path.read_text(encoding).lstrip())
        return [
            make_row(r, name, r[latitude] and (r[latitude], r[longitude]))
            for r in csv.DictReader(lines, delimiter=delimiter)
        ]

    return read


class Source(NamedTuple):
    files: list
    read: object
    timezone: str | None
    type: str | None = None


SOURCES = {
    "cambridge": Source(
        [f"cambridge/{kind}_db.json" for kind in ("restaurant", "hotel", "attraction")],
        read_multiwoz,
        "Europe/London",
    ),
    "edinburgh": Source(["edinburgh.geojson"], read_geojson, "Europe/London"),
    "cambridge_dstc3": Source(["cambridge_dstc3.json"], read_dstc3, "Europe/London"),
    "sf": Source(["SFRestaurants-dbase.db"], read_pydial, "America/Los_Angeles", "restaurant"),
    "michelin": Source(
        ["michelin.csv"], csv_reader("Name", "Latitude", "Longitude"), None, "restaurant"
    ),
    "ireland": Source(
        ["ireland_attractions.csv"],
        csv_reader("Name", "Latitude", "Longitude"),
        "Europe/Dublin",
        "attraction",
    ),
    "madrid": Source(
        ["madrid_museos.csv"],
        csv_reader("NOMBRE", "LATITUD", "LONGITUD", "cp1252", ";"),
        "Europe/Madrid",
        "museum",
    ),
    "halle": Source(["halle_overpass.json"], read_overpass, "Europe/Berlin"),
    "buenos_aires": Source(
        ["buenos_aires.csv"], csv_reader("nombre", "lat", "long"), "America/Argentina/Buenos_Aires"
    ),
}


@dataclass
class Town:
    rows: list
    namesakes: dict = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self):
        for row in self.rows:
            self.namesakes["".join(words(row.name))].append(row)

    @classmethod
    def load(cls, data, name):
        source = SOURCES[name]
        return cls([r for f in source.files for r in source.read(data / "venues" / f) if r.name])

    def named(self, name):
        return self.namesakes.get("".join(words(name)), [])

    def row_of(self, venue):
        """The raw row of a reply's venue. One that the files lack has only its name."""
        rows = self.named(venue["name"])
        if not rows:
            return make_row({"name": venue["name"]})
        if "latitude" in venue and all(row.point for row in rows):
            point = Point(float(venue["latitude"]), float(venue["longitude"]))
            return min(rows, key=lambda row: row.point.km_to(point))
        facts = set(words(" ".join(map(str, venue.values()))))

        def likeness(row):
            own = set(words(" ".join(row.cells.values())))
            return len(facts & own), -len(own)

        return max(rows, key=likeness)
