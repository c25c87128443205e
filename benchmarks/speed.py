"""Speed through the interfaces that users call, beside both floors, in one run.

    python -m benchmarks.speed [--data FOLDER] [--only text simulated ...]

With the folder of public data it runs on Cambridge and also times tracking; without, on the demo
town. Visitors and their sentences come from a new seed each time.
"""

import argparse
import json
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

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
from benchmarks.rig.servers import Server, free_port
from cicerone import EvaluateJob, TrainJob
from cicerone.corpus import read_corpus
from cicerone.wire.dialogues import RecordedTurn
from policy_store.spaces import SPACES
from simulator.corpora import recording
from simulator.jobs import sessions
from simulator.jobs.experience import Experience
from simulator.jobs.running import Run
from simulator.learners import make_learner

CLIENTS = 16
SLICES = 10
RASA, PYDIAL = 24, 145


@contextmanager
def floor_server():
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen([sys.executable, "-m", "benchmarks.floors", str(port), folder])
        try:
            while process.poll() is None:
                with suppress(OSError):
                    Caller(port).send("/turn", {"dialogue_id": "warm"})
                    break
                time.sleep(0.05)
            yield process.pid, port
        finally:
            process.terminate()
            process.wait()


class Suite:
    def __init__(self, server, town, data, seed):
        self.server, self.town, self.data, self.seed = server, town, data, seed
        self.client, self.pid = server.client, server.process.pid
        typists = EvaluateJob(town=town, form="text", error_rate=0.03)
        crowd = Run(self.client).crowd(typists, "tourist")
        corpus = recording.record(self.client, crowd, "default", range(seed, seed + 2000))
        self.scripts = [[turn.text for turn in dialogue.turns] for dialogue in corpus]
        self.client.jobs.run(EvaluateJob(town=town, dialogues=10))  # the worker has started

    def chat(self, clients, scripts):
        return in_parallel(self.server.port, clients, scripts, lambda c, s: c.chat(self.town, s))

    def _beside_floor(self, clients, scripts):
        """The floor's CPU a turn and latencies, then ours.

        They take the same sentences in alternate slices, so a busy spell of the host hits both.
        """
        floor_cpu, floor_latencies, cpu, latencies = 0, [], 0, []
        with floor_server() as (pid, port):
            for start in range(SLICES):
                share = scripts[start::SLICES]
                bodies = [
                    {"dialogue_id": f"{start} {number}", "text": text}
                    for number, script in enumerate(share)
                    for text in script
                ]
                with Clock(pid) as floor:
                    floor_latencies += in_parallel(
                        port, clients, bodies, lambda caller, body: caller.send("/turn", body)
                    )
                with Clock(self.pid) as clock:
                    latencies += self.chat(clients, share)
                floor_cpu, cpu = floor_cpu + floor.cpu, cpu + clock.cpu
        return floor_cpu / len(latencies), floor_latencies, cpu / len(latencies), latencies

    def text(self):
        floor_cpu, _, cpu, _ = self._beside_floor(CLIENTS, self.scripts)
        row("Floor: one SQLite read, insert and commit", f"{1 / floor_cpu:,.0f} per CPU-s")
        ratios = f"{cpu / floor_cpu:.2f} times the floor's CPU, {1 / cpu / RASA:.0f} times Rasa"
        row(f"Text turn, {CLIENTS} clients", f"{1 / cpu:,.0f} per CPU-s; {ratios}")

    def latency(self):
        _, floor_latencies, _, latencies = self._beside_floor(1, self.scripts[:500])
        row("Floor: the SQLite route, one client", self._percentiles(floor_latencies))
        row("Text turn, one client", self._percentiles(latencies))
        job = self.client.jobs.start(TrainJob(town=self.town, dialogues=500_000))
        while not self.client.jobs.get(job.id).progress.dialogues:
            time.sleep(0.1)
        row("The same while a job trains", self._percentiles(self.chat(1, self.scripts[500:800])))
        self.client.jobs.cancel(job.id)
        self.client.jobs.run(EvaluateJob(town=self.town, dialogues=1))  # the worker is free again

    @staticmethod
    def _percentiles(latencies):
        return "median {:.1f} ms, p99 {:.1f} ms".format(
            *(milliseconds(latencies, q) for q in (0.5, 0.99))
        )

    def simulated(self):
        reading = {"acts": [{"act": "inform", "slot": "food", "value": "thai"}], "confidence": 0.4}
        batch = [{"dialogue_id": str(n), "slu": [reading] * 2} for n in range(256)]
        with floor_server() as (pid, port), Clock(pid) as floor:
            caller, own = Caller(port), -time.process_time()
            for _ in range(200):
                json.loads(caller.send("/batch", batch))
            own += time.process_time()
        floor_rate = 200 * len(batch) / (floor.cpu + own)
        row("Floor: 256 turns a request, both sides", f"{floor_rate:,.0f} per CPU-s")
        with Clock(self.pid) as clock:
            job = self.client.jobs.run(
                EvaluateJob(town=self.town, dialogues=20_000, seed=self.seed)
            )
        rate = job.metrics.turns * job.metrics.dialogues / clock.cpu
        ratios = f"{floor_rate / rate:.1f} times the floor's CPU, {rate / PYDIAL:.0f} times PyDial"
        row("Simulated turn, server plus worker", f"{rate:,.0f} per CPU-s; {ratios}")

    def training(self):
        job = TrainJob(town=self.town, dialogues=1000, error_rate=0.15, seed=self.seed)
        with Clock(self.pid) as clock:
            metrics = self.client.jobs.run(job).metrics
        result = f"{metrics.success:.1%} success, reward {metrics.reward:.1f}"
        row("Train on 1,000 dialogues, then evaluate on 2,000", f"{clock.cpu:.1f} CPU-s; {result}")

    def first_paper(self):
        job = TrainJob(town=self.town, algorithm="grid-mc", dialogues=60_000, seed=self.seed)
        with Clock(self.pid) as clock:
            self.client.jobs.run(job)
        row("`grid-mc` on 60,000 dialogues", f"{clock.wall:.0f} s, {clock.cpu:.0f} CPU-s")

    def sparse_lsfq(self):
        for space, policy, exploration in (
            ("form", "fill-and-close", 0.9),
            ("tourist", "default-masked", 0.3),
        ):
            crowd = Run(self.client).crowd(EvaluateJob(town=self.town), space)
            seeds = range(self.seed, self.seed + (6_000 if space == "form" else 11_000))
            episodes = sessions.simulate(self.client, crowd, policy, seeds, exploration)
            samples = Experience.of(episodes).first(50_000)
            start = time.perf_counter()
            make_learner("sparse-lsfq", space, {}).fit(SPACES[space], samples, None, None)
            row(
                f"Sparse LSFQ, {len(samples):,} {space} samples",
                f"{time.perf_counter() - start:.2f} s",
            )

    def tracking(self):
        if self.data:
            corpus = read_corpus(Path(self.data, "dialogues", "dstc2_dev.jsonl.gz"))
            calls = [[RecordedTurn(system=t.system, asr=t.asr) for t in d.turns] for d in corpus]
            with Clock(self.pid) as clock:
                self.client.dialogues.track(calls, "camrestaurants")
            row(
                f"Track DSTC2 dev from `asr`, {sum(map(len, calls)):,} turns", f"{clock.wall:.1f} s"
            )

    def swap(self):
        chatted = []
        load = threading.Thread(
            target=lambda: chatted.extend(self.chat(CLIENTS, self.scripts[:1000]))
        )
        load.start()
        caller, names = Caller(self.server.port), ["handcrafted", "default"]
        while load.is_alive():
            for name in names:
                caller.send(f"/v1/towns/{self.town}/policy", {"policy": name}, "PUT")
                time.sleep(0.02)
        failed = sum(map(len, self.scripts[:1000])) - len(chatted)
        swaps = f"{len(caller.latencies)} swaps: {self._percentiles(caller.latencies)}"
        row(f"Policy swap under {CLIENTS} clients", f"{swaps}; {failed} failed requests")

    def start(self):
        with tempfile.TemporaryDirectory() as folder:
            for state in ("a new data folder", "an existing one"):
                server, start = Server(folder), time.perf_counter()
                with server:
                    server.client.say("a cheap restaurant in the north")
                    seconds = time.perf_counter() - start
                    memory = psutil.Process(server.process.pid).memory_info().rss / 2**20
                row(f"Start to first reply, {state}", f"{seconds:.2f} s, {memory:.0f} MiB")
        times = []
        for _ in range(7):
            start = time.perf_counter()
            self.server.command("--help")
            times.append(time.perf_counter() - start)
        row("`cicerone --help`", f"{statistics.median(times):.2f} s")


PARTS = (
    "text", "latency", "simulated", "training", "first_paper", "sparse_lsfq", "tracking", "swap",
    "start",
)  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--postgresql", action="store_true", help="in place of SQLite")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(2**31))
    options = parser.parse_args()
    towns = ("cambridge", "camrestaurants") if options.data else ()
    with (
        database_url(options.postgresql) as url,
        running(options.data, towns, database_url=url) as server,
    ):
        suite = Suite(server, towns[0] if towns else "demo", options.data, options.seed)
        header(f"Work ({suite.town}, seed {options.seed})", "Figure")
        for part in options.only:
            getattr(suite, part)()


if __name__ == "__main__":
    main()
