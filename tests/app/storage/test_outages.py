"""Servers that die or stop, and databases that go away."""

import resource
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest
import sqlalchemy as sa

from app.storage.tables import dialogues
from benchmarks.rig.servers import Server
from cicerone.errors import Unavailable
from cicerone.runtime import engines
from tests.helpers import eventually, refusal


def test_every_answered_turn_survives_a_kill(pair):
    victim, survivor = pair[1], pair[0]
    answered = []

    def chat():
        reply = None
        with suppress(Unavailable):
            while True:
                reply = victim.client.say("another bar", reply)
                answered.append(reply)

    with ThreadPoolExecutor(8) as pool:
        for _ in range(8):
            pool.submit(chat)
        eventually(lambda: len(answered) > 100)
        victim.kill()
    victim.start()
    logs = {key: survivor.client.dialogues.get(key) for key in {r.dialogue_id for r in answered}}
    assert all(logs[r.dialogue_id].turns[r.turn - 1].text == r.text for r in answered)


def next_turn(server, reply):
    turn = {"dialogue_id": reply.dialogue_id, "turn": reply.turn + 1, "text": "cheap"}
    return server.visitor.post("/v1/turns", json=turn)


def assert_away(response):
    assert "Send the same again" in refusal(response, 503)
    assert response.headers["retry-after"] == "1"


def assert_recovered(server, reply):
    assert next_turn(server, reply).json()["turn"] == 2
    assert len(server.client.dialogues.get(reply.dialogue_id).turns) == 2
    assert server.visitor.get("/healthz").is_success


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="takes Linux's prlimit")
def test_a_full_disk_gives_503_until_there_is_room(tmp_path):
    with Server(tmp_path) as server:
        reply = server.client.say("a bar")
        unlimited = resource.RLIM_INFINITY
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
        assert_away(next_turn(server, reply))
        mixed = server.operator.post("/v1/turns", json=[{}, {"simulated": True}]).json()
        assert (mixed[0]["status"], mixed[1]["turn"]) == (503, 1)
        assert_away(server.operator.put("/v1/towns/demo/policy", json={"policy": "eager"}))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert_recovered(server, reply)
        assert server.client.say().policy == "default@1"


@pytest.fixture(scope="module")
def on_postgres(postgres, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("away"), database_url=postgres.new_database()) as server:
        yield server


def test_a_stopped_database_gives_503_until_it_is_back(postgres, on_postgres):
    reply = on_postgres.client.say("a bar")
    postgres.crash()
    try:
        assert_away(next_turn(on_postgres, reply))
        for path in ("/healthz", "/v1/policies", f"/v1/dialogues/{reply.dialogue_id}"):
            assert_away(on_postgres.operator.get(path))
        refusal(on_postgres.operator.get("/v1/jobs"), 503)
    finally:
        postgres.start()
    assert_recovered(on_postgres, reply)
    assert on_postgres.client.jobs.all() == []


def test_a_frozen_database_gives_503_until_it_wakes(postgres, on_postgres, tmp_path):
    reply = on_postgres.client.say("a bar")
    on_postgres.client.jobs.all()
    leaving = Server(tmp_path, database_url=on_postgres.environment["CICERONE_DATABASE_URL"])
    leaving.start().client.say("a bar")
    leader = psutil.Process(int((postgres.folder / "postmaster.pid").read_text().split()[0]))
    leader.suspend()
    frozen = [leader, *leader.children()]
    dialogue, operator = f"/v1/dialogues/{reply.dialogue_id}", on_postgres.operator
    try:
        for process in frozen:
            process.suspend()
        with ThreadPoolExecutor(8) as pool:
            others = [pool.submit(operator.get, path) for path in ("/healthz", dialogue)]
            others.append(pool.submit(operator.post, f"{dialogue}/feedback", json={"helped": True}))
            jobs = pool.submit(operator.get, "/v1/jobs")
            assert_away(next_turn(leaving, reply))
            leaving.process.terminate()
            for response in others:
                assert_away(response.result())
            refusal(jobs.result(), 503)
            assert leaving.process.wait(30) == 0
    finally:
        for process in frozen:
            process.resume()
        leaving.kill()
    assert_recovered(on_postgres, reply)


def test_a_server_frozen_in_a_transaction_holds_up_one_dialogue_and_not_for_long(on_postgres):
    reply = on_postgres.client.say("a bar")
    url = on_postgres.engine().url.render_as_string(hide_password=False)
    frozen = engines.create_engine(url, engines.QUICK).connect()
    frozen.execute(dialogues.update().filter_by(id=reply.dialogue_id).values(turns=2))
    with ThreadPoolExecutor() as pool:
        resent, answered = pool.submit(next_turn, on_postgres, reply), 0
        while not resent.done():
            answered += on_postgres.client.say("a hotel").turn
    assert answered > 3
    assert resent.result().json()["turn"] == 2
    with pytest.raises(sa.exc.DBAPIError):
        frozen.commit()


def test_shutdown_answers_the_request_under_way_and_takes_its_worker_along(tmp_path):
    server = Server(tmp_path, worker=True).start()
    [worker] = eventually(psutil.Process(server.process.pid).children)
    body = b'{"text": "a cheap bar"}'

    def slowly():
        yield body[:5]
        server.visitor.get("/healthz")  # by its answer, the server has seen this request too
        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: not _listens(server.port))
        time.sleep(0.3)
        yield body[5:]

    assert httpx.post(f"{server.url}/v1/turns", content=slowly(), timeout=60).json()["turn"] == 1
    assert server.process.wait(60) == 0
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
