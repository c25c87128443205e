"""Whom to turn to: the tourist office, the emergency services, and a venue for a booking."""

from collections.abc import Mapping, Sequence

from app.dialogue.state import Question
from app.english.writing.opening_hours import tell_hours
from app.english.writing.wording import join, title
from tourist_db.office import emergency_number
from tourist_db.town import Town
from tourist_db.venue import Venue


def emergency(town: Town) -> str:
    number = emergency_number(town.office, town.timezone)
    ring = f"Ring {number} now for" if number else "Ring the local emergency number now for"
    return f"{ring} an ambulance, the police or the fire service. I can't call for help myself."


def person(town: Town) -> str:
    office = town.office
    if not office:
        return (
            "I'm an automatic guide, and I'm afraid I have no number for the staff here. "
            "A tourist office or your hotel's reception can help you in person."
        )
    text = f"You can talk to someone at {office.name or 'the tourist office'}: {_ways(town)}."
    return f"{text} {tell_hours('it', office.hours)}" if office.hours else text


def _ways(town: Town) -> str:
    office = town.office
    ways = {"ring": office.phone, "write to": office.email, "call in at": office.address}
    return join([f"{way} {detail}" for way, detail in ways.items() if detail], "or")


def with_person(town: Town, text: str) -> str:
    """A reply with the ways to reach the office, unless it gives one already."""
    office = town.office
    if not office or (office.phone or office.email or office.address or "") in text:
        return text
    return f"{text} To ask a person at the tourist office, {_ways(town)}."


def how_to_book(venue: Venue, answers: Mapping[Question, Sequence[str]]) -> str:
    """What follows "I can't make bookings, "."""
    name, phones = title(venue.name), answers.get(("phone", None))
    for (slot, _), values in answers.items():
        if slot != "phone" and values:
            way = f"try the website of {name}," if slot == "website" else f"book {name} at"
            ring = f", or ring them on {join(phones, 'or')}" if phones else ""
            return f"but you can {way} {values[0]}{ring}"
    if phones:
        return f"but you can ring {name} on {join(phones, 'or')}"
    return f"and I have no phone number for {name}"
