"""Checks the tagger's spans against their own words, before they are interpreted."""

from dataclasses import replace

from app.english.interpreting import references
from app.english.interpreting.costs import COMPARATIVES
from app.english.interpreting.tagged import Tagged
from app.english.reading.spotting import NEGATORS
from app.understanding.tagger import Clause, Role, Span
from tourist_db.meaning.concepts import WISHES
from tourist_db.meaning.terms import terms

MAX_SPANS = 16
_CONTACT = ("phone", "postcode", "website", "email")
_UNMISTAKABLE = (
    "parking", "wifi", "wheelchair", "vegan", "vegetarian", "halal", "kosher", "outdoors",
    "romantic", "quiet", "lively", "takeaway", "delivery",
)  # fmt: skip
"""The common wishes whose words mean nothing else in a search."""
_CONCEPT_OF_WORD = {term: name for name in _UNMISTAKABLE for term in WISHES[name].terms}


def checked_clauses(said: Tagged) -> list[Clause]:
    """The clauses, with no more spans than a visitor can mean, and none that says nothing."""
    kept, room = [], MAX_SPANS
    for clause in said.clauses[:MAX_SPANS]:
        spans = [span for span in clause.spans if not _is_empty(said, span)]
        spans = [_checked(said, span) for span in spans[:room]]
        if clause.intent == "find":
            missed = _missed_wishes(said, clause, spans)[: room - len(spans)]
            spans = sorted([*spans, *missed], key=lambda span: span.start)
        kept.append(_with_venue(said, replace(clause, spans=spans)))
        room -= len(kept[-1].spans)
    return kept


def _is_empty(said: Tagged, span: Span) -> bool:
    """A mere article, or "the one" that is then named."""
    named_next = said.words[span.end : span.end + 1] in (["called"], ["named"])
    return {"the", "a", "an", "one" * named_next}.issuperset(said.words_of(span))


def _checked(said: Tagged, span: Span) -> Span:
    if span.concept in WISHES and _is_only_alike(said, span):
        return replace(span, concept="")
    words = said.words_of(span)
    if span.concept in COMPARATIVES and words[-1] in COMPARATIVES and NEGATORS.isdisjoint(words):
        return replace(span, concept=words[-1])
    if span.role == Role.ASKED and span.concept in ("kind", "name", "description", *_CONTACT):
        # The last word heads the phrase: "the hotel's number" asks for no kind of place.
        fields = [mention for mention in said.phrases(span) if not mention.values]
        head = [mention for mention in fields if mention.end == span.end]
        if head and head[0].slot in _CONTACT and all(m.slot != span.concept for m in fields):
            return replace(span, concept=head[0].slot)
    return span


def _missed_wishes(said: Tagged, clause: Clause, spans: list[Span]) -> list[Span]:
    """Common wishes that the tagger merged into another span, and needs that it passed over."""
    found: dict[str, Span] = {}
    tagged = {span.concept for span in spans}
    for at in range(clause.start, clause.end):
        concept = _CONCEPT_OF_WORD.get(said.words[at])
        negated = not NEGATORS.isdisjoint(said.words[max(at - 4, clause.start) : at + 2])
        if concept is None or concept in tagged or negated:
            continue
        around = next((span for span in spans if span.start <= at < span.end), None)
        merged = around and around.role in (Role.WISH, Role.KIND) and around.concept
        if merged or (around is None and WISHES[concept].strict):
            found.setdefault(concept, Span(at, at + 1, Role.WISH, concept, 1.0))
    return list(found.values())


def _with_venue(said: Tagged, clause: Clause) -> Clause:
    """In "can I take photos in the Prado?", nothing is sought near the Prado: it is the subject."""
    places = [span for span in clause.spans if span.role != Role.ASKED]
    asked = [span for span in clause.spans if span.role == Role.ASKED]
    follows_on = said.state.last_questions and "about" in said.words_of(clause)
    if [span.role for span in places] != [Role.PLACE] or not (asked or follows_on):
        return clause
    [place] = places
    about_where = any(span.concept in ("distance", "area") for span in asked)
    if about_where or references.place_of(said, place) or not references.venue_names(said, place):
        return clause
    spans = [replace(s, role=Role.VENUE, concept="") if s is place else s for s in clause.spans]
    intent = "ask" if asked and clause.intent == "find" else clause.intent
    return replace(clause, intent=intent, spans=spans)


def _is_only_alike(said: Tagged, span: Span) -> bool:
    """A garden is like a place to sit outdoors, but tables on the pavement are no garden."""
    rules, own = WISHES[span.concept], set(terms(said.phrase(span)))
    alike = own.intersection(terms(" ".join(rules.like)))
    usual = [set(terms(phrase)) for phrase in rules.terms]
    return bool(alike) and not any(phrase <= own and alike <= phrase for phrase in usual)
