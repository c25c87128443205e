import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote_plus

import pytest
import sqlalchemy as sa

from app.storage.database import Database
from benchmarks.rig.servers import Server
from cicerone.errors import Conflict, Invalid, NotFound, Unavailable
from cicerone.runtime.settings import Settings
from tourist_db import store, tables
from tourist_db.record import TownRecord
from tourist_db.venue import Venue

FILE = """name,type,cuisine,area,phone
Lotus,restaurant,thai,north,01
Olive,restaurant,greek,south,02
"""


def test_a_towns_life(database_url, tmp_path):
    path, exported = tmp_path / "venues.csv", tmp_path / "out.geojson"
    path.write_text(FILE)
    with Server(tmp_path, database_url=database_url) as server:
        towns, say = server.client.towns, server.client.say
        assert towns.import_files("Port Ellen", [path], dry_run=True).added == 2
        assert [town.name for town in towns.all()] == ["demo"]
        assert "2 added" in server.command("import", path, "--town", "Port Ellen").stdout
        reply = say("a thai restaurant in the north", town="Port Ellen")
        assert reply.venue["name"] == "Lotus"

        path.write_text(FILE.replace(",01", ",07"))
        (tmp_path / "cut.json").write_text('[{"name": "A"')
        with pytest.raises(Invalid, match=r"cut\.json.*truncated"):
            towns.import_files("port ellen", [path, tmp_path / "cut.json"])
        assert towns.venues("port ellen", name="lotus").items[0]["phone"] == "01"
        assert towns.import_files("port ellen", [path]).updated == 1
        assert "07" in (reply := say("what's the phone number?", reply)).text

        towns.change_venue("port ellen", 1, {"telephone": "08"})
        assert "08" in (reply := say("the phone number again?", reply)).text
        towns.delete_venue("port ellen", 1)
        assert say("what's the phone number?", reply).venue is None
        with ThreadPoolExecutor(4) as pool:
            fields = [{"name": f"Bar {n}", "type": "bar"} for n in range(8)]
            added = list(pool.map(lambda venue: towns.add_venue("port ellen", venue), fields))
        assert sorted(venue["id"] for venue in added) == list(range(3, 11))
        with pytest.raises(Invalid, match='"type"'):
            towns.add_venue("port ellen", {"name": "Typeless"})

        towns.add_synonyms("port ellen", {"food": {"greek": ["Hellenic"]}})
        assert say("hellenic food in the south", town="port ellen").venue["name"] == "Olive"

        server.command("export", exported, "--town", "port ellen")
        towns.delete("port ellen")
        with pytest.raises(NotFound):
            towns.get("port ellen")
        with pytest.raises(Conflict, match="default"):
            towns.delete("demo")
        assert towns.import_files("port ellen", [exported]).added == 9
        assert towns.venues("port ellen", food="hellenic").items[0]["id"] == 11

        towns.import_files("port ellen", [path], replace=True)
        for venue in towns.venues("port ellen").items:
            towns.delete_venue("port ellen", venue["id"])
        assert say("a thai restaurant near me, open now", town="port ellen").venue is None
        assert say(town="port ellen").acts[0].act == "welcomemsg"


def test_search(server, demo):
    def search(**terms):
        return server.client.towns.venues("demo", **terms)

    foods = ["chinese", "indian"]
    expected = [v.name for v in demo.venues if v.facts.get("food") in foods]
    page = search(limit=3, offset=2, Cuisine=["CHINESE", "indian"])
    assert (page.total, [item["name"] for item in page.items]) == (len(expected), expected[2:5])
    first = demo.venues[0]
    assert search(phone=first.facts["phone"]).items == [first.flat()]
    assert search(q=first.name[2:].upper()).items == [first.flat()]
    assert search(near="{},{}".format(*first.position)).items[0] == first.flat()
    assert search(name=first.name, type="hotel").total == 0
    assert 0 < search(open="sunday").total < search().total
    with pytest.raises(Invalid, match=r"no slot 'colour'.*food"):
        search(colour="red")


def test_readers_see_whole_revisions_and_a_late_writer_loses(database_url, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "ROWS_PER_TRANSACTION", 7)
    database = Database(Settings(database_url=database_url, data_dir=tmp_path).database)
    database.prepare()

    def publish(revision):
        venues = [Venue(n, {"name": str(revision), "type": "pub"}) for n in range(1, 31)]
        store.publish(database.run, TownRecord("t", venues, revision=revision))
        store.sweep(database.run)

    publish(0)
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [publish(revision) for revision in range(1, 8)])
        while not writing.done():
            town = database.run(lambda db: store.read(db, "t"))
            assert [venue.name for venue in town.venues] == [str(town.revision - 1)] * 30
        writing.result()
    with pytest.raises(store.Overtaken):
        publish(3)
    store.sweep(database.run)
    rows = database.run(lambda db: db.scalar(sa.select(sa.func.count()).select_from(tables.venues)))
    assert rows == 30 + len(database.run(lambda db: store.read(db, "demo")).venues)
    database.engine.dispose()


def test_openstreetmap_through_a_stand_in(tmp_path):
    requests = []
    place = {
        "osm_type": "relation",
        "osm_id": 42,
        "lat": "1",
        "lon": "2",
        "display_name": "Ely, UK",
    }
    node = {"type": "node", "id": 1, "lat": 1, "lon": 2, "tags": {"name": "Eel", "amenity": "pub"}}

    class StandIn(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
            requests.append((time.monotonic(), self.headers["user-agent"], unquote_plus(body)))
            self.send_response(429 if "busy" in self.path else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"elements": [node]} if body else [place]).encode())

        do_GET = do_POST = answer

    with HTTPServer(("127.0.0.1", 0), StandIn) as stand_in:
        threading.Thread(target=stand_in.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{stand_in.server_port}"
        with Server(tmp_path, nominatim_url=url, overpass_url=url) as server:
            printed = server.command("import", "--osm", "Ely", "--town", "ely").stdout
            assert "Ely, UK: 1 venue," in printed and "OpenStreetMap contributors" in printed
            assert server.client.towns.import_files("ely", osm="ely").unchanged == 1
            assert "OpenStreetMap" in server.client.towns.venues("ely").credit
            with pytest.raises(Unavailable, match="429"):
                server.client.towns.import_files("busy", osm="busy")
        stand_in.shutdown()
    times, agents, bodies = zip(*requests, strict=True)
    assert len(requests) == 3, "the second import is cached, and a refusal is not retried"
    assert times[1] - times[0] >= 1 and agents[0].startswith("Cicerone/")
    assert "relation(42);map_to_area" in bodies[1]
