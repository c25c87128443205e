"""Named kinds of simulated visitor, and the population that the default policy is trained on."""

from importlib.resources import files
from random import Random

from cicerone.wire.simulation import ChannelSettings, UserSettings, Visitors

PYDIAL = Visitors(
    user=UserSettings(
        constraints=(0, 0, 1),
        dontcare=0.3,
        matches=(2, 3),
        unsatisfiable=0,
        by_name=0,
        requests=(0.39, 0.39, 0.22),
        contact_requests=0,
        alternative=0.31,
        alternative_with_constraint=0.6,
        change_of_mind=0.13,
        initiative=(0.7, 0.25, 0.05),
        answer_only=0.7,
        states_all=1.0,
        asks_early=0,
        new_constraint=0,
        short_dontcare=0,
        waits=1,
        hello=0,
        thanks=0,
        mumbles=0,
        patience=(4, 5),
        walks_out=0.18,
        lingers=0,
        max_turns=25,
    ),
    channel=ChannelSettings(
        mistakes={"act": 0.2, "slot": 0.3, "value": 0.5},
        lengths=(0.15, 0.25, 0.25, 0.2, 0.15),
        truth_lower=0.5,
        right_confidence=0.76,
        wrong_confidence=0.72,
        right_spread=0.17,
        wrong_spread=0.17,
        listed_share=1.0,
    ),
)
"""After published measurements of PyDial's user on CamRestaurants; see docs/simulator.md."""

TERSE = Visitors(user=UserSettings(initiative=(1,), answer_only=1, hello=0, thanks=0.1))

TALKATIVE = Visitors(
    user=UserSettings(
        constraints=(0.05, 0.3, 0.5, 0.15),
        requests=(0.05, 0.25, 0.4, 0.3),
        initiative=(0.15, 0.4, 0.35, 0.1),
        answer_only=0.1,
        asks_early=0.25,
        affirm_with_value=0.5,
        hello=0.4,
        thanks=0.9,
    )
)

HURRIED = Visitors(
    user=UserSettings(
        constraints=(0.1, 0.6, 0.3),
        unsatisfiable=0.25,
        by_name=0.15,
        alternative=0.05,
        change_of_mind=0.25,
        corrections=(0.2, 0.2, 0.3, 0.3),
        overlooks=0.4,
        checks=0.7,
        patience=(2, 3),
        walks_out=0.4,
        lingers=0.2,
        max_turns=14,
    ),
    channel=ChannelSettings(
        mistakes={"value": 0.3, "drop": 0.25, "insert": 0.3, "silence": 0.15},
        lengths=(0.7, 0.3),
        truth_lower=0.25,
        right_confidence=0.66,
        wrong_confidence=0.55,
    ),
)
"""Kept out of the population, as a check on how well a policy transfers."""

OTHER_CHANNELS = (
    ChannelSettings(form="top", error_rate=0),
    ChannelSettings(form="top", error_rate=0.05),
    ChannelSettings(form="text", error_rate=0.03),
    ChannelSettings(form="asr", error_rate=0.2),
)
"""A parser that is always sure of itself, typed words and recognised ones."""


def standard() -> list[Visitors]:
    return [Visitors()]


def dstc2() -> list[Visitors]:
    file = files("simulator.visitors").joinpath("dstc2.json")
    return [Visitors.model_validate_json(file.read_bytes())]


def pydial() -> list[Visitors]:
    return [PYDIAL]


def terse() -> list[Visitors]:
    return [TERSE]


def talkative() -> list[Visitors]:
    return [TALKATIVE]


def hurried() -> list[Visitors]:
    return [HURRIED]


def population(size: int = 240) -> list[Visitors]:
    """Users and channels in every pairing, with error rates from 0 to 45%, some impatient."""
    rng = Random(0)
    standard, real = Visitors(), dstc2()[0]
    users = [kind.user for kind in (standard, TERSE, TALKATIVE, real, PYDIAL, PYDIAL)]
    channels = [standard.channel, standard.channel, real.channel, PYDIAL.channel, PYDIAL.channel]
    members = []
    for number in range(size):
        user, channel = users[number % len(users)], rng.choice(channels)
        error_rate = rng.choice((0, 0, 0.15, 0.15, 0.3, 0.3, 0.45, 0.45))
        channel = channel.model_copy(update={"error_rate": error_rate})
        if rng.random() < 0.2:
            channel = rng.choice(OTHER_CHANNELS)
        changes: dict[str, object] = {"states_all": rng.random(), "waits": 0.5, "forgets": 0.5}
        if rng.random() < 0.25:
            changes |= {"patience": (3, 4), "walks_out": 0.3}
        members.append(Visitors(user=user.model_copy(update=changes), channel=channel))
    return members
