"""Which venue, and which place, some words point at."""

from operator import itemgetter

from rapidfuzz import fuzz, process

from app.english.interpreting import landmarks
from app.english.interpreting.landmarks import HERE
from app.english.interpreting.tagged import Tagged
from app.english.reading.name_index import words_of
from app.english.words import FUNCTION_WORDS, bare, capitalised, english
from app.english.writing.wording import KIND_SLOTS
from app.understanding.mentions import REFERENCE, Sense
from app.understanding.tagger import Clause, Role, Span
from cicerone.acts import ERRAND, MAX_VALUE, OUT_OF_SCOPE, TOWN_QUESTION, Act, canonical
from tourist_db import wants
from tourist_db.geography import ME
from tourist_db.meaning.kinds import called
from tourist_db.venue import Venue
from tourist_db.vocabulary import NEAR, PLACE

POSITIONS = {"first": "1", "second": "2", "third": "3", "last": "last"}
LIKE_A_NAME = 86
"""Of 100: how like a venue's name the visitor's words must be spelled."""
MAX_NAME_WORDS = 8
_VISITOR = frozenset({"me", "us", "here", "i", "we", "im", "my", "our"})
_BOUND_FOR = frozenset({"in", "to", "through", "around", "visiting", "near"})
_WAY = frozenset({"directions", "way", "get", "getting"})
_THE_TOWN = frozenset({"town", "city", "area", "here", "around", "region", "country", "village"})


def names_a_venue(said: Tagged, span: Span) -> bool:
    """Whether a span is a name, though it may be tagged as something else: "Pizza Express"."""
    if _the_one(said, span):
        return True
    if span.role == Role.VENUE:
        return bool(venue_names(said, span)) or not _is_plain(said, span)
    if span.role in (Role.LANDMARK, Role.UNWANTED, Role.TIME) or place_of(said, span):
        return False
    for mention in said.names(span):
        whole = mention.sense.source == "whole" or said.words_of(span) == bare(said.text)
        several = (
            mention.end - mention.start > 1 or said.words[mention.start] not in english().known
        )
        covers = mention.start <= span.start + 1 and span.end <= mention.end
        if whole and covers and (several or not span.concept) and span.role != Role.ASKED:
            return True
        if mention.sense.source == "whole" and mention.end - mention.start > 1 and covers:
            return True
    return False


def venue_acts(said: Tagged, span: Span) -> list[Act]:
    """The acts that turn to the venue that a span speaks of; none for the one under discussion."""
    if said.has_venue and not span.concept and _kind_in(said, span) and _is_plain(said, span):
        return _by_kind(said, span)
    if names := venue_names(said, span):
        here = said.venue and canonical(said.venue.name) in names
        return [] if here else said.acts("inform", "name", names)
    if span.concept in POSITIONS:
        return said.acts("inform", "name", (REFERENCE + POSITIONS[span.concept],))
    if span.concept == "kind":
        return _by_kind(said, span)
    only_names = all(other.role == Role.VENUE for clause in said.clauses for other in clause.spans)
    if only_names and said.text.islower() and FUNCTION_WORDS.isdisjoint(said.words):
        return []  # more likely a slip of the hand than a name
    return [Act("inform", "name", said.phrase(span).removeprefix("the "))]


def venue_names(said: Tagged, span: Span) -> tuple[str, ...]:
    """The names that a span may be, the pointer "the other one" among them."""
    if met := _the_one(said, span):
        return met
    mentions = sorted(said.names(span), key=lambda mention: mention.sense.source == "reference")
    if span.concept in ("kind", *POSITIONS):
        mentions = [m for m in mentions if m.sense.source != "word"]
    words = [word for word in said.words_of(span) if word != "the"][:MAX_NAME_WORDS]
    for mention in mentions:
        part_of_a_name = mention.sense.source == "reference" and not span.concept and words[1:]
        if part_of_a_name and (spelled := _by_spelling(said, words)):
            return spelled
        own = {word for name in mention.values for word in bare(name)}
        beyond = set(words) - own - set(said.words[mention.start : mention.end]) - FUNCTION_WORDS
        if mention.sense.source != "part" or _only_kinds(said, span, beyond):
            return mention.values
    if span.concept in POSITIONS or not words:
        return ()
    return _among_met(said, words) or (() if span.concept else _by_spelling(said, words))


