"""Events in a table, one a row, with dates, times and repeats as an office types them."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from typing import Any

from dateutil import parser

from cicerone.errors import Invalid
from cicerone.wire.events import DateOrder
from cicerone.wire.towns import SkippedRow
from tourist_db.events.editing import Listing
from tourist_db.events.reading.rows import Fields, add
from tourist_db.importing import cells
from tourist_db.importing.table import Table
from tourist_db.moments import WEEKDAYS
from tourist_db.vocabulary import key, vocabulary

HEADINGS = {
    "ref": "ref, id, uid, reference, event id",
    "title": "title, event, event name, event title, name, summary, subject, what, titel, titre, "
    "titulo, veranstaltung",
    "start": "start, starts, start date, date, from, begins, when, day, first day, datum, fecha, "
    "beginn, date de debut, start datetime",
    "start time": "start time, time, times, starts at, uhrzeit, heure, hora",
    "end": "end, ends, end date, to, finish, last day, ende, fecha fin, date de fin, end datetime",
    "end time": "end time, ends at, finish time",
    "repeats": "repeats, repeat, recurrence, recurring, rrule, frequency, how often",
    "until": "until, repeat until, repeats until",
    "exceptions": "exceptions, except, not on, exdate",
    "timezone": "timezone",
    "venue": "venue, venue name, location, location name, where, ort, lieu, lugar",
    "place": "place, address, meeting point",
    "latitude": "latitude, lat",
    "longitude": "longitude, lon, lng",
    "price": "price, cost, admission, tickets, ticket price, fee, entry, preis, prix, precio",
    "category": "category, categories, type, event type, kind, genre, tags",
    "description": "description, details, about, beschreibung, descripcion",
    "url": "url, website, link, booking link",
    "cancelled": "cancelled, canceled",
    "status": "status",
    "private": "private",
}
_FIELDS = {key(heading): name for name, line in HEADINGS.items() for heading in line.split(",")}
_NOT_ON = ("cancel", "postpon", "calledoff", "draft", "abgesagt", "annul")
_PERIODS = {
    "day": "DAILY", "daily": "DAILY", "week": "WEEKLY", "weekly": "WEEKLY", "month": "MONTHLY",
    "monthly": "MONTHLY", "year": "YEARLY", "yearly": "YEARLY", "annually": "YEARLY",
}  # fmt: skip
_RANKS = {
    "first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4,
    "last": -1,
}  # fmt: skip
_DAY_SETS = {"weekday": "MO,TU,WE,TH,FR", "weekend": "SA,SU"} | {
    day[:length]: day[:2].upper() for day in WEEKDAYS for length in (3, 4, len(day))
}
_IDLE = frozenset({"every", "each", "on", "of", "the", "and", "a", "in"})
_NUMERIC_DATE = re.compile(r"\b(\d\d?)([/.-])(\d\d?)\2\d\d(?:\d\d)?\b")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h]?(\d\d))?(?::\d\d(?:\.\d+)?)?\s*(?:([ap])\.?m\.?|h|uhr)?")
_TO = re.compile(r"\s*(?:[-\u2013\u2014]|\bto\b|\buntil\b)\s*")


def fields_of(table: Table, mapping: Mapping[str, str] | None = None) -> dict[str, str]:
    """The column of each field. Of several, the first."""
    chosen = {key(column): _FIELDS.get(key(name), name) for column, name in (mapping or {}).items()}
    if unknown := set(chosen.values()) - HEADINGS.keys() - {"-"}:
        raise Invalid(f"an event has no field {unknown.pop()!r}. Use: {', '.join(HEADINGS)}.")
    found: dict[str, str] = {}
    for names in (chosen, {k: name for k, name in _FIELDS.items() if k not in chosen}):
        for column in table.columns:
            is_shown = names is chosen or column not in table.hidden
            if is_shown and (name := names.get(key(column), "-")) != "-":
                # "Date" and then "Start" are the day and the time.
                taken = name in found and name in ("start", "end")
                found.setdefault(f"{name} time" if taken else name, column)
    return found


def holds_events(table: Table) -> bool:
    """Whether a table that was given as venues is plainly a list of events."""
    found = fields_of(table)
    headings = [key(found.get(name, "")) for name in ("title", "venue")]
    is_titled = headings[0].startswith("event") or (headings[0] and headings[1].startswith("venue"))
    return bool(is_titled and "start" in found)


def read(table: Table, mapping: Mapping[str, str], order: DateOrder | None) -> Listing:
    columns = fields_of(table, mapping)
    if missing := [name for name in ("title", "start") if name not in columns]:
        shown = ", ".join(column[:40] for column in list(table.columns)[:30])
        raise Invalid(
            f"no column holds the events' {missing[0]}. Its columns are: {shown or 'none'}. Say "
            f'which with --map "COLUMN={missing[0]}".'
        )
    listing = Listing(skipped=[SkippedRow(row=n, reason=why) for n, why in table.skipped.items()])
    if unused := [column for column in table.columns if column not in columns.values()]:
        listing.notes.append(f"Columns left out (--map takes one in): {', '.join(unused[:30])}.")
    rows = {
        number: {
            name: cell if isinstance(cell, date | time) else cells.text(cell)
            for name, column in columns.items()
            if (cell := _joined(table.columns[column].get(number))) is not None
        }
        for number in table.rows
    }
    day_first = _day_first(rows, order)
    for number, row in rows.items():
        add(listing, number, _events({name: c for name, c in row.items() if c != ""}, day_first))
    return listing


def _joined(cell: Any) -> Any:
    return ", ".join(map(str, cell)) if isinstance(cell, list) else cell


def _day_first(rows: dict[int, Fields], order: DateOrder | None) -> bool:
    """Whether 03/04/2027 is in April. One date such as 25/04 settles it for the whole file."""
    dates = [
        (number, found)
        for number, row in rows.items()
        for name in ("start", "end", "until", "exceptions")
        for found in _NUMERIC_DATE.finditer(str(row.get(name, "")))
    ]
    shown = {"dmy" for _, d in dates if int(d[1]) > 12 or d[2] == "."}
    shown |= {"mdy" for _, d in dates if int(d[3]) > 12}
    if len(shown | {order} - {None}) > 1:
        raise Invalid(
            "some dates have the day first, against the rest or --dates. Write 2027-04-25."
        )
    doubtful = [(number, d[0]) for number, d in dates if int(d[1]) != int(d[3])]
    if doubtful and not (shown or order):
        raise Invalid(
            f"in row {doubtful[0][0]}, {doubtful[0][1]} may have the day or the month first. Say "
            "which with --dates dmy or --dates mdy."
        )
    return "dmy" in {*shown, order}


def _events(row: Fields, day_first: bool) -> Iterator[Fields]:
    if _is_yes(row.pop("private", "")):
        raise Invalid("it is marked as private.")
    if "start" not in row:
        raise Invalid("it has no date.")
    status = key(f"{row.pop('status', '')}{row.get('cancelled', '')}")
    row["cancelled"] = _is_yes(row.get("cancelled", "")) or any(word in status for word in _NOT_ON)
    if "end" in row and "end time" not in row and _is_clock(row["end"]):
        row["end time"] = row.pop("end")
    start, end = (_moment(row[n], day_first) if n in row else None for n in ("start", "end"))
    opens, closes = _times(row.pop("start time", ""), row.pop("end time", ""))
    until = row.pop("until", None)
    last = until and _moment(until, day_first)[:10]
    rule = _rule(str(row.get("repeats", "")))
    if start and opens:
        start = f"{start[:10]}T{opens}"
    if start and end and len(end) == 10 and (rule or (opens and end > start[:10])):
        # From the 1st to the 30th, 10 to 5, is every day of those; so is the last day of a rule.
        overnight = closes and opens and closes < opens and not rule
        if not (overnight and (date.fromisoformat(end) - date.fromisoformat(start[:10])).days == 1):
            rule, last = rule or "FREQ=DAILY", last or end
        end = None
    row["exceptions"] = [_moment(day, day_first) for day in _days(row.get("exceptions", ""))]
    row |= {"start": start, "end": None if closes else end, "end time": closes}
    if last and not rule:
        rule, row["end"] = ("FREQ=DAILY", row["end"]) if opens else ("", last)
    yield row | {"repeats": rule and rule + f";UNTIL={last}" * bool(last)}


def _is_yes(cell: Any) -> bool:
    return vocabulary().yes_no.get(str(cell).lower()) == "yes"


def _is_clock(cell: Any) -> bool:
    return isinstance(cell, time) or bool(isinstance(cell, str) and _CLOCK.fullmatch(cell.lower()))


def _days(cell: Any) -> list[Any]:
    if not isinstance(cell, str):
        return [cell]
    parts = [part.strip() for part in cell.replace(";", ",").split(",") if part.strip()]
    return [day for part in parts for day in (part.split() if part[:4].isdecimal() else [part])]


def _moment(cell: Any, day_first: bool) -> str:
    """In ISO 8601: a date, or a time if the cell has one."""
    if isinstance(cell, date):
        midnight = isinstance(cell, datetime) and cell.time() == time()
        return cell.isoformat()[: 10 if midnight else None]
    text = str(cell)
    year_first = text[:4].isdecimal()
    try:
        # What the cell leaves out differs between the two readings.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first and not year_first)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))
        )
    except (ValueError, OverflowError):
        one, other = datetime.min, datetime.max
    # The parser would take the end of "19:00-21:00" for an offset from UTC.
    if one.date() != other.date() or (one.utcoffset() and "T" not in text and "+" not in text):
        raise Invalid(f"{text[:50]!r} is no one date with a year. Write it as 2027-04-25 19:30.")
    return one.isoformat() if one.hour == other.hour else str(one.date())


def _times(start: Any, end: Any) -> tuple[str | None, str | None]:
    """The start and the end, from two cells or from one such as `7-9pm`."""
    if key(str(start)) in ("", "allday"):
        return None, None
    given = [*_TO.split(str(start).lower()), *([str(end).lower()] if end else [])]
    given = [{"noon": "12:00", "midday": "12:00", "midnight": "00:00"}.get(t, t) for t in given]
    found = [_CLOCK.fullmatch(text) for text in given if text != "late"]
    minutes: list[int] = []
    for clock in reversed(found):
        if clock is None or found[2:] or int(clock[1]) > 24 or int(clock[2] or 0) > 59:
            raise Invalid(f"{str(start)[:50]!r} is no time, or its end is none. Write 19:30.")
        minute = int(clock[1]) * 60 + int(clock[2] or 0)
        if clock[3]:
            minute = minute % 720 + 720 * (clock[3] == "p")
        elif minutes and found[-1] and found[-1][3] and minute < 780:
            minute = minutes[0] - (minutes[0] - minute) % 720  # the last 7 before 9 pm
        elif not clock[2] and minute < 780:
            raise Invalid(f"{str(start)[:50]!r} could be morning or evening. Write 19:30 or 7pm.")
        minutes.insert(0, minute % 1440)
    opens, closes = [*(f"{m // 60:02}:{m % 60:02}" for m in minutes), None, None][:2]
    return opens, closes


def _rule(text: str) -> str:
    """An RFC 5545 rule for "weekly", "every other Friday" or "first Monday of the month"."""
    if "FREQ=" in text.upper():
        return text
    if key(text) in ("", "no", "none", "never", "once", "oneoff"):
        return ""
    period, interval, ranks, days = "", 1, [], []
    for word in map(key, text.replace(",", " ").replace("&", " ").split()):
        single = word.removesuffix("s")
        if single in _PERIODS:
            period = _PERIODS[single]
        elif single in _DAY_SETS or word in _DAY_SETS:
            days.append(_DAY_SETS.get(word) or _DAY_SETS[single])
        elif word in _RANKS:
            ranks.append(str(_RANKS[word]))
        elif word in ("other", "two", "fortnightly", "fortnight") or word.isdecimal():
            interval = int(word) if word.isdecimal() else 2
            period = "WEEKLY" if word.startswith("fort") else period
        elif word not in _IDLE:
            period, days = "", []
            break
    # "Every second Friday" may be fortnightly or monthly, and "monthly on Friday" any Friday.
    is_plain = (period == "MONTHLY") == bool(ranks) if days else period and not ranks
    if not is_plain:
        raise Invalid(
            f"repeats: {text[:50]!r} can't be read. Write weekly, every Friday, first Monday of "
            "the month, or a rule such as FREQ=WEEKLY;BYDAY=FR."
        )
    by_day = ",".join(rank + day for day in days for rank in ranks or [""])
    parts = {"FREQ": period or "WEEKLY", "INTERVAL": interval > 1 and interval, "BYDAY": by_day}
    return ";".join(f"{name}={value}" for name, value in parts.items() if value)
