"""iCalendar (RFC 5545), as Google Calendar, Outlook and most event plug-ins publish it."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
from icalendar.parser import unescape_backslash

from cicerone.errors import Invalid
from tourist_db.events.editing import Listing
from tourist_db.events.exporting import PRICE_PROPERTY
from tourist_db.events.reading.rows import Fields, add


def read(text: str) -> Listing:
    try:
        lines = b"\n".join(text.strip().encode().splitlines())
        calendars = icalendar.Calendar.from_ical(lines, multiple=True)
    except ValueError as error:
        raise Invalid(f"it is not valid iCalendar ({str(error)[:200]}).") from None
    if not calendars or not text.rstrip().upper().endswith("END:VCALENDAR"):
        raise Invalid("it does not end with END:VCALENDAR, so it seems truncated. Get all of it.")
    listing = Listing(timezone=str(calendars[0].get("X-WR-TIMEZONE", "")) or None)
    entries = [
        (entry, str(calendar.get("METHOD", "")).upper() == "CANCEL")
        for calendar in calendars
        for entry in calendar.walk("VEVENT")
    ]
    # A changed or cancelled repeat is an entry of its own, which takes that one's place.
    moved: dict[str, list[date]] = {}
    for entry, _ in entries:
        if original := _first(entry, "RECURRENCE-ID"):
            moved.setdefault(_text(entry, "UID"), []).append(original)
    for number, (entry, withdrawn) in enumerate(entries, 1):
        add(listing, number, _events(entry, withdrawn, moved, listing))
    return listing


def _events(
    entry: Any, withdrawn: bool, moved: dict[str, list[date]], listing: Listing
) -> Iterator[Fields]:
    if _text(entry, "CLASS").upper() in ("PRIVATE", "CONFIDENTIAL"):
        raise Invalid("it is marked as private.")
    timing = {"DTSTART", "DTEND", "DURATION", "RRULE", "EXDATE", "RDATE", "RECURRENCE-ID"}
    if faults := [f"{name}: {fault}" for name, fault in entry.errors if name in timing]:
        raise Invalid(faults[0][:200])
    start, uid = entry.start, _text(entry, "UID")
    timed = isinstance(start, datetime)
    length = entry.end - start - timedelta(days=not timed)
    if len(entry.rrules) > 1:
        raise Invalid("it has several rules for repeating. Split it into one event for each.")
    zone = getattr(getattr(start, "tzinfo", None), "key", None)
    if zone and zone != "UTC":
        listing.timezone = listing.timezone or zone
    categories = entry.categories
    fields: Fields = {
        "title": _text(entry, "SUMMARY"),
        "place": _text(entry, "LOCATION"),
        "description": _text(entry, "DESCRIPTION"),
        "category": ", ".join(map(str, categories)),
        "price": unescape_backslash(_text(entry, PRICE_PROPERTY)),
        "url": _text(entry, "URL"),
        "latitude": getattr(entry.get("GEO"), "latitude", None),
        "longitude": getattr(entry.get("GEO"), "longitude", None),
        "cancelled": withdrawn or _text(entry, "STATUS").upper() == "CANCELLED",
    }

    def on(day: date, ref: str, length: timedelta = length) -> Fields:
        end = (day + length).isoformat() if length > timedelta() else None
        return fields | {"ref": uid and ref, "start": day.isoformat(), "end": end}

    if original := _first(entry, "RECURRENCE-ID"):
        yield on(start, f"{uid}/{original:%Y%m%d}")
        return
    left_out = [day.isoformat() for day in (*entry.exdates, *moved.get(uid, ()))]
    rule = entry.rrules[0].to_ical().decode() if entry.rrules else None
    # Repeats follow the clocks of their own zone.
    own_zone = zone if rule and isinstance(start.tzinfo if timed else None, ZoneInfo) else None
    yield on(start, uid) | {"repeats": rule, "exceptions": left_out, "timezone": own_zone}
    for day, end in entry.rdates:
        extra = on(day, f"{uid}+{day:%Y%m%d%H%M}", end - day if end else length)
        yield extra | {"exceptions": left_out}


def _text(entry: Any, name: str) -> str:
    value = entry.get(name, "")
    return str(value[0] if isinstance(value, list) else value)


def _first(entry: Any, name: str) -> date | None:
    moment = (
        vars(entry[name]).get("dt") if name in entry and not isinstance(entry[name], list) else None
    )
    return moment if isinstance(moment, date) else None
