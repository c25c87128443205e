"""The console's queries and Rasa's channel, with a million turns stored.

python -m benchmarks.console [--postgresql] [--stored 1000000]
"""

import argparse
from contextlib import ExitStack

from benchmarks.harness import Caller, Clock, header, milliseconds, row, running
from benchmarks.soak import Typists, chat, multiply_log
from tests.postgres import Postgres

QUERIES = {
    "A page of dialogues": "/v1/review/dialogues",
    "Statistics of them all": "/v1/review/statistics?days=36500",
    "Least understood phrases": "/v1/review/phrases",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--stored", type=int, default=1_000_000)
    options = parser.parse_args()
    with ExitStack() as stack:
        database = stack.enter_context(Postgres()).new_database() if options.postgresql else None
        server = stack.enter_context(running(worker=False, database_url=database))
        typists = Typists(server)
        held, _ = chat(server, typists.block())
        stored = multiply_log(server, options.stored // held)
        header(f"With {stored:,} turns stored", "Median")
        for name, route in QUERIES.items():
            caller = Caller(server.port)
            for _ in range(9):
                caller.send(route, b"", "GET")
            row(name, f"{milliseconds(caller.latencies, 0.5):.1f} ms")
        caller, scripts = Caller(server.port), typists.block()
        with Clock(server.process.pid) as clock:
            for sender, script in enumerate(scripts):
                for message in script:
                    caller.send("/webhooks/rest/webhook", {"sender": sender, "message": message})
        rate = f"{len(caller.latencies) / clock.cpu:,.0f} per server CPU-s"
        row("A message on Rasa's channel", f"{milliseconds(caller.latencies, 0.5):.1f} ms; {rate}")


if __name__ == "__main__":
    main()
