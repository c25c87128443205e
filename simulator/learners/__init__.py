"""The learners, one file each. `cicerone.registry` has the names that jobs use."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from cicerone.errors import Invalid
from cicerone.registry import LEARNERS
from cicerone.wire.validation import explain
from simulator.learners.base import Learner


def make_learner(algorithm: str, space: str, changes: Mapping[str, Any]) -> Learner:
    """A learner with its settings for a space, and the job's changes to them.

    >>> learner = make_learner("grid-mc", "form", {"radius": 0.5})
    >>> learner.gamma, learner.radius
    (0.95, 0.5)
    """
    kind: type[Learner] = LEARNERS.load(algorithm)
    try:
        return kind.model_validate({**kind.by_space.get(space, {}), **changes})
    except ValidationError as error:
        known = ", ".join(kind.model_fields)
        raise Invalid(f"settings: {explain(error.errors())} {algorithm} takes: {known}.") from error
