from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cicerone import Act
from cicerone.wire.simulation import ChannelSettings, UserSettings
from simulator.jobs.world import World
from simulator.visitors import goals, presets
from simulator.visitors.agenda_user import AgendaUser
from simulator.visitors.channel import Channel
from tests.app.dialogue.talk import acts

PRESETS = ["standard", "demanding", "typists", "pydial", "dstc2", "terse", "talkative", "hurried"]
PLAIN = UserSettings(
    initiative=(1,), unsatisfiable=0, by_name=0, alternative=0, change_of_mind=0, hello=0,
    thanks=0, mumbles=0, overlooks=0, affirm_with_value=0, short_dontcare=0, walks_out=0,
    constraints=(0, 1), requests=(0, 1), corrections=(0, 1, 0, 0), patience=(3, 3),
)  # fmt: skip


@pytest.fixture(scope="module")
def world(demo):
    return World(demo)


def offer(venue, *slots):
    told = [Act("inform", slot, value) for slot in slots for value in venue.values(slot)]
    return [Act("offer", "name", venue.name), *told]


def erratic_system(world, user, rng):
    """Says true things about venues, but at random."""
    slot = rng.choice(world.slots)
    value = rng.choice(world.values[slot])
    venue = rng.choice([user.goal.anchor, rng.choice(world.town.venues)])
    return rng.choice(
        [
            [Act("request", slot)],
            [Act("expl-conf", slot, value)],
            [Act("impl-conf", slot, value), Act("request", rng.choice(world.slots))],
            [Act("select", slot, value), Act("select", slot, world.values[slot][0])],
            [Act("canthelp", slot, value)],
            offer(venue, *rng.sample(list(venue.facts)[1:], 4)),
            [Act("canthelp", slot, value), *offer(venue)],
            [Act("reqmore")],
            [Act("repeat")],
        ]
    )


@settings(max_examples=500)
@given(st.integers(0, 10**9), st.sampled_from(PRESETS))
def test_it_never_contradicts_its_goal_and_always_ends(world, seed, preset):
    kind, rng = getattr(presets, preset)()[0].user, Random(seed)
    user = AgendaUser(world, kind, Random(seed))
    asked = None
    while not user.finished:
        assert user.agenda.items[0] == (Act("bye"),)
        said = user.speak() or []
        for act in said:
            wanted = user.goal.constraints.get(asked if act.slot == "this" else act.slot)
            if act.act in ("inform", "confirm") and act.slot != "wish":
                assert act.value == wanted
            elif act.act == "deny":
                assert wanted not in (act.value, "dontcare")
        assert user.turns <= kind.max_turns
        system = erratic_system(world, user, rng)
        asked = next((act.slot for act in system if act.act == "request"), asked)
        user.hear(system)


def test_the_agenda_starts_with_constraints_over_requests_over_bye(world):
    user = AgendaUser(world, PLAIN, Random(1))
    assert [item[0].act for item in user.agenda.items] == [
        "bye",
        "request",
        "inform",
        "inform",
        "inform",
    ]
    assert world.matching(user.goal.constraints)


def test_a_wrong_confirmation_is_corrected_before_the_question_is_answered(world):
    user = AgendaUser(world, PLAIN.model_copy(update={"new_constraint": 0}), Random(1))
    kind = user.goal.constraints["type"]
    user.speak()
    user.hear(acts("request(colour) impl-conf(type=spaceport)"))
    assert user.speak() == acts(f"negate inform(type={kind})")
    user.hear(acts(f"expl-conf(type={kind})"))
    assert user.speak() == acts("affirm")
    assert user.goal.constraints["colour"] == "dontcare"
    assert (Act("inform", "colour", "dontcare"),) in user.agenda.items


def test_no_match_makes_the_goal_one_that_can_be_met(world):
    spoiled = PLAIN.model_copy(update={"unsatisfiable": 1})
    users = [AgendaUser(world, spoiled, Random(seed)) for seed in range(40)]
    users = [user for user in users if not world.matching(user.goal.constraints)]
    assert len(users) > 10
    for user in users:
        user.speak()
        user.hear([Act("canthelp", *pair) for pair in user.goal.constraints.items()])
        assert world.matching(user.goal.constraints)
        assert user.speak()[0].act == "inform"


def test_patience_runs_out_when_the_system_repeats_itself(world):
    user = AgendaUser(world, PLAIN, Random(1))
    while not user.finished:
        user.speak()
        user.hear(acts("request(area)"))
    assert (user.turns, user.outcome()) == (5, (False, 0))


def test_success_is_checked_against_the_database(world):
    venue = world.fitting("Casa Lucia", {})[0]

    def succeeded(constraints, offered="Casa Lucia", **answers):
        return goals.succeeded(goals.Goal(constraints, ["phone"], venue, offered, answers), world)

    true_phone = venue.values("phone")
    assert succeeded({"food": "italian", "area": "dontcare"}, phone=true_phone)
    assert not succeeded({"food": "thai"}, phone=true_phone, food=["thai"])
    assert not succeeded({"food": "italian"}, phone=["555"])
    assert not succeeded({"food": "italian"})
    assert not succeeded({"food": "italian"}, offered=None, phone=true_phone)


