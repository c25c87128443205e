import pytest

from cicerone.wire.dialogues import RecordedTurn, SystemTurn
from tests.app.dialogue.talk import acts, n_best


@pytest.fixture
def track(server):
    """Each turn is the system's acts, then the entries of the visitor's N-best list."""

    def beliefs(*turns):
        recorded = [
            RecordedTurn(system=SystemTurn(acts=acts(system)), slu=n_best(*entries))
            for system, *entries in turns
        ]
        return server.client.dialogues.track([recorded])[0]

    return beliefs


def test_hypotheses_are_ranked_whole_goals_with_their_venues(track, server):
    (belief,) = track(
        (
            "",
            ("inform(food=italian) inform(area=centre)", 0.6),
            ("inform(food=indian) inform(area=north)", 0.4),
        )
    )
    assert [hypothesis.constraints for hypothesis in belief.hypotheses] == [
        {"food": "italian", "area": "centre"},
        {"food": "indian", "area": "north"},
    ]
    assert sum(hypothesis.probability for hypothesis in belief.hypotheses) == pytest.approx(1)
    for hypothesis in belief.hypotheses:
        page = server.client.towns.venues("demo", **hypothesis.constraints)
        assert hypothesis.matches == page.total > 0
        assert set(hypothesis.venues) <= {venue["name"] for venue in page.items}


def test_weak_evidence_heard_twice_adds_up(track):
    weak = ("", ("inform(food=thai)", 0.3))
    once, twice = track(weak, weak)
    assert once.slots["food"]["thai"] < 0.5 < twice.slots["food"]["thai"]


def test_a_value_that_is_always_second_can_win(track):
    *_, belief = track(
        *[
            ("request(food)", (f"inform(food={first})", 0.55), ("inform(food=thai)", 0.45))
            for first in ("french", "japanese", "greek")
        ]
    )
    assert belief.goal == {"food": "thai"}


def test_the_venues_tip_a_close_call(track):
    (belief,) = track(("", ("inform(food=korean)", 0.51), ("inform(food=italian)", 0.49)))
    assert belief.goal == {"food": "italian"}


def test_a_goal_that_nothing_matches_wins_when_clearly_heard(track):
    (belief,) = track(("", ("inform(food=korean)", 0.8), ("inform(food=italian)", 0.2)))
    assert (belief.goal, belief.hypotheses[0].matches) == ({"food": "korean"}, 0)


def test_a_yes_settles_and_grounds_a_value(track):
    doubt = ("", ("inform(food=thai)", 0.5), ("inform(food=french)", 0.5))
    before, after = track(doubt, ("expl-conf(food=french)", ("affirm", 0.95)))
    assert before.hypotheses[0].grounded == []
    assert after.slots["food"]["french"] > 0.9
    assert after.hypotheses[0].grounded == ["food"]


def test_a_no_promotes_the_runner_up(track):
    doubt = ("", ("inform(food=thai)", 0.6), ("inform(food=french)", 0.4))
    _, after = track(doubt, ("expl-conf(food=thai)", "negate"))
    assert after.goal == {"food": "french"}


def test_a_no_takes_back_even_a_certain_value(track):
    _, after = track(
        ("", "inform(food=thai) inform(area=north)"), ("expl-conf(food=thai)", "negate")
    )
    assert after.goal == {"area": "north"}


def test_denials_exclude_and_add_up(track, server):
    _, belief = track(("", "inform(type=restaurant) deny(food=italian)"), ("", "deny(food=thai)"))
    top = belief.hypotheses[0]
    count = lambda **wanted: server.client.towns.venues("demo", **wanted).total  # noqa: E731
    assert top.excluded == {"food": ["italian", "thai"]}
    assert top.matches == count(type="restaurant") - count(food="italian") - count(food="thai")
    assert "food" not in belief.goal


def test_dontcare_lifts_the_constraint_that_was_asked_about(track):
    narrow, wide = track(
        ("", "inform(food=thai) inform(area=north)"), ("request(area)", "inform(this=dontcare)")
    )
    assert wide.goal == {"food": "thai", "area": "dontcare"}
    assert wide.hypotheses[0].matches == 6 > narrow.hypotheses[0].matches


@pytest.mark.parametrize("confidence", [1.0, 0.9, 0.8])
@pytest.mark.parametrize(
    ("slot", "old", "new"), [("food", "thai", "greek"), ("area", "north", "west")]
)
@pytest.mark.parametrize("system", ["", "offer(name=Galangal) inform({slot}={old})"])
def test_a_change_of_mind_wins(track, system, slot, old, new, confidence):
    _, belief = track(
        ("", f"inform({slot}={old})"),
        (system.format(slot=slot, old=old), (f"inform({slot}={new})", confidence)),
    )
    assert belief.goal == {slot: new}


def test_a_change_of_type_drops_what_no_longer_applies(track):
    _, belief = track(
        ("", "inform(type=restaurant) inform(food=thai) inform(area=north)"),
        ("request(pricerange)", "inform(type=hotel)"),
    )
    assert belief.goal == {"type": "hotel", "area": "north"}


def test_requests_belong_to_their_turn(track):
    asked, later = track(("", "request(phone) request(address)"), ("", "thankyou"))
    assert (asked.requested, later.requested) == (["address", "phone"], [])


def test_nothing_understood_changes_nothing(track):
    before, after = track(("", ("inform(food=thai)", 0.7)), ("request(area)", ""))
    assert after.slots["food"] == pytest.approx(before.slots["food"])


def test_unknown_system_acts_are_passed_over(track):
    (belief,) = track(("confirm-domain canthelp-exception(name=x)", "inform(food=Thai)"))
    assert belief.goal == {"food": "thai"}


def test_a_doubtful_check_does_not_widen_a_stated_want(track):
    said = "inform(type=bar) inform(pricerange=free)"
    denial = "deny(pricerange=moderate) inform(pricerange=%s)"
    first, second = track(
        ("", (said, 0.49), (f"{said} confirm(pricerange=moderate)", 0.41)),
        ("inform(pricerange=moderate)", (denial % "free", 0.54), (denial % "moderate", 0.37)),
    )
    assert first.slots["pricerange"].keys() == {"free"}
    assert second.slots["pricerange"]["free"] > 0.75
