import io
import time
import wave
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress

import numpy as np
import psutil
import pytest

from benchmarks.rig.servers import Server
from cicerone.errors import Unavailable

WISH = "I am looking for an Italian restaurant in the north."
PHONE = "What is the phone number?"


def post(server, recording, **query):
    return server.visitor.post("/v1/turns/audio", content=recording, params=query)


def speech_processes(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_a_spoken_dialogue_gives_a_true_phone_number_and_reads_it_out(speaking, say, recordings):
    dialogues = speaking.client.dialogues
    reply = dialogues.say_aloud(recordings.encode(say(WISH), "webm"), include=["belief"])
    assert reply.belief.goal == {"type": "restaurant", "food": "italian", "area": "north"}
    scores = [entry.confidence for entry in reply.asr]
    assert scores == sorted(scores, reverse=True)
    assert 0.5 < sum(scores) < 1.001
    if reply.venue is None:
        reply = speaking.client.say("I don't mind", after=reply)
    reply = dialogues.say_aloud(recordings.encode(say(PHONE), "telephone"), after=reply)
    assert reply.venue["phone"] in reply.text

    audio = dialogues.audio(reply)
    with wave.open(io.BytesIO(audio)) as file:
        assert 3 < file.getnframes() / file.getframerate() < 15
    heard = dialogues.say_aloud(audio).asr[0].text
    assert "number" in heard
    assert "hundred" not in heard


def test_words_that_take_long_to_say_are_cut_short(models, monkeypatch):
    from app.speech.voice import Voice

    monkeypatch.setattr("app.speech.voice.MAX_PHONEMES", 20)
    assert Voice(str(models[1]))("\N{SNOWMAN}" * 160).seconds < 4


def test_a_recording_sent_twice_is_one_turn(speaking, say, recordings):
    greeting = speaking.client.say()
    recording = recordings.encode(say(WISH))
    first, again = (speaking.client.dialogues.say_aloud(recording, greeting) for _ in range(2))
    assert first == again
    assert len(speaking.client.dialogues.get(greeting.dialogue_id).turns) == 2


@pytest.mark.parametrize("sound", ["nothing", "silence", "hiss", "rumble", "hum", "clicks"])
def test_silence_and_noise_are_not_caught(speaking, recordings, sound):
    rng, clock = np.random.default_rng(0), np.arange(48_000) / 16_000
    samples = {
        "nothing": np.zeros(16),
        "silence": 0 * clock,
        "hiss": 0.2 * rng.standard_normal(len(clock)),
        "rumble": 0.2 * recordings.pink_noise(len(clock), rng),
        "hum": 0.5 * np.sin(2 * np.pi * 120 * clock),
        "clicks": 0.9 * (rng.random(len(clock)) < 0.0005),
    }[sound]
    reply = post(speaking, recordings.encode(samples), dialogue_id="", town="", include="belief")
    reply = reply.json()
    assert (reply["asr"], reply["venue"], reply["belief"]["goal"]) == ([], None, {})
    assert "catch that" in reply["text"]


def test_bad_recordings_are_refused_and_leave_the_dialogue_as_it_was(speaking, recordings):
    dialogue_id = speaking.client.say().dialogue_id
    minute = recordings.encode(np.zeros(60 * 16_000), "flac")
    for body, status, cause in [
        (b"", 422, "not a recording"),
        (b'{"text": "hello"}', 422, "not a recording"),
        (minute, 413, "30 seconds"),
        (bytes(13 * 2**20), 413, "12 MiB"),
    ]:
        response = post(speaking, body, dialogue_id=dialogue_id)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True)
    assert len(speaking.client.dialogues.get(dialogue_id).turns) == 1
    assert post(speaking, minute, dialogue_id="nobody").status_code == 404
    assert post(speaking, minute, town="atlantis").status_code == 404
    assert post(speaking, minute, latitude=1).status_code == 422
    assert speaking.visitor.get(f"/v1/dialogues/{dialogue_id}/turns/2/audio").status_code == 404


def test_text_goes_on_while_speech_is_stuck_and_its_queue_is_bounded(speaking, recordings):
    speaking.visitor.post("/v1/speech").raise_for_status()
    silence, stuck = recordings.encode(np.zeros(1_600)), speech_processes(speaking)
    with ThreadPoolExecutor(4) as pool:
        for process in stuck:
            process.suspend()
        try:
            sent = [pool.submit(post, speaking, silence) for _ in range(4)]
            refused = next(as_completed(sent, timeout=20)).result()
            assert speaking.client.say("a cheap hotel").turn == 1
        finally:
            for process in stuck:
                process.resume()
    assert "busy" in refused.json()["detail"]
    assert sorted(request.result().status_code for request in sent) == [200, 200, 200, 503]


def test_speech_comes_back_after_a_crash_and_ends_with_the_server(tmp_path, models, recordings):
    silence = recordings.encode(np.zeros(1_600))
    with Server(tmp_path, recogniser=models[0], voice=tmp_path / "none.onnx") as server:
        assert post(server, silence).status_code == 200
        speech_processes(server)[0].kill()
        assert post(server, silence).status_code == 503
        assert post(server, silence).status_code == 200
        assert not any(silence[:40] in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())

        with pytest.raises(Unavailable, match="CICERONE_VOICE") as refusal:
            server.client.dialogues.audio(server.client.say())
        assert str(tmp_path) not in str(refusal.value)

        orphans = speech_processes(server)
        server.kill()
        wait_until_gone(orphans)


def wait_until_gone(processes):
    deadline = time.monotonic() + 20
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.02)
