"""One utterance with its tags, and all that turning it into acts has to look at."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from app.dialogue.belief.prompt import Prompt, prompt_of
from app.dialogue.state import DialogueState
from app.english.reading.spotting import NEGATORS, Spotter
from app.english.words import PUNCTUATION, capitalised, split
from app.understanding.choices import Meaning
from app.understanding.grounding import ground
from app.understanding.mentions import Mention, Sense
from app.understanding.tagger import Clause, Span
from cicerone.acts import MAX_VALUE, Act
from tourist_db.meaning.terms import terms
from tourist_db.town import Town
from tourist_db.venue import Venue


@dataclass
class Tagged:
    text: str
    words: list[str]
    """With their spelling mended."""
    mentions: list[Mention]
    clauses: list[Clause]
    state: DialogueState
    has_venue: bool
    """One is under discussion, though in a recording it may not be known which."""
    town: Town
    spotter: Spotter

    @cached_property
    def venue(self) -> Venue | None:
        """The venue under discussion."""
        return self.town.venue(self.state.venue)

    @property
    def prompt(self) -> Prompt:
        return prompt_of(*self.state.last_acts)

    def words_of(self, part: Span | Clause) -> list[str]:
        return [word for word in self.words[part.start : part.end] if word not in PUNCTUATION]

    def phrase(self, part: Span | Clause) -> str:
        return " ".join(self.words_of(part))[:MAX_VALUE]

    def quote(self, part: Span | Clause) -> str:
        """The words as the visitor wrote them, signs and hyphens included."""
        tokens, ends = self.text.split(), self._token_ends
        if ends[-1:] != [len(self.words)]:  # mending the spelling has split or joined words
            return self.phrase(part)
        bounds = zip(tokens, [0, *ends], ends, strict=False)
        own = [token for token, start, end in bounds if end > part.start and start < part.end]
        return " ".join(own).strip(' ,;:.!"' + "?" * isinstance(part, Span))[:MAX_VALUE]

    def senses(self, span: Span) -> list[Sense]:
        """What the town's lexicon makes of a span, names aside: each phrase's likeliest sense."""
        return [m.sense for m in self.phrases(span) if m.sense.role not in ("service", "pointer")]

    def before(self, part: Span | Mention, count: int = 1) -> list[str]:
        """The words just before a span or a mention."""
        return self.words[max(part.start - count, 0) : part.start]

    def is_all_of(self, span: Span, sense: Sense) -> bool:
        """Whether a phrase is all that a span says, and not just one of its words."""
        mention = next(m for m in self.phrases(span) if m.sense is sense)
        rest = [*self.words[span.start : mention.start], *self.words[mention.end : span.end]]
        return not set(terms(" ".join(rest))) - NEGATORS or span.concept == "food"

    def phrases(self, span: Span | Clause) -> list[Mention]:
        return [m for m in self._phrases if m.start < span.end and span.start < m.end]

    def names(self, span: Span | Clause) -> list[Mention]:
        """The mentions of venues, by name or by their place in a list, that touch a span."""
        touching = (m for m in self._separate if m.start < span.end and span.start < m.end)
        return [mention for mention in touching if mention.slot == "name" and mention.values]

    def holds(self, sense: Sense) -> bool:
        """Whether some venue of the town has one of these values."""
        return any(self.town.having(sense.slot, value) for value in sense.values)

    def acts(self, act: str, slot: str = "", values: tuple[str, ...] = ()) -> list[Act]:
        """One act for each value, with "the same area" and "the first one" worked out."""
        return ground(Meaning(act, slot, values), self.state, self.prompt, self.town)

    @cached_property
    def _token_ends(self) -> list[int]:
        """For each token as it was written, the number of words up to its end."""
        return list(accumulate(len(split(token)) for token in self.text.split()))

    @cached_property
    def _phrases(self) -> list[Mention]:
        return self.spotter.phrases(self.words)

    @cached_property
    def _separate(self) -> list[Mention]:
        """The mentions, with "the Gonville or the Lensfield" as two, and "the Eel's" as one."""
        owners = split(" ".join(t for t in self.text.split() if t.endswith(("'s", "\u2019s"))))
        plain = {word: word[:-1] for word in owners if word not in self.spotter.names}
        if not plain and {"or", "and", "nor"}.isdisjoint(self.words):
            return self.mentions
        capitals = capitalised(self.text)
        capitals |= {plain[word] for word in capitals.intersection(plain)}
        return self.spotter.mentions([plain.get(word, word) for word in self.words], capitals)
