import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cicerone.errors import Unavailable
from tests.tourist_db.importing import load
from tourist_db.importing import osm


def imported(*tags):
    elements = [
        {"type": "node", "id": n, "lat": 52 + n / 1000, "lon": 0.2, "tags": each}
        for n, each in enumerate(tags, 1)
    ]
    town, report = load(json.dumps({"elements": elements}))
    return [venue.facts for venue in town.venues], report


def test_private_and_disused_places_are_skipped():
    venues, report = imported(
        {"name": "Walled Garden", "leisure": "garden", "access": "private"},
        {"name": "Old Eel", "amenity": "pub", "disused": "yes"},
        {"name": "Older Eel", "disused:amenity": "pub"},
        {"amenity": "toilets", "access": "customers"},
        {"name": "New Eel", "amenity": "cafe", "disused:amenity": "pub"},
        {"name": "Keep", "historic": "castle", "abandoned": "yes", "access": "customers"},
    )
    assert [venue["name"] for venue in venues] == ["New Eel", "Keep"]
    assert report.files[0].skipped_count == 4 and "private" in report.files[0].skipped[0].reason


@pytest.mark.parametrize(
    ("tags", "facts"),
    [
        ({"tourism": "attraction", "historic": "castle"}, {"type": ["castle", "attraction"]}),
        ({"tourism": "attraction", "leisure": "garden"}, {"type": ["garden", "attraction"]}),
        ({"amenity": "cafe", "shop": "jam", "historic": "building"}, {"type": "cafe"}),
        ({"amenity": "bank", "atm": "yes"}, {"type": ["bank", "cash machine"]}),
        ({"internet_access": "wlan;wired"}, {"internet": "yes"}),
        ({"internet_access": "wlan", "internet_access:fee": "yes"}, {"internet": "paid"}),
        ({"diet:vegan": "only"}, {"food": "vegan", "vegan": "yes", "vegetarian": "yes"}),
        ({"stars": "4S"}, {"stars": "4"}),
        ({"fee": "yes", "charge": "12 EUR"}, {"price": "12 EUR"}),
        ({"name:en": "The Eel"}, {"name": "The Eel", "local name": "Aal"}),
        ({"description": "Alt", "description:en": "Old"}, {"description": "Old"}),
    ],
)
def test_tags_become_facts(tags, facts):
    [venue], _ = imported({"name": "Aal", "craft": "brewery"} | tags)
    found = {slot: venue.get(slot) for slot in facts}
    assert found == facts


def test_services_are_kept_without_a_name():
    venues, _ = imported(
        {"amenity": "toilets"},
        {"amenity": "toilets"},
        {"amenity": "atm", "brand": "Fenland"},
        {"amenity": "parking", "addr:street": "Mill Street"},
        {"highway": "bus_stop", "name": "Quay"},
        {"amenity": "pub"},
    )
    assert [(venue["name"], venue["type"]) for venue in venues] == [
        ("Public toilet", "toilet"),
        ("Public toilet", "toilet"),
        ("Fenland cash machine", "cash machine"),
        ("Mill Street car park", "car park"),
        ("Quay", "bus stop"),
    ]


def test_errors_are_named_and_never_cached(tmp_path, monkeypatch):
    monkeypatch.setattr(osm, "SECONDS_BETWEEN_REQUESTS", 0)
    place = {"osm_type": "node", "osm_id": 1, "lat": "1", "lon": "2", "display_name": "Ely"}
    remark = {"elements": [], "remark": "runtime error: timed out"}
    answers = [[place], "<html>Error</html>", 403, remark, {"elements": []}]

    class StandIn(BaseHTTPRequestHandler):
        def answer(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            answer = answers.pop(0)
            self.send_response(403 if answer == 403 else 200)
            self.end_headers()
            self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

        do_GET = do_POST = answer

    with HTTPServer(("127.0.0.1", 0), StandIn) as stand_in:
        threading.Thread(target=stand_in.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{stand_in.server_port}"
        source = osm.OpenStreetMap(url, url, tmp_path)
        for cause in ("error page", "refuses this server", "ran out of time"):
            with pytest.raises(Unavailable, match=cause):
                source.fetch("Ely")
        assert json.loads(source.fetch("Ely")[1].read_text()) == {"elements": []}
        stand_in.shutdown()


def test_a_service_without_a_name_is_offered_as_what_it_is(server, tmp_path):
    (tmp_path / "osm.csv").write_text("@id,name,amenity\nnode/1,,atm\nnode/2,The Eel,pub\n")
    server.client.towns.import_files("services", [tmp_path / "osm.csv"])
    slu = [{"acts": [{"act": "inform", "slot": "type", "value": "cash machine"}]}]
    reply = server.operator.post("/v1/turns", json={"town": "services", "slu": slu}).json()
    assert reply["text"] == "There is a cash machine."
