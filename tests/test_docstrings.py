"""The examples in docstrings, run as they stand. `Client()` finds the shared server."""

import doctest
import importlib

import pytest

from benchmarks.rig.servers import ROOT, TOKEN

MODULES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("app", "cicerone", "policy_store", "simulator", "tourist_db")
    for path in (ROOT / package).rglob("*.py")
    if ">>> " in path.read_text()
)


@pytest.mark.parametrize("module", MODULES)
def test_examples(module, server, monkeypatch):
    monkeypatch.setenv("CICERONE_URL", server.url)
    monkeypatch.setenv("CICERONE_ADMIN_TOKEN", TOKEN)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testmod(importlib.import_module(module), optionflags=flags)
    assert result.attempted and not result.failed
