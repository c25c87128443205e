"""WS /v1/voice, with real models. Pauses are timed by their samples, so no test waits for one."""

import asyncio
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi.websockets import WebSocketState
from websockets.exceptions import ConnectionClosed

from app.api.voice import VoiceSocket
from app.speech.service import Speech
from app.speech.settings import SpeechSettings
from benchmarks.rig.servers import free_port
from benchmarks.rig.sockets import RATE, VoiceClient
from cicerone.errors import TooLarge, TooSlow
from tests.deploy.test_compose import start_proxy
from tests.helpers import eventually

WISH = "I am looking for an Italian restaurant in the north."
PHONE = "What is the phone number?"


def then_silence(*sounds):
    return np.concatenate([*sounds, np.zeros(2 * RATE)])


def test_a_hesitant_wish_is_one_turn_and_talking_over_the_reply_stops_it(speaking, say):
    with VoiceClient(speaking.url, include="belief") as voice:
        voice.send(then_silence(say("I would like, um,"), np.zeros(RATE // 3), say(WISH)))
        reply = voice.wait_for("reply")
        assert (reply["turn"], reply["belief"]["goal"]["food"]) == (1, "italian")
        assert voice.kinds()[:3] == ["ready", "speech", "words"]
        assert np.frombuffer(voice.wait_for("sound"), "<i2").any()

        voice.command(aloud=False)
        voice.send(then_silence(say(PHONE)))
        voice.wait_for("speech")
        interrupted = len(voice.frames)
        assert "phone" in voice.wait_for("reply")["asr"][0]["text"]
        assert {"sound", "spoken"}.isdisjoint(voice.kinds()[interrupted:])
    assert len(speaking.client.dialogues.get(reply["dialogue_id"]).turns) == 2


def test_a_dropped_socket_loses_and_doubles_no_turn(speaking, say):
    place = {"dialogue_id": speaking.client.say().dialogue_id, "turn": 2}
    with VoiceClient(speaking.url, **place) as voice:  # dropped in mid-sentence
        voice.send(say(PHONE)[:RATE])
        voice.wait_for("speech")
    replies = []
    for loudness in (1, 0.3):  # as if the first reply had been lost
        with VoiceClient(speaking.url, **place) as voice:
            voice.command(aloud=False)
            voice.send(loudness * then_silence(say(PHONE)))
            replies.append(voice.wait_for("reply"))
    assert replies[0] == replies[1]
    assert len(speaking.client.dialogues.get(place["dialogue_id"]).turns) == 2


def test_a_held_button_ends_its_own_turn_which_follows_a_typed_one(speaking):
    greeting = speaking.client.say()
    with VoiceClient(speaking.url, dialogue_id=greeting.dialogue_id, turn=2) as voice:
        speaking.client.say("a bar", greeting)
        voice.command(action="hold", aloud=False)
        voice.socket.send(bytes(3 * RATE + 1))
        voice.socket.send(bytes(3 * RATE + 1))
        voice.command(action="end")
        reply = voice.wait_for("reply")
    assert (reply["turn"], reply["asr"]) == (3, [])


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ({"town": "atlantis"}, "unknown-town"),
        ({"dialogue_id": "nobody"}, "unknown-dialogue"),
        ({"turn": "x"}, "invalid"),
        ({"include": "features"}, "invalid"),
        ({"origin": "https://elsewhere.example"}, "forbidden"),
    ],
)
def test_a_socket_is_refused_with_a_problem(speaking, query, kind):
    with VoiceClient(speaking.url, **query) as voice, pytest.raises(ConnectionClosed):
        assert voice.greeting["problem"]["type"] == f"urn:cicerone:{kind}"
        voice.receive()


def test_one_address_holds_only_its_share_of_sockets(speaking):
    def statuses():
        with ExitStack() as stack:
            voices = [stack.enter_context(VoiceClient(speaking.url)) for _ in range(3)]
            return [voice.greeting.get("problem", {}).get("status") for voice in voices]

    eventually(lambda: statuses() == [None, None, 429], 10)


def test_a_flood_of_frames_is_cut_off(speaking):
    with VoiceClient(speaking.url) as voice, pytest.raises((ConnectionClosed, ConnectionError)):
        unasked_pong = b"\x8a\x80\0\0\0\0"
        voice.socket.socket.sendall(unasked_pong * 20_000)
        voice.receive(20)


class Scripted:
    """Stands in for a client and for its dialogue: it sends these frames, then only silence."""

    def __init__(self, *frames):
        self.frames, self.scope, self.application_state = [*frames], {}, WebSocketState.CONNECTED

    async def receive(self):
        await asyncio.sleep(0 if self.frames else 0.02)
        return {"type": "websocket.receive"} | (self.frames or [{"bytes": bytes(640)}]).pop(0)

    async def send_text(self, text): ...

    async def primer(self): ...


@pytest.mark.parametrize(
    ("frames", "refusal"),
    [([], TooSlow), ([{"text": '{"action": "hold"}'}, {"bytes": bytes(64 * RATE)}], TooLarge)],
)
def test_an_idle_or_endless_socket_is_closed(recordings, monkeypatch, frames, refusal):
    monkeypatch.setattr("app.api.voice.FASTEST", 1_000)
    speech = Speech(SpeechSettings(voice_idle_seconds=0.1 if refusal is TooSlow else 60))
    client, tasks = Scripted(*frames), SimpleNamespace(create_task=lambda work: work.close())
    with pytest.raises(refusal):
        asyncio.run(VoiceSocket(client, speech, client, tasks).run())


def test_a_turn_is_taken_through_the_proxy(speaking, tmp_path):
    port = free_port()
    with start_proxy(tmp_path, {"server-1": speaking, "server-2": speaking}, port) as proxy:
        try:
            eventually((tmp_path / "nginx.pid").exists)
            with VoiceClient(url := f"http://127.0.0.1:{port}", origin=url) as voice:
                voice.command(action="hold")
                voice.command(action="end")
                assert voice.wait_for("reply")["turn"] == 1
                assert voice.wait_for("sound")
        finally:
            proxy.terminate()
