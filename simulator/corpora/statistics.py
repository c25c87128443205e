"""What visitors do in a corpus, and how they are heard: to set a simulation beside real calls."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cicerone.acts import Act, ScoredActs
from cicerone.wire.dialogues import CorpusDialogue, CorpusTurn


def heard(turn: CorpusTurn) -> list[ScoredActs]:
    return turn.slu or turn.understood or [ScoredActs([])]


def meant(turn: CorpusTurn) -> list[Act]:
    """The label or, in a log that has none, the likeliest reading."""
    return turn.label.acts if turn.label else heard(turn)[0].acts


@dataclass(frozen=True)
class Recognition:
    """One labelled turn's N-best list against the truth."""

    truth: set[Act]
    top: set[Act]
    confidence: float
    truth_lower: bool

    @property
    def wrong(self) -> bool:
        return self.top != self.truth

    @property
    def lost(self) -> set[Act]:
        return self.truth - self.top

    @property
    def gained(self) -> set[Act]:
        return self.top - self.truth


def recognitions(corpus: Sequence[CorpusDialogue]) -> list[Recognition]:
    found = []
    for turn in (turn for dialogue in corpus for turn in dialogue.turns):
        if turn.label and (turn.slu or turn.understood):
            truth, (top, *lower) = set(turn.label.acts), heard(turn)
            listed = any(set(entry.acts) == truth for entry in lower)
            found.append(Recognition(truth, set(top.acts), top.confidence, listed))
    return found


def summarise(corpus: Sequence[CorpusDialogue]) -> dict[str, float]:
    turns = [meant(turn) for dialogue in corpus for turn in dialogue.turns]
    sizes = Counter(min(len(acts), 3) for acts in turns)
    kinds = Counter(act.act for acts in turns for act in acts)
    figures = {
        "turns per dialogue": len(turns) / len(corpus),
        "acts per turn": kinds.total() / len(turns),
        **{f"turns with {n}{'+' * (n == 3)} acts": sizes[n] / len(turns) for n in range(4)},
        **{f"acts that are {kind}": n / kinds.total() for kind, n in kinds.most_common()},
    }
    listened = recognitions(corpus)
    right = sorted(turn.confidence for turn in listened if not turn.wrong)
    wrong = [turn for turn in listened if turn.wrong]
    if right and wrong:
        below = sum(
            bisect_left(right, turn.confidence) + bisect_right(right, turn.confidence)
            for turn in wrong
        )
        figures |= {
            "top hypothesis wrong": len(wrong) / len(listened),
            "truth lower in the list, if so": sum(t.truth_lower for t in wrong) / len(wrong),
            "top confidence when right": sum(right) / len(right),
            "top confidence when wrong": sum(t.confidence for t in wrong) / len(wrong),
            "right outscores wrong (AUC)": 1 - below / 2 / len(right) / len(wrong),
        }
    return figures
