"""Turns a tagged utterance into acts, clause by clause."""

import re
from dataclasses import replace

from app.english.interpreting import references
from app.english.interpreting.checking import checked_clauses
from app.english.interpreting.errands import errand_acts
from app.english.interpreting.questions import FIELDS, Question
from app.english.interpreting.sought import sought_by
from app.english.interpreting.tagged import Tagged
from app.english.interpreting.where_and_when import open_at
from app.english.reading.times import read_time
from app.english.words import NUMBERS, capitalised, english, split
from app.understanding.language import Interpretation
from app.understanding.mentions import Mention
from app.understanding.scoring import COURTESIES
from app.understanding.tagger import Clause, Role, Span
from cicerone.acts import (
    COMPARE,
    DONTCARE,
    ERRAND,
    EVENTS,
    MATCH_COUNT,
    MATCH_LIST,
    OUT_OF_SCOPE,
    PLAN,
    QUESTION,
    THIS,
    TOWN_QUESTION,
    WISH,
    Act,
    canonical,
)
from tourist_db import wants
from tourist_db.meaning.concepts import WISHES
from tourist_db.meaning.terms import terms
from tourist_db.meaning.wishes import bears_on
from tourist_db.vocabulary import HOURS, OPEN, ORDER

PLAIN_ACTS = {
    "yes": "affirm", "no": "negate", "ok": "ack", "thanks": "thankyou", "bye": "bye",
    "hello": "hello", "repeat": "repeat", "restart": "restart", "help": "help",
}  # fmt: skip
SERVICES = {"book": "booking", "taxi": "taxi", "weather": "weather", "person": "person"}
SEEKING = frozenset({"find", "another", "list", "count", "back", "dontcare", "plan"})
PARTS_OF_DAY = ("morning", "afternoon", "evening")
COMPARED = {"cheaper": "price", "cheapest": "price", "cheap": "price", "closer": "distance"}
STILL_ABOUT_THE_VENUE = 0.25
"""A question with this much chance of being about the venue under discussion is taken to be."""
SURELY_BACKGROUND = 0.97
SURE_OF_A_PLAN = 0.7
_ANOTHER = re.compile(r"(\w+ ){1,3}another( one)?( in case| if|$| \?)")
"""With no noun after it, "another" means another venue."""
_WHERE = ("place", "area", "near", "name")
_FILLED_IN = ("type", "food", "area", "pricerange", "stars")
_ALSO_FACILITIES = ("toilet", "carpark", "luggage", "swim", "coffee", "drink", "shop", "cash")
_NOT_SCORED = ("ask", "town", "events", "plan", "compare", "emergency", "offtopic", *SERVICES)
"""Intents of which the n-gram model knows too little to be asked."""
_ELLIPSIS = frozenset(
    {"and", "what", "how", "about", "the", "one", "ones", "at", "for", "then", "?"}
)
_QUESTION_OPENERS = frozenset({
    "is", "are", "do", "does", "can", "could", "will", "would", "may", "has", "have", "what", "how",
})  # fmt: skip


def interpret(said: Tagged) -> Interpretation:
    clauses = [_settled(said, clause) for clause in checked_clauses(said)]
    intents = {clause.intent for clause in clauses}
    return Interpretation(
        _acts(said, clauses),
        [mention for mention in said.mentions if _is_accounted_for(said, mention, clauses)],
        is_search=intents <= {*SEEKING, *PLAIN_ACTS, "chat"} and intents != {"chat"},
        confidence=min((max(clause.intents.values()) for clause in clauses), default=0.0),
        marks_words=any(clause.spans or clause.intent in _NOT_SCORED for clause in clauses),
    )


