"""What happens between reading a dialogue and writing its turn."""

import math

import pytest

from app.settings import ServerSettings
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.storage.dialogues import DialogueBusy
from app.turns import stored
from app.turns.stored import IncomingTurn, StoredTurns
from cicerone import Turn


@pytest.fixture
def database(database_url, tmp_path):
    prepared = Database(ServerSettings(database_url=database_url, data_dir=tmp_path).database)
    prepared.prepare()
    yield prepared
    prepared.close()


def test_a_turn_is_worked_out_with_no_connection_held_and_is_dropped_if_overtaken(
    database, monkeypatch
):
    catalog = Catalog(database, "demo")
    catalog.refresh_towns()
    catalog.refresh_serving()
    server = StoredTurns(database, catalog, ServerSettings())

    def answer(*turns):
        return server.answer([IncomingTurn(turn) for turn in turns], math.inf)

    raced, bystander = (reply.dialogue_id for reply in answer(Turn(), Turn()))
    answer_turns = stored.answer_turns

    def overtaken(admitted):
        assert database.engine.pool.checkedout() == database._quick_engine.pool.checkedout() == 0
        monkeypatch.undo()
        assert answer(Turn(dialogue_id=raced, text="a hotel"))[0].turn == 2
        return answer_turns(admitted)

    monkeypatch.setattr(stored, "answer_turns", overtaken)
    late, unharmed = answer(*(Turn(dialogue_id=key, text="a bar") for key in (raced, bystander)))
    assert isinstance(late, DialogueBusy)
    assert unharmed.turn == 2
    assert answer(Turn(dialogue_id=raced, text="a bar"))[0].turn == 3
