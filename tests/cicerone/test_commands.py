"""The command line, and how a server starts."""

import json
import stat
import subprocess
import sys

import psutil
import pytest
from typer.testing import CliRunner

from benchmarks.rig.servers import TOKEN, Server
from cicerone.cli import cli
from cicerone.errors import Invalid
from cicerone.runtime.settings import Settings


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """Started as a newcomer would: no token is set."""
    home = tmp_path_factory.mktemp("home")
    server = Server(home, worker=True, admin_token=None)
    server.environment["HOME"] = str(home)
    with server:
        yield server


@pytest.fixture
def run(own, monkeypatch):
    """Runs a command that knows only the server's address, and gives what it printed."""
    monkeypatch.setenv("HOME", str(own.folder))
    monkeypatch.setenv("CICERONE_URL", own.url)
    for name in ("CICERONE_ADMIN_TOKEN", "CICERONE_DATA_DIR"):
        monkeypatch.delenv(name, raising=False)

    def command(line, *more):
        result = CliRunner().invoke(cli, [*line.split(), *map(str, more)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return command


def test_a_server_makes_a_private_token_and_listens_on_loopback_alone(own):
    file = own.folder / "data" / "admin-token"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700
    assert stat.S_IMODE(file.with_name("cicerone.db").stat().st_mode) == 0o600
    assert len(file.read_text()) >= 32 and file.read_text() not in own.log()
    assert own.operator.get("/v1/policies").status_code == 401, f"{TOKEN} must not work here"
    sockets = psutil.Process(own.process.pid).net_connections()
    assert [tuple(s.laddr) for s in sockets if s.status == "LISTEN"] == [("127.0.0.1", own.port)]


def test_an_empty_token_file_does_not_open_the_door(tmp_path):
    (tmp_path / "admin-token").write_text("\n")
    with pytest.raises(Invalid, match="is empty"):
        Settings(admin_token=None, data_dir=tmp_path).ensure_token()


def test_a_local_token_is_never_offered_to_another_host(own):
    folder = own.folder / "data"
    assert Settings(url=own.url, data_dir=folder).for_local_server().admin_token
    assert not Settings(url="http://other.example", data_dir=folder).for_local_server().admin_token


def test_train_activate_export_upload_and_delete(run, tmp_path):
    trained = run("train --dialogues 30 --evaluation-dialogues 10 --name mine --seed 3")
    assert "cicerone policies activate mine@1 --town demo" in trained
    assert json.loads(run("policies show mine"))["provenance"]["seed"] == 3
    assert "default@1 (75%), mine@1 (25%)" in run("policies activate default=3 mine=1")
    assert "mine@1 (25%)" in run("policies history")
    assert run("policies rollback") == "demo is served by default@1.\n"
    run("policies export mine", tmp_path / "mine.json")
    assert run("policies upload --name copy", tmp_path / "mine.json") == "copy@1\n"
    assert "copy@1" in run("policies")
    run("policies delete copy@1")
    assert "copy@1" not in run("policies list")


def test_outcomes_are_printed_with_their_intervals(run, own):
    reply = own.visitor.post("/v1/turns", json={"text": "a cheap bar"}).json()
    own.visitor.post(f"/v1/dialogues/{reply['dialogue_id']}/feedback", json={"helped": False})
    assert "0% (0% to 79%)" in run("policies outcomes")


def test_several_values_make_a_grid(run):
    job = json.loads(run("evaluate --dialogues 10 --seed 1,2 --error-rate 0.3 --json"))
    asked = [(part["request"]["seed"], part["request"]["error_rate"]) for part in job["parts"]]
    assert asked == [(1, 0.3), (2, 0.3)]
    header, *rows = run(
        "evaluate --dialogues 10 --policy eager,default --against eager"
    ).splitlines()
    assert "reward gain" in header
    assert [row.split()[0] for row in rows] == ["eager@1", "default@1"]
    assert "+0.00 (+0.00 to +0.00)" in rows[0]
    with pytest.raises(Invalid, match="not 10,000"):
        run("evaluate --dialogues 10,000")


def test_a_job_is_listed_and_cancelled(run):
    job_id = run("evaluate --dialogues 1000000 --no-wait").strip()
    assert job_id in run("jobs")
    assert "cancelled" in run("jobs --cancel", job_id)


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["policies"], {}, "cicerone serve"),
        (["policies"], {"url": "localhost:1"}, "CICERONE_URL: give a whole address"),
        (["worker"], {"admin_token": None}, "CICERONE_ADMIN_TOKEN"),
        (["serve"], {"rate_limit": "many"}, "CICERONE_RATE_LIMIT"),
        (["backup", "copy.zip"], {"database_url": "postgres://u:secret@h/d"}, "pg_dump"),
    ],
)
def test_a_failure_is_one_line_that_names_the_mend(tmp_path, arguments, settings, cause):
    result = Server(tmp_path, **settings).command(*arguments)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1 and cause in line and "secret" not in line


def test_help_loads_nothing_heavy():
    check = "import sys, cicerone.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"numpy", "pydantic", "httpx", "sqlalchemy"} & set(loaded)
