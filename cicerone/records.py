"""The base of the wire types that are made by the thousand: acts, turns, replies and beliefs.

They are msgspec structs, which cost a fraction of what pydantic's models do to make, read and
write. They are checked where they arrive as JSON.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

import msgspec
from msgspec.inspect import LiteralType, Metadata, StructType, UnionType, type_info
from pydantic_core import CoreSchema, core_schema

from cicerone.errors import Invalid

T = TypeVar("T")

MAX_QUOTED, CONTEXT = 200, 16
_MALFORMED = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")
_SURROGATE = re.compile(rb"\\ud[89a-f]", re.IGNORECASE)
_FINDING = re.compile(r"(.*?)(?: - at `\$\.?([^`]*)`)?", re.DOTALL)
_UNKNOWN_FIELD = re.compile(r"Object contains unknown field `(.*)`", re.DOTALL)

_type_info = cache(type_info)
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
        raise Invalid(_explain(str(error), kind)) from error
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
    halved = _SURROGATE.search(document) and ", or holds half of a surrogate pair"
    return finding.replace("Input data was truncated", f"it is cut short{halved or ''}")


def _explain(finding: str, kind: type) -> str:
    parts = _FINDING.fullmatch(finding)
    assert parts is not None
    cause, place = parts[1], parts[2] or ""
    described = _type_at(kind, place)
    if (unknown := _UNKNOWN_FIELD.fullmatch(cause)) and isinstance(described, StructType):
        known = ", ".join(field.name for field in described.fields)
        place = f"{place}.{unknown[1]}".lstrip(".")
        cause = f"there is no such field. Use: {known}"
    elif isinstance(described, LiteralType):
        cause = f"it must be one of {', '.join(map(str, described.values))}"
    elif "matching regex" in cause:
        cause = "it holds a NUL character"
    return f"{place[:MAX_QUOTED]}: {cause}." if place else f"{cause}."


def _type_at(kind: type, place: str) -> Any:
    """What a path such as `slu[0].acts` leads to, if anything."""
    found = _bare(_type_info(kind))
    for step in re.findall(r"\[|[a-z_]+", place):
        inner = {field.name: field.type for field in getattr(found, "fields", ())}
        found = _bare(inner.get(step, getattr(found, "item_type", None)))
    return found


def _bare(described: Any) -> Any:
    if isinstance(described, Metadata):
        return _bare(described.type)
    if isinstance(described, UnionType):
        return _bare(described.types[0])  # the other is None
    return described
