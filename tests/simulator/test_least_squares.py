"""The paper's steps, each against a direct computation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from policy_store.kinds import network_layers
from policy_store.spaces import FORM, Space
from simulator.jobs.experience import Experience
from simulator.learners.bases import engel, rbf_grid, sparse_dictionary
from simulator.learners.least_squares import Design, SparseLSFQ
from simulator.learners.neural_fq import gradients

SPACE = Space("toy", ("x", "y"), ("a", "b", "c"))
SIGMA, GAMMA, RIDGE = 0.25, 0.9, 1e-3


def kernel(first, second):
    return np.exp(-((first[:, None] - second) ** 2).sum(axis=2) / (2 * SIGMA**2))


@given(st.integers(0, 10**6), st.sampled_from([0.1, 0.7, 0.8]))
def test_the_dictionary_is_engels(seed, nu):
    points = np.random.default_rng(seed).random((80, 3))
    expected = [0]
    for index in range(1, len(points)):
        members = points[expected]
        between = kernel(members, points[[index]])[:, 0]
        if 1 - between @ np.linalg.solve(kernel(members, members), between) >= nu:
            expected.append(index)
    assert engel(points, np.full(3, 1 / SIGMA), nu) == expected


def test_the_grid_has_the_papers_351_features():
    assert rbf_grid(FORM, (), SIGMA).size == 351


@pytest.fixture
def samples():
    rng = np.random.default_rng(0)
    actions, last = rng.integers(3, size=400), rng.random(400) < 0.2
    last[-1] = True
    masks = rng.integers(8, size=400) | 1 << actions
    return Experience(rng.random((400, 2)).round(1), masks, actions, rng.normal(size=400), last)


@pytest.fixture
def basis(samples):
    return sparse_dictionary(SPACE, samples.features, samples.actions, SIGMA, 0.7)


def phi(basis, states, actions):
    """The full feature vectors, with no use of their block structure."""
    blocks = [
        np.column_stack([kernel(states, centres), np.ones(len(states))])
        * (actions == action)[:, None]
        for action, centres in enumerate(basis.centres)
    ]
    return np.hstack(blocks)


def test_fitted_q_iterates_equation_7(samples, basis):
    taken = phi(basis, samples.features, samples.actions)
    following, masks = np.roll(samples.features, -1, axis=0), np.roll(samples.masks, -1)
    theta = np.zeros(taken.shape[1])
    for _ in range(4):
        q = [
            np.where(masks >> a & 1, phi(basis, following, np.full(400, a)) @ theta, -np.inf)
            for a in range(3)
        ]
        targets = samples.rewards + GAMMA * np.where(samples.last, 0, np.max(q, axis=0))
        theta = np.linalg.solve(taken.T @ taken + RIDGE * np.eye(len(theta)), taken.T @ targets)
    learner = SparseLSFQ(gamma=GAMMA, ridge=RIDGE, iterations=4, xi=0)
    found = learner.fitted_q(Design(SPACE, samples, basis))
    assert np.concatenate(found) == pytest.approx(theta, abs=1e-7)


def test_lstd_solves_equation_6(samples, basis):
    lowest_allowed = np.log2(samples.masks & -samples.masks).astype(int)
    next_actions = np.roll(lowest_allowed, -1)
    taken = phi(basis, samples.features, samples.actions)
    onward = (
        phi(basis, np.roll(samples.features, -1, axis=0), next_actions) * ~samples.last[:, None]
    )
    matrix = taken.T @ (taken - GAMMA * onward) + RIDGE * np.eye(taken.shape[1])
    theta = np.linalg.solve(matrix, taken.T @ samples.rewards)
    found = SparseLSFQ(gamma=GAMMA, ridge=RIDGE).lstd(Design(SPACE, samples, basis), next_actions)
    assert np.concatenate(found) == pytest.approx(theta, abs=1e-7)


def test_the_network_gradient_is_that_of_its_loss(samples):
    rng = np.random.default_rng(1)
    shapes = {"w1": (2, 5), "b1": 5, "w2": (5, 4), "b2": 4, "w3": (4, 3), "b3": 3}
    weights = {name: rng.normal(size=shape) for name, shape in shapes.items()}

    def loss(weights):
        q = network_layers(weights, samples.features)[2][np.arange(400), samples.actions]
        return np.mean((q - samples.rewards) ** 2) / 2

    found = gradients(weights, samples.features, samples.actions, samples.rewards)
    for name, array in weights.items():
        step = 1e-7 * rng.normal(size=array.shape)
        change = loss(weights | {name: array + step}) - loss(weights | {name: array - step})
        assert change / 2 == pytest.approx((found[name] * step).sum(), rel=1e-4)
