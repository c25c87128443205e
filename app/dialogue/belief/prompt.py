"""What the system's last acts put to the visitor: the light in which the next turn is read."""

from functools import lru_cache

from app.dialogue.state import PlainAct
from cicerone.acts import canonical


class Prompt:
    __slots__ = ("asked", "claimed", "confirming", "no_match", "no_means", "offered", "wrapping_up")

    def __init__(self, *acts: PlainAct) -> None:
        self.asked: str | None = None
        """The slot for which `this` stands."""
        self.confirming: dict[str, str] = {}
        """What a yes would agree to."""
        self.claimed: dict[str, list[str]] = {}
        """The values that the system spoke aloud, and that a visitor would object to if wrong."""
        self.no_match = self.offered = self.wrapping_up = False
        for act, slot, value in acts:
            if act == "reqmore":
                self.wrapping_up = True
            elif slot is None or act == "suggest":
                continue
            elif act == "offer":
                self.offered = True
            elif act in ("request", "select"):
                self.asked = slot
            elif value is not None:
                value = canonical(value)
                self.claimed.setdefault(slot, []).append(value)
                if act == "expl-conf":
                    self.confirming[slot] = value
                    self.asked = self.asked or slot
                elif act == "canthelp":
                    self.no_match = True
        self.no_means = "bye" if self.wrapping_up else "reqalts" if self.offered else None
        """A bare no turns down what was just put forward."""


prompt_of = lru_cache(4_096)(Prompt)
