import json
from pathlib import Path

import pytest

from app.english.language import english_parser
from tests.app.understanding import harbour
from tourist_db.town import Town
from tourist_db.venue import Venue


@pytest.fixture(scope="session")
def two_towns(server, tmp_path_factory):
    """The shared server, with the seaport and the uplands beside the demo town."""
    file = tmp_path_factory.mktemp("seaport") / "harbour.json"
    file.write_text(json.dumps(harbour.venues()))
    imported = server.command("import", file, "--town", "seaport")
    assert imported.returncode == 0, imported.stderr
    server.client.towns.import_files("uplands", [Path(__file__).with_name("uplands.json")])
    return server


@pytest.fixture(scope="session")
def parsers(demo):
    venues = [Venue(number, facts) for number, facts in enumerate(harbour.venues())]
    return {"demo": english_parser(demo), "seaport": english_parser(Town("seaport", venues))}
