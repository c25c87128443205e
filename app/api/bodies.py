"""For routes that read and write their own JSON, as FastAPI's way costs several times as much."""

import ast
import inspect
from functools import cache
from itertools import pairwise
from typing import Annotated, Any

import msgspec
from fastapi import Depends, Request, Response

from cicerone.records import Record, encode
from cicerone.wire.dialogues import Tracked, TrackRequest
from cicerone.wire.speech import SpokenReply
from cicerone.wire.turns import Problem, Reply, Turn, Utterance

_REFERENCE = "#/components/schemas/{name}"
_DOCUMENTED = (Turn, Utterance, Reply, SpokenReply, Problem, TrackRequest, Tracked)


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]


def json_response(content: object) -> Response:
    return Response(encode(content), media_type="application/json")


def describe_body(kind: type[Record], example: object, or_many: bool = False) -> dict[str, Any]:
    """The `openapi_extra` of a route that takes this record."""
    one = {"$ref": _REFERENCE.format(name=kind.__name__)}
    schema = {"anyOf": [one, {"type": "array", "items": one}]} if or_many else one
    content = {"application/json": {"schema": schema, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


@cache
def record_schemas() -> dict[str, Any]:
    schemas = msgspec.json.schema_components(_DOCUMENTED, ref_template=_REFERENCE)[1]
    _describe_fields(Record, {}, schemas)
    return schemas


def _describe_fields(
    kind: type[Record], inherited: dict[str, str], schemas: dict[str, Any]
) -> None:
    """The string under a field is its description, as in our pydantic models."""
    [definition] = ast.parse(inspect.getsource(kind)).body
    notes = dict(inherited)
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(ast.Name(field)), ast.Expr(ast.Constant(str(note))):
                notes[field] = " ".join(note.split())
    for field, schema in schemas.get(kind.__name__, {}).get("properties", {}).items():
        if field in notes:
            schema["description"] = notes[field]
    for subclass in kind.__subclasses__():
        _describe_fields(subclass, notes, schemas)
