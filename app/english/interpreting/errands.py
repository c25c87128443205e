"""Sorts what a turn seeks into errands, and gives the acts of each."""

from dataclasses import replace

from app.english.interpreting import references
from app.english.interpreting.corrections import corrected
from app.english.interpreting.refusals import drop, refuse
from app.english.interpreting.search import Search
from app.english.interpreting.tagged import Tagged
from app.english.interpreting.where_and_when import add_landmark, add_place, add_time
from app.english.interpreting.wishes import add_wish
from app.understanding.tagger import Clause, Role, Span
from cicerone.acts import Act
from tourist_db import wants
from tourist_db.town import VenueSet

_JOINTS = frozenset({"and", "also", "then", "plus"})
_BY_ROLE = {
    Role.KIND: Search.add_kind,
    Role.WISH: add_wish,
    Role.UNWANTED: refuse,
    Role.DROPPED: drop,
    Role.PLACE: add_place,
    Role.LANDMARK: add_landmark,
}


def errand_acts(said: Tagged, spans: list[Span], clauses: list[Clause]) -> list[Act]:
    """The acts of each errand, with `also` between them."""
    spans = [part for span in spans for part in corrected(said, span)]
    starts = {clause.start for clause in clauses}
    plans = any(clause.intent == "plan" for clause in clauses)
    groups: list[list[Span]] = []
    for span in spans:
        gap = range(min(groups[-1][-1].end, span.start), span.start + 1) if groups else range(0)
        joined = any(at in starts or said.words[at] in _JOINTS for at in gap)
        adjacent = len(gap) == 2 and gap[0] not in starts and gap[1] not in starts
        new_stop = plans and span.role == Role.KIND and "or" not in said.before(span, 2)
        if (
            not groups
            or new_stop
            or (joined and not adjacent and "or" not in said.words[gap[0] : gap[-1]])
        ):
            groups.append([])
        groups[-1].append(span)
    errands: list[list[Span]] = []
    scope = 0
    for group in groups:
        own = _search(said, group).own_scope() if groups[1:] else 0
        if not errands or (own and scope and (plans or _are_apart(own, scope))):
            errands.append([])
            scope = own
        errands[-1] += group
        scope = scope or own
    if errands[1:] and "both" in said.words:  # "a grill and a pub, both in Palermo"
        shared = [span for span in errands[-1] if "both" in said.words[: span.start]]
        shared = [span for span in shared if span.role != Role.KIND]
        errands[:-1] = [[*errand, *shared] for errand in errands[:-1]]
    acts = [act for errand in errands for act in (Act("also"), *_search(said, errand).finish())]
    return acts[1:]


def _are_apart(some: VenueSet, others: VenueSet) -> bool:
    """Whether two searches are for different places, though a few venues may suit both."""
    return 2 * (some & others).bit_count() < min(some.bit_count(), others.bit_count())


def _search(said: Tagged, spans: list[Span]) -> Search:
    search = Search(said)
    # What a wish means depends on the kind of place: parking is a slot only for hotels.
    for span in sorted(spans, key=lambda span: span.role != Role.KIND):
        if span.role == Role.VENUE and _is_of_another_kind(search, span):
            add_landmark(search, replace(span, role=Role.LANDMARK))
        elif span.role == Role.VENUE:
            # Beside a kind or a cuisine, a word that is no venue's name is most likely no name.
            plain = said.quote(span).islower() and not references.venue_names(said, span)
            beside = any(other.role in (Role.KIND, Role.WISH, Role.PLACE) for other in spans)
            stray = plain and beside and not span.concept
            search.acts += [] if stray else references.venue_acts(said, span)
        elif span.role in _BY_ROLE:
            _BY_ROLE[span.role](search, span)
    if times := [span for span in spans if span.role == Role.TIME]:
        add_time(search, times, search.kinds().venues(said.town) or search.scope())
    return search


def _is_of_another_kind(search: Search, span: Span) -> bool:
    """In "I'm at King's College and need a bed", the college is what to be near."""
    names = references.venue_names(search.said, span)
    sought = search.sought.kinds.venues(search.town)
    named = search.town.having("name", wants.any_of(names)) if names else 0
    return bool(sought and named and not sought & named)
