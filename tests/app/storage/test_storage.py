"""Migrations, housekeeping and backups."""

import json
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from app.settings import ServerSettings
from app.storage import dialogues, housekeeping, schema, tables
from app.storage.database import Database
from benchmarks.rig.servers import Server
from cicerone import EvaluateJob
from cicerone.errors import Invalid, NotFound
from policy_store import store
from tests.helpers import eventually, policy_file
from tourist_db.demo import demo_venues


@pytest.fixture
def database(database_url, tmp_path):
    prepared = Database(ServerSettings(database_url=database_url, data_dir=tmp_path).database)
    prepared.prepare()
    yield prepared
    prepared.engine.dispose()


def described(connection):
    inspector, tables = sa.inspect(connection), {}
    for name in inspector.get_table_names():
        parts = ("columns", "pk_constraint", "foreign_keys", "indexes")
        found = [getattr(inspector, f"get_{part}")(name) for part in parts]
        tables[name] = json.dumps(found, default=str)
    return tables, connection.exec_driver_sql("SELECT * FROM alembic_version").all()


def test_the_migrations_make_the_schema_that_a_new_installation_has(database):
    installed = database.run(described)
    assert "confidence" in installed[0]["turns"] and "CASCADE" in installed[0]["turns"]
    with database.engine.begin() as connection:
        everything = sa.MetaData()
        everything.reflect(connection)
        everything.drop_all(connection)
        schema.migrate(connection)
    assert database.run(described) == installed


def test_servers_that_start_together_install_everything_once(site, sql):
    assert sql("SELECT count(*) FROM alembic_version") == [(1,)]
    assert sql("SELECT version FROM policies WHERE name = 'default'") == [(1,)]
    assert site.client.towns.venues("demo").total == len(demo_venues())


def test_a_newer_schema_is_left_alone(database):
    database.run(lambda db: db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Invalid, match="newer than this release"):
        database.prepare()


def add_dialogue(database, started_days_ago, idle_days, policy="default@1"):
    started, updated = (time.time() - 86_400 * days for days in (started_days_ago, idle_days))
    key = dialogues.first_id_at(started) + "0" * 32
    header = {"town": "demo", "policy": policy, "turns": 1, "done": False, "stage": 0, "state": ""}
    turn = dict.fromkeys(("said", "understood", "decision", "reply"), "")
    with database.engine.begin() as connection:
        connection.execute(
            tables.dialogues.insert().values(
                id=key, started_at=started, updated_at=updated, **header
            )
        )
        connection.execute(tables.turns.insert().values(dialogue_id=key, number=1, at=0, **turn))
    return key


def test_the_log_is_purged_only_when_the_operator_says_so(database, monkeypatch):
    monkeypatch.setattr(housekeeping, "PURGE_BATCH", 2)
    old = {add_dialogue(database, 40 + n, 31) for n in range(5)}
    recent = {add_dialogue(database, 50, 29), add_dialogue(database, 1, 1)}

    def logged():
        return set(database.run(lambda db: db.scalars(sa.select(tables.turns.c.dialogue_id)).all()))

    housekeeping.tidy(database, ServerSettings())
    assert logged() == old | recent
    housekeeping.tidy(database, ServerSettings(keep_log_days=30))
    assert logged() == recent


def test_a_deleted_policys_file_goes_once_no_dialogue_has_drawn_it(database, server, monkeypatch):
    monkeypatch.setattr(housekeeping, "GRACE_SECONDS", 0)
    for name in ("drawn", "unused"):
        database.run(lambda db, name=name: store.add(db, name, policy_file(server, 0)))
        database.run(lambda db, name=name: store.delete(db, name))
    add_dialogue(database, 0, 0, "drawn@1")
    housekeeping.tidy(database, ServerSettings())
    assert database.run(lambda db: store.fetch(db, "drawn@1")) == policy_file(server, 0)
    with pytest.raises(NotFound):
        database.run(lambda db: store.fetch(db, "unused@1"))


def test_a_backup_of_a_busy_server_restores(tmp_path):
    file, restored = tmp_path / "backup.zip", Server(tmp_path / "restored")
    with Server(tmp_path / "busy") as busy, ThreadPoolExecutor() as pool:
        busy.client.policies.upload(policy_file(busy, 0), "mine")
        busy.client.policies.activate("demo", "mine")
        job = busy.client.jobs.start(EvaluateJob())
        reply = busy.client.say("a cheap Italian restaurant")
        backup = pool.submit(busy.command, "backup", file)
        eventually(lambda: busy.client.say("a bar") and backup.done())
        assert backup.result().returncode == 0, backup.result().stderr
        assert "already holds a database" in busy.command("restore", file).stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    (tmp_path / "cut.zip").write_bytes(file.read_bytes()[:-50])
    assert "not a whole Cicerone backup" in restored.command("restore", tmp_path / "cut.zip").stderr
    assert restored.command("restore", file).returncode == 0
    with restored:
        resumed = restored.client.say("in the north", reply)
        assert (resumed.turn, resumed.policy) == (2, "mine@1")
        assert restored.client.jobs.get(job.id).status == "queued"