def _acts(said: Tagged, clauses: list[Clause]) -> list[Act]:
    if any(clause.intent == "emergency" for clause in clauses):
        return [Act("request", OUT_OF_SCOPE, "emergency")]
    acts = errand_acts(said, [s for clause in clauses for s in _sought_in(said, clause)], clauses)
    seeks = (
        any(clause.intent == "find" for clause in clauses)
        or any(act.act == "inform" for act in acts)
        or (
            said.state.errand.slots and all(clause.intent in ("chat", "find") for clause in clauses)
        )
    )
    if seeks and not any(act.slot in _WHERE for act in acts):
        acts += references.untagged_place(said)
    acts += _instead(said, acts)
    for clause in clauses:
        acts += [act for act in _of_clause(said, clause, acts) if act not in acts]
    unknown_name = not said.town.having("name", said.state.errand.want("name"))
    if unknown_name and said.venue and acts and all(act.slot != "name" for act in acts):
        acts.insert(0, Act("inform", "name", DONTCARE))  # they have been told that there is none
    if _is_gibberish(said, acts):
        acts = [act for act in acts if act.slot is None]
    if substance := [act for act in acts if act.act not in COURTESIES]:
        return substance
    if not _is_english(said):
        return acts
    if any(clause.intent == "offtopic" for clause in clauses):
        return [Act("request", OUT_OF_SCOPE, "other")]
    return acts or ([Act("ack")] if len(said.words) > 3 else [])


def _instead(said: Tagged, acts: list[Act]) -> list[Act]:
    """Whoever turns down one area and then names another wants that one, however it is put."""
    areas = [act for act in acts if act.slot == "area"]
    last = next((m for m in said.mentions[::-1] if m.slot == "area" and m.values), None)
    if last is None or not areas or any(act.act != "deny" for act in areas):
        return []
    marked = any(s.start <= last.start < s.end for clause in said.clauses for s in clause.spans)
    return [] if marked else said.acts("inform", "area", last.values)


def _is_accounted_for(said: Tagged, mention: Mention, clauses: list[Clause]) -> bool:
    """Unless it plainly names a usual slot's value, an unmarked mention is taken for background."""
    if mention.values and (mention.slot not in _FILLED_IN or mention.values == ("free",)):
        return True
    if said.words[mention.start] not in split(said.text):
        return True  # its spelling was mended, perhaps wrongly
    for clause in clauses:
        if clause.start <= mention.start < clause.end:
            background = clause.background[
                mention.start - clause.start : mention.end - clause.start
            ]
            marked = any(s.start < mention.end and mention.start < s.end for s in clause.spans)
            return marked or min(background) >= SURELY_BACKGROUND
    return True


def _is_english(said: Tagged) -> bool:
    known = sum(word in english().known or not word.isalpha() for word in said.words)
    return known > len(said.words) / 2 and any(map(str.isalpha, said.words))


def _is_gibberish(said: Tagged, acts: list[Act]) -> bool:
    """Strange words, or nouns strung together, may be a dish if anything in town bears on them."""
    only_nouns = len(terms(said.text)) == len(said.words) > 2
    strung = only_nouns and [(act.slot, act.value) for act in acts] == [(WISH, said.text.lower())]
    known = (_is_english(said) and not strung) or said.mentions
    if known or any(act.slot == "name" for act in acts):
        return False
    return not bears_on(said.town, " ".join(said.words), said.town.everything)


