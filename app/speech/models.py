"""Finding the models: in a folder, or on the Hugging Face hub by name."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache

from app.speech.conversion import SOURCE_FILES, convert

VOICES = "rhasspy/piper-voices"
_VOICE_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")


def whisper_folder(name: str) -> Path:
    """A folder in CTranslate2's format. Weights as OpenAI publishes them are converted once."""
    source = Path(name).expanduser()
    if (source / "model.bin").is_file():
        return source
    if not source.is_dir():
        repository = name if "/" in name else f"openai/whisper-{name}"
        source, *_ = [_fetch(repository, file).parent for file in SOURCE_FILES]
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


def voice_file(name: str) -> Path:
    """A Piper voice's .onnx file, with its .onnx.json beside it."""
    parts = _VOICE_NAME.fullmatch(name)
    if parts is None:
        return Path(name).expanduser()
    locale, language, speaker, quality = parts.groups()
    file = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
    _fetch(VOICES, f"{file}.json")
    return _fetch(VOICES, file)


def _fetch(repository: str, file: str) -> Path:
    """The hub is asked only for what is not here yet, so later starts need no network."""
    held = try_to_load_from_cache(repository, file)
    return Path(held if isinstance(held, str) else hf_hub_download(repository, file))
