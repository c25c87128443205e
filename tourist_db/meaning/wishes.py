"""How venues stand to a wish that is no slot: they meet it, they don't, or we can't tell.

Only the wish's own terms, stated of the venue, meet it. Likeness of meaning only ranks.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec import Struct

from cicerone.arrays import Floats, Indices
from tourist_db import bitsets, wants
from tourist_db.bitsets import VenueSet
from tourist_db.meaning import kinds
from tourist_db.meaning.concepts import OWN_WORDS, WISHES, Concept
from tourist_db.meaning.likeness import ALIKE, WORD_VECTORS, vector
from tourist_db.meaning.passages import Passage, PassageIndex, Source, Texts, head_term, passages
from tourist_db.meaning.terms import DENIED, terms
from tourist_db.notes.listing import stated
from tourist_db.notes.note import Note
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import OPEN

Status = Literal["met", "unmet", "unknown"]

UNCHECKABLE = frozenset({"place", "near", "amount", "order", "time"})
"""Concepts of what the parser has found that the town's data can't decide."""
_ALLOWING = frozenset({"access", "accessible", "allowed", "friendly", "option", "welcome"})
MAX_TERMS = 6
SAME_WORD, SAME_START = 0.75, 5
"""Words this alike, that share this many first letters, are forms of one: kayak, kayaking."""
FIT_OF_LIKENESS, FIT_OF_GIST, FIT_OF_KIND, FIT_OF_PROSE = 0.45, 0.4, 0.4, 0.9
"""The most that a venue gains by like words, a like gist, a kind that suits, and its prose."""
UNLIKE_GIST, LIKE_GIST = 0.2, 0.55
"""The cosines between which a venue's gist counts for more and more."""
SHARE_OF_COGNATE = 0.7
"""For a word that only starts alike, as in another language: natural, naturales."""
SOME_BEARING = 0.2
WORTH_QUOTING = 0.45
"""The fit from which a sentence is quoted, though it settles nothing."""


