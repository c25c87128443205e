"""The stack of what a simulated visitor has yet to say (Schatzmann et al. 2007, section 2.2)."""

from collections.abc import Callable

from cicerone.acts import THIS, Act
from simulator.visitors.goals import QUESTION, Goal

Item = tuple[Act, ...]
"""One push. Its acts are said together, and the last of them says what it is about."""

BYE = Act("bye")
QUESTION_TRIES = 2


class Agenda:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.items: list[Item] = [(BYE,), *((Act("request", s),) for s in reversed(goal.requests))]
        """The top is last."""
        self.items += [(Act("inform", *pair),) for pair in reversed(goal.constraints.items())]
        self.pushes = 0
        """How many the system's last reply caused."""

    @property
    def done(self) -> bool:
        """Only the goodbye is left."""
        return len(self.items) == 1

    @property
    def top(self) -> Act:
        return self.items[-1][-1]

    def push(self, *acts: Act) -> None:
        self.items.append(acts)
        self.pushes += 1

    def pop(self) -> Item:
        return self.items.pop()

    def drop(self, unwanted: Callable[[Item], bool]) -> None:
        self.items = [item for item in self.items if not unwanted(item)]

    def will_state(self, slot: str) -> bool:
        return any(item[-1].slot == slot and item[-1].act == "inform" for item in self.items)

    def clean_up(self, accepted: bool, start_again: Callable[[], list[Item]]) -> None:
        """Drop duplicates, and acts that the goal has overtaken. Put back what is still needed."""
        goal = self.goal
        wanted = goal.requests
        if accepted:
            wanted = [slot for slot in wanted if slot not in goal.answers]
        kept: list[Item] = []
        topics, requested = [], []
        for depth, item in enumerate(self.items[:0:-1]):
            last = item[-1]
            if len(item) > 1:  # a whole turn, pushed to be said again, may be partly out of date
                item = (*(a for a in item[:-1] if self._still_fits(a, depth)), last)
            if last.act == "request":
                if last.slot in wanted and last.slot not in requested:
                    requested.append(last.slot)
                    kept.append(item)
            elif (topic := last.slot or last.act) not in topics and self._still_holds(last, depth):
                topics.append(topic)
                kept.append(item)
        if not (accepted or topics):
            kept[:0] = start_again()
        kept += [(Act("request", slot),) for slot in wanted if slot not in requested]
        if goal.question and goal.question_tries < QUESTION_TRIES and accepted and not kept:
            kept.append((Act("request", QUESTION, goal.question),))
        self.items = [(BYE,), *reversed(kept)]

    def _still_fits(self, act: Act, depth: int) -> bool:
        return act.act not in ("inform", "confirm") or self._still_holds(act, depth)

    def _still_holds(self, act: Act, depth: int) -> bool:
        if act.slot in (None, THIS) or act.slot not in self.goal.constraints:
            return depth < self.pushes  # a bare yes, an "any" or a pick means nothing a turn later
        return self.goal.constraints[act.slot] == act.value
