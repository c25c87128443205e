"""Policies written as rules: the baselines. Of the allowed actions, the first that applies wins."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cicerone.arrays import Floats
from policy_store.spaces import FORM, FORM_SLOTS, OPEN, TOURIST, Space

Rule = tuple[str, NDArray[np.bool_] | bool]

THRESHOLDS = (
    "close", "close_when_served", "alternative", "question", "venue_fits", "repeat", "select",
    "confirm", "confirm_and_ask", "ask_above", "no_match", "constraint",
)  # fmt: skip
OPEN_THRESHOLDS = (
    *THRESHOLDS, "ask_until", "ask_until_in_words", "confirm_typed", "shortlist", "help", "brief",
    "details", "full", "another_in_full", "restate", "volunteer", "volunteer_unasked",
)  # fmt: skip


def _first_that_applies(space: Space, rows: int, rules: Sequence[Rule]) -> Floats:
    scores = np.zeros((len(space.actions), rows))
    for rank, (action, applies) in enumerate(reversed(rules), start=1):
        scores[space.actions.index(action), np.broadcast_to(applies, rows)] = rank
    return scores.T


def open_rules(limits: Mapping[str, Floats], features: Floats) -> Floats:
    """The shipped `handcrafted`. A threshold over 1 turns its rule off."""
    it = dict(zip(OPEN.features, features.T, strict=True))

    def reaches(feature: str, limit: str) -> NDArray[np.bool_]:
        return np.asarray(it[feature] >= limits[limit])

    in_acts = it["typed"] + it["spoken"] == 0
    fits, no_match = reaches("venue_fits", "venue_fits"), it["no_match"] > 0
    close = np.where(fits & (it["answered"] > 0), limits["close_when_served"], limits["close"])
    another, asked = (
        reaches("heard_alternative", "alternative"),
        reaches("heard_question", "question"),
    )
    idle = fits & (it["heard_constraint"] + it["heard_no"] < limits["constraint"])
    fresh, doubt = (it["repeats"] == 0) & (it["doubt_just_checked"] == 0), it["doubted_value"]
    check_below = np.where(no_match, limits["no_match"], limits["confirm"])
    check_below = np.where(it["typed"], limits["confirm_typed"], check_below)
    too_little = it["stated"] < np.where(in_acts, limits["ask_until"], limits["ask_until_in_words"])
    wide = (too_little & (it["matches"] > limits["ask_above"])) | (it["type_open"] > 0)
    wide &= ~fits & ~asked & (it["asked_in_vain"] == 0)
    unseen = it["unseen"] > 0
    rules: list[Rule] = [
        ("close", it["heard_bye"] >= close),
        ("offer_help", reaches("repeats_so_far", "help") & (it["last_offered_help"] == 0)),
        ("no_match", another & fits & (it["last_no_match"] == 0)),
        ("offer_another_in_full", another & in_acts & reaches("top_goal", "another_in_full")),
        ("offer_another", another & (unseen | (it["last_no_match"] > 0))),
        ("offer_in_full", fits & asked & in_acts & reaches("venue_fits", "restate")),
        ("answer_with_details", fits & asked & in_acts & reaches("heard_nothing", "volunteer")),
        ("answer_with_details", fits & (it["heard_more"] >= limits["question"])),
        ("answer", fits & asked),
        ("ask_repeat", (it["last_stalled"] == 0) & reaches("heard_nothing", "repeat")),
        ("answer_with_details", idle & in_acts & reaches("venue_fits", "volunteer_unasked")),
        ("ask_more", idle & (it["last_stalled"] == 0)),
        ("select", fresh & reaches("rival_value", "select")),
        ("confirm", fresh & (doubt < check_below)),
        ("confirm_and_ask", fresh & wide & (doubt < limits["confirm_and_ask"])),
        ("ask", wide),
        ("suggest_relaxation", True),
        ("no_match", no_match),
        ("shortlist", ~fits & (it["offered"] == 0) & reaches("matches", "shortlist")),
        ("offer_in_full", in_acts & reaches("candidate_fits", "full")),
        ("offer_with_details", in_acts & reaches("candidate_fits", "details")),
        ("offer_briefly", in_acts & (it["candidate_fits"] < limits["brief"])),
        ("offer", True),
        ("ask", True),
        ("ask_more", True),
        ("ask_repeat", True),
    ]
    return _first_that_applies(OPEN, len(features), rules)


def indifferent(_: Mapping[str, Floats], features: Floats) -> Floats:
    return np.zeros((len(features), len(OPEN.actions)))


def handcrafted(limits: Mapping[str, Floats], features: Floats) -> Floats:
    """Check what is doubtful, narrow a wide search, then offer and answer: in the masked space."""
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
