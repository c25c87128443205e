"""POST /v1/turns: the one route that visitors and simulators talk through."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import Raw

from app.api.access import require_operator, services_of
from app.api.bodies import describe_body, json_response
from app.api.problems import diagnose, problem
from app.dialogue.here_and_now import check_times
from app.turns.service import TurnService
from cicerone.acts import check_user_acts
from cicerone.errors import Invalid
from cicerone.records import decode, encode
from cicerone.wire.turns import (
    MAX_INPUT_BYTES,
    MAX_TURNS_PER_REQUEST,
    Problem,
    Reply,
    Turn,
    Utterance,
)
from tourist_db.clock import check_time

router = APIRouter(tags=["dialogue"])

PIECE = 32
"""Turns of an array that are read, answered and written at once: few, so that a visitor's turn
is not kept waiting behind them."""
_EXAMPLE = {"text": "a cheap Italian restaurant in the centre", "include": ["belief"]}
_TOKEN_OPTIONAL: dict[str, Any] = {"security": [{}, {"HTTPBearer": []}]}


@router.post(
    "/v1/turns",
    response_model=Reply | list[Reply | Problem],
    openapi_extra=describe_body(Turn, _EXAMPLE, or_many=True) | _TOKEN_OPTIONAL,
)
async def take_turn(request: Request) -> Response:
    """Say something and get the reply. With the operator's token, the body may be an array."""
    turns = (await services_of(request)).turns
    body = await request.body()
    if body.lstrip().startswith(b"["):
        require_operator(request, "An array of turns")
        return json_response(await _take_many(turns, body))
    turn = decode(Turn, body or b"{}")
    if _trains(turn):
        require_operator(request, "Choosing a policy, simulating or exploring")
    if turn.at is not None:
        require_operator(request, "Setting the time with `at`")
    _check(turn)
    return json_response(await turns.take(turn))


def _trains(turn: Turn) -> bool:
    chosen = (turn.policy, turn.state, turn.seed) != (None, None, None)
    return chosen or turn.simulated or turn.exploration > 0 or "features" in turn.include


def check_acts(said: Utterance) -> None:
    for entry in said.slu or ():
        check_user_acts(entry.acts)
    if said.slu:
        check_times(said.slu)


def _check(turn: Turn) -> None:
    check_acts(turn)
    if turn.at is not None:
        check_time(turn.at, "at")
    if not turn.simulated and len(encode((turn.text, turn.asr, turn.slu))) > MAX_INPUT_BYTES:
        raise Invalid(
            f"`text`, `asr` and `slu` are over {MAX_INPUT_BYTES >> 10} KiB together. Leave out the "
            "least likely entries."
        )
    if turn.state is not None and not turn.simulated:
        raise Invalid("Only a simulated turn carries its state. Add `simulated: true`.")


async def _take_many(turns: TurnService, body: bytes) -> list[object]:
    items = decode(list[Raw], body)
    if len(items) > MAX_TURNS_PER_REQUEST:
        raise Invalid(f"An array has at most {MAX_TURNS_PER_REQUEST} turns. Send fewer at a time.")
    results: list[object] = [*items]
    stored: dict[int, Turn] = {}
    async with turns.array_lock:
        for start in range(0, len(items), PIECE):
            simulated: dict[int, Turn] = {}
            for place, item in enumerate(items[start : start + PIECE], start):
                try:
                    _check(turn := decode(Turn, item))
                    (simulated if turn.simulated else stored)[place] = turn
                except Invalid as error:
                    results[place] = error
            answered = await turns.simulate([*simulated.values()])
            for place, result in zip(simulated, answered, strict=True):
                results[place] = Raw(encode(result)) if isinstance(result, Reply) else result
    for place, outcome in zip(stored, await turns.store([*stored.values()]), strict=True):
        results[place] = outcome
    describe = cache(diagnose)  # turns that fail together share their error
    return [problem(describe(r)) if isinstance(r, BaseException) else r for r in results]
