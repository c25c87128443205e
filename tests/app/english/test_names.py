import pytest

from app.english.reading.spotting import Spotter
from tourist_db.town import Town
from tourist_db.venue import Venue

NAMES = ["Nine Wells", "Henry VIII", "Bjørns Kælder", "Café Müller", "Ashby Castle", "Five", "Keep"]
TOWN = Town(
    "t",
    [
        Venue(n, {"name": name, "type": "castle", "city": ("Ashby", "Colne")[n % 2]})
        for n, name in enumerate(NAMES)
    ],
)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("the 9 wells", ["nine wells"]),
        ("henry the eighth", ["henry viii"]),
        ("bjorns kaelder", ["bjørns kælder"]),
        ("cafe mueller", ["café müller"]),
        ("ashby castle", ["ashby castle"]),
        ("an ashby castle", []),
        ("a castle in ashby", []),
        ("there are 5 of us", []),
    ],
)
def test_a_name_is_found_however_it_is_written_and_wins_over_its_parts(words, names):
    _, mentions = Spotter(TOWN).spot(words)
    assert [name for m in mentions if m.slot == "name" for name in m.values] == names
