"""From tagged sentences to a fitted network."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from app.english.words import PUNCTUATION
from app.fitting.tagger.examples import INTENTS, Example, Tagged, by_word
from app.fitting.tagger.network import Network
from app.fitting.tagger.written import Varier
from app.understanding.tagger import MAX_WORDS, ROLES, Labels, Role, word_flags
from tourist_db.meaning.encoder import encoder

UNLABELLED = -1


@dataclass(frozen=True)
class Settings:
    epochs: int = 12
    """Each reads every written sentence or a new variation of it, and some of the public ones."""
    varied: float = 0.55
    public_per_epoch: int = 2_000
    batch: int = 32
    pretrained_rate: float = 2e-4
    """Of AdamW, at its peak. It rises for `warm_up` of the run, then falls to nothing."""
    new_rate: float = 2.5e-3
    """For the layers that start from nothing."""
    warm_up: float = 0.05
    unpunctuated: float = 0.25
    """The share of sentences read without punctuation, as speech and haste give them."""
    uncapitalised: float = 0.35
    seed: int = 0


@dataclass(slots=True)
class Row:
    """One sentence as arrays, each but `ids` with a row for each word."""

    ids: list[int]
    shares: NDArray[Any]
    flags: NDArray[Any]
    intents: NDArray[Any]
    """True for every label that may be right, as are `roles` and `concepts`."""
    roles: NDArray[Any]
    concepts: NDArray[Any]
    starts: NDArray[Any]


def fit(
    written: Sequence[Example],
    public: Sequence[Example],
    settings: Settings,
    report: Callable[[str], object],
) -> tuple[Network, Labels]:
    rng = random.Random(settings.seed)
    torch.manual_seed(settings.seed)
    labels = _labels(written)
    varier, network = Varier([*written, *public], rng), Network(labels).train()
    pretrained = set(network.pretrained.parameters())
    groups = [
        [p for p in network.parameters() if (p in pretrained) == old] for old in (True, False)
    ]
    optimiser = torch.optim.AdamW([{"params": g} for g in groups], weight_decay=0.02, fused=True)
    for epoch in range(settings.epochs):
        sentences = [by_word(example) for example in rng.sample(public, settings.public_per_epoch)]
        for example in written:
            left_out = PUNCTUATION if rng.random() < settings.unpunctuated else ()
            varied = varier.vary(example) if rng.random() < settings.varied else example
            sentences.append(by_word(varied, left_out))
        rows = (_row(s, labels, settings, rng) for s in sentences if 0 < len(s.words) <= MAX_WORDS)
        batches, total = _batches(rows, settings.batch, rng), 0.0
        for number, batch in enumerate(batches):
            done = (epoch + (number + 1) / len(batches)) / settings.epochs
            share = min(done / settings.warm_up, (1 - done) / (1 - settings.warm_up))
            rates = settings.pretrained_rate, settings.new_rate
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * share
            loss = _loss(network, batch) * len(batch) / settings.batch
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            total += loss.item()
        report(f"Epoch {epoch + 1} of {settings.epochs}: loss {total / len(batches):.3f}")
    return network, labels


def _labels(written: Sequence[Example]) -> Labels:
    pieces = [piece for example in written for part in example.parts for piece in part.pieces]
    concepts = sorted({piece.concept or "" for piece in pieces})
    used = {(piece.role, piece.concept or "") for piece in pieces}
    concepts_of = {
        role.value: [n for n, concept in enumerate(concepts) if not n or (role, concept) in used]
        for role in ROLES
    }
    return Labels(list(INTENTS), concepts, concepts_of)


def _row(tagged: Tagged, labels: Labels, settings: Settings, rng: random.Random) -> Row:
    count = len(tagged.words)
    roles, concepts = (np.ones((count, len(names)), bool) for names in (ROLES, labels.concepts))
    starts = np.full((count, 2), UNLABELLED, np.float32)
    for at, piece in enumerate(tagged.pieces):
        if piece.role:
            roles[at] = [role == piece.role for role in ROLES]
        if piece.role not in (None, Role.BACKGROUND):
            starts[at, 0] = tagged.span_starts[at]
            if piece.concept in labels.concepts:
                concepts[at] = np.arange(len(labels.concepts)) == labels.concepts.index(
                    piece.concept
                )
        if (opens := tagged.clause_starts[at]) is not None:
            starts[at, 1] = opens
    intents = np.array([[intent in own for intent in INTENTS] for own in tagged.intents])
    capitals = frozenset() if rng.random() < settings.uncapitalised else tagged.capitals
    has_venue = rng.random() < 0.5 if tagged.has_venue is None else tagged.has_venue
    pieces, flags = encoder().pieces(tagged.words), word_flags(tagged.words, capitals, has_venue)
    return Row(pieces.ids, pieces.shares, flags, intents, roles, concepts, starts)


def _batches(rows: Iterable[Row], size: int, rng: random.Random) -> list[list[Row]]:
    """Batches in a random order, each of sentences with as many word pieces."""
    by_length = defaultdict(list)
    for row in rows:
        by_length[len(row.ids)].append(row)
    batches = []
    for group in by_length.values():
        rng.shuffle(group)
        batches += [group[start : start + size] for start in range(0, len(group), size)]
    return rng.sample(batches, len(batches))


def _loss(network: Network, batch: Sequence[Row]) -> Tensor:
    """The mean, over words, of minus the log probability of all the labels that may be right."""

    def padded(name: str, value: float) -> Tensor:
        return pad_sequence([torch.from_numpy(getattr(row, name)) for row in batch], True, value)

    ids = torch.tensor([row.ids for row in batch])
    *choices, start_logits = network.scores(ids, padded("shares", 0), padded("flags", 0))
    starts = padded("starts", UNLABELLED)
    losses = functional.binary_cross_entropy_with_logits(
        start_logits, starts.clamp(min=0), (starts != UNLABELLED).float(), reduction="none"
    ).sum(-1)
    for logits, name in zip(choices, ("intents", "roles", "concepts"), strict=True):
        allowed = logits.masked_fill(~padded(name, True), -1e4)
        losses = losses + logits.logsumexp(-1) - allowed.logsumexp(-1)
    return losses.mean()
