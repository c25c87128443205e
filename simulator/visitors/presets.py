"""Named kinds of simulated visitor, and the population that the default policy is trained on.

Each function is entered in `cicerone.registry`, and gives the kinds that a dialogue draws from.
"""

from importlib.resources import files
from random import Random
from typing import Any

from cicerone.wire.simulation import Annoyance, ChannelSettings, UserSettings, Visitors


def standard() -> list[Visitors]:
    return [Visitors()]


def terse() -> list[Visitors]:
    return [Visitors(user=UserSettings(initiative=(1,), answer_only=1, hello=0, thanks=0.1))]


def talkative() -> list[Visitors]:
    user = UserSettings(
        constraints=(0.05, 0.3, 0.5, 0.15),
        requests=(0.05, 0.25, 0.4, 0.3),
        initiative=(0.15, 0.4, 0.35, 0.1),
        answer_only=0.1,
        asks_early=0.25,
        affirm_with_value=0.5,
        hello=0.4,
        thanks=0.9,
    )
    return [Visitors(user=user)]


def hurried() -> list[Visitors]:
    """Kept out of the population, as a check on how well a policy transfers."""
    user = UserSettings(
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
    )
    channel = ChannelSettings(
        mistakes={"value": 0.3, "drop": 0.25, "insert": 0.3, "silence": 0.15},
        lengths=(0.7, 0.3),
        truth_lower=0.25,
        right_confidence=0.66,
        wrong_confidence=0.55,
    )
    return [Visitors(user=user, channel=channel)]


def dstc2() -> list[Visitors]:
    """Fitted to real telephone calls by `cicerone fit-visitors`."""
    file = files("simulator.visitors").joinpath("dstc2.json")
    return [Visitors.model_validate_json(file.read_bytes())]


def pydial() -> list[Visitors]:
    """The habits of PyDial's user, set so that one policy scores here about what it did there."""
    user = UserSettings(
        constraints=(0, 0, 0, 0, 0, 1),
        dontcare=0.15,
        matches=(2, 2),
        unsatisfiable=0,
        by_name=0,
        requests=(0.39, 0.39, 0.22),
        contact_requests=0,
        alternative=0.31,
        alternative_with_constraint=0.6,
        change_of_mind=0.13,
        changes_silently=0.5,
        initiative=(0.4, 0.24, 0.36),
        answer_only=0.4,
        states_all=1.0,
        asks_early=0,
        new_constraint=0,
        short_dontcare=0,
        corrections=(0.15, 0.45, 0.4, 0),
        corrects_one=1,
        yields=1,
        overlooks=0,
        rechecks=0.1,
        assumes=1,
        holds_on=1,
        acknowledges=0.12,
        greets_back=0.5,
        waits=1,
        hello=0,
        thanks=0,
        mumbles=0,
        patience=(6, 7),
        minds={"repetition": 1, "wrong_offer": 0.6},
        hangs_up=1,
        walks_out=0,
        lingers=0,
        max_turns=25,
    )
    channel = ChannelSettings(
        mistakes={"act": 0.2, "slot": 0.3, "value": 0.5},
        flawless_at_zero=True,
        further_mistake=0.7,
        persistence=0.5,
        lengths=(0.3, 0.3, 0.2, 0.1, 0.1),
        truth_lower=0.1,
        right_confidence=0.52,
        wrong_confidence=0.52,
        right_spread=0.17,
        wrong_spread=0.17,
        listed_share=1.0,
    )
    return [Visitors(user=user, channel=channel)]


def pydial_reticent() -> list[Visitors]:
    """The same, volunteering little."""
    return [_changed(pydial()[0], {"initiative": (1,), "answer_only": 1, "acknowledges": 0.25})]


