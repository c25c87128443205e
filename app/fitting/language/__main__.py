"""`python -m app.fitting.language`: the other end of `cicerone fit-language`."""

import sys
from pathlib import Path

from cicerone.cli.common import run_launched
from cicerone.errors import Invalid
from cicerone.runtime.process import settle_heap, use_one_numeric_thread


def fit_language(
    corpora: list[str], output: str, fresh: bool, calibrate: str | None, seed: int
) -> None:
    target = Path(output)
    if target.exists():
        raise Invalid(f"{target} exists already. Name a new file.")
    if not target.parent.is_dir():
        raise Invalid(f"There is no folder {target.parent}.")
    use_one_numeric_thread()
    from app.fitting.language.refit import refit

    settle_heap()
    paths, checks = [Path(path) for path in corpora], Path(calibrate) if calibrate else None
    refit(paths, fresh, checks, seed, lambda step: print(step, file=sys.stderr)).save(target)
    print(f"Wrote {target}. To use it, start the server with CICERONE_LANGUAGE_MODEL={target}")


if __name__ == "__main__":
    run_launched({"fit-language": fit_language}, sys.argv[1:])
