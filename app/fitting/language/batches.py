"""Lessons as arrays: sparse bags of features, and the choices with their right answers."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from app.fitting.language.examples import Example, Lesson
from app.understanding.choices import FIRST_HEAD, USUAL_HEADS, Choice, Meaning, choices
from app.understanding.evidence import Evidence
from app.understanding.parser import Reader
from cicerone.acts import DONTCARE

Indices = NDArray[np.intp]
TURNS_PER_BATCH = 128
MIN_DIALOGUES = 3
"""A feature seen in fewer dialogues is dropped: it would teach little, and might be private."""
MIN_MISHEARINGS = 3


@dataclass(slots=True)
class Chain:
    """One slot through one dialogue."""

    choices: Indices
    """Per turn, its choice of a new want."""
    goal_options: Indices
    """At [s, t], the option of turn s that gives the goal of turn t; -1 if there is none."""
    unstated: NDArray[np.bool_]
    """Per turn, whether the goal still leaves the slot open."""


@dataclass(slots=True)
class Batch:
    features: Indices
    """The model's features that occur; the columns of `bags`."""
    bags: csr_array
    """The turns' bags, then their candidates'."""
    turn_of_candidate: Indices
    spoken: NDArray[np.bool_]
    """Per bag."""
    cells: Indices
    """Per option, its place in the flattened scores; -1 for the choice of nothing."""
    starts: Indices
    """Per choice, its first option, which is that of nothing."""
    right: NDArray[np.bool_]
    weights: NDArray[np.float32]
    """Per choice."""
    chains: list[Chain]


@dataclass(slots=True)
class _Dialogue:
    lesson: Lesson
    turns: list[tuple[Example, Evidence]]


class Course:
    """All the lessons, read once. `features` and `heads` extend those of an earlier model."""

    def __init__(
        self, lessons: Sequence[Lesson], features: Iterable[str], heads: Iterable[Meaning]
    ) -> None:
        self._numbers = {feature: number for number, feature in enumerate(features)}
        inherited = len(self._numbers)
        self._dialogues = [dialogue for lesson in lessons for dialogue in self._read(lesson)]
        counts = np.zeros(len(self._numbers))
        for dialogue in self._dialogues:
            seen = np.concatenate([evidence.features for _, evidence in dialogue.turns])
            counts[seen] += dialogue.lesson.support
        kept = (counts >= MIN_DIALOGUES) | (np.arange(len(counts)) < inherited)
        self.features = [name for name, keep in zip(self._numbers, kept, strict=True) if keep]
        self._rows = np.where(kept, np.cumsum(kept) - 1, 0)
        self.heads = list(dict.fromkeys([*heads, *self._misheard_values()]))

    def _encode(self, features: Iterable[str]) -> list[int]:
        return [self._numbers.setdefault(feature, len(self._numbers)) for feature in features]

    def _read(self, lesson: Lesson) -> Iterable[_Dialogue]:
        reader = Reader(lesson.town, self._encode)
        for examples in filter(None, lesson.dialogues):
            heard = [reader.heard(example.said) for example in examples]
            pairs = zip(examples, heard, strict=True)
            yield _Dialogue(
                lesson, [(e, reader.evidence(h, e.state, e.system_text)) for e, h in pairs]
            )

    def _misheard_values(self) -> list[Meaning]:
        counts = Counter(
            Meaning("inform", act.slot, (act.value,))
            for dialogue in self._dialogues
            for example, evidence in dialogue.turns
            for act in example.acts
            if evidence.spoken and dialogue.lesson.tracked and act.act == "inform"
            if act.slot and act.slot != "name" and act.value and act.value != DONTCARE
        )
        return sorted(meaning for meaning, count in counts.items() if count >= MIN_MISHEARINGS)

    def batches(self, rng: random.Random) -> list[Batch]:
        groups: list[list[_Dialogue]] = [[]]
        size = 0
        dialogues = [d for d in self._dialogues for _ in range(d.lesson.repeats)]
        for dialogue in rng.sample(dialogues, len(dialogues)):
            if size >= TURNS_PER_BATCH:
                groups.append([])
                size = 0
            groups[-1].append(dialogue)
            size += len(dialogue.turns)
        return [self._batch(group) for group in groups]

    def _batch(self, dialogues: Sequence[_Dialogue]) -> Batch:
        turns = [evidence for dialogue in dialogues for _, evidence in dialogue.turns]
        width = FIRST_HEAD + len(self.heads)
        cells: list[int] = []
        starts: list[int] = []
        right: list[bool] = []
        weights: list[float] = []
        chains: list[Chain] = []
        row_of_feature: list[Indices] = []
        turn_of_candidate: list[int] = []
        for dialogue in dialogues:
            values = dialogue.lesson.town.ontology.values
            heads = list(enumerate(self.heads, FIRST_HEAD))
            usual, guesses = heads[: len(USUAL_HEADS)], heads[len(USUAL_HEADS) :]
            guesses = [
                (c, head) for c, head in guesses if head.values[0] in values.get(head.slot, ())
            ]
            wants: list[dict[str, tuple[int, Choice]]] = []
            for example, evidence in dialogue.turns:
                turn, first = len(row_of_feature), len(turns) + len(turn_of_candidate)
                rows = [turn, *range(first, first + len(evidence.senses))]
                turn_of_candidate += [turn] * len(evidence.senses)
                row_of_feature.append(np.repeat(rows, np.diff([0, *evidence.ends])))
                wants.append({})
                for choice in choices(evidence, usual + guesses if evidence.spoken else usual):
                    nothing, options = example.right_answers(choice)
                    act, slot, _ = next(iter(choice))
                    if act == "inform":
                        wants[-1][slot] = len(starts), choice
                    starts.append(len(cells))
                    cells += [-1, *(rows[row] * width + column for row, column in choice.values())]
                    right += [nothing, *options]
                    weights.append(dialogue.lesson.weight)
            if dialogue.lesson.tracked:
                chains += _chains([example for example, _ in dialogue.turns], wants, starts)
        numbers = self._rows[np.concatenate([evidence.features for evidence in turns])]
        amounts = np.concatenate([evidence.weights for evidence in turns]) * (numbers > 0)
        features, columns = np.unique(numbers, return_inverse=True)
        shape = len(turns) + len(turn_of_candidate), len(features)
        bags = csr_array((amounts, (np.concatenate(row_of_feature), columns)), shape, np.float32)
        owners = np.array(turn_of_candidate, np.intp)
        spoken = np.array([evidence.spoken for evidence in turns])
        return Batch(
            features, bags, owners, np.append(spoken, spoken[owners]), np.array(cells),
            np.array(starts), np.array(right), np.array(weights, np.float32), chains,
        )  # fmt: skip


def _chains(
    examples: Sequence[Example], wants: Sequence[dict[str, tuple[int, Choice]]], starts: list[int]
) -> Iterable[Chain]:
    for slot in sorted(set.intersection(*(set(turn) for turn in wants)) - {"this"}):
        goals = [example.goal.get(slot) for example in examples]
        options = []
        for number, choice in (turn[slot] for turn in wants):
            places = {m.values: starts[number] + place for place, m in enumerate(choice, 1)}
            options.append([places.get((goal or "",), -1) for goal in goals])
        numbers = np.array([turn[slot][0] for turn in wants])
        yield Chain(numbers, np.array(options), np.array([goal is None for goal in goals]))
