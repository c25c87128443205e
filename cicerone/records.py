"""The base of the wire types that are made by the thousand: acts, turns, replies and beliefs.

They are msgspec structs, which cost a fraction of what pydantic's models do to make, read and
write. They are checked where they arrive as JSON.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

import msgspec
from pydantic_core import CoreSchema, core_schema

from cicerone.errors import Invalid

T = TypeVar("T")

MAX_QUOTED, CONTEXT = 200, 16
_MALFORMED = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")
_FINDING = re.compile(r"(.*?)(?: - at `\$\.?([^`]*)`)?", re.DOTALL)
_UNKNOWN_FIELD = re.compile(r"Object contains unknown field `(.*)`", re.DOTALL)

encode = msgspec.json.Encoder().encode
_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(
    partial(msgspec.json.Decoder, strict=False)
)


class Record(msgspec.Struct, gc=False):
    """It can also stand in a pydantic model, or be what a FastAPI route returns."""

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            partial(msgspec.convert, type=cls),
            ref=cls.__name__,
            serialization=core_schema.plain_serializer_function_ser_schema(msgspec.to_builtins),
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: object) -> dict[str, Any]:
        """Only the name: the server's OpenAPI document puts msgspec's schema in its place."""
        return {"title": cls.__name__}


def decode(kind: type[T], document: bytes | msgspec.Raw) -> T:
    try:
        value: T = _decoder(kind).decode(document)
    except msgspec.ValidationError as error:
        raise Invalid(_explain(str(error))) from error
    except msgspec.DecodeError as error:
        raise Invalid(f"Invalid JSON: {_locate(str(error), document)}.") from error
    except RecursionError as error:
        raise Invalid("Invalid JSON: it is nested too deeply.") from error
    return value


def _locate(finding: str, document: bytes | msgspec.Raw) -> str:
    if fault := _MALFORMED.fullmatch(finding):
        at = int(fault[2])
        near = bytes(memoryview(document)[max(at - CONTEXT, 0) : at + CONTEXT])
        return f"{fault[1]} at byte {at}, near {near.decode(errors='replace')!r}"
    return finding.replace("was truncated", "is truncated, or holds half of a surrogate pair")


def _explain(finding: str) -> str:
    parts = _FINDING.fullmatch(finding)
    assert parts is not None
    cause, place = parts.groups()
    if unknown := _UNKNOWN_FIELD.fullmatch(cause):
        place = ".".join(filter(None, [place, unknown[1]]))
        cause = "there is no such field; check its spelling"
    elif "matching regex" in cause:
        cause = "it holds a NUL character"
    elif cause.startswith("Invalid enum value"):
        cause = f"{cause[:MAX_QUOTED]}; /docs lists the choices"
    return f"{place[:MAX_QUOTED]}: {cause}." if place else f"{cause}."