def venue_meant(said: Tagged, acts: list[Act]) -> Venue | None:
    """The venue that is under discussion once these acts have been taken in, if that is known."""
    for act in reversed(acts):
        if act.slot == "name" and act.act == "inform":
            bearers = said.town.names.get(act.value or "", ())
            return said.town.venues[bearers[0]] if bearers else None
        if act.slot == ERRAND:
            return None
    return said.venue


def place_of(said: Tagged, span: Span) -> list[Act]:
    """The acts for the parts of town, streets or towns that a span names, if the data has them."""
    words = said.words_of(span)
    whole = said.town.places.find(" ".join(words))
    for mention in said.phrases(span):
        for sense in (mention.sense, *mention.rivals):
            covers = mention.start <= span.start and span.end <= mention.end
            if sense.slot == "area" and sense.values and (covers or not whole):
                pointing = sense.source == "reference"
                if pointing or sense.values[0] in said.town.ontology.values.get("area", ()):
                    return said.acts("inform", "area", sense.values)
    if whole:
        return [Act("inform", PLACE, whole)]
    if span.role != Role.PLACE:
        return []
    runs = (words[at : at + size] for size in (3, 2, 1) for at in range(len(words) - size + 1))
    found = (said.town.places.find(" ".join(run)) for run in runs if _is_telling(run))
    return [Act("inform", PLACE, place) for place in found if place][:1]


def is_the_town(said: Tagged, span: Span) -> bool:
    """Whether a span means the whole town: "in town", or its own name."""
    words = [word for word in said.words_of(span) if word not in FUNCTION_WORDS]
    own = bare(said.town.name)
    initials = "".join(word[0] for word in words)
    if _THE_TOWN.union(own).issuperset(words) or [initials] == own:
        return True
    return "".join(words) in "".join(own) and len("".join(words)) > 3


def landmark_of(said: Tagged, span: Span) -> str | None:
    """The value of `near` for a span. It may be one that the town can't place."""
    here = ME if said.state.position else HERE
    if spot := landmarks.event_spot(
        said.town, said.state, said.words_of(span), span.concept == "it"
    ):
        return spot
    if span.concept == "it" and said.venue:
        return said.town.near_want(said.venue)
    if span.concept in ("me", "it") or _VISITOR.issuperset(said.words_of(span)):
        own_place = here == ME or not _VISITOR.isdisjoint(said.words_of(span))
        return here if own_place or not said.venue else said.town.near_want(said.venue)
    start = span.start - (said.words[span.start - 1 : span.start] in (["the"], ["my"], ["our"]))
    words = said.words[start : span.end]
    listed = (s for m in said.phrases(span) for s in (m.sense, *m.rivals) if s.slot == "near")
    if sense := next((sense for sense in listed if sense.values), None):
        return sense.values[0]
    mine = not _VISITOR.isdisjoint(words)
    names = () if mine or _is_plain(said, span) else venue_names(said, span)
    for act in said.acts("inform", "name", names)[:1] if names else ():
        name = act.value or ""
        if bearers := said.town.names.get(name):
            return said.town.near_want(said.town.venues[bearers[0]])
    kind = _kind_in(said, span)
    met = landmarks.spoken_of(said.town, kind, said.state) if kind else []
    near = said.state.errand.want(NEAR)
    searched_near = said.town.landmark(near) if isinstance(near, str) else None
    if searched_near and not met and words[-1] in bare(searched_near.name):
        met = [searched_near]  # "the castle", after a search near Ross Castle
    venue = met[-1] if met else None if mine else landmarks.best_known(said.town, kind, words)
    own_words = " ".join("your" if word in ("my", "our") else word for word in words)
    return said.town.near_want(venue) if venue else own_words[:MAX_VALUE]