class Wish(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something asked of a venue that is no slot, in the visitor's words: "nut-free"."""

    words: str
    wanted: bool = True
    """False for what is to be avoided: "no loud music"."""
    concept: str = ""
    """Its name in `data/concepts.toml`, if it is a common wish."""

    @property
    def rules(self) -> Concept:
        return WISHES.get(self.concept, OWN_WORDS)

    def is_about(self, slot: str) -> bool:
        """Whether a want of this slot says the same, or overrules it."""
        if self.rules.prices or self.concept == "amount":
            return slot in ("pricerange", "price")
        if self.concept in ("food", "cuisine"):
            return slot == "food"
        if self.concept == "time":
            return slot == OPEN
        if self.concept in ("place", "near"):
            return slot in ("area", "place", "near")
        return self.is_named_by(slot)

    def is_named_by(self, slot: str) -> bool:
        """Whether a yes-or-no slot is this very wish: "car park" is, "valet parking" is not."""
        own = set(terms(slot)) - _ALLOWING
        return any(set(terms(term)) == own for term in self.rules.terms)


@dataclass(slots=True, frozen=True)
class Settlement:
    """A wish against all the venues of a town."""

    met: VenueSet = 0
    unmet: VenueSet = 0
    fit: Floats | None = None
    """For each venue, from 0 to 1; None where all are alike."""
    refused: VenueSet = 0
    """Those of `unmet` whose own FAQ or notice says so."""


@dataclass(slots=True, frozen=True)
class Standing:
    """A wish against one venue."""

    wish: Wish
    status: Status
    passage: Passage | None = None
    """What decides it or, where it is unknown, comes closest."""
    note: Note | None = None
    """The FAQ or notice that decides it, if no fact does."""


@dataclass(slots=True, frozen=True)
class _Evidence:
    """The passages that affirm and deny what is wished for, and how like it each passage is."""

    affirming: Indices
    denying: Indices
    likeness: Floats


def settle(town: Town, wish: Wish) -> Settlement:
    """A wish against all the venues of a town."""
    settled = town.part(Texts).remembered(wish, lambda: _settle(town, wish))
    if not town.notes or wish.concept in (*UNCHECKABLE, "hint", "kind"):
        return settled
    # A note is weaker than a fact, but an edit of the notes leaves the town's index as it is.
    noted = stated(town, _noted_words(wish))
    has, lacks = town.set_of_ids(noted.affirmed), town.set_of_ids(noted.denied)
    met, unmet = (has, lacks) if wish.wanted else (lacks, has)
    refused, unmet = unmet, unmet | settled.unmet
    return Settlement((settled.met | met) & ~unmet, unmet, settled.fit, refused)


def _noted_words(wish: Wish) -> str:
    return wish.rules.terms[0] if wish.rules.terms else wish.words


def _settle(town: Town, wish: Wish) -> Settlement:
    index = None if wish.concept in UNCHECKABLE or wish.rules.prices else town.part(Texts).index()
    has, lacks = _by_slots(town, wish.rules)
    if index is None:
        return Settlement(has, lacks) if wish.wanted else Settlement(lacks, has)
    found, count = _evidence(index, wish), len(town.venues)
    weights = np.zeros((2, max(count, index.venue_count)))
    for row, numbers in enumerate((found.affirming, found.denying)):
        np.maximum.at(weights[row], index.owners[numbers], index.sources[numbers] + 1)
    pro, contra = weights[:, :count]
    has = (has | bitsets.of_flags(pro > contra)) & ~(lacks := bitsets.of_flags(contra > pro))
    if not wish.wanted:
        return Settlement(lacks, has)
    fit = np.zeros(weights.shape[1])
    alike = np.flatnonzero(found.likeness)
    np.maximum.at(fit, index.owners[alike], FIT_OF_LIKENESS * found.likeness[alike])
    fit = fit[:count]
    if (
        not (wish.rules.terms or wish.rules.strict)
        and (gists := town.part(Texts).gists) is not None
    ):
        likeness = (gists[:count] @ vector(wish.words) - UNLIKE_GIST) / (LIKE_GIST - UNLIKE_GIST)
        fit[: len(gists)] += FIT_OF_GIST * likeness.clip(0, 1)
    suits = np.zeros(count)
    for rank, kind in enumerate(wish.rules.suits):
        suited = bitsets.indices(_of_kinds(town, [kind]))
        suits[suited] = np.maximum(suits[suited], 1 - rank / len(wish.rules.suits))
    fit += FIT_OF_KIND * suits
    fit[bitsets.indices(has)] = 1
    fit[pro == Source.PROSE + 1] = FIT_OF_PROSE
    if wish.concept == "hint":
        return Settlement(fit=fit)
    return Settlement(has, lacks, fit if fit.any() else None)


def bears_on(town: Town, subject: str, venues: VenueSet) -> bool:
    """Whether any of these venues is like enough to a subject to be worth offering for it."""
    fit = settle(town, Wish(subject, concept="topic")).fit
    return fit is not None and bool(fit[bitsets.indices(venues)].max(initial=0) >= SOME_BEARING)


def standing(town: Town, venue: Venue, wish: Wish) -> Standing:
    """How one venue stands to a wish, read from the venue itself."""
    yes: Status = "met" if wish.wanted else "unmet"
    no: Status = "unmet" if wish.wanted else "met"
    own = town.set_of_ids([venue.id])
    if wish.concept in UNCHECKABLE:
        return Standing(wish, "unknown")
    has, lacks = _by_slots(town, wish.rules)
    if wish.rules.prices:
        return Standing(wish, yes if has & own else no if lacks & own else "unknown")
    said = list(passages(venue))
    found = _evidence(PassageIndex([venue]), wish)
    verdicts = [(said[n], no) for n in found.denying] + [(said[n], yes) for n in found.affirming]
    passage, status = max(verdicts, key=lambda verdict: verdict[0].source, default=(None, yes))
    if town.notes and not (passage and passage.source == Source.FACT):
        noted = stated(town, _noted_words(wish))
        for notes, verdict in ((noted.denied, no), (noted.affirmed, yes)):
            if venue.id in notes:
                return Standing(wish, verdict, note=notes[venue.id])
    if passage:
        return Standing(wish, status, passage)
    if has & own:
        return Standing(wish, yes)
    closest = int(found.likeness.argmax())
    return Standing(
        wish, "unknown", said[closest] if found.likeness[closest] >= WORTH_QUOTING else None
    )


def _by_slots(town: Town, rules: Concept) -> tuple[VenueSet, VenueSet]:
    """The venues that have, and that lack, what is wished for by their price range or kind."""
    if rules.prices:
        has = town.having("pricerange", wants.any_of(rules.prices))
        return has, town.known("pricerange") & ~has
    return _of_kinds(town, rules.suits) if rules.by_kind else 0, 0


def _of_kinds(town: Town, words: Sequence[str]) -> VenueSet:
    return kinds.called(words, town).venues(town)


def _evidence(index: PassageIndex, wish: Wish) -> _Evidence:
    rules, own = wish.rules, terms(wish.words)[:MAX_TERMS]
    phrases = [terms(phrase) for phrase in rules.terms]
    affirming = [index.holding(*phrase) for phrase in (*phrases, *map(terms, rules.also))]
    denying = [index.holding(*(DENIED + term for term in phrase)) for phrase in phrases]
    likeness: Floats = np.zeros(len(index.owners))
    if phrases:
        for term in terms(" ".join(rules.like)):
            likeness[index.holding(term)] = 0.9 * WORTH_QUOTING
    elif own:
        likeness, whole = _coverage(index, own, by_meaning=not rules.strict)
        affirming.append(whole)
        denying.append(index.holding(*(DENIED + term for term in own)))
    pro, contra = (np.concatenate([index.holding(), *found]) for found in (affirming, denying))
    if wish.concept == "kind":
        # A name or a fact says what a place is. Castle Galleries is no castle.
        named = index.holding(*map(head_term, own[-1:]))
        pro = np.concatenate([named, pro[index.sources[pro] == Source.FACT]])
    if rules.strict:
        likeness[pro] = 1
        pro = pro[index.sources[pro] == Source.FACT]
    return _Evidence(pro, contra, likeness)


def _coverage(index: PassageIndex, own: Sequence[str], by_meaning: bool) -> tuple[Floats, Indices]:
    """How much of these terms' meaning each passage holds, and the passages that hold them all."""
    count = len(index.owners)
    covered, stated, total = np.zeros(count), np.zeros(count, np.int8), 0.0
    for term in own:
        best = np.zeros(count)
        for alike in reversed(WORD_VECTORS.alike(term) if by_meaning else []):
            same = alike.similarity >= SAME_WORD and term[:SAME_START] == alike.word[:SAME_START]
            share = 1 if same else 0.4 + 0.5 * (alike.similarity - ALIKE) / (1 - ALIKE)
            holders = index.holding(alike.word)
            best[holders] = np.maximum(best[holders], share)
        for cognate in index.starting_like(term) if by_meaning else ():
            holders = index.holding(cognate)
            best[holders] = np.maximum(best[holders], SHARE_OF_COGNATE)
        best[index.holding(term)] = 1
        rarity = math.log(2 + count / (1 + np.count_nonzero(best == 1)))
        covered += rarity * best
        stated += best == 1
        total += rarity
    return covered / total, np.flatnonzero(stated == len(own))
