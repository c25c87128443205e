"""Whether a server grows or slows with use, and how quickly it refuses what is past a limit.

python -m benchmarks.soak [--postgresql] [--turns 200000] [--stored 1000000]
"""

import argparse
import statistics
import time
from contextlib import ExitStack, closing
from random import Random

import psutil
import sqlalchemy as sa

from app.storage import tables
from app.storage.dialogues import first_id_at
from benchmarks.harness import Caller, Clock, database_url, header, in_parallel, row, running
from benchmarks.rig.excesses import EXCESSES
from benchmarks.rig.servers import TOKEN
from cicerone import EvaluateJob
from simulator.corpora import recording
from simulator.jobs.running import Run
from simulator.visitors.speaking_noise import mistype

CLIENTS = 16
BLOCK = 400
"""Dialogues between two readings."""


class Typists:
    """Simulated visitors' sentences, with new typing errors in every block."""

    def __init__(self, server):
        crowd = Run(server.client).crowd(EvaluateJob(form="text", error_rate=0), "tourist")
        self.corpus = recording.record(server.client, crowd, "default", range(3 * BLOCK))
        self.rng = Random(0)

    def block(self):
        return [
            [mistype(turn.text or "", self.rng, 0.05) for turn in dialogue.turns]
            for dialogue in self.rng.sample(self.corpus, BLOCK)
        ]


def chat(server, scripts):
    """How many turns it took, and the server's CPU seconds."""
    with Clock(server.process.pid) as clock:
        turns = in_parallel(server.port, CLIENTS, scripts, lambda c, s: c.chat("demo", s))
    return len(turns), clock.cpu


def soak(server, typists, wanted):
    header("Turns", "Server's memory")
    done = 0
    for share in (0.1, 0.25, 0.5, 0.75, 1):
        while done < share * wanted:
            done += chat(server, typists.block())[0]
        row(f"{done:,}", f"{psutil.Process(server.process.pid).memory_info().rss / 2**20:.1f} MiB")
    return done


def multiply_log(server, copies):
    """Add copies of the log, as if from earlier days."""
    real = first_id_at(time.time() - 86_400)
    with server.engine().begin() as connection:
        for copy in range(copies):
            for table in (tables.dialogues, tables.turns, tables.shortfalls):
                key = "id" if table is tables.dialogues else "dialogue_id"
                earlier = sa.literal(f"00{copy:04x}") + sa.func.substr(
                    table.c[key], 7, type_=sa.Text
                )
                columns = [earlier if column.name == key else column for column in table.c]
                rows = sa.select(*columns).where(table.c[key] >= real)
                connection.execute(table.insert().from_select(table.c.keys(), rows))
        return connection.scalar(sa.select(sa.func.count()).select_from(tables.turns))


def compare(full, empty, typists, stored):
    """The same sentences to both servers in turn, so that a busy machine slows both alike."""
    costs = {full: [], empty: []}
    for _ in range(10):
        scripts = typists.block()
        for server, found in costs.items():
            turns, cpu = chat(server, scripts)
            found.append(1000 * cpu / turns)
    when_full, when_empty = (statistics.median(found[3:]) for found in costs.values())
    header("Turns stored", "Server CPU for a turn")
    row("none at the start", f"{when_empty:.3f} ms")
    row(f"{stored:,}", f"{when_full:.3f} ms, {when_full / when_empty:.2f} times as much")


def refuse(server, excess, body):
    """A body that is too long is refused on its stated length, so the rest is not waited for."""
    headers = {"Content-Length": len(body), "Authorization": f"Bearer {TOKEN}" * excess.as_operator}
    with closing(Caller(server.port).connection) as connection:
        connection.request(
            "POST", excess.path, body[:1000] if excess.status == 413 else body, headers
        )
        return connection.getresponse().status


def refusals(server):
    header("Past the limit", "Refused in (median of 5)")
    for excess in EXCESSES:
        body, times = excess.body(), []
        for _ in range(5):
            start = time.perf_counter()
            assert refuse(server, excess, body) == excess.status
            times.append(time.perf_counter() - start)
        row(excess.name, f"{1000 * statistics.median(times):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--turns", type=int, default=200_000)
    parser.add_argument("--stored", type=int, default=1_000_000)
    options = parser.parse_args()
    with ExitStack() as stack:
        urls = [stack.enter_context(database_url(options.postgresql)) for _ in range(2)]
        full, empty = (stack.enter_context(running(worker=False, database_url=url)) for url in urls)
        typists = Typists(full)
        done = soak(full, typists, options.turns)
        compare(full, empty, typists, multiply_log(full, -(-options.stored // done) - 1))
        refusals(empty)


if __name__ == "__main__":
    main()