def earlier_venue(said: Tagged, clause: Clause, or_current: bool = False) -> Span | None:
    """Where a question says "the hotel" of one that was spoken of, however that is tagged."""
    for mention in said.phrases(clause):
        definite = said.words[mention.start - 1 : mention.start] in (["the"], ["that"], ["our"])
        if definite and mention.values and mention.slot in (*KIND_SLOTS, "food"):
            met = landmarks.spoken_of(said.town, mention.sense, said.state)
            if met and (or_current or said.venue not in met):
                return Span(mention.start, mention.end, Role.VENUE, "kind", 1.0)
    return None


def way_to(said: Tagged, clause: Clause) -> list[Act] | None:
    """ "How do I get to the station?" is not answered by the address of the venue on offer."""
    words = said.words
    asks_the_way = not _WAY.isdisjoint(said.words_of(clause)) and "from" not in words
    asks_the_way &= "directions" in words or any(s.concept == "distance" for s in clause.spans)
    for span in clause.spans if asks_the_way else ():
        lead = words[max(span.start - 2, 0) : span.start + 1 + 2 * (span.role == Role.ASKED)]
        is_place = span.concept in ("", "kind") or span.role == Role.KIND
        if is_place and "to" in lead and "the" in lead and not venue_names(said, span):
            kind = _kind_in(said, span)
            if kind and landmarks.spoken_of(said.town, kind, said.state):
                return None
            if venue := landmarks.best_known(said.town, kind, said.words_of(span)):
                return [Act("inform", "name", canonical(venue.name)), Act("request", "address")]
            asked = Act("request", TOWN_QUESTION, said.quote(clause))
            return [Act("request", OUT_OF_SCOPE, "directions"), asked]
    return None


def untagged_venue(said: Tagged) -> Span | None:
    """A venue that a question's turn names in passing: "We're off to Kalpna. Is it open?"."""
    for clause in said.clauses:
        for mention in said.names(clause):
            touching = [s for s in clause.spans if s.start < mention.end and mention.start < s.end]
            pointing = (
                mention.sense.source == "reference" and "the" in said.words[: mention.end][-3:]
            )
            plain = mention.sense.source == "whole" or (pointing and not touching)
            plain &= not said.town.places.find(" ".join(said.words[mention.start : mention.end]))
            if plain and all(span.role in (Role.ASKED, Role.WISH) for span in touching):
                return Span(mention.start, mention.end, Role.VENUE, "", 1.0)
    return None


def place_meant(said: Tagged, span: Span) -> Span | None:
    """What "around there" points at, where no venue has been offered: a place named just before."""
    for at in reversed(range(span.start)):
        found = said.spotter.lexicon.place_at(said.words, at)
        if (
            found
            and _is_telling(said.words[at : found[0]])
            and said.words[at - 1] in FUNCTION_WORDS
        ):
            return Span(at, found[0], Role.PLACE, "", 1.0)
    earlier = [m for m in said.mentions if m.end <= span.start and m.values]
    mention = next((m for m in earlier[::-1] if m.slot in ("area", "near", "name")), None)
    return Span(mention.start, mention.end, Role.LANDMARK, "", 1.0) if mention else None


def untagged_place(said: Tagged) -> list[Act]:
    """Among many towns, "we're staying in Wexford" says where to look, though it is background."""
    words, found = said.words, []
    unplaced = not said.state.errand.want(PLACE)
    for at in range(1, len(words)) if said.town.map.is_region else ():
        bound_for = words[at - 1] in _BOUND_FOR
        named = unplaced and words[at] in capitalised(said.text) and words[at - 1] != "from"
        place = said.spotter.lexicon.place_at(words, at) if bound_for or named else None
        if place and _is_telling(words[at : place[0]]):
            found.append((not bound_for, place[1].values[0]))
    return [Act("inform", PLACE, min(found, key=itemgetter(0))[1])] if found else []


