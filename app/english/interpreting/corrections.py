"""Corrects a span's role where the town's own words, or a plain negation, leave no doubt.

The tagger knows no town, so it can take a street for a venue, or a venue for a dish.
"""

from dataclasses import replace

from app.english.interpreting import references
from app.english.interpreting.tagged import Tagged
from app.english.interpreting.where_and_when import NEAREST_WORDS
from app.english.words import NUMBERS
from app.english.writing.wording import KIND_SLOTS
from app.understanding.tagger import Role, Span
from tourist_db.meaning import kinds
from tourist_db.meaning.terms import terms
from tourist_db.vocabulary import PLACE

_WITHIN_A_WAIVER = frozenset({"need", "to", "have", "include", "be", "it", "any", "free", "a"})
_RUNS_ON = ("cheap", "parking", "wifi", "wheelchair", "dogs")
"""Concepts whose words the tagger may run into the kind of place that follows."""


def corrected(said: Tagged, span: Span) -> list[Span]:
    """The span as it must be meant: none if it says nothing, and two if it says two things."""
    words, before, role = said.words_of(span), said.before(span), span.role
    senses = said.senses(span)
    refusing = role in (Role.UNWANTED, Role.DROPPED)
    if before in (["in"], ["on"]) and not refusing and said.town.places.find(" ".join(words)):
        return [replace(span, role=Role.PLACE)]
    if role == Role.WISH and NEAREST_WORDS.issuperset(words) and not said.venue:
        return [replace(span, role=Role.LANDMARK, concept="me")]
    if role == Role.KIND and before == ["a"] and words in (["place"], ["spot"]):
        return []
    others = [s for clause in said.clauses for s in clause.spans if s != span]
    if role == Role.KIND and not (senses or terms(" ".join(words))) and others:
        return []
    if role == Role.KIND and span.concept == "carpark" and _seeks_more(said, others):
        return [replace(span, role=Role.WISH, concept="parking")]
    if (
        not {"star", "stars"}.isdisjoint(words[1:2])
        and (words[0] in NUMBERS or words[0].isdecimal())
        and not refusing
    ):
        span = replace(span, role=Role.WISH, concept="amount")
        return [span, *_kind_within(said, span)]
    if references.names_a_venue(said, span):
        return [replace(span, role=Role.VENUE)]
    if before == ["mind"] and any(sense.values for sense in senses):
        return [replace(span, role=Role.WISH)]  # not to mind Italian is to take it
    if role == Role.WISH and words[-2:] == ["no", "object"]:
        return [replace(span, role=Role.DROPPED, concept="price")]
    if role == Role.WISH and _is_not_needed(said.before(span, 6)):
        return [replace(span, role=Role.DROPPED)]
    if role == Role.WISH and _is_plainly_refused(said, span):
        return [replace(span, role=Role.UNWANTED)]
    if role == Role.VENUE:
        is_kind = any(sense.slot in KIND_SLOTS and sense.values for sense in senses)
        is_kind &= not references.place_of(said, span)
        return [replace(span, role=Role.KIND if is_kind else Role.PLACE)]
    if role in (Role.KIND, Role.WISH) and not span.concept:
        if _is_a_place(said, span):
            return [replace(span, role=Role.PLACE)]
        is_a_stop = any(clause.intent == "plan" for clause in said.clauses)
        if is_a_stop and kinds.called([said.phrase(span)], said.town):
            return [replace(span, role=Role.KIND)]
        if senses and all(sense.role == "amenity" for sense in senses):
            return [replace(span, role=Role.WISH)]
    return [span, *_kind_within(said, span)]


def _seeks_more(said: Tagged, others: list[Span]) -> bool:
    """Whether somewhere to park is asked of another place, and is no errand of its own."""
    wished = any(
        span.role in (Role.KIND, Role.WISH) and span.concept != "carpark" for span in others
    )
    is_named = any(mention.values == ("car park",) for mention in said.mentions)
    return wished and not (is_named or kinds.for_need("carpark", said.town))


def _is_a_place(said: Tagged, span: Span) -> bool:
    of_other_slots = any(s.values and s.slot not in ("area", PLACE) for s in said.senses(span))
    return not of_other_slots and bool(references.place_of(said, span))


def _is_not_needed(before: list[str]) -> bool:
    """Whether these words end as "it doesn't need to have" does."""
    at = next((n for n, word in enumerate(before) if word in ("dont", "doesnt")), len(before))
    return "need" in before[at:] and _WITHIN_A_WAIVER.issuperset(before[at + 1 :])


def _is_plainly_refused(said: Tagged, span: Span) -> bool:
    """Whether a facility or a cuisine comes straight after "without" or "anything but"."""
    for mention in said.phrases(span):
        lead = said.before(mention, 2)
        refused = lead[-1:] in (["without"], ["except"]) or lead == ["anything", "but"]
        if refused and (mention.sense.role == "amenity" or mention.slot == "food"):
            return True
    return False


def _kind_within(said: Tagged, span: Span) -> list[Span]:
    """A kind of place that has been run into a wish: "4 star *guesthouse*"."""
    for mention in said.phrases(span):
        ends_it = span.concept in _RUNS_ON and span.start < mention.start < mention.end == span.end
        is_kind = mention.slot in KIND_SLOTS and mention.sense.source == "exact" and mention.values
        is_facility = mention.values[:1] in (("car park",), ("toilet",))
        if (ends_it or span.concept in ("amount", "me")) and is_kind and not is_facility:
            return [Span(mention.start, mention.end, Role.KIND, "", span.confidence)]
    return []