def _settled(said: Tagged, clause: Clause) -> Clause:
    """The clause with its intent as it must be here: a question needs something to be about."""
    intent, spans = clause.intent, clause.spans
    named = any(references.names_a_venue(said, span) for span in spans)
    roles = {span.role for span in spans}
    words = said.words[clause.start : clause.end]
    asks = words[-1] == "?" or words[0] in _QUESTION_OPENERS
    if said.venue and asks and intent not in ("ask", "compare"):
        if clause.intents["ask"] >= STILL_ABOUT_THE_VENUE or _seeks_in_vain(said, clause):
            intent = "ask"
    elif intent == "ask" and not (said.has_venue or named or said.state.proposal):
        if roles & {Role.KIND, Role.WISH, Role.PLACE}:
            intent = "find"
    elif intent == "another" and not said.has_venue:
        intent = "find"
    if intent == "find" and (not {"where", "wheres"}.isdisjoint(words[:2]) or Role.ASKED in roles):
        # "Where's the bar?" is about the one that was offered.
        earlier = references.earlier_venue(said, clause, or_current=True)
        others = [s for s in spans if earlier and (s.end <= earlier.start or earlier.end < s.start)]
        if earlier and all(span.role == Role.ASKED for span in others):
            return replace(clause, intent="ask", spans=[earlier, *others])
    is_worded_so = asks or not _QUESTION_OPENERS.isdisjoint(words[:3]) or "if" in words
    if intent == "ask" and roles == {Role.WISH} and not is_worded_so and len(words) > 2:
        intent = "find"  # "and I must be able to get online"
    if len(words) == 1 and said.prompt.asked and intent == "list":
        intent = "find"  # a bare number answers the question
    whole_name = any(mention.sense.source == "whole" for mention in said.names(clause))
    if (intent == "town" and named) or (intent == "offtopic" and whole_name and len(words) < 7):
        intent = "ask"
    if intent == "ask" and said.state.speaks_of_events and roles == {Role.TIME}:
        intent = "find"  # "and on Sunday?"
    asked_hours = any(slot in (OPEN, HOURS) for slot, _ in said.state.last_questions)
    if intent == "find" and said.venue and asked_hours and roles == {Role.TIME}:
        intent = "ask"  # "what about tomorrow?"
    if intent == "ask" and _ANOTHER.match(" ".join(words)):
        return replace(clause, intent="another", spans=[])
    kinds = sum(span.role == Role.KIND for span in spans)
    if intent == "plan" and clause.intents["plan"] < SURE_OF_A_PLAN and kinds == 1:
        intent = "find"
    begun = said.has_venue or named or said.state.errand.slots
    if (
        not begun
        and not references.untagged_venue(said)
        and spans
        and all(_is_a_common_wish(span) for span in spans)
        and intent != "town"
    ):
        # "We don't eat meat" has nothing to ask about yet.
        return replace(clause, intent="find", spans=[replace(s, role=Role.WISH) for s in spans])
    if intent == "find" and roles == {Role.ASKED} and begun:
        intent = "ask"
    return replace(clause, intent=intent)


def _is_a_common_wish(span: Span) -> bool:
    return span.role == Role.ASKED and span.concept in WISHES and bool(WISHES[span.concept].strict)


def _seeks_in_vain(said: Tagged, clause: Clause) -> bool:
    """In a town that lists no toilets, "is there a toilet?" may as well be about the venue."""
    only_kind = [span.role for span in clause.spans] == [Role.KIND] and clause.intent == "find"
    facility = only_kind and clause.spans[0].concept in _ALSO_FACILITIES
    return facility and sought_by(said, clause.spans[0]).lacking


def _sought_in(said: Tagged, clause: Clause) -> list[Span]:
    """The spans that say what is sought."""
    spans = [span for span in clause.spans if span.role != Role.ASKED]
    if clause.intent == "plan":
        return [span for span in spans if span.role != Role.TIME]
    if clause.intent in (*SEEKING, "ok", "yes", "no", "chat"):
        return spans
    if clause.intent == "book":
        new = not said.venue or any(span.role == Role.VENUE for span in spans)
        return [s for s in spans if new and s.role != Role.TIME and s.concept != "amount"]
    return []


