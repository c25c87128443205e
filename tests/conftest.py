from contextlib import ExitStack

import pytest
import sqlalchemy as sa
from hypothesis import settings

from benchmarks.rig.postgres import Postgres
from benchmarks.rig.servers import Server
from cicerone.runtime.process import use_one_numeric_thread
from tests.programs import missing

use_one_numeric_thread()
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by all tests: leave the demo town and its policy as they are."""
    with Server(tmp_path_factory.mktemp("server"), worker=True) as running:
        yield running


@pytest.fixture(scope="session")
def demo():
    from tourist_db.demo import demo_venues
    from tourist_db.town import Town

    return Town("demo", demo_venues())


@pytest.fixture(scope="session")
def postgres():
    if not Postgres.installed():
        missing("PostgreSQL")
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs a test on both databases, each empty: `Server(tmp_path, database_url=database_url)`."""
    return None if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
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
