"""One sentence as the model sees it: with the town's slots and values masked."""

from collections.abc import Sequence
from itertools import pairwise

from app.english.reading.spotting import NEGATORS
from app.english.words import PUNCTUATION, english
from app.understanding.language import Encode
from app.understanding.mentions import Mention

EDGE = "|"
PADDING = 3
LEFT_REACH, RIGHT_REACH = 8, 6
CLAUSE_ENDS = PUNCTUATION | {EDGE}
INDIFFERENCE = frozenset({
    "care", "mind", "matter", "matters", "any", "whatever", "preference", "fussy", "picky",
    "bothered", "important", "irrelevant", "regardless", "whichever", "fussed",
})  # fmt: skip


class MaskedSentence:
    __slots__ = ("_around", "_encode", "features", "mentions", "places", "tokens", "words")

    def __init__(self, words: list[str], mentions: list[Mention], encode: Encode) -> None:
        self.words, self.mentions, self._encode = words, mentions, encode
        known = english().known
        plain = [w if w in known or w in PUNCTUATION else "<unknown>" for w in words]
        tokens, self.places, done = [EDGE] * PADDING, [], 0
        surface = ["=" + word for word in words if word not in known and word.isalpha()]
        for mention in mentions:
            tokens += plain[done : mention.start]
            self.places.append(len(tokens))
            sense, done = mention.sense, mention.end
            tokens.append(f"<{sense.role}>" if sense.values else f"[{sense.role}]")
            surface.append("=" + " ".join(words[mention.start : done]))
        self.tokens = tokens = [*tokens, *plain[done:], *[EDGE] * PADDING]
        pairs = map(" ".join, pairwise(tokens[PADDING - 1 : 1 - PADDING]))
        self.features = encode([*tokens[PADDING:-PADDING], *pairs, *surface])
        self._around: dict[int, list[int]] = {}

    def around(self, index: int) -> list[int]:
        """The features of the words on either side of one mention."""
        if index not in self._around:
            self._around[index] = self._encode(self._describe(index))
        return self._around[index]

    def wording(self, index: int) -> str:
        mention = self.mentions[index]
        return " ".join(self.words[mention.start : mention.end])

    def _describe(self, index: int) -> list[str]:
        tokens, at, sense = self.tokens, self.places[index], self.mentions[index].sense
        l3, l2, l1, this, r1, r2, r3 = tokens[at - 3 : at + 4]
        left = _clause(tokens[at - 1 :: -1])
        right = _clause(tokens[at + 1 :])
        first, second = tokens[at - len(left) : at - len(left) + 2]
        shape = this[0]
        features = [
            f"l1 {l1}", f"l2 {l2}", f"l3 {l3}", f"r1 {r1}", f"r2 {r2}", f"r3 {r3}",
            f"l21 {l2} {l1}", f"l32 {l3} {l2}", f"r12 {r1} {r2}", f"l1 {l1} {this}",
            f"r1 {this} {r1}", f"opens {first}", f"opens {first} {second}",
            f"{shape} opens {first} {second}", f"ends {tokens[at + 1 + len(right)]}",
        ]  # fmt: skip
        features += ["left " + word for word in left[:LEFT_REACH]]
        features += ["right " + word for word in right[:RIGHT_REACH]]
        for side, words in (("left", left), ("right", right)):
            for name, cues in (("negator", NEGATORS), ("indifference", INDIFFERENCE)):
                if not cues.isdisjoint(words):
                    distance = next(n for n, word in enumerate(words) if word in cues)
                    between = any(word[0] in "<[" for word in words[:distance])
                    features.append(f"{shape} {side} {name} {min(distance, 5)} {between}")
        for other, rival in enumerate(
            self.mentions[max(index - 4, 0) : index + 5], max(index - 4, 0)
        ):
            if rival.sense.slot == sense.slot and other != index:
                features.append(f"{shape} same slot {other < index} {bool(rival.sense.values)}")
        return features


def _clause(tokens: Sequence[str]) -> Sequence[str]:
    for length, token in enumerate(tokens):
        if token in CLAUSE_ENDS:
            return tokens[:length]
    return tokens
