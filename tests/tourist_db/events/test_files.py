import io
import json
from datetime import datetime, time

import openpyxl
import pytest

from cicerone.errors import Invalid
from cicerone.wire.events import Event
from tourist_db.events import exporting, timing
from tourist_db.events.reading import files

ZONE = "Europe/London"
CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:jazz
SUMMARY:Friday Jazz
DTSTART;TZID=Europe/London:20270319T200000
DURATION:PT3H
RRULE:FREQ=WEEKLY;UNTIL=20270416T190000Z
EXDATE;TZID=Europe/London:20270326T200000
RDATE;TZID=Europe/London:20270501T180000
LOCATION:The Eel\\, 4 Quay Lane
DESCRIPTION:Trio &amp; guest\\, with a
  long line
END:VEVENT
BEGIN:VEVENT
UID:jazz
RECURRENCE-ID;TZID=Europe/London:20270402T200000
SUMMARY:Friday Jazz
DTSTART:20270402T200000Z
END:VEVENT
BEGIN:VEVENT
UID:jazz
RECURRENCE-ID;TZID=Europe/London:20270409T200000
SUMMARY:Friday Jazz
STATUS:CANCELLED
DTSTART;TZID=Europe/London:20270409T200000
END:VEVENT
BEGIN:VEVENT
UID:fair
SUMMARY:Fair
DTSTART;VALUE=DATE:20270605
DTEND;VALUE=DATE:20270607
GEO:52.4;0.26
CATEGORIES:market,children
END:VEVENT
BEGIN:VEVENT
UID:dentist
SUMMARY:Dentist
CLASS:PRIVATE
DTSTART:20270101T090000
END:VEVENT
BEGIN:VEVENT
UID:undated
SUMMARY:Undated
DTSTART:soon
END:VEVENT
END:VCALENDAR
"""


def read(data, **options):
    listing = files.read("file", data.encode() if isinstance(data, str) else data, **options)
    return [timing.checked(event, ZONE) for _, event in listing.events], listing


def times(events, limit=None):
    year = datetime(2027, 1, 1), datetime(2028, 1, 1)
    on = (t for e in events if not e.cancelled for t in timing.occurrences(e, ZONE, *year))
    return sorted(f"{t.start:%m-%d %H:%M} {t.end:%d %H:%M}" for t in on)[:limit]


def test_icalendar_with_moved_and_cancelled_repeats():
    events, listing = read(CALENDAR)
    assert times(events) == [
        "03-19 20:00 19 23:00",
        "04-02 21:00 02 21:00",
        "04-16 20:00 16 23:00",
        "05-01 18:00 01 21:00",
        "06-05 00:00 07 00:00",
    ]
    assert events[0].description == "Trio & guest, with a long line"
    assert (events[-1].category, events[-1].latitude) == ("market, children", 52.4)
    assert [skip.row for skip in listing.skipped] == [5, 6]
    with pytest.raises(Invalid, match="truncated"):
        read(CALENDAR[:-200])


def test_repeats_follow_the_clocks_of_their_own_zone():
    event = Event(title="Call", start="2027-03-07T12:00", repeats="FREQ=WEEKLY;COUNT=2")
    event.timezone = "America/New_York"
    assert [t[:11] for t in times([timing.checked(event, ZONE)])] == ["03-07 17:00", "03-14 16:00"]


@pytest.mark.parametrize(
    "rule",
    ["FREQ=SECONDLY", "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "FREQ=DAILY;INTERVAL=0", "often"],
)
def test_rules_without_end_or_sense_are_refused(rule):
    with pytest.raises(Invalid, match="repeats"):
        timing.checked(Event(title="Quiz", start="2027-01-05", repeats=rule), ZONE)


@pytest.mark.parametrize(
    ("heading", "row", "first_two"),
    [
        ("Date,Time", "25/04/2027,7.30pm", ["04-25 19:30 25 19:30"]),
        ("Date,Time", "4/25/2027,7-9pm", ["04-25 19:00 25 21:00"]),
        ("Date,Start,End", "Sun 25 April 2027,22:00,02:00", ["04-25 22:00 26 02:00"]),
        ("Start,End", "2027-04-03 19:00,2027-04-03T21:00Z", ["04-03 19:00 03 22:00"]),
        ("Start date,End date", "3.4.2027,5.4.2027", ["04-03 00:00 06 00:00"]),
        (
            "Start date,End date,Start time,End time",
            "2027-04-03,2027-04-30,10am,5pm",
            ["04-03 10:00 03 17:00", "04-04 10:00 04 17:00"],
        ),
        (
            "Date,Time,Repeats",
            "2027-04-01,20:00,first Monday of the month",
            ["04-05 20:00 05 20:00", "05-03 20:00 03 20:00"],
        ),
        (
            "Date,Time,Repeats,Until,Except",
            "2027-04-02,20:00,every other Friday,2027-04-30,2027-04-02",
            ["04-16 20:00 16 20:00", "04-30 20:00 30 20:00"],
        ),
        ("Date,Status", "2027-04-02,Cancelled", []),
    ],
)
def test_a_sheet_as_an_office_types_it(heading, row, first_two):
    events, listing = read(f"Our events\n\nEvent,{heading},Staff notes\nQuiz,{row},secret\n")
    assert times(events, 2) == first_two
    assert "secret" not in str(events) and "Staff notes" in listing.notes[0]


def test_what_a_sheet_leaves_in_doubt_is_not_guessed():
    text = "title,date,time,repeats\nA,03/04/2027,8pm,\nB,3 April,,\nC,2027-04-03,8,\n"
    text += "D,2027-04-03,,every second Friday\n"
    with pytest.raises(Invalid, match=r"row 2, 03/04/2027 .* --dates dmy"):
        read(text)
    events, listing = read(text, dates="mdy")
    assert times(events) == ["03-04 20:00 04 20:00"]
    assert [skip.row for skip in listing.skipped] == [3, 4, 5]


def test_a_workbooks_own_dates_and_times():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Anlass", "Date", "Time", "Price"])
    book.active.append(["Quiz", datetime(2027, 4, 3), time(19, 30), 5])
    book.active.append(["Fair", datetime(2027, 4, 4), None, None])
    book.save(file)
    events, _ = read(file.getvalue(), mapping={"Anlass": "title"})
    assert [(e.start, e.price) for e in events] == [("2027-04-03T19:30", "5"), ("2027-04-04", None)]


def test_schema_org_alone_and_in_a_page():
    hall = {
        "@id": "#hall",
        "@type": "Place",
        "name": "Hall",
        "geo": {"latitude": 52, "longitude": 1},
    }
    concert = {
        "@type": "MusicEvent",
        "name": [
            {"@language": "de", "@value": "Konzert"},
            {"@language": "en", "@value": "Concert"},
        ],
        "startDate": "2027-07-01T20:00:00+02:00",
        "location": {"@id": "#hall"},
        "offers": [{"price": "12.50", "priceCurrency": "EUR"}, {"price": 8}],
    }
    schedule = {"startDate": "2027-08-01", "endDate": "2027-08-10", "startTime": "10:00:00"}
    schedule |= {"endTime": "11:00", "byDay": "https://schema.org/Monday", "repeatFrequency": "P1W"}
    walk = {"@type": "Event", "name": "Walk", "eventSchedule": schedule}
    off = concert | {"eventStatus": "https://schema.org/EventCancelled"}
    document = json.dumps({"@graph": [hall, concert, walk, off]})
    for text in (document, f'<html><script type="application/ld+json">{document}</script></html>'):
        events, _ = read(text)
        assert [t[:11] for t in times(events)] == ["07-01 19:00", "08-02 10:00", "08-09 10:00"]
        told = events[0].title, events[0].place, events[0].latitude, events[0].price
        assert told == ("Concert", "Hall", 52, "8 to 12.50 EUR")


@pytest.mark.parametrize("write", [exporting.to_csv, lambda e: exporting.to_icalendar(e, ZONE)])
def test_an_export_imports_back_the_same(write):
    events, _ = read(CALENDAR)
    events[0].title, events[0].price = "=1+1; jazz, live", "£5, or £3"
    file = write(events)
    assert read(file)[0] == events and b'"=1+1' not in file
