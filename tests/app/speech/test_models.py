import pytest


@pytest.mark.parametrize("vocabulary", ["vocabulary.txt", "vocabulary.json"])
def test_a_converted_model_is_found_by_its_name_on_the_hub(
    recordings, tmp_path, monkeypatch, vocabulary
):
    from app.speech.models import whisper_folder

    revision = "a" * 40
    snapshot = tmp_path / "models--someone--faster-whisper" / "snapshots" / revision
    snapshot.mkdir(parents=True)
    for file in ("config.json", "model.bin", "tokenizer.json", vocabulary):
        (snapshot / file).write_text("{}")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert whisper_folder(f"someone/faster-whisper@{revision}") == snapshot


def test_the_default_models_come_from_pinned_revisions(models):
    from app.speech.models import REVISIONS

    for path in models:
        assert any(revision in str(path) for revision in REVISIONS.values())
