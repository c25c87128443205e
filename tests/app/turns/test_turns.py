"""Stored turns, on both databases and across two servers."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cicerone import Turn
from cicerone.errors import NotFound
from tests.helpers import refusal

REQUESTS = ["a restaurant", "cheap please", "Italian", "in the north", "what's the phone number?"]


def post(server, **turn):
    return server.visitor.post("/v1/turns", json=turn)


def said(server, dialogue_id):
    return [turn.said.text for turn in server.client.dialogues.get(dialogue_id).turns]


def test_any_server_answers_any_turn(pair):
    alone, shared = (server.client.turn(Turn(seed=1)) for server in pair)
    for number, text in enumerate(REQUESTS):
        alone = pair[0].client.say(text, alone)
        shared = pair[number % 2].client.say(text, shared)
        assert shared.acts == alone.acts
    assert shared.venue["phone"] in shared.text
    assert said(pair[1], shared.dialogue_id) == [None, *REQUESTS]


def test_a_retried_turn_gets_the_stored_reply_and_is_applied_once(pair):
    dialogue_id = pair[0].client.say().dialogue_id
    turn = {"dialogue_id": dialogue_id, "turn": 2, "text": "a cheap hotel", "include": ["belief"]}
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: post(pair[n % 2], **turn).raise_for_status(), range(8)))
    post(pair[0], dialogue_id=dialogue_id, text="in the north").raise_for_status()
    replies.append(post(pair[1], **turn))
    assert all(reply.json() == replies[0].json() for reply in replies)
    assert said(pair[0], dialogue_id) == [None, "a cheap hotel", "in the north"]


def test_turns_at_once_are_put_in_order_or_refused(pair):
    dialogue_id = pair[0].client.say().dialogue_id
    with ThreadPoolExecutor(12) as pool:
        responses = list(
            pool.map(
                lambda n: post(pair[n % 2], dialogue_id=dialogue_id, text=f"bar {n}"), range(36)
            )
        )
    assert {response.status_code for response in responses} <= {200, 409}
    answered = sorted(
        (r.json()["turn"], f"bar {n}") for n, r in enumerate(responses) if r.is_success
    )
    assert len(answered) > 12
    assert list(enumerate(said(pair[0], dialogue_id), 1))[1:] == answered


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"turn": 1, "text": "something else"}, 409, "as turn 2"),
        ({"turn": 5, "text": "cheap"}, 409, "next turn is 2"),
        ({"slu": [{"acts": [{"act": "shout"}]}]}, 422, "no user act 'shout'"),
        ({"txet": "cheap"}, 422, "txet"),
        ({"text": 7}, 422, "text"),
        ({"policy": "handcrafted"}, 401, "token"),
        ({"exploration": 1}, 401, "token"),
        ({"seed": 1}, 401, "token"),
        ({"include": ["features"]}, 401, "token"),
        ({"simulated": True}, 401, "token"),
    ],
)
def test_a_refused_turn_leaves_the_dialogue_as_it_was(site, sql, fields, status, cause):
    dialogue_id = site.client.say("a hotel").dialogue_id
    before = sql("SELECT * FROM dialogues WHERE id = :id", id=dialogue_id)
    assert cause in refusal(post(site, dialogue_id=dialogue_id, **fields), status)
    assert sql("SELECT * FROM dialogues WHERE id = :id", id=dialogue_id) == before
    assert said(site, dialogue_id) == ["a hotel"]


def test_an_array_has_its_errors_in_place(site):
    dialogue_id = site.client.say().dialogue_id
    turns = [
        {"dialogue_id": dialogue_id, "text": "a bar"},
        {"town": "atlantis"},
        {"simulated": True},
        {"dialogue_id": "lost"},
        7,
        {"dialogue_id": dialogue_id, "text": "cheap"},
        {"simulated": True, "state": "AAAA"},
        {"policy": "nobody@1"},
    ]
    items = site.operator.post("/v1/turns", json=turns).json()
    assert [item.get("status") or item["turn"] for item in items] == [
        2,
        404,
        1,
        404,
        422,
        3,
        422,
        404,
    ]
    assert "token" in refusal(site.visitor.post("/v1/turns", json=turns), 401)


def test_simulated_dialogues_cross_servers_and_leave_no_trace(pair, sql):
    before = sql("SELECT count(*) FROM turns")
    first = pair[0].client.turn(Turn(text="a cheap hotel", simulated=True))
    turn = Turn(text="in the north", simulated=True, state=first.state, include=("belief",))
    assert pair[1].client.turn(turn).belief.goal.items() >= {("type", "hotel"), ("area", "north")}
    assert sql("SELECT count(*) FROM turns") == before


def test_a_long_array_keeps_its_order(site):
    kinds = [{"simulated": True}, {"text": "a bar"}, {"txet": "a bar"}]
    turns = [kinds[n % 3] | ({"dialogue_id": str(n)} if n % 3 == 0 else {}) for n in range(150)]
    items = site.operator.post("/v1/turns", json=turns).json()
    assert [item["dialogue_id"] for item in items[0::3]] == [str(n) for n in range(0, 150, 3)]
    assert [said(site, item["dialogue_id"]) for item in items[1::30]] == [["a bar"]] * 5
    assert all("unknown field `txet`" in item["detail"] for item in items[2::3])


def test_a_simulated_state_can_be_sent_again_to_any_server(pair):
    state = None
    for text in [*REQUESTS, "anything else?", "no, French"]:
        turn = Turn(text=text, simulated=True, state=state, policy="default", include=("belief",))
        first, again, elsewhere = (server.client.turn(turn) for server in (pair[0], *pair))
        assert first == again == elsewhere
        state = first.state


def test_senders_of_rasas_channel_go_on_at_any_server(pair):
    def tell(number):
        for server, message in zip(pair, ("a hotel", "start over"), strict=True):
            body = {"sender": f"guest {number}", "message": message}
            reply = server.visitor.post("/webhooks/rest/webhook", json=body).json()
        return reply[0]["text"]

    with ThreadPoolExecutor(8) as pool:
        assert all("start again" in text for text in pool.map(tell, range(8)))
    log = pair[0].client.dialogues.log(limit=8)
    assert [len(dialogue.turns) for dialogue in log] == [2] * 8


def test_a_turn_after_goodbye_goes_on(site):
    goodbye = site.client.say("goodbye", site.client.say("a cheap Italian restaurant"))
    assert goodbye.done
    assert site.client.say("what is their phone number?", goodbye).turn == 3


@pytest.mark.parametrize("text", ["a\0bar", "'; DROP TABLE turns; --", "🍕 %s %(x)s :id \\u0000"])
def test_any_text_is_stored_as_it_was_sent(site, text):
    slu = [{"acts": [{"act": "inform", "slot": "food", "value": text}]}]
    dialogue_id = post(site, slu=slu).json()["dialogue_id"]
    post(site, dialogue_id=dialogue_id, text=text).raise_for_status()
    assert said(site, dialogue_id) == [None, text]


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/v1/turns", rb'{"text": "\ud83c"}'),
        ("POST", "/v1/turns", rb'{"dialogue_id": "a\u0000"}'),
        ("POST", "/v1/turns", b'{"text": "\xff"}'),
        ("POST", "/v1/jobs", rb'{"kind": "evaluate", "policy": "\ud83c"}'),
        ("POST", "/v1/jobs", rb'{"kind": "train", "settings": {"a\u0000": 1}}'),
        ("POST", "/v1/jobs", b'{"kind": "\xff"}'),
        ("PUT", "/v1/towns/demo/policy", rb'{"split": {"\u0000": 1}}'),
        ("GET", "/v1/dialogues/a%00", None),
        ("GET", "/v1/log?town=%00", None),
    ],
)
def test_what_a_database_cannot_hold_is_refused(site, method, path, body):
    refusal(site.operator.request(method, path, content=body), 422)


def test_half_a_character_in_a_path_names_nothing(site):
    refusal(site.operator.get("/v1/policies/%ED%A0%BC"), 404)


def test_an_idle_dialogue_expires_but_stays_in_the_log(site, sql):
    reply = site.client.say("a hotel")
    age = "UPDATE dialogues SET updated_at = :at WHERE id = :id"
    sql(age, at=time.time() - 23 * 3600, id=reply.dialogue_id)
    reply = site.client.say("cheap", reply)
    sql(age, at=time.time() - 25 * 3600, id=reply.dialogue_id)
    with pytest.raises(NotFound, match="expired after 24 idle hours"):
        site.client.say("north", reply)
    assert said(site, reply.dialogue_id) == ["a hotel", "cheap"]


def test_a_sender_stays_in_the_new_dialogue_when_the_clock_has_gone_back(site, sql):
    def tell(message):
        body = {"sender": "clockwatcher", "message": message}
        return site.visitor.post("/webhooks/rest/webhook", json=body).json()

    tell("a hotel")
    [old] = site.client.dialogues.log(limit=1)
    sql("DELETE FROM turns WHERE dialogue_id = :id", id=old.id)
    sql("UPDATE dialogues SET id = 'f' || id WHERE id = :id", id=old.id)  # begun in the future
    tell("/restart")
    tell("a bar")
    [(turns,)] = sql("SELECT turns FROM dialogues WHERE id = :id", id=f"f{old.id}")
    sql("DELETE FROM dialogues WHERE id = :id", id=f"f{old.id}")
    assert turns == 1
