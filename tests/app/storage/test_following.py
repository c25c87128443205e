import asyncio
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from app.storage import feed_download, town_import
from app.storage.following import Following
from cicerone.errors import Invalid, NotFound
from cicerone.wire.feeds import NewFeed
from tests.app.storage.test_town_import import Office
from tourist_db import editing, feeds, tables

HEADER = "name,type,phone,address,tier\n"
ROWS = [f"Pub {n},pub,0{n},{n} Quay,gold\n" for n in range(8)]
FILE = HEADER + "".join(ROWS)


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.paths.append(self.path)
        site.host = self.headers["Host"]
        if site.fault == "hang":
            site.released.wait()
            return
        moved = self.path.startswith("/moved")
        self.send_response(302 if moved else 503 if site.fault == "refuse" else 200)
        self.send_header("Location", site.target)
        self.send_header("Content-Length", str(len(site.text) + 9 * (site.fault == "cut off")))
        self.end_headers()
        self.wfile.write(site.text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher():
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as site:
        site.text, site.fault, site.target, site.paths = FILE, None, "/venues.csv", []
        site.url, site.released = f"http://127.0.0.1:{site.server_port}", threading.Event()
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield site
        site.released.set()
        site.shutdown()


@pytest.fixture
def office(tmp_path, publisher):
    office = Office(tmp_path, None)

    async def importer(town, options, files):
        order = town_import.Order("", town, options.model_dump_json(), files)
        return town_import.carry_out(office.database, order).report

    def when_due():
        office.database.run(lambda db: db.execute(tables.feeds.update().values(due=0)))
        asyncio.run(office.following.fetch_due())
        return office.database.run(lambda db: feeds.read(db, "ely")).feed

    office.following, office.when_due = (
        Following(office.database, importer, ["127.0.0.1"]),
        when_due,
    )
    feed = NewFeed(url=f"{publisher.url}/moved?key=s3cret", replace=True, map={"tier": "-"})
    asyncio.run(office.following.follow("ely", feed, False))
    yield office
    office.database.engine.dispose()


def test_a_feed_is_fetched_when_due_under_the_towns_choices_and_edits(office, publisher):
    office.change(2, phone="77")
    publisher.text = FILE.replace(",00,", ",90,").removesuffix(ROWS[-1])
    asyncio.run(office.following.fetch_due())
    assert office.phones()["Pub 0"] == "00"
    feed = office.when_due()
    assert feed.last.message == "0 added, 1 updated, 1 removed. Conflicts: 1."
    assert feed.next - feed.last_good == timedelta(hours=24)
    assert list(office.phones().values())[:2] == ["90", "77"]
    assert "tier" not in office.record().venues[0].facts
    office.load(None)
    assert office.when_due().last.outcome == "unchanged" and office.phones()["Pub 0"] == "00"


def test_a_failed_or_shrunken_fetch_changes_nothing_and_shows(office, publisher, monkeypatch):
    before = office.record()
    for fault, text, outcome, cause in [
        ("refuse", FILE, "failed", "answered 503"),
        ("cut off", FILE, "failed", "broke off"),
        (None, "<html>Sign in</html>", "failed", "HTML"),
        (None, HEADER, "failed", "no venues"),
        (None, HEADER + "".join(f"Pub {n},pub,,,\n" for n in range(8)), "held", "16 values"),
        (
            None,
            FILE.replace("Pub", "Inn").replace(",0", ",1").replace("Quay", "Hill"),
            "held",
            "remove 8",
        ),
        (None, HEADER + "".join(ROWS[:5]), "held", "5 venues, where it had 8"),
        ("hang", FILE, "failed", "did not send"),
    ]:
        publisher.fault, publisher.text = fault, text
        with monkeypatch.context() as patch:
            patch.setattr(feed_download, "MAX_SECONDS", 0.05 if fault == "hang" else 120)
            feed = office.when_due()
        assert feed.last.outcome == outcome and cause in feed.last.message
        assert "s3cret" not in feed.last.message
        assert feed.next - feed.last.time == timedelta(hours=1) and feed.last_good < feed.last.time
        assert office.record() == before
    publisher.fault, publisher.text = None, HEADER + "".join(ROWS[:5])
    assert asyncio.run(office.following.fetch("ely", accept=True)).report.removed == 3


def test_one_server_takes_a_fetch_and_a_deleted_town_has_none(office):
    now = datetime.now(UTC) + timedelta(days=2)
    claims = [
        office.database.run(lambda db: feeds.claim(db, now, now + timedelta(1))) for _ in "ab"
    ]
    assert claims == ["ely", None]
    office.edit(editing.delete_town)
    with pytest.raises(NotFound):
        office.when_due()


def test_a_private_address_is_not_fetched_unless_listed_even_by_a_redirect(publisher, tmp_path):
    publisher.target = publisher.url.replace("127.0.0.1", "localhost")
    for trusted, asked in (([], []), (["127.0.0.1"], ["/moved"])):
        with pytest.raises(Invalid, match="CICERONE_FEED_HOSTS"):
            asyncio.run(feed_download.download(f"{publisher.url}/moved", tmp_path / "f", trusted))
        assert publisher.paths == asked


def test_a_checked_address_is_asked_under_its_hosts_name(publisher, tmp_path, monkeypatch):
    monkeypatch.setattr(feed_download, "is_public", lambda _: True)
    host = f"localhost:{publisher.server_port}"
    asyncio.run(feed_download.download(f"http://{host}/moved", tmp_path / "f", []))
    assert (publisher.host, (tmp_path / "f").read_text()) == (host, FILE)


def test_following_over_http(server, publisher):
    following = server.client.feeds
    assert following.follow("fed", publisher.url, every_hours=6).report.added == 8
    assert server.client.towns.venues("fed").total == 8
    publisher.fault = "refuse"
    with pytest.raises(Invalid, match="answered 503"):
        following.follow("fed", f"{publisher.url}/other")
    assert following.fetch("fed").report is None
    feed = following.get("fed")
    assert (feed.settings.every_hours, feed.last.outcome) == (6, "failed")
    assert server.visitor.get("/v1/towns/fed/feed").status_code == 401
    following.stop("fed")
    with pytest.raises(NotFound, match="follows no feed"):
        following.get("fed")
    server.client.towns.delete("fed")
