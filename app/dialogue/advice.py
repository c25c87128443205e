"""The direct requests that the office's knowledge answers: a question, a person, a booking."""

from app.dialogue import moves
from app.dialogue.belief.observation import LIKELY
from app.dialogue.moves import Move
from app.dialogue.questions import tell
from app.dialogue.situation import Situation
from app.dialogue.state import Question
from cicerone.acts import IN_OWN_WORDS, OUT_OF_SCOPE, QUESTION, Act
from tourist_db.venue import Venue

EMERGENCY, PERSON, BOOKING = "emergency", "person", "booking"
MAYBE_AN_EMERGENCY = 0.3
"""Giving the number needlessly costs little."""
BOOKING_LINKS = ("booking url", "booking link", "booking", "bookings", "reservations", "tickets")


def raise_alarm(now: Situation) -> Move | None:
    if now.observation.questions.get((OUT_OF_SCOPE, EMERGENCY), 0.0) < MAYBE_AN_EMERGENCY:
        return None
    return Move("emergency", [Act("canthelp", OUT_OF_SCOPE, EMERGENCY)])


def refer_to_office(now: Situation) -> Move | None:
    if now.observation.questions.get((OUT_OF_SCOPE, PERSON), 0.0) < LIKELY:
        return None
    return Move("person", [Act("inform" if now.town.office else "canthelp", OUT_OF_SCOPE, PERSON)])


def handle_service(now: Situation) -> Move | None:
    """A service that a guide doesn't give. A note may say where to get it, or a venue take it."""
    if (request := now.observation.request_for(OUT_OF_SCOPE)) is None:
        return None
    if request.value == BOOKING:
        names_venue = now.matches and (now.fits or not now.askable)
        venue = now.best(now.candidates)[0] if names_venue else None
    else:
        venue = now.venue if now.fits else None
    told = [tell(now, question, venue) for question in _in_own_words(now)]
    told = [each for each in told if each.quotes and not each.is_opinion]
    if told and request.value != BOOKING:
        return Move("advise", [each.act for each in told], told=told)
    move = decline(now, request.value, venue)
    move.told = told
    move.acts += [each.act for each in told]
    return move


def decline(now: Situation, service: str | None, venue: Venue | None) -> Move:
    """A venue can take the booking that a guide cannot."""
    move = Move("decline", [])
    if venue and service == BOOKING:
        link = booking_link(venue)
        move = moves.answer(now, venue, [(slot, None) for slot in (link, "phone") if slot])
    move.kind = "decline"
    move.acts.insert(0, Act("canthelp", OUT_OF_SCOPE, service))
    return move


def booking_link(venue: Venue) -> str | None:
    """The slot that holds where to book online or, failing that, the website."""
    links = (slot for slot in BOOKING_LINKS if venue.first(slot).startswith(("http", "www.")))
    return next(links, "website" if "website" in venue.facts else None)


def answer_question(now: Situation) -> Move | None:
    """Answer a question about the town, or about the venue that the turn leads to."""
    if not now.observation.wordings or not (asked := _in_own_words(now)):
        return None
    chance = now.observation.chance_of
    searches = max(chance("inform"), chance("deny")) >= LIKELY and bool(now.goal)
    about_venue = any(slot == QUESTION for slot, _ in asked)
    if chance("reqalts") >= LIKELY and now.fits and now.matches != now.current:
        return moves.offer(now, now.alternative(), now.questions, "offer_another")
    if searches and not now.fits and now.candidates:
        venue = now.best(now.candidates)[0]
        by_name = about_venue and "name" in now.goal
        return (moves.answer if by_name else moves.offer)(now, venue, now.questions)
    if searches and not now.fits:
        move = moves.no_match(now)
        looked_up = [tell(now, question, None) for question in asked if question[0] != QUESTION]
        move.told = [told for told in looked_up if told.quotes]
        move.acts += [told.act for told in move.told]
        return move
    if now.venue and (about_venue or len(now.questions) > len(asked)):
        return moves.answer(now, now.venue, now.questions)
    told = [tell(now, question, now.venue) for question in asked]
    return Move("advise", [each.act for each in told], told=told)


def _in_own_words(now: Situation) -> list[Question]:
    chances = now.observation.questions
    return [q for q in now.questions if q[0] in IN_OWN_WORDS and chances.get(q, 0.0) >= LIKELY]
