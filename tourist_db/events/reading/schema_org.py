"""schema.org events in JSON-LD, alone or inside a web page."""

from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

import msgspec

from cicerone.errors import Invalid, TooLarge
from tourist_db.events.editing import Listing
from tourist_db.events.reading.rows import Fields, add

_OTHER_TYPES = ("Festival", "EventSeries", "Hackathon", "CourseInstance")
_CATEGORIES = {
    "ChildrensEvent": "children", "ComedyEvent": "comedy", "DanceEvent": "dance",
    "ExhibitionEvent": "exhibition", "FoodEvent": "food", "LiteraryEvent": "books",
    "MusicEvent": "music", "ScreeningEvent": "film", "SportsEvent": "sport",
    "TheaterEvent": "theatre", "VisualArtsEvent": "art",
}  # fmt: skip
_FREQUENCIES = {"D": "DAILY", "W": "WEEKLY", "M": "MONTHLY", "Y": "YEARLY"}
_WORDS = {"daily": "P1D", "weekly": "P1W", "monthly": "P1M", "yearly": "P1Y"}
_NOT_ON = ("EventCancelled", "EventPostponed", "EventMovedOnline")
_INHERITED = ("name", "description", "location", "offers", "url", "eventStatus")

Node = dict[str, Any]


class _Scripts(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []
        self._inside = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inside = tag == "script" and ("type", "application/ld+json") in attrs

    def handle_endtag(self, tag: str) -> None:
        self._inside = False

    def handle_data(self, data: str) -> None:
        self.found += [data] * self._inside


def read(text: str) -> Listing:
    """A listing with no rows if the text holds no events."""
    documents = [text]
    if text.lstrip().startswith("<"):
        (page := _Scripts()).feed(text)
        documents = page.found
    try:
        nodes = [node for document in documents for node in _nodes(msgspec.json.decode(document))]
    except msgspec.DecodeError as error:
        raise Invalid(f"it is not valid JSON, or it is truncated ({error}).") from None
    except RecursionError:
        raise TooLarge("its JSON is nested too deeply to be a list of events.") from None
    by_id = {
        node["@id"]: node
        for node in nodes
        if isinstance(node.get("@id"), str) and node.keys() - {"@id"}
    }
    listing = Listing()
    for number, node in enumerate(filter(_is_event, nodes), 1):
        parts = [
            part
            for part in _list(node.get("subEvent"))
            if isinstance(part, dict) and _is_event(part)
        ]
        for part in parts:
            part |= {name: node[name] for name in _INHERITED if name in node and name not in part}
        if not parts:
            add(listing, number, _events(node, by_id))
    return listing


def _nodes(value: Any) -> Iterator[Node]:
    if isinstance(value, dict):
        for name in [name for name in value if name.startswith("schema:")]:
            value.setdefault(name.removeprefix("schema:"), value.pop(name))
        yield value
    if isinstance(value, dict | list):
        for inner in list(value.values() if isinstance(value, dict) else value):
            yield from _nodes(inner)


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _term(value: Any) -> str:
    """The last part of `https://schema.org/Friday` or `schema:Event`."""
    return _text(value).replace(":", "/").rpartition("/")[2]


def _types(node: Node) -> list[str]:
    return [_term(kind) for kind in _list(node.get("@type"))]


def _is_event(node: Node) -> bool:
    return any(kind.endswith("Event") or kind in _OTHER_TYPES for kind in _types(node))


def _text(value: Any) -> str:
    """A text, in English where it comes in several languages."""
    values = _list(value)
    english = [
        v for v in values if isinstance(v, dict) and str(v.get("@language")).startswith("en")
    ]
    first = (english or values or [""])[0]
    if isinstance(first, dict):
        named = (first[name] for name in ("@value", "en", "name", "@id") if name in first)
        return _text(next(named, next((v for k, v in first.items() if len(k) == 2), None)))
    return "" if first is None else str(first)


def _node(value: Any, by_id: dict[str, Node]) -> Node:
    first = (_list(value) or [{}])[0]
    return by_id.get(_text(first.get("@id")), first) if isinstance(first, dict) else {"name": first}


def _events(node: Node, by_id: dict[str, Node]) -> Iterator[Fields]:
    places = [_node(place, by_id) for place in _list(node.get("location"))]
    real = [place for place in places if "VirtualLocation" not in _types(place)]
    if (places and not real) or _term(node.get("eventAttendanceMode")).startswith("Online"):
        raise Invalid("it is held online only.")
    place = real[0] if real else {}
    address, spot = _node(place.get("address"), by_id), _node(place.get("geo"), by_id) or place
    labels = [_CATEGORIES.get(kind) for kind in _types(node)]
    fields: Fields = {
        "ref": _text(node.get("@id") or node.get("identifier")),
        "title": _text(node.get("name")),
        "description": _text(node.get("description")),
        "place": _text(place.get("name") or address.get("streetAddress") or address.get("name")),
        "latitude": spot.get("latitude"),
        "longitude": spot.get("longitude"),
        "price": "free" if node.get("isAccessibleForFree") is True else _price(node, by_id),
        "category": ", ".join(filter(None, [*labels, *map(_text, _list(node.get("keywords")))])),
        "url": _text(node.get("url")),
        "cancelled": _term(node.get("eventStatus")) in _NOT_ON,
    }
    schedules = [_node(schedule, by_id) for schedule in _list(node.get("eventSchedule"))]
    for number, schedule in enumerate(schedules):
        ref = fields["ref"] and fields["ref"] + f"/{number}" * bool(number)
        dates = {name: node[name] for name in ("startDate", "endDate") if name in node}
        yield fields | _scheduled(dates | schedule) | {"ref": ref}
    if not schedules:
        yield fields | {"start": _text(node.get("startDate")), "end": _text(node.get("endDate"))}


def _price(node: Node, by_id: dict[str, Node]) -> str:
    offers = [_node(offer, by_id) for offer in _list(node.get("offers"))]
    given = [
        _text(o[name]) for o in offers for name in ("price", "lowPrice", "highPrice") if name in o
    ]
    amounts = sorted({float(price) for price in given if price.replace(".", "", 1).isdecimal()})
    if not amounts or amounts == [0]:
        return "free" if amounts else "".join(given[:1])
    ends = dict.fromkeys(
        f"{amount:.2f}".removesuffix(".00") for amount in (amounts[0], amounts[-1])
    )
    return f"{' to '.join(ends)} {_text(offers[0].get('priceCurrency'))}"


def _scheduled(schedule: Node) -> Fields:
    """A `Schedule`: its dates bound the repeats, and its times are those of each."""
    day, last = (_text(schedule.get(name))[:10] for name in ("startDate", "endDate"))
    start, end = (_text(schedule.get(name)).rpartition("T")[2] for name in ("startTime", "endTime"))
    weekdays = [_term(value) for value in _list(schedule.get("byDay"))]
    week = _text(schedule.get("byMonthWeek"))
    period = _text(schedule.get("repeatFrequency")) or ("P1W" if weekdays else "P1D" * bool(last))
    period = _WORDS.get(period.lower(), period)
    rule = {
        "FREQ": _FREQUENCIES.get(period[-1:], period),
        "INTERVAL": period[1:-1],
        "BYDAY": ",".join(week + (d[:2].upper() if d.isalpha() else d) for d in weekdays),
        "BYMONTH": ",".join(map(str, _list(schedule.get("byMonth")))),
        "BYMONTHDAY": ",".join(map(str, _list(schedule.get("byMonthDay")))),
        "UNTIL": last,
        "COUNT": "" if last else _text(schedule.get("repeatCount")),
    }
    return {
        "start": f"{day}T{start}" if start else day,
        "end time": start and end,
        "repeats": period and ";".join(f"{name}={value}" for name, value in rule.items() if value),
        "exceptions": [_text(value) for value in _list(schedule.get("exceptDate"))],
        "timezone": _text(schedule.get("scheduleTimezone")),
    }
