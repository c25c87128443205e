"""Checks the tagger's spans against their own words, before they are interpreted."""

from dataclasses import replace

from app.english.interpreting.tagged import Tagged
from app.understanding.tagger import Clause, Role, Span
from tourist_db.meaning.concepts import WISHES
from tourist_db.meaning.terms import terms

MAX_SPANS = 16
_CONTACT = ("phone", "postcode", "website", "email")


def checked_clauses(said: Tagged) -> list[Clause]:
    """The clauses, with no more spans than a visitor can mean, and none that says nothing."""
    kept, room = [], MAX_SPANS
    for clause in said.clauses[:MAX_SPANS]:
        spans = [span for span in clause.spans if not _is_empty(said, span)]
        kept.append(replace(clause, spans=[_checked(said, span) for span in spans[:room]]))
        room -= len(kept[-1].spans)
    return kept


def _is_empty(said: Tagged, span: Span) -> bool:
    """A mere article, or "the one" that is then named."""
    named_next = said.words[span.end : span.end + 1] in (["called"], ["named"])
    return {"the", "a", "an", "one" * named_next}.issuperset(said.words_of(span))


def _checked(said: Tagged, span: Span) -> Span:
    if span.concept in WISHES and _is_only_alike(said, span):
        return replace(span, concept="")
    if span.role == Role.ASKED and span.concept in ("kind", "name", "description"):
        # The last word heads the phrase: "the hotel's number" asks for no kind of place.
        head = [m for m in said.phrases(span) if m.end == span.end and not m.values]
        if head and head[0].slot in _CONTACT:
            return replace(span, concept=head[0].slot)
    return span


def _is_only_alike(said: Tagged, span: Span) -> bool:
    """A garden is like a place to sit outdoors, but tables on the pavement are no garden."""
    rules, own = WISHES[span.concept], set(terms(said.phrase(span)))
    alike = own.intersection(terms(" ".join(rules.like)))
    usual = [set(terms(phrase)) for phrase in rules.terms]
    return bool(alike) and not any(phrase <= own and alike <= phrase for phrase in usual)
