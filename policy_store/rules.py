"""Policies written as rules: the baselines. Of the allowed actions, the first that applies wins."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cicerone.arrays import Floats
from policy_store.spaces import FORM, FORM_SLOTS, TOURIST, Space

Rule = tuple[str, NDArray[np.bool_] | bool]

THRESHOLDS = (
    "close", "close_when_served", "alternative", "question", "venue_fits", "repeat", "select",
    "confirm", "confirm_and_ask", "ask_above", "no_match", "constraint",
)  # fmt: skip


def _first_that_applies(space: Space, rows: int, rules: Sequence[Rule]) -> Floats:
    scores = np.zeros((len(space.actions), rows))
    for rank, (action, applies) in enumerate(reversed(rules), start=1):
        scores[space.actions.index(action), np.broadcast_to(applies, rows)] = rank
    return scores.T


def handcrafted(limits: Mapping[str, Floats], features: Floats) -> Floats:
    """Check what is doubtful, narrow a wide search, then offer and answer."""
    it = dict(zip(TOURIST.features, features.T, strict=True))
    fits = it["venue_fits"] >= limits["venue_fits"]
    served = fits & (it["answered"] > 0)
    doubt, fresh = it["doubted_value"], it["repeats"] == 0
    wide = (it["matches"] > limits["ask_above"]) | (it["type_open"] > 0)
    rules: list[Rule] = [
        (
            "close",
            it["heard_bye"] >= np.where(served, limits["close_when_served"], limits["close"]),
        ),
        ("offer_another", it["heard_alternative"] >= limits["alternative"]),
        ("no_match", (it["heard_alternative"] >= limits["alternative"]) & fits),
        ("answer", fits & (it["heard_question"] >= limits["question"])),
        ("ask_repeat", fresh & (it["heard_nothing"] >= limits["repeat"])),
        ("ask_more", fits & (it["heard_constraint"] + it["heard_no"] < limits["constraint"])),
        ("select", fresh & (it["rival_value"] >= limits["select"])),
        (
            "confirm",
            fresh & (doubt < np.where(it["no_match"], limits["no_match"], limits["confirm"])),
        ),
        ("confirm_and_ask", fresh & wide & (doubt < limits["confirm_and_ask"])),
        ("ask", wide & ~fits),
        ("no_match", it["no_match"] > 0),
        ("offer", True),
        ("ask", True),
        ("ask_more", True),
        ("ask_repeat", True),
    ]
    return _first_that_applies(TOURIST, len(features), rules)


def eager(_: Mapping[str, Floats], features: Floats) -> Floats:
    """Trust what was most likely heard, offer as soon as anything is known, never confirm."""
    it = dict(zip(TOURIST.features, features.T, strict=True))
    rules: list[Rule] = [
        ("close", it["heard_bye"] > 0.5),
        ("offer_another", it["heard_alternative"] > 0.5),
        ("answer", (it["heard_question"] > 0.5) & (it["venue_fits_top"] > 0)),
        ("no_match", (it["no_match"] > 0) | (it["heard_alternative"] > 0.5)),
        ("offer", True),
        ("ask", True),
        ("ask_more", True),
        ("ask_repeat", True),
    ]
    return _first_that_applies(TOURIST, len(features), rules)


def fill_and_close(_: Mapping[str, Floats], features: Floats) -> Floats:
    """The hand-coded policy of Chandramohan et al.: fill each slot, however unsurely, and close."""
    asks: list[Rule] = [(f"ask_{slot}", features[:, slot] == 0) for slot in range(FORM_SLOTS)]
    return _first_that_applies(FORM, len(features), [*asks, ("close", True)])
