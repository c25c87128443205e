"""What the benchmarks share: a server in a scratch folder, real towns, clocks and tables."""

import http.client
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import psutil

from benchmarks.rig.postgres import Postgres
from benchmarks.rig.servers import TOKEN, Server

ONTOLOGY = "ontology_dstc2.json"
TOWN_FILES = {
    "cambridge": [f"cambridge/{kind}_db.json" for kind in ("restaurant", "hotel", "attraction")],
    "camrestaurants": ["CamRestaurants-dbase.db", "--type", "restaurant", "--ontology", ONTOLOGY],
    "sfrestaurants": ["SFRestaurants-dbase.db", "--type", "restaurant"],
}


@contextmanager
def running(data=None, towns=(), worker=True, **settings):
    """A fresh server, with the named towns imported from the folder of public data."""
    with tempfile.TemporaryDirectory() as folder, Server(folder, worker, **settings) as server:
        for town in towns:
            files = [Path(data, "venues", a) if "." in a else a for a in TOWN_FILES[town]]
            imported = server.command("import", *files, "--town", town)
            if imported.returncode:
                raise SystemExit(imported.stderr)
        yield server


@contextmanager
def database_url(postgresql):
    """That of an empty PostgreSQL database of one's own, or None for SQLite."""
    with Postgres() if postgresql else nullcontext() as postgres:
        yield postgres and postgres.new_database()


class Clock:
    """`with Clock(pid) as clock`: wall and CPU seconds of a process and its children."""

    def __init__(self, pid):
        self.process = psutil.Process(pid)

    def _cpu(self):
        family = [self.process, *self.process.children(recursive=True)]
        return sum(sum(process.cpu_times()[:2]) for process in family)

    def __enter__(self):
        self.cpu, self.wall = -self._cpu(), -time.perf_counter()
        return self

    def __exit__(self, *_):
        self.wall += time.perf_counter()
        self.cpu += self._cpu()


class Caller:
    """A client that costs little, so that the server is what gets measured."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.latencies = []

    def send(self, path, body, method="POST"):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {TOKEN}"}
        start = time.perf_counter()
        self.connection.request(method, path, content, headers)
        response = self.connection.getresponse()
        reply = response.read()
        self.latencies.append(time.perf_counter() - start)
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {reply[:200]}")
        return reply

    def chat(self, town, sentences):
        known = {"town": town}
        for text in sentences:
            reply = json.loads(self.send("/v1/turns", known | {"text": text}))
            known = {"dialogue_id": reply["dialogue_id"], "turn": reply["turn"] + 1}


def in_parallel(port, clients, items, work):
    """Share the items between clients, each doing `work(caller, item)`; gives all latencies."""

    def client(share):
        caller = Caller(port)
        for item in share:
            work(caller, item)
        return caller.latencies

    with ThreadPoolExecutor(clients) as pool:
        shares = pool.map(client, [items[start::clients] for start in range(clients)])
        return sorted(latency for share in shares for latency in share)


def milliseconds(latencies, quantile):
    return 1000 * sorted(latencies)[int(quantile * (len(latencies) - 1))]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|" + "---|" * len(cells))
