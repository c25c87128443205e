"""A problem's type tells a program what went wrong, and the client raises the same error again."""

import pytest

from cicerone import Turn
from cicerone.errors import Invalid, UnknownDialogue, UnknownTown, WrongTurn, error_for


def test_the_client_raises_what_the_server_did(server):
    started = server.client.say().dialogue_id
    for turn, kind in [
        (Turn(town="atlantis"), UnknownTown),
        (Turn(dialogue_id="nobody"), UnknownDialogue),
        (Turn(dialogue_id=started, turn=5), WrongTurn),
        (Turn(dialogue_id=started, turn=1, text="a bar"), WrongTurn),
        (Turn(text="x" * 2_001), Invalid),
    ]:
        with pytest.raises(kind):
            server.client.turn(turn)
        assert server.client.turns([turn])[0].type == kind.problem_type


def test_the_framework_s_own_refusals_have_types_too(server):
    types = [server.visitor.get(path).json()["type"] for path in ("/no", "/v1/turns", "/metrics")]
    assert types == [f"urn:cicerone:{n}" for n in ("not-found", "wrong-method", "unauthorized")]


def test_an_unknown_type_is_read_by_its_status():
    assert type(error_for(422, "No.", "urn:cicerone:from-a-later-release")) is Invalid


def test_the_spec_describes_the_fields_of_records(server):
    schemas = server.visitor.get("/openapi.json").json()["components"]["schemas"]
    assert "typed" in schemas["Turn"]["properties"]["text"]["description"]
