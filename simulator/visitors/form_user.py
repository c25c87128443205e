"""The user and rewards of the form-filling task (Chandramohan et al. 2010, sections 5.1, 5.2).

The paper names a unigram user but gives no table. This one keeps no history: it draws each reply
from a fixed distribution for the system's last act, and takes its values from a fixed goal.
"""

from collections.abc import Sequence
from random import Random

from cicerone.acts import Act
from policy_store.spaces import FORM_SLOTS
from simulator.jobs.world import World
from simulator.visitors.chance import pick

CORRECT, INCORRECT, EMPTY = 25.0, -75.0, -300.0
MAX_TURNS = 100

SILENT = 0.1
VOLUNTEERS = 0.1
"""That another slot is given along with the one asked for."""
CORRECTS = 0.5
"""That a no comes with the right value."""


class FormUser:
    reward = 0.0
    discount = 0.95

    def __init__(self, world: World, rng: Random) -> None:
        self.rng = rng
        self.slots = world.town.ontology.first_questions(FORM_SLOTS)
        self.constraints = {slot: pick(rng, world.values[slot]) for slot in self.slots}
        self.form: dict[str, str | None] | None = None
        self.heard: Sequence[Act] = ()
        self.turns = 0
        self.first_fit: int | None = None
        self.finished = False

    def speak(self) -> list[Act]:
        chance = self.rng.random
        self.turns += 1
        if chance() < SILENT:
            return []
        acts, stated = [], []
        for act in self.heard:
            if act.slot is None:
                continue
            if act.act == "request":
                stated.append(act.slot)
                if chance() < VOLUNTEERS:
                    stated.append(pick(self.rng, self.slots))
            elif act.value != self.constraints[act.slot]:
                acts.append(Act("negate"))
                if chance() < CORRECTS:
                    stated.append(act.slot)
            elif act.act == "expl-conf":
                acts.append(Act("affirm"))
        return acts + [
            Act("inform", slot, self.constraints[slot]) for slot in dict.fromkeys(stated)
        ]

    def hear(self, acts: Sequence[Act]) -> None:
        self.heard = acts
        if acts[-1].act == "bye":
            self.form = {act.slot: act.value for act in acts if act.act == "impl-conf" and act.slot}
        self.finished = self.form is not None or self.turns >= MAX_TURNS

    def outcome(self) -> tuple[bool, float]:
        """A dialogue that is never closed has filled in nothing."""
        form = self.form or {}
        rewards = [
            EMPTY if slot not in form else CORRECT if form[slot] == value else INCORRECT
            for slot, value in self.constraints.items()
        ]
        return form == self.constraints, sum(rewards)

    def cause_of_failure(self) -> str:
        return "the form was never closed" if self.form is None else "the form is wrong"
