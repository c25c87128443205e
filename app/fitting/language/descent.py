"""Fits the network by gradient descent.

Two losses are added. The first is that of each choice, given all its answers that may be right.
The second is that of each slot's labelled goal under the rule "a new want replaces the old one",
which rewards a turn for making up for what an earlier turn missed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.fitting.language.batches import Batch, Chain
from app.understanding.model import STEP, Floats, Network

Doubles = NDArray[np.float64]
UNLIKELY = -4
"""The score with which every option starts."""


@dataclass(frozen=True, slots=True)
class Settings:
    members: int = 4
    """Networks fitted apart, whose scores are averaged."""
    width: int = 40
    epochs: int = 9
    rate: float = 0.01
    """Of Adam; it falls to nothing by the last step."""
    spoken_dropout: float = 0.35
    """The share of a turn's features that is hidden at each step, if it is an N-best list."""
    typed_dropout: float = 0.15
    hidden_dropout: float = 0.1
    decay: float = 0.02
    goal_weight: float = 0.5
    """Of the second loss."""
    generated: int = 90_000
    """Sentences from the grammar."""
    seed: int = 0


def fresh(features: int, columns: int, width: int, rng: np.random.Generator) -> Network:
    def noise(rows: int, size: int, spread: float) -> Floats:
        return rng.normal(0, spread, (rows, size)).astype(np.float32)

    embeddings = noise(features, width, 0.03)
    embeddings[0] = 0
    bias = np.full(columns, UNLIKELY, np.float32)
    return Network(embeddings, noise(width, width, 0.1), noise(width, columns, 0.1), bias)


def extended(network: Network, features: int, columns: int) -> Network:
    """A copy with room for more features and heads."""
    embeddings = network.embeddings * np.float32(STEP)
    more = columns - len(network.bias)
    return Network(
        np.pad(embeddings, ((0, features - len(network.embeddings)), (0, 0))),
        network.context.copy(),
        np.pad(network.output, ((0, 0), (0, more))),
        np.pad(network.bias, (0, more), constant_values=UNLIKELY),
    )


def averaged(members: Sequence[Network]) -> Network:
    """One wide network that gives the members' mean scores, ready to serve."""
    embeddings = np.hstack([member.embeddings for member in members])
    contexts = [[one.context * (one is other) for other in members] for one in members]
    return Network(
        np.round(embeddings / STEP).clip(-127, 127).astype(np.int8),
        np.block(contexts),
        np.vstack([member.output for member in members]) / np.float32(len(members)),
        np.mean([member.bias for member in members], axis=0),
    )


def descend(
    network: Network,
    batches: Sequence[Batch],
    settings: Settings,
    rng: np.random.Generator,
) -> None:
    arrays = network.embeddings, network.context, network.output, network.bias
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in arrays]
    step, steps = 0, settings.epochs * len(batches)
    for _ in range(settings.epochs):
        for batch in (batches[number] for number in rng.permutation(len(batches))):
            step += 1
            rate = settings.rate * min(step / 100, 1.0) * (1 - step / steps)
            gradients = _gradients(network, batch, settings, rng)
            for array, (mean, square), gradient in zip(arrays, moments, gradients, strict=True):
                rows = batch.features if array is network.embeddings else slice(None)
                mean[rows] = first = 0.9 * mean[rows] + 0.1 * gradient
                square[rows] = second = 0.995 * square[rows] + 0.005 * gradient**2
                change = first / (np.sqrt(second) + 1e-2)
                array[rows] = array[rows] * (1 - rate * settings.decay) - rate * change


def _gradients(
    network: Network, batch: Batch, settings: Settings, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats, Floats]:
    def dropout(shape: tuple[int, ...], share: float | Doubles) -> Floats:
        return np.asarray((rng.random(shape, np.float32) >= share) / (1 - share), np.float32)

    shares = np.where(batch.spoken, settings.spoken_dropout, settings.typed_dropout)
    bags = batch.bags.matrix(dropout(batch.bags.rows.shape, shares[batch.bags.rows]))
    hidden = bags @ network.embeddings[batch.features]
    owner = batch.turn_of_candidate
    turns = len(hidden) - len(owner)
    turn_hidden = np.maximum(hidden[:turns], 0)
    hidden[turns:] += (turn_hidden @ network.context)[owner]
    gate = (hidden > 0) * dropout(hidden.shape, settings.hidden_dropout)
    hidden *= gate
    scores = hidden @ network.output + network.bias

    by_score = np.zeros(scores.size + 1, np.float32)
    options = np.append(scores, 0)[batch.cells]
    by_score[batch.cells] = _option_gradients(options, batch, settings.goal_weight)
    by_scores = by_score[:-1].reshape(scores.shape)
    by_hidden = by_scores @ network.output.T * gate
    by_context = np.zeros_like(turn_hidden)
    np.add.at(by_context, owner, by_hidden[turns:])
    by_hidden[:turns] += by_context @ network.context.T * (turn_hidden > 0)
    return bags.T @ by_hidden, turn_hidden.T @ by_context, hidden.T @ by_scores, by_scores.sum(0)


def _option_gradients(scores: Floats, batch: Batch, goal_weight: float) -> Doubles:
    sizes = np.diff(batch.starts, append=len(scores))

    def normalised(odds: Doubles) -> Doubles:
        totals: Doubles = np.repeat(np.add.reduceat(odds, batch.starts), sizes)
        return odds / totals

    odds = np.exp(np.clip(scores, -40, 40), dtype=np.float64)
    chances = normalised(odds)
    gradients = (chances - normalised(odds * batch.right)) * np.repeat(batch.weights, sizes)
    # The last place takes the counts of goals that no option gives.
    counts = np.zeros(len(scores) + 1)
    padded = np.append(chances, 0.0)
    for chain in batch.chains:
        _count_causes(chain, padded, batch.starts[chain.choices], counts)
    totals = np.repeat(np.add.reduceat(counts[:-1], batch.starts), sizes)
    result: Doubles = gradients + goal_weight * (totals * chances - counts[:-1])
    return result


def _count_causes(
    chain: Chain, chances: Doubles, nothing: NDArray[np.intp], counts: Doubles
) -> None:
    """Add how often each option is expected to have been taken, given each turn's true goal."""
    kept = np.cumsum(np.log(chances[nothing]))
    # At [s, t]: turn s set the goal of turn t, and no turn since has changed it.
    causes = np.triu(chances[chain.goal_options] * np.exp(np.minimum(kept - kept[:, None], 0)))
    never = chain.unstated * np.exp(kept)
    total = causes.sum(0) + never + 1e-4
    causes /= total
    np.add.at(counts, chain.goal_options, causes)
    earlier = np.cumsum(causes, axis=0) - causes + never / total
    counts[nothing] += np.triu(earlier).sum(1)
