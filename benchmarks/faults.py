"""Kill servers, workers and the database under load, then check that nothing was lost.

    python -m benchmarks.faults [--only postgresql|sqlite] [--kills 24] [--seed N]

It fails unless every answered turn is in the log exactly once, and every job ends with the policy
that it gives undisturbed.
"""

import argparse
import http.client
import json
import secrets
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import cycle
from random import Random

from benchmarks.harness import header, row
from benchmarks.rig.postgres import Postgres
from benchmarks.rig.servers import TOKEN, Server
from cicerone import Client, TrainJob

CLIENTS, SWAPS_PER_KILL, DATABASE_OUTAGES = 50, 5, 2
PATIENCE_SECONDS = 300
JOB = TrainJob(dialogues=400, evaluation_dialogues=100, settings={"first_round": 50, "growth": 0})
SENTENCES = ("a cheap restaurant", "Italian", "in the north", "anything else", "the phone number")


class Visitor:
    """Sends each turn to any server until one answers, and remembers the answers."""

    def __init__(self, ports, seed):
        self.ports, self.rng = ports, Random(seed)
        self.dialogues, self.counts, self.longest_wait = {}, Counter(), 0.0

    def chat_until(self, finished):
        while not finished.is_set():
            known = {}
            for sentence in SENTENCES:
                turn = known | {"text": f"{sentence} {self.rng.getrandbits(40)}"}
                reply = self._insist(turn)
                if known and self.rng.random() < 0.1:  # as if the reply had been lost
                    self.counts["changed replies"] += self._insist(turn) != reply
                heard = (reply["turn"], turn["text"], reply["text"])
                self.dialogues.setdefault(reply["dialogue_id"], []).append(heard)
                known = {"dialogue_id": reply["dialogue_id"], "turn": reply["turn"] + 1}
                time.sleep(self.rng.uniform(0, 0.3))

    def _insist(self, turn):
        start = time.monotonic()
        while time.monotonic() - start < PATIENCE_SECONDS:
            status, body = self._send(turn)
            if status == 200:
                self.longest_wait = max(self.longest_wait, time.monotonic() - start)
                return json.loads(body)
            self.counts["retries" if status in (None, 503) else "other errors"] += 1
            time.sleep(self.rng.uniform(0.1, 0.4))
        raise TimeoutError("The service did not come back.")

    def _send(self, turn):
        port = self.rng.choice(self.ports)
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            try:
                connection.request("POST", "/v1/turns", json.dumps(turn))
                response = connection.getresponse()
                return response.status, response.read()
            except (OSError, http.client.HTTPException):
                return None, b""


class Trial:
    def __init__(self, stack, postgres, seed):
        self.postgres, self.rng, self.counts, self.jobs = postgres, Random(seed), Counter(), []
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = postgres and postgres.new_database()
        self.servers = [
            Server(folder, database_url=url, worker_timeout=2) for _ in range(2 if postgres else 1)
        ]
        for server in self.servers:
            stack.enter_context(server)
        self.workers = [self._worker(0), self._worker(1)]
        stack.callback(lambda: [(worker.kill(), worker.wait()) for worker in self.workers])
        self.client = Client(self.servers[0].url, TOKEN, retry_for=PATIENCE_SECONDS)
        self.expected = self._checksum(self.client.jobs.run(JOB))

    def _worker(self, number):
        return self.servers[number % len(self.servers)].spawn("worker")

    def _checksum(self, job):
        return job.policy and self.client.policies.get(job.policy).checksum

    def run(self, kills):
        finished, ports = threading.Event(), [server.port for server in self.servers]
        visitors = [Visitor(ports, self.rng.random()) for _ in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as pool:
            chats = [pool.submit(visitor.chat_until, finished) for visitor in visitors]
            try:
                self._disturb(kills)
            finally:
                finished.set()
        for chat in chats:
            chat.result()
        self._check_log(visitors)
        self._check_jobs()
        return self.counts

    def _disturb(self, kills):
        outages = {kills * n // (DATABASE_OUTAGES + 1) for n in range(1, DATABASE_OUTAGES + 1)}
        policies = cycle(["handcrafted", "eager", "default"])
        for number in range(kills):
            self._keep_workers_busy()
            for _ in range(SWAPS_PER_KILL):
                self.client.policies.activate("demo", next(policies))
                self.counts["policy swaps"] += 1
                time.sleep(self.rng.uniform(0.1, 0.6))
            (self._kill_server if number % 2 else self._kill_worker)()
            if number in outages:
                self._take_database_away()

    def _keep_workers_busy(self):
        unfinished = sum(job.status in ("queued", "running") for job in self.client.jobs.all(500))
        for _ in range(len(self.workers) - unfinished):
            self.jobs.append(self.client.jobs.start(JOB).id)

    def _kill_server(self):
        server = self.rng.choice(self.servers)
        server.kill()
        server.start()
        self.counts["servers killed"] += 1

    def _kill_worker(self):
        number = self.rng.randrange(len(self.workers))
        self.workers[number].kill()
        self.workers[number].wait()
        self.workers[number] = self._worker(number)
        self.counts["workers killed"] += 1

    def _take_database_away(self):
        if self.postgres:
            self.postgres.crash()
            time.sleep(2)
            self.postgres.start()
        else:
            with self.servers[0].engine().connect() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                time.sleep(6)
        self.counts["database outages"] += 1
        for number, worker in enumerate(self.workers):  # one that was just starting has given up
            if worker.poll() is not None:
                self.workers[number] = self._worker(number)

    def _check_log(self, visitors):
        for visitor in visitors:
            self.counts += visitor.counts
            for dialogue_id, heard in visitor.dialogues.items():
                turns = self.client.dialogues.get(dialogue_id).turns
                logged = Counter((turn.turn, turn.said.text, turn.text) for turn in turns)
                self.counts["turns answered"] += len(heard)
                self.counts["turns lost"] += (Counter(heard) - logged).total()
                self.counts["turns doubled"] += (logged - Counter(heard)).total()
        self.counts["longest wait, s"] = round(max(v.longest_wait for v in visitors), 1)

    def _check_jobs(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        for job_id in self.jobs:
            while (job := self.client.jobs.get(job_id)).status in ("queued", "running"):
                if time.monotonic() > deadline:
                    break
                time.sleep(0.25)
            self.counts["jobs"] += 1
            self.counts["jobs without the undisturbed result"] += (
                self._checksum(job) != self.expected
            )
        self.counts["jobs handed on"] = self.servers[0].log().count("has lost its worker")


EVENTS = (
    "servers killed", "workers killed", "database outages", "policy swaps", "turns answered",
    "retries", "longest wait, s", "jobs", "jobs handed on",
)  # fmt: skip
FAULTS = (
    "turns lost", "turns doubled", "changed replies", "other errors",
    "jobs without the undisturbed result",
)  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    databases = ("postgresql", "sqlite")
    parser.add_argument("--only", nargs=1, choices=databases, default=databases)
    parser.add_argument("--kills", type=int, default=24)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(2**31))
    options = parser.parse_args()
    results = []
    for database in options.only:
        with ExitStack() as stack:
            postgres = stack.enter_context(Postgres()) if database == "postgresql" else None
            results.append(Trial(stack, postgres, options.seed).run(options.kills))
    header(f"Seed {options.seed}", *options.only)
    for name in EVENTS + FAULTS:
        row(name.capitalize(), *(f"{counts[name]:,}" for counts in results))
    sys.exit(any(counts[name] for counts in results for name in FAULTS))


if __name__ == "__main__":
    main()