def _of_clause(said: Tagged, clause: Clause, before: list[Act]) -> list[Act]:
    """What a clause does, apart from saying what is sought."""
    intent = clause.intent
    asked = [span for span in clause.spans if span.role == Role.ASKED]
    if intent == "ask":
        return _question(said, clause, before)
    if intent in SERVICES:
        # A note may say where to get a taxi, or whether the venue takes bookings.
        about = QUESTION if intent == "book" else TOWN_QUESTION
        words = [] if intent == "person" else [Act("request", about, said.quote(clause))]
        return [Act("request", OUT_OF_SCOPE, SERVICES[intent]), *words]
    if intent == "town":
        return [Act("request", TOWN_QUESTION, said.quote(clause))]
    if intent == "compare":
        return _comparison(said, clause)
    if intent == "events":
        return _events(said, clause)
    acts = _plain(said, clause, before)
    if any(act.slot == OPEN for act in before):
        asked = [span for span in asked if span.concept != "hours"]
    if asked and intent in SEEKING:
        acts += Question(said, clause, None).acts(asked)
    elif (
        intent == "find"
        and [span.role for span in clause.spans] == [Role.VENUE]
        and (again := _same_again(said, clause))
    ):
        acts += again
    elif intent == "find" and said.words[clause.start] in ("where", "wheres"):
        acts += [Act("request", "address")] * any(act.slot == "name" for act in before)
    if intent == "find" and said.town.notes and _finds_no_such_kind(said, before):
        acts.append(Act("request", TOWN_QUESTION, said.quote(clause)))
    return acts


def _finds_no_such_kind(said: Tagged, acts: list[Act]) -> bool:
    kinds = [act.value or "" for act in acts if act.slot == "type" and act.act == "inform"]
    return bool(kinds) and not said.town.having("type", wants.any_of(kinds))


def _plain(said: Tagged, clause: Clause, before: list[Act]) -> list[Act]:
    words = said.words_of(clause)
    match clause.intent:
        case "another":
            return _another(said, before)
        case "list":
            counts = [NUMBERS.get(word, word) for word in words]
            free = (n for n in counts if n in map(str, range(2, 11)) and not _is_wanted(n, before))
            return [Act("request", MATCH_LIST, next(free, None))]
        case "count":
            return [Act("request", MATCH_COUNT)]
        case "plan":
            part = next((part for part in PARTS_OF_DAY if part in words), "day")
            days = [said.words_of(span) for span in clause.spans if span.role == Role.TIME]
            when = next(filter(None, map(read_time, days)), None)
            timed = open_at(when) if when and said.town.can_search(OPEN) else []
            return [*timed, Act("request", PLAN, part)]
        case "dontcare" if not clause.spans:
            waived = said.acts("inform", THIS, (DONTCARE,))
            waived = [
                Act(a.act, a.slot if a.slot != THIS else said.prompt.asked or THIS, a.value)
                for a in waived
            ]
            return [act for act in waived if all(act.slot != other.slot for other in before)]
        case "ok" if said.prompt.confirming or said.state.proposal:
            return [Act("affirm")]
        case "find" if not before and not clause.spans and said.venue is None:
            return [Act("request", "name")] if said.state.errand.slots else [Act("ack")]
    return said.acts(PLAIN_ACTS[clause.intent]) if clause.intent in PLAIN_ACTS else []


def _is_wanted(number: str, acts: list[Act]) -> bool:
    return any(act.value and act.value.lstrip("<=>") == number for act in acts)


def _another(said: Tagged, before: list[Act]) -> list[Act]:
    if any(act.slot in (ORDER, "name") and act.act != "deny" for act in before):
        return []
    errand = said.state.errand
    by_name = wants.constrains(errand.want("name")) and not errand.want("type")
    if said.venue and by_name and not any(act.slot in ("type", "food") for act in before):
        return [Act("inform", "type", canonical(said.venue.first("type"))), Act("reqalts")]
    return [Act("reqalts")]


