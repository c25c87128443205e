"""The learners and the kinds of simulated visitor, by the names that jobs use.

Cicerone's own are entered here. Another package adds its own as entry points of the same group.
Names can be listed without importing anything, so the server can refuse a job that no worker could
run, though it never imports the simulator.

>>> LEARNERS.load("grid-mc").kind
'grid'
"""

from collections.abc import Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from cicerone.errors import Invalid


class Registry:
    def __init__(self, noun: str, group: str, own: Mapping[str, str]) -> None:
        """`own` maps a name to `module:object`, as an entry point does."""
        self.noun, self.group, self.own = noun, group, own

    @cached_property
    def _entries(self) -> dict[str, EntryPoint]:
        entries = {name: EntryPoint(name, place, self.group) for name, place in self.own.items()}
        for entry in entry_points(group=self.group):
            entries.setdefault(entry.name, entry)
        return entries

    def names(self) -> list[str]:
        return list(self._entries)

    def check(self, name: str) -> None:
        if name not in self._entries:
            raise Invalid(
                f"There is no {self.noun} {name!r}. Use one of: {', '.join(self._entries)}. If it "
                "is another package's, install that for the server and its workers, and restart."
            )

    def load(self, name: str) -> Any:
        self.check(name)
        return self._entries[name].load()


LEARNERS = Registry(
    "learner",
    "cicerone.learners",
    {
        "neural-fq": "simulator.learners.neural_fq:NeuralFQ",
        "lsfq": "simulator.learners.least_squares:LSFQ",
        "lspi": "simulator.learners.least_squares:LSPI",
        "sparse-lsfq": "simulator.learners.least_squares:SparseLSFQ",
        "sparse-lspi": "simulator.learners.least_squares:SparseLSPI",
        "gp-sarsa": "simulator.learners.gp_sarsa:GPSarsa",
        "grid-mc": "simulator.learners.grid_mc:GridMC",
    },
)
"""Each is a subclass of `simulator.learners.base.Learner`."""

VISITORS = Registry(
    "kind of visitor",
    "cicerone.visitors",
    {
        name: f"simulator.visitors.presets:{name.replace('-', '_')}"
        for name in (
            "standard",
            "demanding",
            "typists",
            "pydial",
            "pydial-reticent",
            "dstc2",
            "terse",
            "talkative",
            "hurried",
            "population",
        )
    },
)
"""Each is a function that gives a list of `Visitors`, of which every dialogue draws one."""
