"""From labelled corpora to a model file: what `cicerone fit-language` runs."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.dialogue.belief.weights import TrackerWeights
from app.dialogue.state import DialogueState
from app.english.language import english_parser
from app.fitting.language import corpora, descent, multiwoz
from app.fitting.language.batches import TrainingSet
from app.fitting.language.descent import Settings
from app.fitting.language.examples import Dataset
from app.fitting.language.generating import generated
from app.fitting.tracker import fit_weights
from app.turns.replay import heard_after, replay
from app.understanding.choices import FIRST_HEAD, USUAL_HEADS
from app.understanding.model import AT_FACE_VALUE, LanguageModel, load_model
from app.understanding.parser import Parser
from cicerone.acts import ScoredActs
from cicerone.corpus import read_corpus, score
from cicerone.errors import Invalid
from cicerone.wire.dialogues import CorpusDialogue, RecordedTurn

Report = Callable[[str], object]

FROM_NOTHING = Settings()
FURTHER = Settings(epochs=6, rate=0.004, generated=8_000)
"""For teaching the shipped model more. The generated sentences keep it from forgetting."""
MIN_DATASET_TURNS = 1_000
"""A smaller corpus is repeated up to this size, lest the generated sentences drown it."""
MIN_CALLS = 400
"""With fewer recorded calls than this, the tracker's weights are left as they are."""
HELD_OUT_SHARE = 0.3


def refit(
    paths: Sequence[Path], fresh: bool, calibration: Path | None, seed: int, report: Report
) -> LanguageModel:
    settings = replace(FROM_NOTHING if fresh else FURTHER, seed=seed)
    rng = random.Random(seed)
    datasets: list[Dataset] = []
    calls: list[CorpusDialogue] = []
    for path in paths:
        if path.suffix == ".zip":
            datasets.append(multiwoz.dataset(multiwoz.read(path)[0]))
            continue
        dialogues = _labelled(path)
        datasets += [_repeated(dataset) for dataset in corpora.datasets(dialogues, rng)]
        calls += [d for d in dialogues if any(turn.asr and turn.label for turn in d.turns)]
    checks = _labelled(calibration) if calibration else None
    datasets += generated(settings.generated, rng)
    model = _train(datasets, None if fresh else load_model(), settings, report)
    if len(calls) >= MIN_CALLS:
        model.spoken = _tracker_weights(calls, fresh, settings, report)
    if checks:
        model.spoken = replace(model.spoken, temper=_temper(model, checks))
    return model


def _labelled(path: Path) -> list[CorpusDialogue]:
    dialogues = read_corpus(path)
    if not any(turn.label and (turn.text or turn.asr) for d in dialogues for turn in d.turns):
        raise Invalid(f"No turn of {path} has both words (`text` or `asr`) and a `label`.")
    return dialogues


def _repeated(dataset: Dataset) -> Dataset:
    turns = sum(map(len, dataset.dialogues))
    return replace(dataset, repeats=math.ceil(MIN_DATASET_TURNS / max(turns, 1)))


def _train(
    datasets: Sequence[Dataset], start: LanguageModel | None, settings: Settings, report: Report
) -> LanguageModel:
    report(f"Reading {sum(len(d) for dataset in datasets for d in dataset.dialogues):,} turns")
    training_set = TrainingSet(
        datasets, start.rows if start else [""], start.heads if start else USUAL_HEADS
    )
    batches = training_set.batches(random.Random(settings.seed))
    rngs = [np.random.default_rng(settings.seed + number) for number in range(settings.members)]
    shape = len(training_set.features), FIRST_HEAD + len(training_set.heads)
    if start:
        members = [descent.extended(start.network, *shape)]
    else:
        members = [descent.fresh(*shape, settings.width, rng) for rng in rngs]
    for number, member in enumerate(members, 1):
        report(f"Fitting network {number} of {len(members)}")
        descent.descend(member, batches, settings, rngs[number - 1])
    weights = start.spoken if start else AT_FACE_VALUE
    return LanguageModel(
        training_set.features, training_set.heads, descent.averaged(members), weights
    )


def _tracker_weights(
    calls: list[CorpusDialogue], fresh: bool, settings: Settings, report: Report
) -> TrackerWeights:
    """A model is too sure of the calls it learned from, so a stand-in hears ones it has not."""
    report("Fitting the tracker, with a stand-in model")
    # Where ids start with the caller, sorting keeps each caller on one side.
    calls = sorted(calls, key=lambda dialogue: dialogue.id)
    cut = round(len(calls) * (1 - HELD_OUT_SHARE))
    datasets = corpora.datasets(calls[:cut], random.Random(settings.seed))
    stand_in = _train(
        datasets, None if fresh else load_model(), replace(settings, members=1), report
    )
    parser = english_parser(corpora.town_of(calls), stand_in)
    heard = [_understood(parser, dialogue) for dialogue in calls[cut:]]
    start = replace(stand_in.spoken, temper=1.0)
    fitted = fit_weights(parser.town, calls[cut:], heard, start, sweeps=2)
    return fitted if fresh else replace(fitted, temper=stand_in.spoken.temper)


def _words(dialogue: CorpusDialogue) -> list[RecordedTurn]:
    return [RecordedTurn(system=t.system, text=t.text, asr=t.asr) for t in dialogue.turns]


def _understood(parser: Parser, dialogue: CorpusDialogue) -> list[list[ScoredActs]]:
    state, heard = DialogueState("", ""), []
    for turn in _words(dialogue):
        [parse] = parser.parse([heard_after(state, parser.town, turn)])
        heard.append(parse.n_best or [])
    return heard


def _temper(model: LanguageModel, dialogues: Sequence[CorpusDialogue]) -> float:
    """The power of the goals' probabilities that calibrates the top goal's best."""
    model.spoken = replace(model.spoken, temper=1.0)
    parser = english_parser(corpora.town_of(dialogues), model)
    beliefs = replay(parser, list(map(_words, dialogues)))
    goals = [belief.hypotheses for tracked in beliefs for belief in tracked]
    untempered = [[goal.probability for goal in ranked] for ranked in goals]

    def error(power: float) -> float:
        for ranked, chances in zip(goals, untempered, strict=True):
            ranked[0].probability = chances[0] ** power / sum(p**power for p in chances)
        return score(dialogues, beliefs).calibration_error

    return min((percent / 100 for percent in range(30, 121, 2)), key=error)
