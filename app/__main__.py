"""`python -m app`: what `cicerone serve` runs."""

import argparse
import sys

from cicerone.errors import CiceroneError
from cicerone.runtime.process import use_one_numeric_thread


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m app")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--no-worker", action="store_true")
    options = parser.parse_args()
    use_one_numeric_thread()

    from app.api.server import serve

    try:
        serve(options.host, options.port, with_worker=not options.no_worker)
    except (CiceroneError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
