import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cicerone.errors import CiceroneError, Invalid

TONE = 0.3 * np.sin(2 * np.pi * 440 * np.arange(16_000) / 16_000)
KINDS = ["wav", "telephone", "webm", "ogg", "mp4", "mp3", "flac"]


@pytest.fixture(scope="module")
def decode(recordings):
    from app.speech.decoding import decode

    return decode


@pytest.fixture(scope="module")
def files(recordings):
    return {kind: recordings.encode(TONE, kind) for kind in KINDS}


@pytest.mark.parametrize("layout", ["mono", "stereo"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_format_gives_the_same_sound(decode, recordings, kind, layout):
    samples = decode(recordings.encode(TONE, kind, layout))
    assert len(samples) == pytest.approx(len(TONE), rel=0.1)
    pitch = np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples)
    assert pitch == pytest.approx(440, abs=2)
    assert samples.std() == pytest.approx(TONE.std(), rel=0.15)


@given(st.sampled_from(KINDS), st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_gives_sound_or_a_clear_error(decode, files, kind, where, junk, cut):
    at = int(where**3 * len(files[kind]))
    damaged = files[kind][:at] + junk + (b"" if cut else files[kind][at + len(junk) :])
    try:
        samples = decode(damaged)
    except CiceroneError as error:
        assert "recording" in str(error)
    else:
        assert np.all(np.abs(samples) <= 1)


def test_a_playlist_is_not_followed(decode, files, tmp_path, monkeypatch):
    (tmp_path / "private.wav").write_bytes(files["wav"])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Invalid):
        decode(b"ffconcat version 1.0\nfile private.wav\n")


def test_an_absurd_sample_rate_is_refused(decode, files):
    absurd = files["wav"][:24] + (7_999_999).to_bytes(4, "little") + files["wav"][28:]
    with pytest.raises(Invalid, match="samples a second"):
        decode(absurd)


def test_a_title_that_is_not_utf_8_does_no_harm(decode, files):
    assert b"Lavf" in files["wav"]
    assert len(decode(files["wav"].replace(b"Lavf", b"Caf\xe9"))) == len(TONE)
