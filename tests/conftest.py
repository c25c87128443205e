import pytest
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
