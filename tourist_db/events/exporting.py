"""Events as files that import back the same."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from cicerone.wire.events import Event
from tourist_db.events.timing import is_all_day, rule_parts
from tourist_db.exporting import csv_lines, inert

PRICE_PROPERTY = "X-COST"
"""As several calendar programs write it."""


def to_csv(events: Sequence[Event]) -> bytes:
    rows: list[list[object]] = [list(Event.model_fields)]
    for event in events:
        cells = event.model_dump() | {
            "exceptions": " ".join(event.exceptions),
            "cancelled": "yes" if event.cancelled else "no",
        }
        rows.append(
            [inert(c) if isinstance(c, str) else "" if c is None else c for c in cells.values()]
        )
    return csv_lines(rows).encode("utf-8-sig")


def to_icalendar(events: Sequence[Event], timezone: str | None) -> bytes:
    import icalendar

    calendar = icalendar.Calendar(version="2.0", prodid="-//Cicerone//Events//EN")
    for event in events:
        zone = ZoneInfo(event.timezone or timezone or "UTC")
        start = _moment(event, event.start, zone)
        properties = {
            "uid": event.ref,
            "dtstamp": datetime.now(UTC),
            "summary": event.title,
            "dtstart": start,
            "dtend": event.end and _moment(event, event.end, zone) + timedelta(is_all_day(event)),
            "rrule": event.repeats and icalendar.vRecur.from_ical(_rule(event, zone)),
            "exdate": [
                _moment(event, day + event.start[len(day) :], zone) for day in event.exceptions
            ],
            "location": event.venue or event.place,
            "geo": event.latitude is not None and (event.latitude, event.longitude),
            "categories": event.category and [c.strip() for c in event.category.split(",")],
            "description": event.description,
            "url": event.url and "".join(event.url.split()),
            "status": event.cancelled and "CANCELLED",
            PRICE_PROPERTY: event.price and icalendar.vText(event.price),
        }
        component = icalendar.Event()
        for name, value in properties.items():
            if value:
                component.add(name, value)
        calendar.add_component(component)
    calendar.add_missing_timezones()
    written: bytes = calendar.to_ical()
    return written


def _moment(event: Event, text: str, zone: ZoneInfo) -> date:
    moment = datetime.fromisoformat(text)
    return moment.date() if is_all_day(event) else moment.replace(tzinfo=zone)


def _rule(event: Event, zone: ZoneInfo) -> str:
    """RFC 5545 wants the last day as a date, or else in UTC."""
    parts = rule_parts(event.repeats or "")
    if "UNTIL" in parts:
        last = datetime.fromisoformat(parts["UNTIL"]).replace(tzinfo=zone)
        parts["UNTIL"] = (
            f"{last:%Y%m%d}" if is_all_day(event) else f"{last.astimezone(UTC):%Y%m%dT%H%M%SZ}"
        )
    return ";".join(f"{name}={value}" for name, value in parts.items())
