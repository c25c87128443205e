"""Lets the notes of the venue under discussion correct the parser, which has not read them.

"Is it good value?" may be parsed as a request for the price, and "is the front desk open?" as the
name of a place. Where a note surely answers the words, they were a question about that venue.
"""

from collections.abc import Sequence

from app.dialogue.state import DialogueState
from cicerone.acts import (
    IN_OWN_WORDS,
    OUT_OF_SCOPE,
    QUESTION,
    TOWN_QUESTION,
    Act,
    ScoredActs,
    canonical,
)
from cicerone.wire.turns import Utterance
from tourist_db.notes import finding
from tourist_db.notes.likeness import Query
from tourist_db.notes.terms import WEAK, holds, word_lists, words_of
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import NEAR, OPEN

WORDS_KEPT = 200
"""Characters, from the end of the turn."""
MAY_BE_MISREAD = frozenset({"inform", "request", "confirm", "deny", "ack", "affirm", "thankyou"})
NEVER_MISREAD = frozenset({"events", "plan", "match-list", "match-count", "errand", "distance"})
VAGUE_FIELDS = frozenset({"type", "stars", "description", "food", "compare"})
"""What a question is taken to ask for when its real subject is unknown to the parser."""


def consult(
    n_best: list[ScoredActs] | None, said: Utterance, state: DialogueState, town: Town
) -> list[ScoredActs] | None:
    """The N-best list of acts, put right where the notes know better."""
    if not n_best or said.slu is not None:
        return n_best
    n_best = [_without_small_talk(entry) for entry in n_best]
    venue = town.venue(state.venue)
    if venue is None or not town.notes.about(venue.id):
        return n_best
    acts, words = n_best[0].acts, said.asr[0].text if said.asr else said.text or ""
    kept = _compatible(acts, venue, town, words)
    if kept is None or (kept == acts and any(act.slot in IN_OWN_WORDS for act in acts)):
        return n_best
    query = Query(words, venue.name)
    # "Is there parking?" is for the field alone, and "is the parking free?" is not.
    fields = sum(act.act in ("request", "confirm") for act in kept if act.slot not in IN_OWN_WORDS)
    says_more = query.seeks_opinions or (query.weights > WEAK).sum() > fields
    if not says_more or not finding.is_surely_answered(town, venue, words):
        return n_best
    kept = [act for act in kept if act.slot not in IN_OWN_WORDS]
    return [ScoredActs([*kept, Act("request", QUESTION, words[-WORDS_KEPT:])])]


def _without_small_talk(entry: ScoredActs) -> ScoredActs:
    """Of several questions, "quick question" and "let me write that down" are none."""
    asked = [act for act in entry.acts if act.slot in IN_OWN_WORDS]
    if len(asked) < 2:
        return entry
    idle = [act for act in asked if not _is_question(act.value or "")]
    if len(idle) == len(asked):
        return entry
    return ScoredActs([act for act in entry.acts if act not in idle], entry.confidence)


def _is_question(text: str) -> bool:
    query = Query(text)
    is_asked = "?" in text or not word_lists().openers.isdisjoint(query.words)
    return bool(query.subjects.any() or (is_asked and query.terms))


def _compatible(acts: Sequence[Act], venue: Venue, town: Town, text: str) -> list[Act] | None:
    """The acts that hold if the turn is a question about the venue. None if it can't be one."""
    lists, words, kept = word_lists(), words_of(text), []
    if "?" not in text and lists.openers.isdisjoint(words):
        return None
    points_at_it = holds(words, lists.pointing) or holds(words, [" ".join(words_of(venue.name))])
    for act in acts:
        slot, value = act.slot or "", canonical(act.value or "")
        if act.act not in MAY_BE_MISREAD or slot in NEVER_MISREAD:
            return None
        if slot == OUT_OF_SCOPE:
            if value != "other":
                return None
        elif act.act in ("request", "confirm"):
            is_told = slot in venue.facts and slot not in VAGUE_FIELDS
            kept += [act] if is_told or slot in (OPEN, QUESTION, TOWN_QUESTION) else []
        elif slot == "name":
            if value in town.names and value != canonical(venue.name):
                return None
        elif act.act in ("inform", "deny"):
            is_elsewhere = slot in (NEAR, "area", "place", "order") and value != canonical(
                venue.name
            )
            if is_elsewhere or holds(words, lists.seeking):
                return None
            if not (points_at_it or slot.startswith("wish")):
                return None
    return kept
