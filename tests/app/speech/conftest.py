from importlib.util import find_spec

import pytest

from app.speech.settings import SpeechSettings
from benchmarks.rig.servers import Server
from tests.programs import missing

RECOGNISER = "tiny.en"


@pytest.fixture(scope="session")
def recordings():
    if not (find_spec("faster_whisper") and find_spec("piper")):
        missing("The extra `speech`")
    from benchmarks.rig import recordings

    return recordings


@pytest.fixture(scope="session")
def models(recordings):
    """Whisper's folder and the voice's file."""
    from app.speech.models import voice_file, whisper_folder

    try:
        return whisper_folder(RECOGNISER), voice_file(SpeechSettings().voice)
    except OSError:
        missing("A speech model")


@pytest.fixture(scope="session")
def say(recordings, models):
    """Words to samples. The voice's random variation is seeded, so each run hears the same."""
    import onnxruntime

    from app.speech.voice import Voice

    onnxruntime.set_seed(1)
    voice = Voice(str(models[1]))
    phrases = [
        "I am looking for an Italian restaurant in the north.",
        "What is the phone number?",
        "I would like, um,",
    ]
    return {words: recordings.spoken(voice(words)) for words in phrases}.__getitem__


@pytest.fixture(scope="session")
def speaking(models, tmp_path_factory):
    """A server that listens and speaks."""
    folder = tmp_path_factory.mktemp("speaking")
    with Server(folder, recogniser=RECOGNISER, speech_queue=3, voice_sockets=4) as running:
        yield running
