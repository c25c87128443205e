"""Which of a town's kinds of place some words seek: "a chemist", "see paintings", "a bite"."""

from dataclasses import dataclass, field, replace

from app.english.interpreting.tagged import Tagged
from app.english.words import english
from app.understanding.mentions import Sense
from app.understanding.tagger import Span
from cicerone.acts import Act, wish_act
from tourist_db.meaning import kinds
from tourist_db.meaning.concepts import SIGHT, WISHES
from tourist_db.meaning.kinds import KIND_SLOTS, Kinds
from tourist_db.meaning.likeness import vector
from tourist_db.meaning.terms import terms
from tourist_db.meaning.wishes import Wish, settle
from tourist_db.town import Town
from tourist_db.vocabulary import NEAR

SAME_KIND = 0.68
"""The least cosine between a visitor's words and a kind that they may stand for."""
SURE = 0.8
MAX_KINDS_COMPARED = 150
EVERYDAY_NEEDS = frozenset({"eat", "coffee", "drink", "sleep", SIGHT})
"""Any kind of place that meets one of these will do, whatever it was called."""
_ARTICLES = frozenset({"a", "an", "the", "any", "some", "nearest", "closest"})


@dataclass(slots=True, frozen=True)
class Sought:
    kinds: Kinds = field(default_factory=Kinds)
    named: bool = False
    """The visitor named the kind itself, and not a need that it meets."""
    lacking: bool = False
    """The town has none."""
    acts: list[Act] = field(default_factory=list)
    """What else the words ask: "a *science* museum"."""
    doubtful: bool = False
    """Only the tagger takes the words for a kind of place, and it is not sure of them."""

    def joined(self, other: "Sought", either: bool, town: Town) -> "Sought":
        """Of two kinds in one errand, both, or else the more exact: "a pub for lunch"."""
        own, new = self.kinds, other.kinds
        acts = self.acts + other.acts
        if own and new and either and own.slot == new.slot:
            both = replace(own, values=tuple(dict.fromkeys(own.values + new.values)))
            return Sought(both, self.named, self.lacking and other.lacking, acts)
        if not own or not new:
            return replace(self if own else other, acts=acts)
        if self.named != other.named:
            return self if self.named else other
        narrower = not other.lacking and not new.venues(town) & ~own.venues(town)
        return other if self.lacking or narrower else self


def sought_by(said: Tagged, span: Span) -> Sought:
    """Try the town's own words first, then the need that the tagger hears, then likeness."""
    town, phrase = said.town, said.phrase(span)
    senses = [s for s in said.senses(span) if s.values]
    held = [s for s in senses if s.source == "reference" or said.holds(s)]
    if not any(s.slot in KIND_SLOTS for s in held) and (own := kinds.called([phrase], town)):
        return Sought(own, named=True)
    if found := _by_lexicon(said, span, held):
        return found
    if not terms(phrase) and not span.concept:
        return Sought()
    kind = next((sense for sense in senses if sense.slot in KIND_SLOTS), None)
    if own := kinds.called([*terms(phrase), *(kind.values if kind else ())], town):
        return Sought(own, named=True)
    served = kinds.for_need(span.concept, town)
    if kind and kind.source == "exact" and not (served and kind.values[0] == "restaurant"):
        lacking = Sought(Kinds("type", kind.values), named=True, lacking=True)
        return _by_texts(town, kind.values[0]) or lacking
    if span.concept not in EVERYDAY_NEEDS and (like := _by_likeness(terms(phrase), town)):
        return Sought(like)
    if served:
        return _by_need(said, span, served)
    if found := _by_texts(town, said.quote(span)):
        return found
    if usual := (kind.values[0] if kind else kinds.usual(span.concept)):
        doubtful = not kind and span.confidence < SURE
        return Sought(Kinds("type", (usual,)), lacking=True, doubtful=doubtful)
    if _is_a_noun(said, span):
        return Sought(Kinds("type", (phrase,)), named=True, lacking=True, doubtful=True)
    return Sought(acts=[wish_act(said.quote(span), "pastime")])


