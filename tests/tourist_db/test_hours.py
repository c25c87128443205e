from datetime import datetime

import pytest

from tourist_db import moments
from tourist_db.clock import Clock
from tourist_db.hours import Timetable
from tourist_db.venue import Venue

MUSEUM = "Mo-Su 10:00-17:00; PH off"


def is_open(hours, time, zone="Europe/London", position=None, **facts):
    """A question and both kinds of search have to agree."""
    timetable = Timetable([Venue(1, {"opening hours": hours, **facts}, position)], zone)
    answer = timetable.is_open(0, moments.parse(time))
    clock = Clock(zone, datetime(2020, 1, 1))
    found = [timetable.having([time], closed, clock) for closed in (False, True)]
    assert found == [answer is True, answer is False]
    return answer


@pytest.mark.parametrize(
    ("zone", "region", "day", "answer"),
    [
        ("Europe/London", "", "2027-12-25", False),
        ("Europe/London", "", "2028-01-01", False),
        ("Europe/London", "", "2027-03-29", None),
        ("Europe/London", "England", "2027-03-29", False),
        ("Europe/London", "Scotland", "2027-03-29", True),
        ("Europe/London", "", "2027-03-30", True),
        ("America/New_York", "NY", "2027-12-25", False),
        ("America/New_York", "NY", "2027-12-24", None),
        ("Asia/Bangkok", "", "2027-04-13", False),
        ("Europe/Berlin", "Bayern", "2027-01-06", False),
        (None, "", "2027-03-30", None),
        ("Europe/London", "", "2999-03-30", None),
    ],
)
def test_public_holidays(zone, region, day, answer):
    assert is_open(MUSEUM, day, zone, region=region) is answer


@pytest.mark.parametrize(
    ("hours", "time", "answer"),
    [
        ("10:00+", "2027-01-04 09:30", False),
        ("10:00+", "2027-01-04 10:30", True),
        ("10:00+", "2027-01-04 23:30", None),
        ("10:00+", "2027-01-05 01:00", None),
        ("10:00-18:00+", "2027-01-04 17:00", True),
        ("10:00-18:00+", "2027-01-04 18:30", None),
        ("Mo-Su 10:00-17:00; SH off", "2027-01-04 12:00", None),
        ("Mo-Su 10:00-17:00; SH 10:00-20:00", "2027-01-04 12:00", True),
        ("Mo-Su 10:00-17:00; SH 10:00-20:00", "2027-01-04 21:00", False),
        ("SH Mo-Fr 10:00-17:00", "2027-01-04 12:00", None),
        ("Mo-Su 10:00-17:00; PH -1 day off", "2027-12-31", False),
        ("Sa 20:00-03:00; Su off", "2027-01-10 01:00", True),
        ("Sa 20:00-03:00; Su off", "2027-01-10", False),
        ("Su 00:00-02:00", "2027-01-09 25:00", True),
        ("12:00-15:00; 17:00-21:00", "2027-01-04 13:00", True),
        ("09:00-17:00; 12:00-13:00 off", "2027-01-04 12:30", False),
        ("09:00-17:00; 12:00-13:00 off", "2027-01-04 14:00", True),
        ("Mo off", "2027-01-04", False),
        ("Mo off", "2027-01-05", None),
        ("We-Sa", "2027-01-06 03:00", None),
        ("Mo-Su 00:00-24:00", "2027-01-06 03:00", True),
        ("24/7; Dec 25 off", "2027-12-25", False),
        ('Mo 09:00-12:00 || "by appointment"', "2027-01-04 10:00", True),
        ('Mo 09:00-12:00 || "by appointment"', "2027-01-05 10:00", None),
        ("Apr-Oct 10:00-17:00", "2027-01-04", False),
    ],
)
def test_what_the_hours_do_not_settle_is_unknown(hours, time, answer):
    assert is_open(hours, time) is answer


def test_the_sun_rises_by_the_place_and_the_season():
    oslo = ("Europe/Oslo", (59.9, 10.7))
    assert is_open("sunrise-sunset", "2027-06-20 22:00", *oslo) is True
    assert is_open("sunrise-sunset", "2027-12-20 16:00", *oslo) is False
    assert is_open("10:00-sunset", "2027-12-20 14:00", *oslo) is True
    assert is_open("sunrise-sunset", "2027-12-20 12:00", "Europe/Oslo") is None


def test_a_search_for_today_leaves_out_what_has_shut():
    hours = ["09:00-17:00", "18:00-23:00"]
    timetable = Timetable([Venue(n, {"opening hours": h}) for n, h in enumerate(hours)], None)
    clocks = (Clock(None, datetime(2027, 1, 4, hour)) for hour in (16, 17))
    assert [timetable.having(["2027-01-04"], False, clock) for clock in clocks] == [0b11, 0b10]
