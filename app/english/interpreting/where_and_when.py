"""Where a visitor wants a venue to be, and when open."""

from app.english.interpreting import references
from app.english.interpreting.search import Search
from app.english.interpreting.tagged import Tagged
from app.english.reading.times import read_time
from app.understanding.tagger import Role, Span
from cicerone.acts import Act, wish_act
from tourist_db.geography import ME, NEAREST
from tourist_db.meaning import kinds
from tourist_db.moments import NOW
from tourist_db.town import VenueSet
from tourist_db.vocabulary import NEAR, OPEN, ORDER, PLACE

NEAREST_WORDS = frozenset({"nearest", "closest"})
_ABOUT_HOURS = frozenset({"open", "opens", "opened", "closed", "close", "closes", "shut", "late"})


def add_place(search: Search, span: Span) -> None:
    said, town = search.said, search.town
    senses = [sense for sense in search.said.senses(span) if sense.values]
    if references.is_the_town(said, span) and not town.map.is_region:
        return
    if acts := references.place_of(said, span):
        search.acts += acts
    elif span.concept == "centre" and town.map.centre and not town.map.is_region:
        search.acts.append(Act("inform", ORDER, "nearest"))
    elif (
        _names_a_landmark(said, span)
        and (near := references.landmark_of(said, span))
        and town.can_place(near)
    ):
        search.acts.append(Act("inform", NEAR, near))
    elif senses and all(sense.slot == "food" for sense in senses):
        search.acts += said.acts("inform", "food", senses[0].values)
    elif senses and senses[0].slot == "area" and town.can_search("area"):
        search.acts += said.acts("inform", "area", senses[0].values)
    elif references.is_the_town(said, span):
        return
    elif town.map.is_region and span.concept != "centre":
        search.acts.append(Act("inform", PLACE, said.phrase(span)))
    else:
        search.note(said.quote(span), "place")


def _names_a_landmark(said: Tagged, span: Span) -> bool:
    """Whoever is "in Argentina" is not beside a venue that has that word in its name."""
    whole = any(mention.sense.source == "whole" for mention in said.names(span))
    listed = any(sense.slot == NEAR for m in said.phrases(span) for sense in (m.sense, *m.rivals))
    return whole or listed or said.before(span) != ["in"] or "the" in said.words_of(span)


def add_landmark(search: Search, span: Span) -> None:
    said, town = search.said, search.town
    for sense in search.said.senses(span):
        if sense.slot == "area" and sense.source == "reference" and said.venue:
            search.acts += said.acts("inform", "area", sense.values)
            return
    unplaced = span.concept == "me" and not said.state.position  # "I'm at the Eel. What's near?"
    if (
        (
            span.concept == "it"
            or "there" in said.words_of(span)
            or (unplaced and references.untagged_venue(said))
        )
        and not said.has_venue
        and (meant := references.place_meant(said, span))
    ):
        (add_place if meant.role == Role.PLACE else add_landmark)(search, meant)
        return
    near = references.landmark_of(said, span)
    if span.concept in ("me", "it") and (search.wants(NEAR) or _has_landmark(search.said, span)):
        return  # the "nearest" of "the nearest pub to the castle"
    if span.concept and Act("reqalts", ORDER, "closer") in search.acts:
        return
    placed = near is not None and (near == ME or town.can_place(near))
    listed = near in town.ontology.values.get(NEAR, ())
    has_area = any(sense.slot == "area" and sense.values for sense in search.said.senses(span))
    places = [] if (span.concept and not has_area) or listed else references.place_of(said, span)
    if places and (not placed or places[0].slot == "area"):
        search.acts += places
        return
    if near and placed and town.can_search(NEAR):
        nearest = not NEAREST_WORDS.isdisjoint(said.words) and not listed
        search.acts.append(Act("inform", NEAR, NEAREST + near if nearest else near))
    elif (venue := town.landmark(near or "") or said.venue) and span.concept == "it":
        search.acts += said.acts("inform", "area", tuple(venue.values("area")[:1]))
    elif not search.wants(NEAR):
        search.note(near or said.phrase(span), "near")


def add_time(search: Search, spans: list[Span], venues: VenueSet) -> None:
    said = search.said
    words = [word for span in spans for word in said.words_of(span)]
    when = read_time(words) or read_time(said.words_of(spans[0]))
    when = when or (NOW if spans[0].concept == "now" else None)
    known = search.town.known(OPEN) & venues
    asked = not _ABOUT_HOURS.isdisjoint(said.words)
    lodgings = kinds.for_need("sleep", search.town).venues(search.town)
    if said.state.speaks_of_events and not search.acts and not search.sought.kinds:
        search.acts.append(Act("inform", OPEN, when or " ".join(words)))
    elif when and known and (asked or known & ~lodgings):
        search.acts += open_at(when)
    elif asked:
        search.acts.append(Act("request", OPEN, when or " ".join(words)))


def open_at(when: str) -> list[Act]:
    """The wish beside the slot lets a venue of unknown hours do, where none is known to be open."""
    return [Act("inform", OPEN, when), wish_act("open then", "time")]


def _has_landmark(said: Tagged, besides: Span) -> bool:
    spans = (span for clause in said.clauses for span in clause.spans if span != besides)
    return any(span.role == Role.LANDMARK and span.concept != "me" for span in spans)
