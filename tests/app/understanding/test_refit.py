import json

import pytest

from app.understanding.model import load_model
from benchmarks.rig.servers import Server
from cicerone.errors import Invalid

SLANG = "toodle pip"


def turn(text, act):
    return {"system": {"acts": [{"act": "reqmore"}]}, "text": text, "label": {"acts": [act]}}


def test_an_operators_logs_teach_the_server_new_words(server, tmp_path):
    logs, model = tmp_path / "logs.jsonl", tmp_path / "ours.npz"
    turns = [turn(text, {"act": "bye"}) for text in (SLANG, f"{SLANG} then", f"well, {SLANG}")]
    logs.write_text("\n".join(json.dumps({"turns": [one]}) for one in turns))
    fitted = server.command("fit-language", logs, "--output", model)
    assert fitted.returncode == 0, fitted.stderr

    def reply(at, text):
        return at.operator.post("/v1/turns", json={"text": text, "include": ["belief"]}).json()

    assert not reply(server, SLANG)["done"]
    with Server(tmp_path / "taught", language_model=model) as taught:
        assert reply(taught, SLANG)["done"]
        goal = reply(taught, "a cheap hotel, anywhere but the north")["belief"]["goal"]
        assert goal == {"pricerange": "cheap", "type": "hotel"}
    assert "exists already" in server.command("fit-language", logs, "--output", model).stderr


def test_logs_without_labels_are_refused(server, tmp_path):
    logs = tmp_path / "logs.jsonl"
    logs.write_text(json.dumps({"turns": [{"text": "hello"}]}))
    refused = server.command("fit-language", logs, "--output", tmp_path / "ours.npz")
    assert refused.returncode == 1 and "`label`" in refused.stderr
    assert not (tmp_path / "ours.npz").exists()


@pytest.mark.parametrize("content", [b"", b"not a model", b"PK\x03\x04 cut short"])
def test_a_file_that_is_no_model_is_named(tmp_path, content):
    file = tmp_path / "broken.npz"
    file.write_bytes(content)
    with pytest.raises(Invalid, match=r"broken\.npz"):
        load_model(file)
