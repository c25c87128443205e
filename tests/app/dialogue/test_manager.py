"""In the masked space, a visitor who is heard clearly gets fitting replies from any policy."""

import pytest

from cicerone import Act
from tests.app.dialogue.talk import Talk

CHEAP_ITALIAN = "inform(food=italian) inform(pricerange=cheap) inform(area=centre)"


@pytest.fixture(params=["default-masked", "eager"])
def talk(request, server):
    return Talk(server.client, request.param)


def kinds(reply):
    return {act.act for act in reply.acts}


def test_offers_answers_and_closes(talk, server):
    wanted = {"food": "italian", "pricerange": "cheap", "area": "centre"}
    venue = talk.say(CHEAP_ITALIAN).venue
    assert venue["name"] in [v["name"] for v in server.client.towns.venues("demo", **wanted).items]
    answer = talk.say("request(phone)")
    assert answer.acts == [
        Act("offer", "name", venue["name"]),
        Act("inform", "phone", venue["phone"]),
    ]
    assert kinds(talk.say("thankyou")) == {"reqmore"}
    assert talk.say("thankyou bye").done


def test_an_unknown_fact_is_said_to_be_unknown(talk):
    talk.say(CHEAP_ITALIAN)
    assert Act("inform", "stars", "unknown") in talk.say("request(stars)").acts


def test_a_question_asked_early_is_answered_with_the_offer(talk):
    reply = talk.say("inform(food=thai) request(address)")
    assert Act("inform", "address", reply.venue["address"]) in reply.acts
    assert reply.venue["food"] == "thai"


def test_a_venue_by_name_overrides_earlier_constraints(talk):
    talk.say(CHEAP_ITALIAN)
    assert talk.say("inform(name=toy museum)").venue["name"] == "Toy Museum"


def test_alternatives_run_through_every_match_and_then_say_so(talk, server):
    names = {venue["name"] for venue in server.client.towns.venues("demo", food="thai").items}
    replies = [talk.say("inform(food=thai) inform(area=dontcare) inform(pricerange=dontcare)")]
    replies += [talk.say("reqalts") for _ in names]
    assert {reply.venue["name"] for reply in replies[:-1]} == names
    assert ["canthelp" in kinds(reply) for reply in replies] == [False] * len(names) + [True]


def test_no_match_is_said_and_a_yes_takes_the_nearest(talk):
    reply = talk.say("inform(food=korean) inform(area=north)")
    assert Act("canthelp", "food", "korean") in reply.acts
    assert reply.venue is None
    assert talk.say("affirm").belief.hypotheses[0].matches > 0


def test_an_excluded_value_is_never_offered(talk):
    talk.say("inform(type=bar) deny(drinks=beer) inform(area=dontcare) inform(pricerange=dontcare)")
    assert all(talk.say("reqalts").venue["drinks"] != "beer" for _ in range(12))


def test_a_second_errand_starts_clean(talk):
    talk.say(CHEAP_ITALIAN)
    talk.say("request(phone)")
    assert talk.say("inform(type=hotel) inform(stars=4)").belief.goal == {
        "type": "hotel",
        "stars": "4",
    }


def test_repeat_and_restart(talk):
    offer = talk.say(CHEAP_ITALIAN)
    assert talk.say("repeat").acts == offer.acts
    fresh = talk.say("restart")
    assert (fresh.belief.goal, fresh.venue, kinds(fresh)) == ({}, None, {"welcomemsg"})


def test_a_doubtful_turn_leaves_the_choice_to_the_policy(talk):
    why = talk.say(("inform(food=thai)", 0.5), ("inform(food=french)", 0.45)).why
    assert {
        "ask",
        "confirm",
        "confirm_and_ask",
        "select",
        "offer",
    } <= why.scores.keys()
    assert why.action == max(why.scores, key=why.scores.get)


def test_a_vague_wish_gets_one_question_before_an_offer(talk):
    assert kinds(talk.say("inform(type=restaurant)")) == {"request"}
    assert talk.say("request(phone)").venue["type"] == "restaurant"


def test_a_question_heard_with_a_goodbye_is_answered(talk):
    venue = talk.say(CHEAP_ITALIAN).venue
    reply = talk.say(("bye request(postcode)", 0.7), ("bye", 0.3))
    assert Act("inform", "postcode", venue["postcode"]) in reply.acts
    assert not reply.done


def test_what_was_understood_always_has_its_confidence(server):
    turn = {"slu": [{"acts": [{"act": "hello"}], "confidence": 1.0}], "include": ["why"]}
    assert server.visitor.post("/v1/turns", json=turn).json()["why"]["understood"] == turn["slu"]