@pytest.mark.parametrize("error_rate", [0, 0.15, 0.45])
def test_the_channel_errs_as_it_is_set_to(world, error_rate):
    kind = ChannelSettings(error_rate=error_rate)
    channel, rng = Channel(world, kind), Random(0)
    truths = [acts(text) for text in ("inform(food=thai) request(phone)", "affirm", "")] * 2000
    heard = [(truth, channel.transmit(truth, rng)) for truth in truths]
    wrong = [(truth, n_best) for truth, n_best in heard if n_best[0].acts != truth]
    assert len(wrong) / len(heard) == pytest.approx(error_rate, abs=0.02)
    for _, n_best in heard:
        scores = [entry.confidence for entry in n_best]
        assert scores == sorted(scores, reverse=True)
        assert sum(scores) <= 1.002
    if wrong:
        lower = sum(truth in [entry.acts for entry in n_best] for truth, n_best in wrong)
        assert lower / len(wrong) == pytest.approx(kind.truth_lower, abs=0.05)
        mean = sum(n_best[0].confidence for _, n_best in wrong) / len(wrong)
        assert mean == pytest.approx(kind.wrong_confidence, abs=0.02)


def visitor(world, seed=1, **habits):
    """One who has said all of their constraints."""
    user = AgendaUser(
        world, PLAIN.model_copy(update={"initiative": (0,) * 5 + (1,)} | habits), Random(seed)
    )
    user.speak()
    return user


def misfit(world, user):
    """A venue of the right type that breaks a constraint, and the slots that it breaks."""
    wanted = user.goal.constraints
    for venue in world.town.venues:
        wrong = [s for s, v in wanted.items() if venue.values(s) and v not in venue.values(s)]
        if wrong and "type" not in wrong:
            return venue, wrong
    raise AssertionError


@pytest.mark.parametrize(("habit", "named"), [("assumes", False), ("inattentive", True)])
def test_a_wrong_venue_that_goes_unnoticed_is_a_failure(world, habit, named):
    user = visitor(world, **{habit: 1})
    venue, _ = misfit(world, user)
    user.hear(offer(venue, *user.goal.requests, *(user.goal.constraints if named else ())))
    assert user.speak() == acts("bye")
    assert (user.outcome()[0], user.cause_of_failure()) == (False, "took a venue that does not fit")


@pytest.mark.parametrize(("repetitions", "share"), [(0, 0), (1, 1 / 9), (2, 4 / 9)])
def test_a_conflict_makes_it_hang_up_by_the_square_of_lost_patience(world, repetitions, share):
    def hangs_up(seed):
        user = visitor(world, seed, hangs_up=1)
        for reply in ["reqmore"] * (repetitions + 1) + ["expl-conf(type=spaceport)"]:
            user.hear(acts(reply))
        return user.leaving

    assert sum(map(hangs_up, range(400))) / 400 == pytest.approx(share, abs=0.06)


def test_each_annoyance_costs_what_the_visitor_minds(world):
    minds = {"wrong_offer": 1, "needless_question": 0.5, "long_reply": 0.25}
    user = visitor(world, minds=minds, patience=(9, 9), displeasure=2)
    user.hear(acts("request(type)"))
    assert (user.patience.lost, user.reward) == (0.5, -2)
    venue, wrong = misfit(world, user)
    user.hear([*offer(venue, *wrong[:1]), *(Act("inform", f"fact {n}", "x") for n in range(6))])
    assert user.patience.lost == 0.5 + 1 + 2 * 0.25


def test_a_second_errand_must_succeed_too(world):
    user = visitor(world, second_errand=1)
    first = user.goal.anchor
    user.hear(offer(first, *list(first.facts)[1:]))
    assert not user.outcome()[0]
    assert Act("inform", "type", user.speak() and user.goal.constraints["type"]) in user.said
    second = user.goal.anchor
    assert second.first("type") != first.first("type")
    user.hear(offer(second, *list(second.facts)[1:]))
    assert user.outcome()[0]


def test_a_word_is_misheard_the_same_way_again_and_by_its_sound(world):
    kind = ChannelSettings(error_rate=1, mistakes={"value": 1}, by_sound=1, persistence=1)
    channel, truth = Channel(world, kind), acts("inform(food=thai)")
    heard = []
    for seed in range(30):
        rng, earlier = Random(seed), {}
        heard.append({channel.transmit(truth, rng, earlier)[0].acts[0].value for _ in range(4)})
    assert all(len(values) == 1 for values in heard)
    assert len(set().union(*heard)) == 3 < len(world.values["food"]) - 1
