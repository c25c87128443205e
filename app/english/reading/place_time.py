"""Takes phrases of place and time out of a sentence: "near my hotel", "how far?", "open now".

They point at the clock, the visitor's position and the dialogue so far, which the learned model
does not see. They become acts with plain values, and the model reads what is left.
"""

import re

from msgspec.structs import replace

from app.dialogue.state import DialogueState
from app.english.reading import times
from app.english.reading.landmarks import HERE, Landmarks
from app.english.reading.spotting import NEGATORS, Mention, Spotter
from cicerone.acts import Act, canonical
from cicerone.wire.turns import ScoredText, Utterance
from tourist_db.geography import ME, NEAREST
from tourist_db.town import Town
from tourist_db.vocabulary import DISTANCE, HOURS, NEAR, OPEN

MAX_PHRASES = 4

_TRIGGER = re.compile(
    r"\b(near|clos|open|shut|far\b|distance|next to|walk|beside|around (here|me)|by the|"
    r"weekend|tomorrow|tonight|today|(mon|tues|wednes|thurs|fri|satur|sun)day)"
)
_NEAR = re.compile(
    r"\b(?:(?P<alone>near ?by|close by|nearest|closest|around (?:here|me)|"
    r"(?:with)?in walking distance)(?: to| of| from)?|near(?: to)?|close to|next to|beside|"
    r"not (?:too )?far from|walking distance (?:of|from|to)|(?P<weak>by)(?= the))\b"
)
_FAR = re.compile(
    r"\b(?:how (?:far|close|near)|how long (?:is the|a) walk|(?:whats|what is) the distance|"
    r"(?<!walking )distance|(?:is|are) (?:it|that|they) (?:very |too )?far)\b"
)
_OPEN = re.compile(r"\b(?:open|opens|opened|closed|closes|close|shut)\b(?! to\b| by\b| air\b)")
_ASKS = re.compile(r"\b(?:is|are|will|does|do|whether|if) (?:it|that|this|they)\b|\bisnt it\b")
_ASKS_HOURS = re.compile(r"\b(?:when|what time|how late|how long|what hours|what days)\b")
_SEEKS = re.compile(r"\b(?:a|an|any|some|anything|something|anywhere|somewhere|whats|what is)\b")
_WHICH_IS = re.compile(r"(?:\b(?:what|where|which)(?:s| is) |^)the (?!address|phone|one)")
_IDLE = re.compile(
    r"(?:\b(?:and|is|it|its|that|thats|which|are|the|one|what|whats|about|how|please|so|okay|"
    r"something|somewhere|anything|anywhere|place|there|still|be|should|must|i|want|need|a)\b|\W)*"
)


class PlaceAndTime:
    def __init__(self, town: Town, spotter: Spotter) -> None:
        self.town, self.spotter, self.landmarks = town, spotter, Landmarks(town, spotter)

    def extract(self, said: Utterance, state: DialogueState) -> tuple[Utterance | None, list[Act]]:
        """What is left to read, None if nothing is, and the likeliest wording's acts."""
        entries = [entry for entry in said.asr or () if entry.confidence]
        top = max(entries, key=lambda entry: entry.confidence).text if entries else said.text
        if not top or not _TRIGGER.search(top.lower()):
            return said, []
        reading = _Reading(self, top, said, state)
        if not reading.acts:
            return said, []
        if _IDLE.fullmatch(rest := reading.rest()):
            return None, reading.acts
        others = [
            ScoredText(_Reading(self, entry.text, said, state).rest(), entry.confidence)
            for entry in sorted(entries, key=lambda entry: -entry.confidence)[:5]
        ]
        return replace(said, text=None if others else rest, asr=others or None), reading.acts


