from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.english.reading.times import read_time
from app.english.writing.opening_hours import tell_hours
from app.english.writing.times import when
from tourist_db import moments
from tourist_db.clock import Clock

MONDAY_NOON = Clock("Europe/London", datetime(2027, 1, 4, 12, 0))
TIMES = """
on Tuesday at half past four => 01-05 16:30
Tuesday at four thirty => 01-05 16:30
on Tuesday at 836pm => 01-05 20:36
tomorrow at 8.15 a.m. => 01-05 08:15
tomorrow at eight oh five in the morning => 01-05 08:05
tomorrow at 7 45 pm => 01-05 19:45
tomorrow at 1930 => 01-05 19:30
tomorrow at 09:00 => 01-05 09:00
tomorrow at 10 => 01-05 10:00
tomorrow at 12:30 => 01-05 12:30
at a quarter to nine tonight => 01-04 20:45
at twenty five past seven => 01-04 19:25
at ten to twelve on Friday => 01-08 11:50
at half four => 01-04 16:30
at five oclock in the evening => 01-04 17:00
at 9 am => 01-05 09:00
at noon on Sunday => 01-10 12:00
at midnight => 01-04 24:00
Saturday night at 1 => 01-09 25:00
Sunday morning at 1 am => 01-10 01:00
tonight at 11 => 01-04 23:00
tonight => 01-04 18:00-28:00
late on Saturday night => 01-09 23:00-28:00
tomorrow after lunch => 01-05 14:00-17:00
for breakfast => 01-05 07:00-10:30
this afternoon => 01-04 12:00-17:00
on Friday after 10 => 01-08 22:00-28:00
before 9 on Sunday => 01-10 05:00-09:00
until 11 on Friday => 01-08 22:59
tomorrow from 2 to 4 pm => 01-05 14:00-16:00
tomorrow between ten and two => 01-05 10:00-14:00
Friday from 10 pm to 2 am => 01-08 22:00-26:00
in two hours => 01-04 14:00
in half an hour => 01-04 12:30
in 3 days => 01-07
the day after tomorrow => 01-06
next Monday => 01-11
Friday next week => 01-15
a week tomorrow => 01-12
this weekend => 01-09..2027-01-10
on Saturday or Sunday => 01-09..2027-01-10
next weekend => 01-16..2027-01-17
on Christmas Day => 12-25
on New Year's Eve at 11 pm => 12-31 23:00
on Good Friday => 03-26
on Easter Monday => 03-29
on 25 December => 12-25
on the twenty fifth of December => 12-25
on Saturday, Dec 25th 2027 at 2pm => 12-25 14:00
on 25/12 => 12-25
on 2027-03-01 => 03-01
on the 3rd => 02-03
on the 9th of this month => 01-09
the 9th of next month => 02-09
in July => 07-01..2027-07-31
"""


@pytest.mark.parametrize("line", TIMES.strip().splitlines())
def test_times_are_read(line):
    words, _, plain = line.partition(" => ")
    assert moments.resolve(read_time(words), MONDAY_NOON) == f"2027-{plain}"


@pytest.mark.parametrize(
    "words", ["on my birthday", "last Friday", "the Friday after next", "Monday or Friday", "at 99"]
)
def test_what_cannot_be_read_is_not_guessed(words):
    assert read_time(words) is None


def test_holidays_and_nights_are_the_towns_own():
    small_hours = Clock("America/New_York", datetime(2027, 1, 10, 0, 30))
    assert moments.resolve(read_time("tonight at 1"), small_hours) == "2027-01-09 25:00"
    assert moments.resolve(read_time("Thanksgiving"), small_hours) == "2027-11-25"
    assert moments.resolve(read_time("Thanksgiving"), MONDAY_NOON) is None
    athens = Clock("Europe/Athens", MONDAY_NOON.at)
    assert moments.resolve(read_time("Easter Sunday"), athens) == "2027-05-02"
    assert moments.resolve(read_time("30 February"), MONDAY_NOON) is None


@given(st.lists(st.sampled_from(sorted({*TIMES.split(), "0", "24", "9999", "²"})), max_size=8))
def test_any_words_give_a_plain_value_or_none(words):
    if plain := moments.resolve(read_time(words) or "", MONDAY_NOON):
        assert moments.span(plain, MONDAY_NOON) and when(plain) != "then"


@pytest.mark.parametrize(
    ("hours", "words"),
    [
        ("24/7", "It is open every day around the clock."),
        ("it opens from 9am to 5:30 pm", "It is open from 9 am to 5:30 pm."),
        ("it opens whenever the tide is out", "It opens whenever the tide is out."),
        ("We take Mondays off", 'Its hours are given as "We take Mondays off".'),
        ("Mo-Su 12:00-late", "It is open every day from noon, with no set closing time."),
        ("Mo off", "It is closed on Monday."),
        (
            "Mo-Su 11:30-22:00; Fr,Sa 11:30-24:00; PH off",
            "It is open Sunday to Thursday from 11:30 am to 10 pm, and on Friday and Saturday from "
            "11:30 am to midnight. It is closed on public holidays.",
        ),
        (
            "Apr-Oct: Tu-Su sunrise-(sunset-00:30); Dec 24,Dec 25 off; Mo[1] 10:00-12:00",
            "It is open from April to October, Tuesday to Sunday, from sunrise to 30 minutes "
            "before sunset. It is closed on 24 December and 25 December. It is open on the first "
            "Monday of the month from 10 am to noon.",
        ),
        (
            "We-Sa Jan 12:00-15:30",
            'Its hours are given as "Wednesday to Saturday January noon to 3:30 pm".',
        ),
    ],
)
def test_hours_are_told_in_words(hours, words):
    assert tell_hours("it", hours) == words
