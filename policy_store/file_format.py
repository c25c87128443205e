"""The policy file: JSON that holds arrays as base64, under a checksum. Reading one runs no code."""

import codecs
import hashlib
import math
from typing import Any

import msgspec
import numpy as np
from pydantic import ValidationError

from cicerone.arrays import Floats
from cicerone.errors import Invalid
from cicerone.wire.policies import Provenance
from cicerone.wire.validation import explain
from policy_store.kinds import KINDS
from policy_store.policy import Policy
from policy_store.spaces import SPACES

FORMAT = "cicerone-policy"
VERSION = 1
MAX_BYTES = 32 * 2**20
MAX_MAGNITUDE = 1e12
"""Far above any trained weight, and low enough that no score can overflow."""
_COUNTS = frozenset({
    "batch", "curve_dialogues", "dialogues", "evaluation_dialogues", "first_round", "iterations",
    "matches", "max_points", "max_turns", "memory", "patience", "seed", "sweeps", "width",
})  # fmt: skip
"""The checksum spells these fields of the provenance as `1`, and all other numbers as `1.0`.
This is part of the format: a change to the list would void the checksums of existing files."""


class _Array(msgspec.Struct, forbid_unknown_fields=True):
    shape: list[int]
    data: bytes
    """Little-endian 64-bit floats, row by row."""


class _Content(msgspec.Struct, forbid_unknown_fields=True):
    kind: str
    space: str
    features: tuple[str, ...]
    actions: tuple[str, ...]
    provenance: dict[str, Any]
    arrays: dict[str, _Array]


class _File(msgspec.Struct):
    format: str
    version: int
    checksum: str
    content: msgspec.Raw


def _checksum(content: _Content) -> str:
    """The same however a JSON tool has ordered the keys or spelled the numbers."""
    return _digest(msgspec.structs.replace(content, provenance=_respelled(content.provenance)))


def _respelled(value: Any, field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _respelled(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_respelled(item, field) for item in value]
    if type(value) in (int, float) and abs(value) < 2**53 and value == int(value):
        return int(value) if field in _COUNTS else float(value)
    return value


def _digest(content: _Content) -> str:
    return "sha256:" + hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()


def checksum_of(file: bytes) -> str:
    """The checksum that a file claims. `read` is what proves it."""
    return _envelope(file).checksum


def _envelope(file: bytes) -> _File:
    return msgspec.json.decode(file.removeprefix(codecs.BOM_UTF8), type=_File)


def write(policy: Policy) -> bytes:
    space = policy.space
    arrays = {
        name: _Array(list(array.shape), array.astype("<f8").tobytes())
        for name, array in sorted(policy.arrays.items())
    }
    provenance = policy.provenance.model_dump(mode="json")
    content = _Content(policy.kind, space.name, space.features, space.actions, provenance, arrays)
    raw = msgspec.Raw(msgspec.json.encode(content))
    return msgspec.json.encode(_File(FORMAT, VERSION, _checksum(content), raw)) + b"\n"


def read(file: bytes) -> Policy:
    """Raises `Invalid`, with the cause, for any file that could not serve."""
    try:
        envelope = _envelope(file)
        if (envelope.format, envelope.version) != (FORMAT, VERSION):
            raise Invalid(
                f"The file's format is {envelope.format!r}, version {envelope.version}; this "
                f"release reads {FORMAT!r}, version {VERSION}. Upgrade Cicerone to open it."
            )
        content = msgspec.json.decode(envelope.content, type=_Content)
        # Release 0.1.0 summed the numbers as they were spelled.
        if envelope.checksum not in (_checksum(content), _digest(content)):
            raise Invalid("The policy file is corrupt: its checksum is wrong. Export it again.")
        provenance = Provenance.model_validate(content.provenance)
    except ValidationError as error:
        raise Invalid(f"The policy's provenance is malformed: {explain(error.errors())}") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Invalid(f"This is not a whole policy file ({error}). Export it again.") from error
    _check_compatible(content)
    return Policy(content.kind, SPACES[content.space], _arrays(content), provenance)


def _check_compatible(content: _Content) -> None:
    kind, space = KINDS.get(content.kind), SPACES.get(content.space)
    if kind is None:
        cause = f"its kind {content.kind!r} is not one of {', '.join(KINDS)}"
    elif space is None or kind.space not in (None, content.space):
        cause = f"this release has no space {content.space!r} for its kind"
    elif (content.features, content.actions) != (space.features, space.actions):
        cause = f"its features or actions are not those of the space {space.name!r}"
    elif content.arrays.keys() != kind.shapes.keys():
        cause = f"its kind takes the arrays {sorted(kind.shapes)}"
    else:
        return
    raise Invalid(f"The policy is incompatible: {cause}. Train it again on this server.")


def _arrays(content: _Content) -> dict[str, Floats]:
    sizes = {"features": len(content.features), "actions": len(content.actions)}
    arrays = {}
    for name, dimensions in KINDS[content.kind].shapes.items():
        shape, data = content.arrays[name].shape, content.arrays[name].data
        expected = [sizes.setdefault(axis, n) for axis, n in zip(dimensions, shape, strict=False)]
        sound = len(shape) == len(dimensions) and shape == expected and min(shape, default=1) > 0
        if not sound or len(data) != 8 * math.prod(shape):
            raise Invalid(
                f"The policy's array {name!r} is not {' by '.join(dimensions) or 'one number'}."
            )
        arrays[name] = np.frombuffer(data, "<f8").reshape(shape)
        if not (np.abs(arrays[name]) <= MAX_MAGNITUDE).all():
            raise Invalid(
                f"The policy's array {name!r} holds NaN or a number beyond {MAX_MAGNITUDE:g}."
            )
    return arrays