def _is_a_noun(said: Tagged, span: Span) -> bool:
    """Whether a span names a kind of place, and not something to do."""
    words = said.words_of(span)
    after_article = not _ARTICLES.isdisjoint(said.words[max(span.start - 2, 0) : span.start])
    return len(words) < 3 and after_article and words[-1] in english().known


def _by_lexicon(said: Tagged, span: Span, senses: list[Sense]) -> Sought | None:
    town = said.town
    of_kinds = [sense for sense in senses if sense.slot in KIND_SLOTS]
    others = [s for s in senses if s.slot in ("food", "drinks", "pricerange", "stars")]
    if not of_kinds or "-free" in said.quote(span).lower():
        others = [sense for sense in others if sense.slot in ("food", "drinks")]
    acts = [act for sense in others for act in said.acts("inform", sense.slot, sense.values)]
    # A town may say for which meal a place is good.
    every = (sense for m in said.phrases(span) for sense in (m.sense, *m.rivals))
    own = [s for s in every if s.role == "other" and s.source == "exact" and s.slot != NEAR]
    acts += [Act("inform", s.slot, s.values[0]) for s in own[:1] if s.values and said.holds(s)]
    if not of_kinds:
        return Sought(acts=acts) if acts else None
    head = max(reversed(of_kinds), key=lambda sense: sense.source != "umbrella")
    before = said.words[span.start : min(mention.start for mention in said.phrases(span))]
    if head.source == "exact" and terms(" ".join(before)) and len(before) == 1:
        subject = "topic" if span.concept in ("museum", "art") else ""
        acts.append(wish_act(before[0], before[0] if before[0] in WISHES else subject))
    found = Kinds(head.slot, head.values)
    if head.source == "umbrella":
        found = kinds.for_need(span.concept or SIGHT, town) or found
    elif (sorts := kinds.called(head.values, town)).slot == head.slot:
        found = Kinds(head.slot, tuple(dict.fromkeys(head.values + sorts.values)))
    if not {"or", "and"}.isdisjoint(said.words_of(span)):
        rivals = [value for sense in of_kinds if sense.slot == found.slot for value in sense.values]
        found = replace(found, values=tuple(dict.fromkeys([*rivals, *found.values])))
    return Sought(found, head.source == "exact", acts=acts)


def _by_need(said: Tagged, span: Span, served: Kinds) -> Sought:
    """Past the kinds that surely serve a need, the words stay a wish that a venue must meet."""
    if served.sure and span.concept in EVERYDAY_NEEDS - {SIGHT}:
        return Sought(served)
    if served.sure:
        about = "topic" if span.concept == "museum" and len(said.words_of(span)) == 1 else "hint"
        return Sought(served, acts=[wish_act(said.quote(span), about)])
    if span.concept in WISHES:
        return Sought(served, acts=[wish_act(span.concept, span.concept)])
    return Sought(served, acts=[wish_act(kinds.usual(span.concept) or said.quote(span))])


def _by_texts(town: Town, words: str) -> Sought | None:
    """The venues whose names say that they are this: a castle whose type is `attraction`."""
    met = settle(town, Wish(words, concept="kind")).met & kinds.for_need(SIGHT, town).venues(town)
    types = tuple(kind for kind in town.ontology.types if town.having("type", kind) & met)
    return Sought(Kinds("type", types), True, acts=[wish_act(words, "kind")]) if met else None


def _by_likeness(words: tuple[str, ...], town: Town) -> Kinds:
    """The kind that one of these words is another form of, or another word for: "surf"."""
    known = [(slot, value) for slot in KIND_SLOTS for value in town.ontology.values.get(slot, ())]
    likeness = {
        kind: max(float(vector(kind[1]) @ vector(word)) for word in (*words[:3], " ".join(words)))
        for kind in known[:MAX_KINDS_COMPARED]
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return Kinds(best[0], (best[1],)) if best and likeness[best] >= SAME_KIND else Kinds()
