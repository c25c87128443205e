from benchmarks.rig.servers import Server


def test_text_works_and_the_audio_routes_say_what_is_missing(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.modules.update(dict.fromkeys(['av', 'faster_whisper', 'piper']))"
    )
    server = Server(tmp_path)
    server.environment["PYTHONPATH"] += f":{tmp_path}"
    with server:
        reply = server.client.say("a cheap hotel")
        assert server.visitor.get("/v1/speech").json()["available"] is False
        for response in (
            server.visitor.post("/v1/turns/audio", content=b"RIFF"),
            server.visitor.get(f"/v1/dialogues/{reply.dialogue_id}/turns/1/audio"),
        ):
            assert response.status_code == 503
            assert "extra `speech`" in response.json()["detail"]
