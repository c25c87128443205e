import time
from contextlib import ExitStack
from dataclasses import replace

import pytest
import sqlalchemy as sa

from benchmarks.rig.servers import Server
from cicerone.wire.policies import Provenance
from policy_store import file_format


def eventually(check, seconds=60):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def refusal(response, status):
    """The `detail` of a problem with this status."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]


def policy_file(server, seed):
    """A sound policy whose checksum depends on the seed."""
    policy = file_format.read(server.client.policies.export("handcrafted"))
    return file_format.write(replace(policy, provenance=Provenance(algorithm="test", seed=seed)))


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def pair(request, tmp_path_factory):
    """Two servers that started together on an empty database. Tests may change what serves."""
    folder = tmp_path_factory.mktemp(request.param)
    url = request.getfixturevalue("postgres").new_database() if request.param != "sqlite" else None
    servers = [Server(folder, database_url=url, worker_timeout=1.5).launch() for _ in range(2)]
    with ExitStack() as stack:
        for server in servers:
            stack.callback(server.stop)
        yield [server.await_health() for server in servers]


@pytest.fixture
def site(pair):
    return pair[0]


@pytest.fixture
def sql(site):
    """Runs a statement on the database of `site`, behind its back."""
    engine = site.engine()

    def run(statement, **values):
        with engine.begin() as connection:
            result = connection.execute(sa.text(statement), values)
            return result.all() if result.returns_rows else None

    yield run
    engine.dispose()
