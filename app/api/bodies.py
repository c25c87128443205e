"""Bodies as msgspec records, which are far cheaper than pydantic models, and their schemas."""

from functools import cache
from typing import Annotated, Any

import msgspec
from fastapi import Depends, Request, Response

from cicerone.records import Record, encode
from cicerone.wire.dialogues import Tracked, TrackRequest
from cicerone.wire.speech import SpokenReply
from cicerone.wire.turns import Position, Problem, Reply, Turn, Utterance

_REFERENCE = "#/components/schemas/{name}"
_DOCUMENTED = (Position, Turn, Utterance, Reply, SpokenReply, Problem, TrackRequest, Tracked)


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
    return msgspec.json.schema_components(_DOCUMENTED, ref_template=_REFERENCE)[1]