def _question(said: Tagged, clause: Clause, before: list[Act]) -> list[Act]:
    if (way := references.way_to(said, clause)) is not None:
        return way
    spans = clause.spans
    named = [span for span in spans if references.names_a_venue(said, span)]
    settled = named or any(act.slot in ("name", ERRAND, "type", "food") for act in before)
    if not settled and (
        earlier := references.untagged_venue(said) or references.earlier_venue(said, clause)
    ):
        named = [earlier]
        spans = [s for s in spans if not (earlier.start <= s.start and s.end <= earlier.end)]
    rest = [span for span in spans if span not in named]
    if named and any(span.concept == "distance" for span in rest):
        # "How far is it from the Gonville?" is about it, and not about the Gonville.
        origins = [span for span in named if "from" in said.words[: span.start][-2:]]
        origin = origins[:1] if said.venue or named[1:] else []
        for span in origin or named[1:2]:
            named.remove(span)
            rest.append(replace(span, role=Role.LANDMARK, concept=""))
    acts = references.venue_acts(said, named[0]) if named else []
    if said.venue and _is_no_name(said, acts):
        # "Is there parking at the station?" is about no venue of ours, and asks for no other.
        return [Act("request", TOWN_QUESTION, said.quote(clause))]
    sought = any(act.act == "inform" and act.slot != "name" for act in before)
    if said.state.proposal and said.prompt.no_match and not (acts or sought or named):
        acts.append(Act("affirm"))  # whoever asks about what was put forward has accepted it
    venue = None if sought and not named else references.venue_meant(said, [*before, *acts])
    if named and not rest and (again := _same_again(said, clause)):
        return [*acts, *again]
    if named and not rest and not Question(said, clause, venue).named_fields():
        return [*acts, Act("request", "description")]
    return [*acts, *Question(said, clause, venue).acts(rest)]


def _same_again(said: Tagged, clause: Clause) -> list[Act]:
    """ "And the third?", "what about the Eel?": the last question, of another venue."""
    spans = clause.spans
    rest = (
        [*said.words[clause.start : spans[0].start], *said.words[spans[-1].end : clause.end]]
        if spans
        else []
    )
    elliptical = rest and _ELLIPSIS.issuperset(rest) and not {"and", "about"}.isdisjoint(rest)
    asked = said.state.last_questions if elliptical and said.venue else []
    return [Act("request", slot, about) for slot, about in asked]


def _is_no_name(said: Tagged, acts: list[Act]) -> bool:
    """Whether these acts turn to a venue that the town lacks, whose name is in plain lower case."""
    names = [act.value or "" for act in acts if act.slot == "name" and act.act == "inform"]
    unknown = bool(names) and not said.town.having("name", wants.any_of(names))
    words = names[0].split() if unknown else []
    plain = not capitalised(said.text).intersection(words[-1:]) and english().everyday.issuperset(
        words[-1:]
    )
    return unknown and plain and (len(words) == 1 or not said.text.islower())


def _comparison(said: Tagged, clause: Clause) -> list[Act]:
    named = [span for span in clause.spans if references.names_a_venue(said, span)]
    acts = []
    for span in named:
        names = references.venue_names(said, span)
        pointed = said.acts("inform", "name", names[:1]) if names else []
        acts += pointed or [a for a in references.venue_acts(said, span) if a.slot == "name"]
    concepts = [span.concept for span in clause.spans if span not in named and span.concept]
    by = next(
        (COMPARED.get(c) or FIELDS.get(c) for c in concepts if c in {*COMPARED, *FIELDS}), None
    )
    for span in clause.spans if by is None else ():
        if span.role in (Role.ASKED, Role.WISH):
            by = by or next((sense.slot for sense in said.senses(span)), None)
    landmarks = [span for span in clause.spans if span.role == Role.LANDMARK]
    landmarks = [s for s in landmarks if all(m.start >= s.start for m in said.names(s))]
    if landmarks and (near := references.landmark_of(said, landmarks[0])):
        return [*acts, Act("request", COMPARE, "distance"), Act("request", "distance", near)]
    return [*acts, Act("request", COMPARE, None if by == "description" else by)]


def _events(said: Tagged, clause: Clause) -> list[Act]:
    subjects = [s for s in clause.spans if s.role in (Role.WISH, Role.KIND)]
    times = [word for s in clause.spans if s.role == Role.TIME for word in said.words_of(s)]
    when = [Act("inform", OPEN, read_time(times) or " ".join(times))] if times else []
    return [*when, Act("request", EVENTS, " ".join(map(said.phrase, subjects)) or None)]
