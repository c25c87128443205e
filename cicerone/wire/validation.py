"""Pydantic's findings as one sentence."""

from collections.abc import Mapping, Sequence
from typing import Any

SHOWN = 3


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
    findings = []
    for error in errors[:SHOWN]:
        place = ".".join(str(part) for part in error["loc"] if part != "body")
        unknown = error["type"] in ("unexpected_keyword_argument", "extra_forbidden")
        message = "there is no such field; check its spelling" if unknown else error["msg"]
        message = message.removeprefix("Value error, ").rstrip(".")
        findings.append(f"{place[:200]}: {message}" if place else message)
    more = f" (and {len(errors) - SHOWN} more)" if len(errors) > SHOWN else ""
    return "; ".join(findings) + more + "."
