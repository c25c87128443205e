from concurrent.futures import ThreadPoolExecutor

import pytest

WEBHOOK = "/webhooks/rest/webhook"


def tell(server, sender, message, **more):
    response = server.visitor.post(WEBHOOK, json={"sender": sender, "message": message, **more})
    (reply,) = response.raise_for_status().json()
    assert reply["recipient_id"] == str(sender)
    return reply


def latest_words(server, count):
    log = server.client.dialogues.log(limit=count)
    return [[turn.text for turn in dialogue.turns] for dialogue in log]


def test_a_widget_holds_a_dialogue_by_its_buttons(server):
    reply = tell(server, "buttons", '/get_started{"page": "home"}', metadata={"any": 1})
    for _ in range(8):
        if more := [button for button in reply["buttons"] if button["title"] == "Tell me more"]:
            break
        reply = tell(server, "buttons", reply["buttons"][0]["payload"])
    assert tell(server, "buttons", more[0]["payload"])["text"] != reply["text"]
    assert server.client.dialogues.log(limit=1)[0].last_reply.acts[0].act == "offer"


def test_senders_are_kept_apart_and_start_afresh_after_goodbye_or_restart(server):
    for sender, message in [
        ("ann", "a hotel"), (7, "a bar"), ("ann", "goodbye"), (7, "cheap"),
        ("ann", "a museum"), (7, "/restart"), (7, "a park"),
    ]:  # fmt: skip
        tell(server, sender, message)
    assert latest_words(server, 4) == [
        ["a park"],
        ["a museum"],
        ["a bar", "cheap"],
        ["a hotel", "goodbye"],
    ]


def test_a_blank_first_message_gets_the_greeting(server):
    assert tell(server, "shy", " ")["text"].startswith("Hello")
    assert "didn't catch" in tell(server, "shy", " ")["text"]


def test_first_messages_that_arrive_together_share_a_dialogue(server):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: tell(server, "hasty", "a hotel"), range(4)))
    assert latest_words(server, 1) == [["a hotel"] * 4]


@pytest.mark.parametrize("sender", [{}, {"sender": ""}, {"sender": " "}, {"sender": None}])
def test_a_missing_sender_is_an_error(server, sender):
    response = server.visitor.post(WEBHOOK, json={"message": "hello", **sender})
    assert response.status_code == 422
    assert "sender" in response.json()["detail"]


def test_a_senders_name_is_no_key_and_is_not_stored(server):
    name = "someone@example.org"
    tell(server, name, "a hotel")
    assert server.visitor.get(f"/v1/dialogues/{name}").status_code == 404
    assert not any(name.encode() in file.read_bytes() for file in server.folder.rglob("*.db*"))

    private = server.client.say("a bar")
    tell(server, private.dialogue_id, "cheap")
    assert len(server.client.dialogues.get(private.dialogue_id).turns) == 1


def test_rasas_yes_and_no_go_on_with_the_dialogue(server):
    for message in ("a hotel", "/deny", '/affirm{"a": 1}'):
        tell(server, "nodding", message)
    [dialogue] = server.client.dialogues.log(limit=1)
    assert [turn.understood[0].acts[0].act for turn in dialogue.turns[1:]] == ["negate", "affirm"]


def test_a_stream_from_a_town_in_the_path(server):
    body = {"sender": "streaming", "message": "/start"}
    response = server.visitor.post(f"/v1/towns/demo{WEBHOOK}?stream=true", json=body)
    assert response.headers["content-type"].startswith("text/event-stream")
    assert response.text.count("\n") == 1 and response.json()["recipient_id"] == "streaming"
    assert server.visitor.post(f"/v1/towns/atlantis{WEBHOOK}", json=body).status_code == 404
