"""Corpus files, and how well a tracker's beliefs agree with their labels."""

import gzip
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from cicerone.acts import canonical, check_user_acts
from cicerone.errors import Invalid
from cicerone.records import decode, encode
from cicerone.wire.dialogues import CorpusDialogue, Label
from cicerone.wire.turns import Belief

CALIBRATION_BINS = 10


def read_corpus(path: Path) -> list[CorpusDialogue]:
    """JSON Lines, a dialogue a line; gzipped if the name ends in `.gz`."""
    try:
        with _opener(path)(path, "rt", encoding="utf-8-sig") as file:
            lines = list(file)
    except (gzip.BadGzipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise Invalid(
            f"Can't read {path} as UTF-8 JSON Lines: {error}. Its name must end in .gz if, and "
            "only if, it is gzipped."
        ) from error
    dialogues = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                dialogues.append(_checked(decode(CorpusDialogue, line.encode())))
        except Invalid as error:
            raise Invalid(f"{path}, line {number}: {error}") from error
    if not dialogues:
        raise Invalid(f"{path} holds no dialogues.")
    return dialogues


def write_corpus(path: Path, dialogues: Sequence[CorpusDialogue]) -> None:
    """To a new file."""
    with _opener(path)(path, "xb") as file:
        file.writelines(encode(dialogue) + b"\n" for dialogue in dialogues)


def _opener(path: Path) -> Callable[..., IO[Any]]:
    return gzip.open if path.suffix.lower() == ".gz" else open


def _checked(dialogue: CorpusDialogue) -> CorpusDialogue:
    """Fitting would pass over a misspelt act in silence."""
    for turn in dialogue.turns:
        for entry in turn.slu or ():
            check_user_acts(entry.acts)
        if turn.label:
            check_user_acts(turn.label.acts)
    return dialogue


def labelled_slots(dialogues: Sequence[CorpusDialogue]) -> list[str]:
    """The slots that a corpus labels, and so the ones that a goal is judged by."""
    labels = (turn.label for dialogue in dialogues for turn in dialogue.turns)
    return sorted({slot for label in labels if label for slot in label.goal})


def true_goal(label: Label, slots: Sequence[str]) -> tuple[str, ...]:
    return tuple(canonical(label.goal.get(slot, "")) for slot in slots)


@dataclass(frozen=True)
class Score:
    turns: int
    joint_goal: float
    """The share of turns at which every labelled slot is right."""
    requests: float
    """The share of turns whose requests are exactly right."""
    calibration_error: float
    """The expected gap between the top goal's probability and how often it is right."""


def score(dialogues: Sequence[CorpusDialogue], beliefs: Sequence[Sequence[Belief]]) -> Score:
    slots = labelled_slots(dialogues)
    pairs = [
        (turn.label, belief)
        for dialogue, tracked in zip(dialogues, beliefs, strict=True)
        for turn, belief in zip(dialogue.turns, tracked, strict=True)
        if turn.label
    ]
    if not pairs:
        raise Invalid("No turn of the corpus has a `label`, so there is nothing to score.")

    def judged(goal: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(goal.get(slot, "") for slot in slots)

    goals = requests = 0
    gaps = [0.0] * CALIBRATION_BINS
    for label, belief in pairs:
        right = judged(belief.goal) == true_goal(label, slots)
        chance = belief.hypotheses[0].probability
        gaps[min(int(chance * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += chance - right
        goals += right
        requests += set(belief.requested) == set(label.requested)
    turns = len(pairs)
    return Score(turns, goals / turns, requests / turns, sum(map(abs, gaps)) / turns)
