"""KML and GPX, as Google Earth, My Maps, GIS tools and satnavs write them."""

import io
from html.parser import HTMLParser
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse

from cicerone.errors import Invalid
from tourist_db.importing import geometry, kinds
from tourist_db.importing.table import Table

Record = dict[str, Any]
_KML_FIELDS = {"name": "name", "address": "address", "phoneNumber": "phone"}
_GPX_FIELDS = {"name": "name", "desc": "description", "cmt": "comment", "type": "type"}


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def is_map(text: str) -> bool:
    return any(mark in text[:2000] for mark in ("<kml", ":kml ", "<gpx"))


def read(name: str, text: str) -> Table:
    if "<!DOCTYPE" in text[:2000] or "<!ENTITY" in text:
        raise Invalid("it has a DOCTYPE, which KML and GPX have no use for. Take that out.")
    table = Table(name, "place")
    open_elements: list[Element] = []
    try:
        for event, element in iterparse(io.StringIO(text.lstrip()), ("start", "end")):
            if event == "start":
                open_elements.append(element)
                continue
            open_elements.pop()
            tag, number = local_name(element.tag), len(table.rows) + 1
            if tag == "Placemark" and open_elements:
                record, points = _placemark(element, open_elements[-1]), _kml_points(element)
            elif tag in ("wpt", "rte", "trk") and open_elements:
                record, points = _waypoint(element), _gpx_start(element)
            else:
                continue
            if position := geometry.middle_of(points):
                table.positions[number] = position
            table.add(number, record)
            open_elements[-1].remove(element)
    except ParseError as error:
        raise Invalid(f"it is not valid KML or GPX, or it is truncated ({error}).") from None
    if not table.rows and "<NetworkLink" in text:
        raise Invalid("it only links to a map elsewhere. Export that map with its data in it.")
    return table


def _fields(element: Element, headings: dict[str, str]) -> Record:
    found = {heading: element.findtext(f"{{*}}{tag}") for tag, heading in headings.items()}
    return {heading: text for heading, text in found.items() if text}


def _placemark(element: Element, folder: Element) -> Record:
    data: Record = {
        field.get("name", ""): field.findtext("{*}value") or field.text
        for tag in ("Data", "SimpleData")
        for field in element.iterfind(f".//{{*}}{tag}")
    }
    # Tools repeat every attribute in the description, where a private one would be read out.
    description = element.findtext("{*}description") or ""
    data = _attribute_table(description) | data
    record = _fields(element, _KML_FIELDS)
    if description and not any(f"{h}:" in description or f">{h}<" in description for h in data):
        record["description"] = description
    own = {heading.lower() for heading, text in data.items() if text and text.strip()}
    layer = folder.findtext("{*}name") or ""
    if kinds.is_kind(layer):
        record["type"] = kinds.among_tags([layer], "")
    return {heading: text for heading, text in record.items() if heading not in own} | data


class _Rows(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[]]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_data(self, data: str) -> None:
        if self.rows[-1]:
            self.rows[-1][-1] += data


def _attribute_table(description: str) -> Record:
    """GIS tools write a place's attributes as an HTML table of two columns."""
    if "<tr" not in description.lower():
        return {}
    parser = _Rows()
    parser.feed(description)
    return {row[0].strip(): row[1] for row in parser.rows if len(row) == 2 and row[0].strip()}


def _kml_points(element: Element) -> list[Any]:
    lists = (found.text or "" for found in element.iterfind(".//{*}coordinates"))
    return [point.split(",") for text in lists for point in text.replace(", ", ",").split()]


def _waypoint(element: Element) -> Record:
    record = _fields(element, _GPX_FIELDS)
    if (link := element.find("{*}link")) is not None:
        record["website"] = link.get("href")
    symbol = element.findtext("{*}sym") or ""
    if kinds.is_kind(symbol) or local_name(element.tag) != "wpt":
        record.setdefault("type", symbol.lower() if kinds.is_kind(symbol) else "trail")
    for leaf in element.iterfind("{*}extensions//*"):
        if not len(leaf):
            record.setdefault(local_name(leaf.tag), leaf.text)
    return record


def _gpx_start(element: Element) -> list[Any]:
    """A waypoint's own position, or where a route or a track begins."""
    located = (part for part in element.iter() if "lat" in part.attrib)
    return next(([part.get("lon"), part.get("lat")] for part in located), [])
