"""The other interfaces, at a usual size and at ten times that, on SQLite and PostgreSQL.

python -m benchmarks.scaling
"""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import (
    Caller,
    Clock,
    database_url,
    header,
    in_parallel,
    milliseconds,
    row,
    running,
)
from benchmarks.rig.postgres import Postgres
from benchmarks.rig.servers import Server
from benchmarks.soak import CLIENTS, Typists
from benchmarks.towns import made_up, write
from cicerone.wire.dialogues import RecordedTurn


def imports_and_searches(server):
    for size in (2_000, 20_000):
        path = server.folder / f"town{size}.csv"
        write(path, list(made_up(size)))
        start = time.perf_counter()
        server.client.towns.import_files(path.stem, [path])
        yield f"Import {size:,} venues", f"{time.perf_counter() - start:.1f} s"
        for name, query in (("two slots", "food=thai&area=north"), ("a part of a name", "q=house")):
            caller = Caller(server.port)
            for _ in range(100):
                caller.send(f"/v1/towns/{path.stem}/venues?{query}", b"", "GET")
            yield f"Search them by {name}", f"{milliseconds(caller.latencies, 0.5):.1f} ms"
        start = time.perf_counter()
        server.operator.post(
            f"/v1/towns/{path.stem}/venues", json={"name": "The Eel", "type": "pub"}
        ).raise_for_status()
        yield "Add one more", f"{time.perf_counter() - start:.2f} s"


def rasa_channel(server, typists):
    def talk(caller, numbered):
        for text in numbered[1]:
            caller.send("/webhooks/rest/webhook", {"sender": numbered[0], "message": text or "?"})

    for senders in (200, 2_000):
        scripts = [script for _ in range(5) for script in typists.block()][:senders]
        named = [(f"{senders}-{number}", script) for number, script in enumerate(scripts)]
        with Clock(server.process.pid) as clock:
            turns = len(in_parallel(server.port, CLIENTS, named, talk))
        yield f"Rasa's channel, {senders:,} senders", f"{turns / clock.cpu:,.0f} per CPU-s"


def tracking(server, typists):
    for count in (200, 2_000):
        scripts = [script for _ in range(5) for script in typists.block()][:count]
        recorded = [[RecordedTurn(text=text) for text in script] for script in scripts]
        with Clock(server.process.pid) as clock:
            server.client.dialogues.track(recorded)
        rate = sum(map(len, scripts)) / clock.cpu
        yield f"Track {count:,} typed dialogues", f"{rate:,.0f} turns per CPU-s"


def throughput(servers, typists):
    def load(server, scripts):
        return len(in_parallel(server.port, CLIENTS, scripts, lambda c, s: c.chat("demo", s)))

    shares = [[script for _ in range(3) for script in typists.block()] for _ in servers]
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        turns = sum(pool.map(load, servers, shares))
    name = f"Text turns, {len(servers)} server{'s' * (len(servers) > 1)}"
    return name, f"{turns / (time.perf_counter() - start):,.0f} a second"


def measure(url):
    with running(worker=False, database_url=url) as server:
        typists = Typists(server)
        figures = [*tracking(server, typists), *rasa_channel(server, typists)]
        figures.append(throughput([server], typists))
        with Server(server.folder, database_url=url) as second:
            figures.append(throughput([server, second], typists))
        return [*imports_and_searches(server), *figures]


def main():
    databases = {"SQLite": False} | ({"PostgreSQL": True} if Postgres.installed() else {})
    columns = []
    for postgresql in databases.values():
        with database_url(postgresql) as url:
            columns.append(measure(url))
    header("Work", *databases)
    for figures in zip(*columns, strict=True):
        row(figures[0][0], *(figure for _, figure in figures))


if __name__ == "__main__":
    main()
