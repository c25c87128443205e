"""A labelled turn, in the one form to which every source of training data is brought."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from app.dialogue.state import DialogueState
from app.understanding.choices import Choice, Meaning
from cicerone.acts import Act
from cicerone.wire.turns import Utterance
from tourist_db.town import Town

COMPARED: dict[tuple[str, ...], tuple[str, ...]] = {("#cheaper",): ("#cheaper", "cheap")}
"""Corpora label "cheaper" as "cheap"."""


@dataclass(slots=True)
class Example:
    said: Utterance
    state: DialogueState
    acts: Collection[Act]
    """What the visitor surely meant."""
    system_text: str = ""
    goal: Mapping[str, str] = field(default_factory=dict)
    """The goal after the turn. To state a part of it again is never wrong."""
    unlabelled: Callable[[Meaning], bool] = lambda _: False
    """The meanings on which the source is silent: they may hold or not."""

    def right_answers(self, choice: Choice) -> tuple[bool, list[bool]]:
        """Whether to choose nothing may be right, and whether each option may be."""
        slot = next(iter(choice)).slot
        meant = [False] * len(choice)
        for act in self.acts:
            if (act.slot or "") == slot:
                meant = [m or _says(act, option) for m, option in zip(meant, choice, strict=True)]
        if any(meant):
            return False, meant
        held = self.goal.get(slot)
        return True, [
            (m.act == "inform" and held in m.values) or self.unlabelled(m) for m in choice
        ]


def _says(act: Act, meaning: Meaning) -> bool:
    values = COMPARED.get(meaning.values, meaning.values) or (None,)
    return act.act == meaning.act and act.value in values


@dataclass(slots=True)
class Dataset:
    """Examples from one town."""

    town: Town
    dialogues: list[list[Example]]
    weight: float = 1.0
    repeats: int = 1
    support: float = 1.0
    """How much one of its dialogues counts towards keeping a feature."""
    tracked: bool = False
    """The dialogues are whole and their goals labelled, so goals can be learned through time."""
