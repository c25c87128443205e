"""The console's queries, with a million turns stored.

python -m benchmarks.console [--postgresql] [--stored 1000000]
"""

import argparse

from benchmarks.harness import Caller, database_url, header, milliseconds, row, running
from benchmarks.soak import Typists, chat, multiply_log

QUERIES = {
    "A page of dialogues": "/v1/review/dialogues",
    "Statistics of them all": "/v1/review/statistics?days=36500",
    "Asked for most": "/v1/review/requests?days=36500",
    "Unmet wants": "/v1/review/unmet?days=36500",
    "Least understood phrases": "/v1/review/phrases",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--stored", type=int, default=1_000_000)
    options = parser.parse_args()
    with database_url(options.postgresql) as url, running(worker=False, database_url=url) as server:
        typists = Typists(server)
        held, _ = chat(server, typists.block())
        stored = multiply_log(server, options.stored // held)
        header(f"With {stored:,} turns stored", "Median")
        for name, route in QUERIES.items():
            caller = Caller(server.port)
            for _ in range(9):
                caller.send(route, b"", "GET")
            row(name, f"{milliseconds(caller.latencies, 0.5):.1f} ms")


if __name__ == "__main__":
    main()
