"""Finds where a sentence mentions a town's slots, values and venues.

What the visitor means by a mention (a wish, a refusal, a question, nothing) is the model's to say.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from app.english.reading.lexicon import IDIOM, Lexicon
from app.english.reading.names import INDEFINITE, NameMatch, Names
from app.english.reading.spelling import Speller
from app.english.words import (
    FUNCTION_WORDS,
    NUMBERS,
    PUNCTUATION,
    capitalised,
    english,
    split,
)
from app.understanding.mentions import Mention, Sense
from tourist_db.town import Town

NEGATORS = frozenset({
    "not", "no", "dont", "doesnt", "isnt", "arent", "cant", "wont", "wouldnt", "didnt", "never",
    "without", "except", "but", "nothing", "neither", "nor", "avoid", "hate", "dislike", "than",
    "instead", "besides", "apart", "excluding", "non", "none",
})  # fmt: skip
NAMING = frozenset({"called", "named"})
MAX_NUMBERS = 12
MAX_GAP = 5
"""The most words between two values of which either will do."""

_NUMBER_GAP = frozenset({"or", "to", "of", "is", "be", "should", "a", "at", "least", "plus", ","})
_AT_LEAST = re.compile(r"at least|minimum|or (more|better|higher|above)|and (up|above)|plus")


class Spotter:
    def __init__(self, town: Town) -> None:
        self.town, self.lexicon = town, town.part(Lexicon)
        self.names = Names(town)
        self.speller = Speller(self.lexicon.terms, self.names)
        self._numbers = frozenset((*NUMBERS, *map(str, range(100))))
        generic = {
            key
            for key, (sense, *_) in self.lexicon.senses.items()
            if sense.role in ("type", "area", "pricerange") and sense.source == "exact"
        }
        self._no_names = FUNCTION_WORDS | generic | {"food"}
        ordinary = english().everyday | self.lexicon.terms
        self._no_clues = self._no_names | (ordinary - NAMING).difference(self.names.bearers)

    def spot(self, text: str) -> tuple[list[str], list[Mention]]:
        """The words with their spelling mended, and the mentions in order, none overlapping."""
        words = self.speller.mend(split(text))
        mentions = self.mentions(words, capitalised(text))
        if mentions[1:]:
            mentions = _with_alternatives(words, _narrowed(words, mentions))
        return words, mentions

    def mentions(self, words: Sequence[str], capitals: frozenset[str]) -> list[Mention]:
        """Each phrase, name and number by itself."""
        mentions = self.phrases(words)
        if capitals or not self._no_clues.issuperset(words):
            mentions = self._with_names(words, mentions, capitals)
        if not self._numbers.isdisjoint(words):
            mentions = self._with_numbers(words, mentions)
        return mentions

    def phrases(self, words: Sequence[str]) -> list[Mention]:
        """At each place, the longest phrase of the lexicon."""
        prefixes, senses = self.lexicon.prefixes, self.lexicon.senses
        mentions, taken, count = [], 0, len(words)
        for start, key in enumerate(words):
            if start < taken or key not in prefixes:
                continue
            found, end = None, start + 1
            while key in prefixes:
                if key in senses:
                    found, taken = senses[key], end
                if end == count:
                    break
                key += words[end]
                end += 1
            if found and found[0] is not IDIOM:
                mentions.append(Mention(start, taken, found[0], found[1:]))
        return mentions

    def _with_names(
        self, words: Sequence[str], mentions: list[Mention], capitals: frozenset[str]
    ) -> list[Mention]:
        meanings = {at: m.sense for m in mentions for at in range(m.start, m.end)}
        matches = sorted(
            self.names.find(words, meanings), key=lambda m: (m.start - m.end, -m.whole)
        )
        for match in matches:
            start, end = match.start, match.end
            clashes = [m for m in mentions if m.start < end and start < m.end]
            if any(m.sense.role == "name" and m.values for m in clashes):
                continue
            if any(m.end - m.start > end - start for m in clashes):
                continue
            district = any(m.slot == "area" and (m.start, m.end) == (start, end) for m in clashes)
            if district and (not match.whole or words[start - 1 : start] == ["in"]):
                continue
            if source := self._evidence(words, match, meanings, capitals):
                named = Mention(start, end, Sense("name", match.names, "name", source))
                if self._goes_on(words, match, meanings, capitals):
                    other = Sense("name", (" ".join(words[start : end + 1]),), "name", source)
                    named = Mention(start, end + 1, other)
                mentions = _placed(named, mentions)
        return _with_branches(words, mentions)

    def _goes_on(
        self,
        words: Sequence[str],
        match: NameMatch,
        meanings: dict[int, Sense],
        capitals: frozenset[str],
    ) -> bool:
        """Whether the next word makes another name of it: "Abbey Mews" is no "Abbey Gallery"."""
        end = match.end
        if match.whole or end - match.start > 1 or end == len(words) or end in meanings:
            return False
        word = words[end]
        rare = word in english().known and word not in english().common
        return word not in FUNCTION_WORDS and word.isalpha() and (rare or word in capitals)

    def _evidence(
        self,
        words: Sequence[str],
        match: NameMatch,
        meanings: dict[int, Sense],
        capitals: frozenset[str],
    ) -> str | None:
        """How plainly these words are a name; None where they are better taken as plain words."""
        span = range(match.start, match.end)
        before = words[max(match.start - 2, 0) : match.start]
        content = [at for at in span if words[at] not in FUNCTION_WORDS]
        free = [words[at] for at in content if at not in meanings]
        indefinite = not INDEFINITE.isdisjoint(before[-1:])
        capital = any(words[at] in capitals for at in span if at not in meanings or len(span) > 1)
        extent = "whole" if match.whole else "part"
        if not NAMING.isdisjoint(before):
            return extent
        if not free:
            # "Curry Garden" is a name, but "a Thai restaurant" is a wish even if a venue bears it.
            last = meanings.get(span[-1])
            describes = words[span[-1]] in self._no_names and last and last.source == "exact"
            held = last and self.lexicon.town.having(last.slot, "".join(last.values[:1]))
            if len(content) < 2:
                the_name = before[-1:] == ["the"] and words[match.start] in capitals
                return "word" if the_name and match.whole and not last else None
            places = self.lexicon.town.places
            if match.whole and not indefinite and any(places.find(words[at]) for at in content):
                return extent  # "Edinburgh Castle" wins over a castle in Edinburgh
            return None if indefinite or (describes and held) else "plain"
        if any(word not in english().known or word in english().proper for word in free):
            return extent
        everyday = all(word in english().everyday or word in self.lexicon.terms for word in free)
        if len(span) > 1:
            return "plain" if everyday and not capital else extent
        alone = len(set(words) - PUNCTUATION - {"the", "please"}) == 1
        if everyday:
            return "word" if capital or alone else None
        return extent if capital else "word"

    def _with_numbers(self, words: Sequence[str], mentions: list[Mention]) -> list[Mention]:
        """A number is a value of the numeric slot named beside it, or of the one asked about."""
        numeric = self.lexicon.numeric
        numbers = [(at, word) for at, word in enumerate(words) if word in self._numbers]
        for at, word in numbers[:MAX_NUMBERS]:
            if any(m.start <= at < m.end for m in mentions):
                continue
            number = NUMBERS.get(word, word)
            slots = [m.slot for m in mentions if m.slot in numeric and self._beside(words, at, m)]
            if not slots and word == "one" and len(words) > 3:
                continue
            upwards = _AT_LEAST.search(" ".join(words[max(at - 3, 0) : at + 5]))
            senses = []
            for slot in slots[:1] or numeric:
                more = [n for n in numeric[slot] if upwards and int(n) > int(number)]
                source = "exact" if slots else "bare"
                senses.append(Sense(slot, (number, *more), self.lexicon.role(slot), source))
            mentions = _placed(Mention(at, at + 1, senses[0], senses[1:]), mentions)
        return mentions

    def _beside(self, words: Sequence[str], at: int, slot_word: Mention) -> bool:
        gap = words[slot_word.end : at] if slot_word.end <= at else words[at + 1 : slot_word.start]
        counts_else = words[at + 1 : at + 2] in (["people"], ["nights"], ["days"])
        near = len(gap) < 5 and all(w in _NUMBER_GAP or w in self._numbers for w in gap)
        return near and not slot_word.values and not counts_else


def _with_branches(words: Sequence[str], mentions: list[Mention]) -> list[Mention]:
    """ "Pizza Hut in Cherry Hinton" is the one name that holds both parts."""
    for first, second in pairwise(mentions):
        linked = words[first.end : second.start] in (["in"], ["at"], ["on"], [","])
        if linked and first.slot == second.slot == "name":
            both = tuple(name for name in first.values if name in second.values)
            if both:
                branch = Sense("name", both, "name", "whole")
                return _placed(Mention(first.start, second.end, branch), mentions)
    return mentions


def _placed(new: Mention, mentions: list[Mention]) -> list[Mention]:
    """The mentions with a new one in its place, less those that it overlaps."""
    before = [mention for mention in mentions if mention.end <= new.start]
    return [*before, new, *(mention for mention in mentions if mention.start >= new.end)]


def _narrowed(words: Sequence[str], mentions: list[Mention]) -> list[Mention]:
    """In "a place to stay, ideally a guesthouse" the first phrase means what the second does."""
    for broad in mentions:
        if broad.sense.source == "umbrella":
            for narrow in mentions:
                within = narrow.values and set(narrow.values) < set(broad.values)
                if within and NEGATORS.isdisjoint(words[max(narrow.start - 4, 0) : narrow.start]):
                    broad.sense = replace(broad.sense, values=narrow.values)
    return mentions


def _with_alternatives(words: Sequence[str], mentions: list[Mention]) -> list[Mention]:
    """Make one mention of "Thai, Indian or Chinese", so that one word can refuse them all."""
    if "or" not in words and "nor" not in words and "and" not in words and "to" not in words:
        return mentions
    joined: list[Mention] = []
    listing = False
    for mention in reversed(mentions):
        # The slot's own name may come between: "Thai food or Indian".
        skips = len(joined) > 1 and not joined[-1].values and joined[-1].slot == mention.slot
        later = joined[-1 - skips] if joined else None
        if later and later.slot == mention.slot and later.values and mention.values:
            gap = words[mention.end : later.start]
            links = "or" in gap or gap in (["nor"], [",", "nor"]) or (listing and gap == [","])
            links |= gap == ["and"] and mention.slot != "type"
            links |= gap == ["to"] and mention.slot in ("pricerange", "stars")
            plain = NEGATORS.isdisjoint(set(gap) - {"nor"}) and "." not in gap and "?" not in gap
            if links and plain and len(gap) <= MAX_GAP and mention.sense.role != "service":
                values = tuple(dict.fromkeys(mention.values + later.values))
                sense = Sense(mention.slot, values, mention.sense.role, mention.sense.source)
                joined[-1 - skips :] = [Mention(mention.start, later.end, sense)]
                listing = True
                continue
        joined.append(mention)
        listing = False
    return joined[::-1]
