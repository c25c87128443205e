"""Where visitors stood is never logged, and is erased when their dialogue expires."""

import json
import time

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from app.settings import ServerSettings
from app.storage import dialogues, schema
from app.storage.database import Database
from app.storage.states import decode_state
from tourist_db import wants


def test_a_position_is_only_in_the_state_and_only_until_expiry(site, sql, tmp_path):
    file = tmp_path / "venues.csv"
    file.write_text("name,type,lat,lon\nThe Eel,pub,54.5,1.52\nThe Pike,pub,54.6,1.52\n")
    site.client.towns.import_files("located", [file])
    near = {"act": "inform", "slot": "near", "value": "54.49712, 1.52345"}
    turns = [
        {"text": "a pub near me", "position": {"latitude": 54.49712, "longitude": 1.52345}},
        {"slu": [{"acts": [near, {"act": "inform", "slot": "type", "value": "pub"}]}]},
        {"text": "a zoo near me"},
    ]
    dialogue = {"town": "located", "policy": "eager"}
    for turn in turns:
        body = dialogue | turn | {"include": ["belief", "why"]}
        reply = site.operator.post("/v1/turns", json=body).json()
        assert "400 metres from you" in reply["text"] or "no zoo" in reply["text"]
        dialogue = {"dialogue_id": reply["dialogue_id"]}
    assert "54.49" not in str(
        sql("SELECT * FROM turns WHERE dialogue_id = :dialogue_id", **dialogue)
    )
    state = "SELECT state FROM dialogues WHERE id = :dialogue_id"
    engine = site.engine()
    for active_since, kept in ((0, "[54.497,1.523]"), (time.time(), None)):
        with engine.begin() as connection:
            dialogues.erase_positions(connection, active_since, 1000)
        [(stored,)] = sql(state, **dialogue)
        assert kept in stored if kept else "54.49" not in stored
    engine.dispose()


def test_positions_that_were_logged_are_scrubbed(database_url, tmp_path):
    database = Database(ServerSettings(database_url=database_url, data_dir=tmp_path).database)
    goal = ["nearest:54.497,1.523", "now 2027-01-04 20:00"], ["\t-4.497,-101.523\nthe eel", ""]
    state = ["demo", "default@1", 1, ["near", "open"], goal, [0.523, 0.477], {}]
    acts = [{"acts": [{"act": "inform", "slot": "near", "value": "54.49712, 1.52345"}]}]
    reply = {"belief": {"slots": {"near": {"54.497,1.523|the eel": 1.0}}}, "text": "1.5, 2.5"}
    rows = {"state": state, "said": {"slu": acts}, "understood": acts, "reply": reply}
    values = {name: json.dumps(row, separators=(",", ":")) for name, row in rows.items()}
    with database.engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(schema.MIGRATIONS))
        command.upgrade(config, "0003")
        for statement in (
            "INSERT INTO dialogues VALUES ('a', 't', 'p', 0, 0, 1, false, NULL, 1, NULL, :state)",
            "INSERT INTO turns VALUES ('a', 1, 0, :said, :understood, 1, '{}', :reply)",
        ):
            connection.execute(sa.text(statement), values)
        schema.migrate(connection)
        query = "SELECT state, said, understood, reply FROM dialogues, turns"
        stored = connection.exec_driver_sql(query).one()
    database.engine.dispose()
    assert "4.497" not in str(stored) and "1.5, 2.5" in stored.reply
    errand = decode_state(stored.state).errand
    assert errand.goals == [("nearest:me", "now"), (wants.none_of(["me", "the eel"]), "")]
    assert errand.evidence == [0.523, 0.477]
