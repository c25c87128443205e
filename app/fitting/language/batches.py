"""Datasets as arrays: bags of features, and the choices with their right answers."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.english.reading.reader import EnglishReader
from app.fitting.language.examples import Dataset, Example
from app.understanding.choices import FIRST_HEAD, USUAL_HEADS, Choice, Meaning, choices
from app.understanding.evidence import Evidence
from app.understanding.scoring import Featuriser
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
class Bags:
    """A matrix of a row for each bag and a column for each feature, kept as its few entries."""

    rows: Indices
    columns: Indices
    amounts: NDArray[np.float32]
    shape: tuple[int, int]

    def matrix(self, scales: NDArray[np.float32]) -> NDArray[np.float32]:
        """The whole matrix, with each entry scaled."""
        matrix = np.zeros(self.shape, np.float32)
        np.add.at(matrix.ravel(), self.rows * self.shape[1] + self.columns, self.amounts * scales)
        return matrix


@dataclass(slots=True)
class Batch:
    features: Indices
    """The model's features that occur; the columns of `bags`."""
    bags: Bags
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
    dataset: Dataset
    turns: list[tuple[Example, Evidence]]


class TrainingSet:
    """All the datasets, read once. `features` and `heads` extend those of an earlier model."""

    def __init__(
        self, datasets: Sequence[Dataset], features: Iterable[str], heads: Iterable[Meaning]
    ) -> None:
        self._numbers = {feature: number for number, feature in enumerate(features)}
        inherited = len(self._numbers)
        self._dialogues = [dialogue for dataset in datasets for dialogue in self._read(dataset)]
        counts = np.zeros(len(self._numbers))
        for dialogue in self._dialogues:
            seen = np.concatenate([evidence.features for _, evidence in dialogue.turns])
            counts[seen] += dialogue.dataset.support
        kept = (counts >= MIN_DIALOGUES) | (np.arange(len(counts)) < inherited)
        self.features = [name for name, keep in zip(self._numbers, kept, strict=True) if keep]
        self._rows = np.where(kept, np.cumsum(kept) - 1, 0)
        self.heads = list(dict.fromkeys([*heads, *self._misheard_values()]))

    def _encode(self, features: Iterable[str]) -> list[int]:
        return [self._numbers.setdefault(feature, len(self._numbers)) for feature in features]

    def _read(self, dataset: Dataset) -> Iterable[_Dialogue]:
        read = Featuriser(EnglishReader(dataset.town), self._encode).evidence
        for examples in filter(None, dataset.dialogues):
            yield _Dialogue(dataset, [(e, read(e.said, e.state, e.system_text)) for e in examples])

    def _misheard_values(self) -> list[Meaning]:
        counts = Counter(
            Meaning("inform", act.slot, (act.value,))
            for dialogue in self._dialogues
            for example, evidence in dialogue.turns
            for act in example.acts
            if evidence.spoken and dialogue.dataset.tracked and act.act == "inform"
            if act.slot and act.slot != "name" and act.value and act.value != DONTCARE
        )
        return sorted(meaning for meaning, count in counts.items() if count >= MIN_MISHEARINGS)

    def batches(self, rng: random.Random) -> list[Batch]:
        groups: list[list[_Dialogue]] = [[]]
        size = 0
        dialogues = [d for d in self._dialogues for _ in range(d.dataset.repeats)]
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
            values = dialogue.dataset.town.ontology.values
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
                    weights.append(dialogue.dataset.weight)
            if dialogue.dataset.tracked:
                chains += _chains([example for example, _ in dialogue.turns], wants, starts)
        numbers = self._rows[np.concatenate([evidence.features for evidence in turns])]
        amounts = np.concatenate([evidence.weights for evidence in turns]) * (numbers > 0)
        features, columns = np.unique(numbers, return_inverse=True)
        shape = len(turns) + len(turn_of_candidate), len(features)
        bags = Bags(np.concatenate(row_of_feature), columns, amounts.astype(np.float32), shape)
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
