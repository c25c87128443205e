"""What's on, in words. Every fact is the listing's own."""

from datetime import date, datetime, timedelta

from app.dialogue.events_told import EventsTold
from app.english.writing.times import clock_time, day_name, on_day, when
from app.english.writing.wording import join, quality, sentence, title
from tourist_db import moments
from tourist_db.events.editing import venue_of
from tourist_db.events.programme import Showing
from tourist_db.events.subjects import is_free
from tourist_db.events.timing import is_all_day
from tourist_db.town import Town

BRIEF, FULL = 200, 600
"""Characters of a description: at first, and when asked for."""


def tell_events(town: Town, told: EventsTold) -> str:
    now = town.clock.now()
    if told.outcome == "details":
        return _details(town, told, now)
    opening = _opening(town, told, now.date())
    if not told.showings:
        return opening
    first, *others = told.showings
    parts = [opening, _event(town, first, now), _price(first, named=True), _described(first, BRIEF)]
    text = " ".join(filter(None, parts))
    if others:
        briefly = [f"{s.entry.event.title}{_where(town, s)} {_when(s, now)}" for s in others]
        text += f" {'So might' if told.outcome == 'may fit' else 'There is also'} {join(briefly)}."
    return text + " There is more, if you ask." * told.more


def _opening(town: Town, told: EventsTold, today: date) -> str:
    """What has to be owned up to before any event is named."""
    search = told.search
    if not town.programme.entries:
        return "I'm afraid I have no listings of events. I can find you places to go, though."
    is_dated = moments.span(search.when or "", town.clock) is not None
    unread = "I couldn't tell which day you mean. " * bool(search.when and not is_dated)
    places = [
        f"at {title(want)}" if slot == "name" else quality(slot, [want], "and")
        for slot, want in search.places.items()
    ]
    scope = " ".join([*places, when(search.when or "", today) if is_dated else "coming up"])
    nothing = "nothing" if told.is_first else "nothing else"
    subject = search.subject.removeprefix("any ").removeprefix("for ")
    about = f' for "{subject}"' if subject else ""
    none = f"{unread}I know of {nothing}{about} {scope}"
    return {
        "fit": unread.strip(),
        "may fit": f"{unread}I have {nothing} clearly listed{about} {scope}, but this might suit.",
        "later": f"{none}. Here is the next.",
        "other": f"{none}. Other things are on, though.",
        "none": f"{none}.",
    }[told.outcome]


def _event(town: Town, showing: Showing, now: datetime) -> str:
    time = _when(showing, now)
    where = _where(town, showing) or " on" * (not time.startswith("on "))
    return sentence(f"{showing.entry.event.title} is{where} {time}.")


def _where(town: Town, showing: Showing) -> str:
    venue = venue_of(town, showing.entry)
    place = title(venue.name) if venue else showing.entry.event.place
    return f" at {place}" if place else ""


def _when(showing: Showing, now: datetime) -> str:
    start, end, today = showing.when.start, showing.when.end, now.date()
    day, all_day = on_day(start.date(), today), is_all_day(showing.entry.event)
    if not showing.has_times:
        last = (end - timedelta(minutes=1)).date()
        if last == start.date():
            return day
        ends = "today" if last == today else day_name(last, today)
        ends += "" if all_day else f" at {_clock(end)}"
        if start <= now:
            return f"until {ends}" if last > today or not all_day else "today, its last day"
        begins = day.removeprefix("on ") + ("" if all_day else f" at {_clock(start)}")
        return f"from {begins} to {ends}"
    if start < now:
        return f"now, from {_clock(start)} to {_clock(end)}"
    return (
        f"{day} from {_clock(start)} to {_clock(end)}"
        if end > start
        else f"{day} at {_clock(start)}"
    )


def _clock(moment: datetime) -> str:
    return clock_time(moment.hour * 60 + moment.minute)


def _price(showing: Showing, named: bool) -> str:
    """`named`: the reply has just named the event."""
    event = showing.entry.event
    if is_free(event):
        return sentence(f"{'it' if named else event.title} is free.")
    whose = "" if named else f" for {event.title}"
    return f"The price{whose} is {event.price.rstrip('.')}." if event.price else ""


def _described(showing: Showing, longest: int) -> str:
    """The description's first sentences, as many as fit."""
    text = " ".join((showing.entry.event.description or "").split())
    if len(text) > longest:
        whole, stop, _ = text[:longest].rpartition(". ")
        text = whole if stop else text[:longest].rpartition(" ")[0] + "\u2026"
    return text and sentence(text) + "." * (text[-1] not in ".!?\u2026")


def _details(town: Town, told: EventsTold, now: datetime) -> str:
    [showing] = told.showings
    event, fields = showing.entry.event, told.fields or ["time", "price", "description"]
    names = {
        "price": "the price",
        "description": "any more",
        "url": "a website",
        "place": "the place",
    }
    facts = {
        "time": _event(town, showing, now),
        "place": event.place and _event(town, showing, now),
        "price": _price(showing, named=fields[0] == "time"),
        "description": _described(showing, FULL),
        "url": event.url and f"The website for {event.title} is {event.url}",
    }
    said = list(dict.fromkeys(filter(None, (facts[field] for field in fields))))
    if unknown := [names[field] for field in told.fields if not facts[field]]:
        said.append(f"I'm afraid I don't know {join(unknown, 'or')} for {event.title}.")
    return " ".join(said)
