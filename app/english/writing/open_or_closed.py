"""Says whether a venue is open at some time, and what a visitor would ask next: until when."""

from datetime import timedelta

from app.english.writing.opening_hours import tell_hours
from app.english.writing.times import clock_time, on_day, when
from app.english.writing.wording import join, sentence
from tourist_db import moments, schedule
from tourist_db.closures import Closures
from tourist_db.moments import DAY, NOW, Span
from tourist_db.schedule import Minutes
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import HOURS

DAYS_AHEAD = 8
"""How far to look for the next opening."""


def open_or_closed(town: Town, venue: Venue, it: str, about: str | None) -> str:
    """`it` is the venue's name or that word, and `about` a value of `open`."""
    value = about or NOW
    today = town.clock.now().date()
    span, openings, index = (
        moments.span(value, town.clock),
        town.openings,
        town.index_of[venue.id],
    )
    asked = when(value, today)
    is_open = openings.is_open(index, span) if span else None
    if is_open is None or span is None:
        hours = "".join(f" {tell_hours('it', text)}" for text in venue.values(HOURS))
        doubt = _doubt(town, venue, span)
        return f"I'm afraid I don't know whether {it} is open {asked}.{doubt}{hours}"
    if span.days == 2 and span.is_whole_days:
        first, second = (str(Span(day)) for day in span.dates)
        return (
            f"{open_or_closed(town, venue, it, first)} {open_or_closed(town, venue, 'it', second)}"
        )
    if span.days > 1:
        told = f" {tell_hours('it', venue.first(HOURS))}" * (is_open and HOURS in venue.facts)
        return sentence(f"{it} is {'open at times' if is_open else 'closed'} {asked}.{told}")
    line = openings.timeline(index, span.day, DAYS_AHEAD)
    if is_open:
        holiday = "" if openings.notice(index, span.day) else _holiday(openings, venue, span)
        hours = _until(line, span.start) if span.is_instant else _that_day(openings, index, span)
        if hours and " between " in asked:
            hours = f": its hours then are{hours[1:]}"
        return sentence(f"{it} is open {asked}{hours}.{holiday}")
    opens = _first(line.possible, span.end)
    if opens is None or not line.sure >> opens & 1:
        return sentence(f"{it} is closed {asked}.")
    day = span.day + timedelta(opens // DAY)
    later = "" if day == span.day else f" {on_day(day, today)}"
    return sentence(f"{it} is closed {asked}, until {clock_time(opens)}{later}.")


def _doubt(town: Town, venue: Venue, span: Span | None) -> str:
    hours = schedule.read(venue.first(HOURS))
    in_doubt = (
        span and hours and hours.minds_holidays and town.openings.holidays.holds(span.day) is None
    )
    return " It may be a public holiday here." if in_doubt else ""


def _first(minutes: int, since: int) -> int | None:
    """The first minute of a set, from this one on."""
    rest = minutes >> since
    return since + (rest & -rest).bit_length() - 1 if rest else None


def _until(line: Minutes, minute: int) -> str:
    end = _first(~line.sure, minute)
    known = end is not None and end < minute + DAY and not line.possible >> end & 1
    return f", until {clock_time(end)}" if end and known else ""


def _that_day(openings: Closures, index: int, span: Span) -> str:
    """The stretches of the day that meet the span, where they are certain."""
    minutes = openings.on(index, span.day)
    if minutes.sure != minutes.possible:
        return ""
    stretches, end = [], 0
    while (start := _first(minutes.sure, end)) is not None:
        end = _first(~minutes.sure, start) or 0
        if start < span.end and span.start < end:
            all_day = end - start >= DAY
            stretches.append(
                "around the clock" if all_day else f"from {clock_time(start)} to {clock_time(end)}"
            )
    return f", {join(stretches)}" if stretches else ""


def _holiday(openings: Closures, venue: Venue, span: Span) -> str:
    """Few places keep their usual hours on Christmas Day, whatever they list."""
    hours = schedule.read(venue.first(HOURS))
    if hours is None or hours.minds_holidays or not (name := openings.holidays.name(span.day)):
        return ""
    return f" Those are its usual hours: they may differ for {name}, a public holiday."