def demanding() -> list[Visitors]:
    """Wants more, notices less and minds nearly everything, on a line whose mistakes recur."""
    user = UserSettings(
        constraints=(0.1, 0.35, 0.4, 0.15),
        unsatisfiable=0.15,
        alternative=0.2,
        change_of_mind=0.15,
        changes_silently=0.4,
        wish=0.2,
        open_question=0.15,
        second_errand=0.2,
        rechecks=0.02,
        assumes=0.7,
        inattentive=0.15,
        misses_unasked=0.5,
        takes_suggestion=0.6,
        asks_for_more=0.05,
        acknowledges=0.1,
        greets_back=0.3,
        waits=0.3,
        minds={
            "repetition": 1, "wrong_offer": 1, "guess": 1, "needless_question": 0.5,
            "not_understood": 0.5, "ignored": 1, "long_reply": 0.25, "dead_end": 0.5,
        },
        snaps=0.3,
        hangs_up=0.5,
        walks_out=0,
    )  # fmt: skip
    channel = ChannelSettings(further_mistake=0.3, by_sound=0.7, persistence=0.7, truth_lower=0.4)
    return [Visitors(user=user, channel=channel)]


DISPLEASURE = 1.2
READERS_MIND: dict[Annoyance, float] = {
    "repetition": 1, "wrong_offer": 1, "guess": 0.5, "vague_offer": 0.5, "needless_question": 0.5,
    "not_understood": 0.5, "ignored": 2, "long_reply": 0.5, "unasked_details": 1.5, "dead_end": 1,
}  # fmt: skip


def typists() -> list[Visitors]:
    """People who use words and read the replies. What annoys them costs reward at once."""
    manners = {
        "minds": READERS_MIND,
        "displeasure": 1,
        "patience": (12, 12),
        "snaps": 0,
        "hangs_up": 0,
    }
    habits = {"by_name": 0.12, "asks_early": 0.15, "asks_for_more": 0.15, "mumbles": 0.03}
    line = {"form": "text", "error_rate": 0.02}
    return [
        _changed(demanding()[0], manners | habits | {"initiative": initiative}, line)
        for initiative in ((0.5, 0.35, 0.15), (0.1, 0.4, 0.4, 0.1))
    ]


def population(size: int = 400) -> list[Visitors]:
    """All but `hurried`, each varied in its habits and its line, at error rates up to 45%."""
    rng = Random(0)
    plain = [*standard(), *terse(), *talkative(), *dstc2()]
    researched = [*pydial(), *pydial(), *pydial_reticent()]
    manners = demanding()[0].user.model_dump(include={"minds", "misses_unasked"})
    members = []
    for _ in range(size // 10):
        members += [_varied(_changed(rng.choice(plain), manners), rng) for _ in range(2)]
        members += [_varied(rng.choice(researched), rng) for _ in range(3)]
        members += [_varied(demanding()[0], rng) for _ in range(3)]
        members.append(rng.choice(typists()))
        line = rng.choice(({}, {"form": "asr", "error_rate": rng.choice((0.05, 0.2))}))
        members.append(_changed(rng.choice(typists()), {}, line))
    return members


def _varied(kind: Visitors, rng: Random) -> Visitors:
    """Half keep their habits and their line. The others keep a policy from relying on those."""
    user: dict[str, Any] = {}
    channel: dict[str, Any] = {"error_rate": rng.choice((0, 0.15, 0.15, 0.3, 0.3, 0.3, 0.45))}
    if rng.random() < 0.5:
        user = {"states_all": rng.random(), "forgets": 0.3, "acknowledges": 0.3 * rng.random()}
        right = rng.uniform(0.65, 0.9)
        channel |= {"right_confidence": right, "wrong_confidence": right - 0.2 * rng.random()}
        channel |= {"truth_lower": rng.uniform(0.2, 0.6), "further_mistake": 0.5 * rng.random()}
        channel["lengths"] = rng.choice((kind.channel.lengths, (0.15, 0.25, 0.25, 0.2, 0.15)))
        if rng.random() < 0.1:
            channel |= {"form": "top", "error_rate": rng.choice((0, 0.05))}
    # Leaving is rare and costly, and a policy can't see patience. Paying for each annoyance at
    # once, at about what it costs on average, teaches the same with far less noise.
    user |= {"patience": (12, 12), "snaps": 0, "hangs_up": 0, "walks_out": 0}
    user |= {"minds": {"ignored": 0.5, **kind.user.minds}, "displeasure": DISPLEASURE}
    return _changed(kind, user, channel)


def _changed(
    kind: Visitors, user: dict[str, Any], channel: dict[str, Any] | None = None
) -> Visitors:
    return Visitors(
        user=kind.user.model_copy(update=user), channel=kind.channel.model_copy(update=channel)
    )