def _kind_in(said: Tagged, span: Span) -> Sense | None:
    return next(
        (s for s in said.senses(span) if s.values and s.slot in (*KIND_SLOTS, "food")), None
    )


def _by_kind(said: Tagged, span: Span) -> list[Act]:
    """ "The hotel" is the last hotel, whatever has been offered since."""
    kind = _kind_in(said, span)
    met = landmarks.spoken_of(said.town, kind, said.state) if kind else []
    if said.venue in met or (said.has_venue and not met and span.role == Role.VENUE and not kind):
        return []
    if met:
        return [Act("inform", ERRAND, canonical(met[-1].name))]
    venue = landmarks.best_known(said.town, kind, said.words_of(span))
    if venue and not (kind and said.town.having(kind.slot, kind.values[0]).bit_count() > 1):
        return [Act("inform", "name", canonical(venue.name))]
    return said.acts("inform", kind.slot, kind.values) if kind and not said.has_venue else []


def _the_one(said: Tagged, span: Span) -> tuple[str, ...]:
    ends_so = not {"one", "ones"}.isdisjoint(said.words[span.end - 1 : span.end + 1])
    is_one = ends_so and "the" in said.words[: span.start + 1]
    return _among_met(said, said.words_of(span)) if is_one else ()


def _among_met(said: Tagged, words: list[str]) -> tuple[str, ...]:
    """ "The Cherry Hinton one": the one venue spoken of with such a name, place or food."""
    state = said.state
    met = list(filter(None, map(said.town.venue, (*state.offered, *state.listed))))
    names = {canonical(venue.name) for venue in met}
    if wants.constrains(sought := state.errand.want("name")) and not wants.is_exclusion(sought):
        names.update(wants.values_of(sought))
    clues = [word for word in words if word not in FUNCTION_WORDS and word != "ones"]
    picked = [name for name in names if clues and set(clues).issubset(bare(name))]
    if not picked and clues:
        there = said.town.having("food", " ".join(clues))
        if place := said.town.places.find(" ".join(clues)):
            there |= said.town.having(PLACE, place)
        picked = list({canonical(v.name) for v in met if said.town.set_of_ids([v.id]) & there})
    return (picked[0],) if len(picked) == 1 else ()


def _by_spelling(said: Tagged, words: list[str]) -> tuple[str, ...]:
    """The names that hold all these words or, failing that, are spelled nearly as they are."""
    clues = [word for word in words if word not in FUNCTION_WORDS]
    bearers = sorted((said.spotter.names.bearers.get(word, ()) for word in clues), key=len)
    rarest = next(filter(None, bearers), ())
    holding = [name for name in rarest if set(clues).issubset(bare(name))]
    if 0 < len(holding) <= 3:
        return tuple(holding)
    near = {name: " ".join(words_of(name)) for names in bearers for name in names}
    found = process.extractOne(" ".join(words), near, scorer=fuzz.ratio, score_cutoff=LIKE_A_NAME)
    return (found[2],) if found else ()


def _is_plain(said: Tagged, span: Span) -> bool:
    """Whether a span tagged as a name is better read as a place, or as a kind or a cuisine."""
    if span.concept:
        return False
    phrases = [mention for mention in said.phrases(span) if mention.values]
    covered = sum(mention.end - mention.start for mention in phrases) >= len(said.words_of(span))
    return covered or bool(said.town.places.find(said.phrase(span)))


def _only_kinds(said: Tagged, span: Span, words: set[str]) -> bool:
    """Whether these words only say what or where a venue is: "the Gonville *hotel*"."""
    known = {w for m in said.phrases(span) for w in said.words[m.start : m.end]}
    return all(
        word in known or called([word], said.town) or word in english().everyday for word in words
    )


def _is_telling(words: list[str]) -> bool:
    return len(words) > 1 or words[0] not in english().everyday