class _Reading:
    """One wording, with the acts of its phrases and the words that they leave."""

    def __init__(
        self, owner: PlaceAndTime, text: str, said: Utterance, state: DialogueState
    ) -> None:
        self.town, self.landmarks, self.state = owner.town, owner.landmarks, state
        self.here = ME if state.position else HERE
        self.words, self.mentions = owner.spotter.spot(text)
        self.acts: list[Act] = []
        self._taken: set[int] = set()
        self._superlative = not {"nearest", "closest"}.isdisjoint(self.words)
        # "The Open Arms" and "Far East" are not about time or place.
        masked = {
            at
            for m in self.mentions
            if m.values and m.end - m.start > 1
            for at in range(m.start, m.end)
        }
        self._plain = ["_" if at in masked else word for at, word in enumerate(self.words)]
        line = " ".join(self._plain)
        for pattern, read in ((_FAR, self._far), (_NEAR, self._near), (_OPEN, self._open)):
            for found in list(pattern.finditer(line))[:MAX_PHRASES]:
                start, end = line.count(" ", 0, found.start()), line.count(" ", 0, found.end()) + 1
                if start not in self._taken:
                    read(start, end, found)
        if not self.acts and any(slot == OPEN for slot, _ in state.last_questions):
            self._another_day()

    def rest(self) -> str:
        rest = " ".join(word for at, word in enumerate(self.words) if at not in self._taken)
        # Without its "nearest", "where is the nearest pub?" would ask about some pub just named.
        return _WHICH_IS.sub("i want a ", rest).rstrip(" ?") if self._superlative else rest

    def _take(self, start: int, end: int, *acts: Act) -> None:
        self._taken.update(range(start, end))
        self.acts += [act for act in acts if act not in self.acts]

    def _clause(self, at: int, ends: tuple[str, ...] = (".", "?", ",", "and")) -> tuple[int, int]:
        stops = [n for n, word in enumerate(self._plain) if word in ends]
        start = max((n + 1 for n in stops if n < at), default=0)
        return start, min((n for n in stops if n > at), default=len(self.words))

    def _named(self, start: int, end: int) -> Mention | None:
        within = (m for m in self.mentions if start <= m.start and m.end <= end)
        return next((m for m in within if m.slot == "name" and m.values), None)

    def _subject(self, start: int, end: int) -> list[Act] | None:
        """None unless these words ask about one venue; then the acts that turn to it, if any."""
        before = " ".join(self._plain[start:end])
        if (named := self._named(start, end)) and start not in self._taken:
            venues = self.landmarks.venues(named, self.state)
            return [Act("inform", "name", canonical(venue.name)) for venue in venues[:1]]
        if _ASKS.search(before) and not _SEEKS.search(before):
            return []
        if re.match(r"(is|will|does|when \w+|what time \w+) (the|my|our) ", before + " "):
            venue, _ = self.landmarks.venue_at(self.words, self.mentions, start, end, self.state)
            if venue:
                turns = venue.id != self.state.venue
                return [Act("inform", "name", canonical(venue.name))] * turns
        return None

    def _can_place(self, want: str) -> bool:
        return want == ME or self.town.can_place(want)

    def _landmark(self, at: int) -> tuple[str | None, int]:
        return self.landmarks.find(self.words, self.mentions, at, self.here, self.state)

    def _far(self, start: int, end: int, found: re.Match[str]) -> None:
        _, stop = self._clause(start)
        link = next((n for n in range(end, stop) if self._plain[n] in ("from", "to")), stop)
        origin = self._landmark(link + 1)[0] if link < stop else None
        venue, _ = self.landmarks.venue_at(self.words, self.mentions, end, link, self.state)
        acts = []
        if venue and venue.id != self.state.venue:
            if link == stop and self.here == HERE and self.state.venue is not None:
                origin = self.town.near_want(venue)  # from the venue just discussed
            else:
                acts.append(Act("inform", "name", canonical(venue.name)))
        elif not venue and (unknown := self.landmarks.stranger(self.words, end, link)):
            origin = unknown
        if origin is None and link == stop and self.here != HERE:
            sought = self.state.errand.want(NEAR)
            origin = None if isinstance(sought, str) and self.town.landmark(sought) else self.here
        elif origin is None and link < stop:
            areas = [m.values[0] for m in self.mentions if link < m.start < stop and m.values]
            origin = None if areas == ["centre"] else " ".join(self.words[link + 1 : stop]) or None
        self._take(start, stop, *acts, Act("request", DISTANCE, origin))

    def _near(self, start: int, end: int, found: re.Match[str]) -> None:
        linked = found["alone"] != found[0]
        want, stop = self._landmark(end) if linked else (None, end)
        if not linked:
            # "The nearest pub to the castle"
            clause = range(end, min(self._clause(start)[1], end + 4))
            link = next((n for n in clause if self._plain[n] == "to"), None)
            want, after = self._landmark(link + 1) if link else (None, end)
            if link and want and self._can_place(want):
                self._take(link, after)
            else:
                want = self.landmarks.implied(self.here, self.state)
        if want is None or (found["weak"] and not self._can_place(want)):
            return
        begin, _ = self._clause(start)
        subject = self._subject(begin, start)
        listed = want in self.town.ontology.values.get(NEAR, ())
        if subject is not None:
            asked = Act("confirm", NEAR, want) if listed else Act("request", DISTANCE, want)
            self._take(begin, stop, *subject, asked)
        elif not self.town.can_search(NEAR):
            self._take(start, stop, Act("request", DISTANCE, want))
        elif start and self.words[start - 1] in NEGATORS - {"no", "but"}:
            self._take(start - 1, stop, Act("deny", NEAR, want))
        elif self._superlative and not listed and self._can_place(want):
            self._take(start, stop, Act("inform", NEAR, NEAREST + want))
        else:
            self._take(start, stop, Act("inform", NEAR, want))

    def _open(self, start: int, end: int, found: re.Match[str]) -> None:
        begin, stop = self._clause(start)
        before = " ".join(self._plain[begin:start])
        time = times.find(self._plain, begin, stop)
        spoken, places = (time.value, time.places) if time else (None, set())
        subject = self._subject(begin, start)
        if _ASKS_HOURS.search(before):
            self._take(begin, stop, *subject or (), Act("request", HOURS))
        elif found[0] == "close" and not spoken:
            if subject is not None:
                self._take(begin, stop, *subject, Act("request", DISTANCE))
        elif subject is not None:
            self._take(begin, stop, *subject, self._question(spoken or "now"))
        elif found[0].startswith("open") or not NEGATORS.isdisjoint(before.split()[-1:]):
            after = self._plain[end:stop]
            if not spoken and after and not _IDLE.fullmatch(" ".join(after)):
                known = {at for m in self.mentions for at in range(m.start, m.end)} | self._taken
                if end not in known and after[0] not in ("in", "with"):
                    return  # an open fire
            lead = start
            while lead > begin and self._plain[lead - 1] in (
                "that", "thats", "which", "is", "are", "still", "not", "isnt",
            ):  # fmt: skip
                lead -= 1
            self._taken.update(places)
            denied = found[0].startswith("open") and "not" in self._plain[lead:start]
            self._take(lead, end, Act("deny" if denied else "inform", OPEN, spoken or "now"))

    def _question(self, spoken: str) -> Act:
        return Act("request", OPEN, spoken)

    def _another_day(self) -> None:
        """After a question about Sunday, "and on Monday?" is one too."""
        if time := times.find(self._plain, 0, len(self.words)):
            rest = (word for at, word in enumerate(self.words) if at not in time.places)
            if _IDLE.fullmatch(" ".join(rest)):
                self._take(0, len(self.words), self._question(time.value))
