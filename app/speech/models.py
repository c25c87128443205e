"""Finding the models: in a folder, or on the Hugging Face hub by name."""

import json
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError

from app.speech.conversion import SOURCE_FILES, convert

VOICES = "rhasspy/piper-voices"
REVISIONS = {
    "openai/whisper-tiny.en": "87c7102498dcde7456f24cfd30239ca606ed9063",
    "openai/whisper-base.en": "911407f4214e0e1d82085af863093ec0b66f9cd6",
    "openai/whisper-small.en": "e8727524f962ee844a7319d92be39ac1bd25655a",
    VOICES: "787e2bde51f316fdd6727dbe37b765f37c766413",
}
"""So that every installation hears and speaks alike. Another name may end in `@revision`."""
_VOICE_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")


def whisper_folder(name: str) -> Path:
    """A folder in CTranslate2's format. Weights as OpenAI publishes them are converted once."""
    source = Path(name).expanduser()
    if not source.is_dir():
        source = _fetch_whisper(name if "/" in name else f"openai/whisper-{name}")
    if (source / "model.bin").is_file():
        return source
    weights = (source / "model.safetensors").stat()
    cache = Path(cached_assets_path("cicerone", "whisper"))
    converted = cache / f"{source.resolve().name}-{weights.st_size}-{weights.st_mtime_ns}"
    if not converted.is_dir():
        draft = Path(tempfile.mkdtemp(dir=cache))
        try:
            convert(source, draft)
            with suppress(OSError):  # another process got there first
                draft.rename(converted)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return converted


def _fetch_whisper(repository: str) -> Path:
    config = _fetch(repository, "config.json")
    if "encoder_layers" in json.loads(config.read_bytes()):
        for file in SOURCE_FILES:
            _fetch(repository, file)
    else:  # converted already, as `Systran/faster-whisper-*` are
        _fetch(repository, "model.bin")
        _fetch(repository, "tokenizer.json")
        _fetch(repository, "vocabulary.txt", "vocabulary.json")
    return config.parent


def voice_file(name: str) -> Path:
    """A Piper voice's .onnx file, with its .onnx.json beside it."""
    parts = _VOICE_NAME.fullmatch(name)
    if parts is None:
        return Path(name).expanduser()
    locale, language, speaker, quality = parts.groups()
    file = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
    _fetch(VOICES, f"{file}.json")
    return _fetch(VOICES, file)


def _fetch(name: str, *files: str) -> Path:
    """The first of these files that the repository has. One that is here needs no network."""
    repository, _, revision = name.partition("@")
    pinned = revision or REVISIONS.get(repository)
    for file in files:
        if isinstance(held := try_to_load_from_cache(repository, file, revision=pinned), str):
            return Path(held)
    for file in files[:-1]:
        with suppress(EntryNotFoundError):
            return Path(hf_hub_download(repository, file, revision=pinned))
    return Path(hf_hub_download(repository, files[-1], revision=pinned))
