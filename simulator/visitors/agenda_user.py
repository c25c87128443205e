"""The agenda-based simulated user of Schatzmann et al. 2007, sections 2.2 to 2.6."""

from collections.abc import Sequence
from random import Random

from cicerone.acts import DONTCARE, THIS, Act, canonical
from cicerone.wire.simulation import UserSettings
from simulator.jobs.world import World
from simulator.visitors import goals
from simulator.visitors.chance import of_index, pick

Item = tuple[Act, ...]
"""One push. Its acts are said together, and the last of them says what it is about."""

SUCCESS_REWARD = 20.0
BYE, AFFIRM, NEGATE, REQALTS = Act("bye"), Act("affirm"), Act("negate"), Act("reqalts")
STATEMENTS = frozenset({"offer", "inform", "canthelp"})
HELLO, THANKS, ASK_NAME = Act("hello"), Act("thankyou"), Act("request", "name")


class AgendaUser:
    turn_reward = -1.0
    discount = 1.0

    def __init__(self, world: World, settings: UserSettings, rng: Random) -> None:
        self.world, self.settings, self.rng = world, settings, rng
        self.goal = goal = goals.draw_goal(world, settings, rng)
        self.agenda: list[Item] = [(BYE,), *((Act("request", s),) for s in reversed(goal.requests))]
        self.agenda += [(self._inform(slot),) for slot in reversed(goal.constraints)]
        self.patience = self.full_patience = rng.randint(*settings.patience)
        self.wants_alternative = rng.random() < settings.alternative
        self.changes_mind = rng.random() < settings.change_of_mind
        self.forgetful = rng.random() < settings.forgets
        self.objected: list[str] = []
        self.turned_down: str | None = None
        self.accepted = self.leaving = self.finished = False
        self.turns = self.goodbyes = self.pushes = 0
        self.first_fit: int | None = None
        self.said: list[Act] = []
        self.heard: Sequence[Act] = ()

    def outcome(self) -> tuple[bool, float]:
        success = goals.succeeded(self.goal, self.world)
        return success, SUCCESS_REWARD * success

    def speak(self) -> list[Act] | None:
        """Section 2.3: pop n items off the agenda. None is waiting for the greeting."""
        settings, chance, agenda = self.settings, self.rng.random, self.agenda
        self.turns += 1
        if self.turns == 1 < settings.max_turns and chance() < settings.waits:
            return None
        if self.leaving or self.turns >= settings.max_turns:
            self.leaving = True
            acts = [BYE]
        elif chance() < settings.mumbles:
            acts = []
        elif len(agenda) == 1:
            acts = [THANKS, BYE] if chance() < settings.thanks else [BYE]
        else:
            acts = self._pop()
        self.goodbyes += bool(acts) and acts[-1] is BYE
        self.said = acts
        return acts

    def _pop(self) -> list[Act]:
        settings, chance, agenda = self.settings, self.rng.random, self.agenda
        count = 1 + of_index(settings.initiative).draw(self.rng)
        if self.pushes and chance() < settings.answer_only:
            count = 1
        acts = [HELLO] if self.turns <= 2 and not self.said and chance() < settings.hello else []
        if agenda[-1][-1].slot == "type" and not self.said:
            count += 1  # "a cheap hotel" is one breath
        acts += agenda.pop()
        while (count := count - 1) and len(agenda) > 1:
            asks = agenda[-1][-1].act == "request"
            if asks and not self.accepted and chance() >= settings.asks_early:
                break
            acts += [act for act in agenda.pop() if act not in acts]
        return acts

    def hear(self, acts: Sequence[Act]) -> None:
        """Sections 2.5 and 2.6: each item of the system's act updates the goal and makes a push."""
        if acts == self.heard:
            self.patience -= 1
        self.heard, self.pushes = acts, 0
        said_bye = bool(self.said) and self.said[-1] is BYE
        if said_bye and not self._lingers():
            self.finished = True
            return
        kinds = {act.act for act in acts}
        if self.forgetful and self.objected and "canthelp" not in kinds:
            self._forget_objections()
        if "offer" in kinds:
            self._note_venue(acts)
        if "bye" in kinds:
            self.finished = True
            return
        if "canthelp" in kinds:
            self._on_no_match(acts, only_one="offer" in kinds)
        elif "offer" in kinds:
            self._on_offer()
        for act in () if kinds <= STATEMENTS else acts:
            if act.act == "request" and act.slot:
                self._push(self._answer(act.slot))
            elif act.act == "select" and act.slot:
                self._push(self._inform(act.slot))
            elif act.act in ("expl-conf", "impl-conf") and act.slot and act.value:
                self._on_confirm(act.slot, canonical(act.value), act.act == "expl-conf")
            elif act.act == "repeat" and self.said and not said_bye:
                self._push(*self.said)
        self.leaving |= self.patience <= 0
        self._clean_up()

    def _lingers(self) -> bool:
        return not self.leaving and self.goodbyes < 2 and self.rng.random() < self.settings.lingers

    def _forget_objections(self) -> None:
        """Once a correction has been said, take it that the venue on offer meets it."""
        goal, said = self.goal, {act.slot for act in self.said if act.act == "inform"}
        goal.answers |= {slot: [goal.constraints[slot]] for slot in self.objected if slot in said}
        self.objected = [slot for slot in self.objected if slot not in said]
        self.accepted = not self.objected

    def _push(self, *acts: Act) -> None:
        self.agenda.append(acts)
        self.pushes += 1

    def _inform(self, slot: str) -> Act:
        """Being asked about a new slot adds it to the goal."""
        constraints = self.goal.constraints
        if slot not in constraints:
            cares = not self.accepted and self.rng.random() < self.settings.new_constraint
            value = goals.value_of(self.goal.anchor, slot, self.rng)
            constraints[slot] = value if cares or slot == "type" else DONTCARE
        return Act("inform", slot, constraints[slot])

    def _answer(self, slot: str) -> Act:
        act = self._inform(slot)
        if act.value == DONTCARE and self.rng.random() < self.settings.short_dontcare:
            self.agenda = [item for item in self.agenda if item[-1] != act]
            return Act("inform", THIS, DONTCARE)
        return act

    def _correct(self, slot: str, wrong: str) -> None:
        settings = self.settings
        if slot != "name":
            self.goal.constraints.setdefault(slot, DONTCARE)
        elif "name" not in self.goal.constraints:
            self._push(NEGATE)
            return
        if self.patience < self.full_patience and self.rng.random() < settings.walks_out:
            self.leaving = True
        right = self._inform(slot)
        denial = NEGATE if right.value == DONTCARE else Act("deny", slot, wrong)
        forms = ((right,), (NEGATE, right), (denial, right), (NEGATE,))
        self._push(*forms[of_index(settings.corrections).draw(self.rng)])

    def _on_confirm(self, slot: str, value: str, explicit: bool) -> None:
        settings, chance, constraints = self.settings, self.rng.random, self.goal.constraints
        if slot == "type":
            self._inform(slot)
        if constraints.get(slot, DONTCARE) != value:
            if explicit or chance() >= settings.overlooks:
                self._correct(slot, value)
            return
        act = Act("inform", slot, value)
        self.agenda = [item for item in self.agenda if item != (act,)]
        if explicit:
            constraints[slot] = value
            self._push(*((AFFIRM, act) if chance() < settings.affirm_with_value else (AFFIRM,)))

    def _note_venue(self, acts: Sequence[Act]) -> None:
        goal = self.goal
        told: dict[str, list[str]] = {}
        for act in acts:
            if act.act in ("offer", "inform") and act.slot and act.value:
                told.setdefault(act.slot, []).append(act.value)
        name = told["name"][0]
        # A namesake shows itself by facts that differ.
        if name != goal.offered or (merged := goal.answers | told) != told | goal.answers:
            goal.offered, merged, self.accepted = name, told, False
        goal.answers = merged
        if self.first_fit is None and self.world.fitting(name, goal.constraints):
            self.first_fit = self.turns

    def _on_offer(self) -> None:
        """The visitor goes by what the system has said of the venue, not by the database."""
        goal, settings, chance = self.goal, self.settings, self.rng.random
        wrong, untold, met = [], [], []
        for slot, value in goal.constraints.items():
            told = goal.answers.get(slot)
            if value == DONTCARE or (told and (value in told or value in map(canonical, told))):
                met.append(slot)
            elif told:
                wrong.append(slot)
            else:
                untold.append(slot)
        if met and chance() >= settings.states_all:
            self.agenda = [i for i in self.agenda if i[-1].act != "inform" or i[-1].slot not in met]
        for slot in untold:
            if not any(item[-1].slot == slot and item[-1].act == "inform" for item in self.agenda):
                asks = chance() < settings.checks
                self._push(Act("confirm" if asks else "inform", slot, goal.constraints[slot]))
        for slot in wrong:
            self._correct(slot, canonical(goal.answers[slot][0]))
        self.objected = wrong
        self.accepted = not (wrong or untold) and self._is_content()

    def _is_content(self) -> bool:
        """Even a fitting venue may be turned down, once for another and once for a new wish."""
        goal = self.goal
        if self.wants_alternative and "name" not in goal.constraints:
            self.wants_alternative, self.turned_down = False, goal.offered
        if goal.offered == self.turned_down:
            self._push(*self._ask_for_another())
            return False
        self.turned_down = None
        if self.changes_mind:
            self.changes_mind = False
            if slot := goals.change_mind(goal, self.world, self.rng):
                cue = (REQALTS,) if self.rng.random() < 0.5 else ()
                self._push(*cue, self._inform(slot))
                return False
        return True

    def _ask_for_another(self) -> Item:
        if self.rng.random() < self.settings.alternative_with_constraint:
            return REQALTS, self._inform(pick(self.rng, list(self.goal.constraints)))
        return (REQALTS,)

    def _on_no_match(self, acts: Sequence[Act], only_one: bool) -> None:
        goal = self.goal
        searched = [(a.slot, a.value) for a in acts if a.act == "canthelp" and a.slot and a.value]
        mistaken = [
            (slot, value)
            for slot, value in searched
            if goal.constraints.get(slot) != value and (slot != "type" or self.world.several_types)
        ]
        if only_one and (not mistaken or self.turned_down is None):
            self.turned_down, self.wants_alternative = None, False
            self._on_offer()
            return
        self.accepted, self.objected = False, []
        for slot, value in mistaken:
            self._correct(slot, value)
        if not mistaken:
            for slot in goals.relax(goal, self.world, self.settings, self.rng):
                self._push(self._inform(slot))

    def _clean_up(self) -> None:
        """Drop duplicates, and acts that the goal has overtaken. Put back what is still needed."""
        goal = self.goal
        wanted = goal.requests
        if self.accepted:
            wanted = [slot for slot in wanted if slot not in goal.answers]
        kept: list[Item] = []
        topics, requested = [], []
        for depth, item in enumerate(self.agenda[:0:-1]):
            last = item[-1]
            if last.act == "request":
                if last.slot in wanted and last.slot not in requested:
                    requested.append(last.slot)
                    kept.append(item)
            elif (topic := last.slot or last.act) not in topics and self._still_holds(last, depth):
                topics.append(topic)
                kept.append(item)
        if not (self.accepted or topics):
            kept[:0] = self._start_again()
        for slot in wanted:
            if slot not in requested:
                kept.append((Act("request", slot),))
        kept.append((BYE,))
        kept.reverse()
        self.agenda = kept

    def _still_holds(self, act: Act, depth: int) -> bool:
        if act.slot is None or act.slot == THIS:
            return depth < self.pushes  # a bare yes, no or "any" means nothing a turn later
        return self.goal.constraints.get(act.slot) == act.value

    def _start_again(self) -> list[Item]:
        """All has been said, and no venue accepted: the system must have missed something."""
        if self.turned_down is not None:
            return [self._ask_for_another()]
        slots = [slot for slot, value in self.goal.constraints.items() if value != DONTCARE]
        self.rng.shuffle(slots)
        return [(self._inform(slot),) for slot in slots] or [(ASK_NAME,)]
