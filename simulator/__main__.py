"""`python -m simulator`: what `cicerone worker` runs."""

import argparse
import os
import sys

from cicerone.errors import CiceroneError
from cicerone.runtime.process import use_one_numeric_thread


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m simulator")
    parser.add_argument("--until-input-closes", action="store_true")
    options = parser.parse_args()
    use_one_numeric_thread()

    from simulator.jobs.worker import run_worker

    try:
        run_worker(options.until_input_closes)
    except (CiceroneError, OSError) as error:
        sys.exit(f"Error: {error}")
    # Don't wait for a running job's threads: it goes on from its last checkpoint.
    os._exit(0)


if __name__ == "__main__":
    main()
