"""The base of the wire types that are made by the thousand: acts, turns, replies and beliefs.

They are msgspec structs, which cost a fraction of what pydantic's models do to make, read and
write. They are checked where they arrive as JSON.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

import msgspec
from pydantic_core import CoreSchema, core_schema

from cicerone.errors import Invalid

T = TypeVar("T")

MAX_QUOTED = 300
"""msgspec's message quotes an unknown field's name, however long."""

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


def doc(description: str) -> msgspec.Meta:
    """Describe a record's field, here and in `/docs`: `turn: Annotated[int, doc("From 1.")]`."""
    return msgspec.Meta(description=description)


def decode(kind: type[T], document: bytes | msgspec.Raw) -> T:
    """Read JSON as `kind`, or raise `Invalid` with what is wrong and where."""
    try:
        value: T = _decoder(kind).decode(document)
    except msgspec.ValidationError as error:
        raise Invalid(
            f"{str(error)[:MAX_QUOTED]}. The server's /docs lists the fields and their values."
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Invalid(
            f"Invalid JSON: {error}. Send a whole document in UTF-8, with no NaN and no half of a "
            "surrogate pair."
        ) from error
    except RecursionError as error:
        raise Invalid("Invalid JSON: it is nested too deeply.") from error
    return value
