"""POST /v1/turns: the one route that visitors and simulators talk through.

It reads and writes JSON itself, in one pass each, as FastAPI's way costs several times as much.
"""

from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field, TypeAdapter, ValidationError

from app.api.access import require_operator, services_of
from app.api.problems import diagnose, problem
from app.desk import Desk
from cicerone.acts import USER_ACTS
from cicerone.errors import CiceroneError, Invalid
from cicerone.wire.turns import MAX_TURNS_PER_REQUEST, Problem, Reply, Turn, Utterance
from cicerone.wire.validation import explain

router = APIRouter(tags=["dialogue"])

MAX_VALUE = 200
_TURN = TypeAdapter(Turn)
_TURNS = TypeAdapter(Annotated[list[Turn], Field(max_length=MAX_TURNS_PER_REQUEST)])
_ITEMS = TypeAdapter(Annotated[list[Any], Field(max_length=MAX_TURNS_PER_REQUEST)])
_REPLY = TypeAdapter(Reply)
_REPLIES = TypeAdapter(list[Reply | Problem])

_REFERENCE = {"$ref": "#/components/schemas/Turn"}
_BODY = {"anyOf": [_REFERENCE, {"type": "array", "items": _REFERENCE}]}
_EXAMPLE = {"text": "a cheap Italian restaurant in the centre", "include": ["belief"]}


@router.post(
    "/v1/turns",
    response_model=Reply | list[Reply | Problem],
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": _BODY, "example": _EXAMPLE}},
        }
    },
)
async def take_turn(request: Request) -> Response:
    """Say something and get the reply. With the operator's token, the body may be an array."""
    desk = (await services_of(request)).desk
    body = await request.body()
    if body.lstrip().startswith(b"["):
        require_operator(request, "An array of turns")
        return _json(_REPLIES.dump_json(await _take_many(desk, body), exclude_defaults=True))
    try:
        turn = _TURN.validate_json(body or b"{}")
    except ValidationError as error:
        raise _invalid(error) from error
    if _trains(turn):
        require_operator(request, "Choosing a policy, simulating or exploring")
    _check(turn)
    return _json(_REPLY.dump_json(await desk.take(turn), exclude_defaults=True))


def _json(content: bytes) -> Response:
    return Response(content, media_type="application/json")


def _invalid(error: ValidationError) -> Invalid:
    return Invalid(explain(error.errors(include_url=False, include_input=False)))


def _trains(turn: Turn) -> bool:
    chosen = (turn.policy, turn.state, turn.seed) != (None, None, None)
    return chosen or turn.simulated or turn.exploration > 0 or "features" in turn.include


def check_acts(said: Utterance) -> None:
    for entry in said.slu or ():
        for item in entry.acts:
            if item.act not in USER_ACTS:
                known = ", ".join(sorted(USER_ACTS))
                raise Invalid(f"There is no user act {item.act!r}. Use one of: {known}.")
            if item.value is not None and len(item.value) > MAX_VALUE:
                raise Invalid(f"An act's value has at most {MAX_VALUE} characters.")


def _check(turn: Turn) -> None:
    check_acts(turn)
    if turn.state is not None and not turn.simulated:
        raise Invalid("Only a simulated turn carries its state. Add `simulated: true`.")


async def _take_many(desk: Desk, body: bytes) -> list[Reply | Problem]:
    items: list[Turn | CiceroneError] = []
    for item in _parse_many(body):
        try:
            turn = item if isinstance(item, Turn) else _TURN.validate_python(item)
            _check(turn)
            items.append(turn)
        except ValidationError as error:
            items.append(_invalid(error))
        except Invalid as error:
            items.append(error)
    answered = iter(await desk.take_many([item for item in items if isinstance(item, Turn)]))
    results = [next(answered) if isinstance(item, Turn) else item for item in items]
    describe = cache(diagnose)  # turns that fail together share their error
    return [item if isinstance(item, Reply) else problem(*describe(item)) for item in results]


def _parse_many(body: bytes) -> list[Any]:
    """Turns or, if any is malformed, plain items to be checked one by one."""
    try:
        turns: list[Turn] = _TURNS.validate_json(body)
    except ValidationError:
        try:
            items: list[Any] = _ITEMS.validate_json(body)
        except ValidationError as error:
            raise _invalid(error) from error
        return items
    return turns
