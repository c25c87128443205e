"""The agenda-based simulated user of Schatzmann et al. 2007, sections 2.2 to 2.6.

The paper's user is the one with every later habit at its default. `UserSettings` describes each.
"""

from collections.abc import Sequence
from random import Random

from cicerone.acts import DONTCARE, MATCH_LIST, OUT_OF_SCOPE, THIS, Act, canonical
from cicerone.wire.simulation import UserSettings
from simulator.jobs.world import World
from simulator.visitors import goals
from simulator.visitors.agenda import BYE, Agenda, Item
from simulator.visitors.chance import happens, of_index, pick
from simulator.visitors.patience import Patience
from tourist_db.ontology import CONTACT_DETAILS

SUCCESS_REWARD = 20.0
TURN_REWARD = -1.0
AFFIRM, NEGATE, REQALTS, REQMORE = Act("affirm"), Act("negate"), Act("reqalts"), Act("reqmore")
HELLO, THANKS, ACK, ASK_NAME = Act("hello"), Act("thankyou"), Act("ack"), Act("request", "name")
STATEMENTS = frozenset({"offer", "inform", "canthelp"})
FACTS_TAKEN_IN = 5
"""A reply with more facts than this that were not asked for is long, by one for each."""


class AgendaUser:
    discount = 1.0

    def __init__(self, world: World, settings: UserSettings, rng: Random) -> None:
        self.world, self.settings, self.rng = world, settings, rng
        self._begin(goals.draw_goal(world, settings, rng))
        self.patience = Patience(settings, rng)
        self.wants_alternative = rng.random() < settings.alternative
        self.changes_mind = rng.random() < settings.change_of_mind
        self.forgetful = rng.random() < settings.forgets
        self.has_second_errand = world.several_types and happens(rng, settings.second_errand)
        self.earlier_goals: list[goals.Goal] = []
        self.leaving = self.finished = self.hung_up_on = self.handed_over = False
        self.turns = self.goodbyes = 0
        self.first_fit: int | None = None
        self.reward = 0.0
        self.said: list[Act] = []
        self.heard: Sequence[Act] = ()

    def _begin(self, goal: goals.Goal) -> None:
        """Equation 2: constraints over requests over the goodbye."""
        self.goal, self.agenda = goal, Agenda(goal)
        self.spoken: set[str] = set()
        """The slots whose present value the visitor has said."""
        self.objected: list[str] = []
        self.turned_down: str | None = None
        self.accepted = False

    @property
    def constraints(self) -> dict[str, str]:
        return self.goal.constraints

    def outcome(self) -> tuple[bool, float]:
        served = all(goals.succeeded(goal, self.world) for goal in (*self.earlier_goals, self.goal))
        success = served and not self.has_second_errand
        return success, SUCCESS_REWARD * success

    def cause_of_failure(self) -> str:
        if self.hung_up_on:
            return "the guide said goodbye too soon"
        if self.handed_over:
            return "went to the office"
        if self.patience.exhausted and self.leaving:
            return f"lost patience: {', '.join(self.patience.spent_on)}"
        if self.turns >= self.settings.max_turns:
            return "ran out of turns"
        return goals.shortfall([*self.earlier_goals, self.goal], self.world)

    # Speaking

    def speak(self) -> list[Act] | None:
        """Section 2.3: pop n items off the agenda. None is waiting for the greeting."""
        settings, chance = self.settings, self.rng.random
        self.turns += 1
        if self.turns == 1 < settings.max_turns and chance() < settings.waits:
            return None
        if self.has_second_errand and self.agenda.done and not self.leaving:
            self._turn_to_second_errand()
        if self.leaving or self.turns >= settings.max_turns:
            self.leaving = True
            acts = [BYE]
        elif chance() < settings.mumbles:
            acts = []
        elif aside := self._aside():
            acts = [aside]
        elif self.agenda.done:
            acts = [THANKS, BYE] if chance() < settings.thanks else [BYE]
        else:
            acts = self._pop()
        self.goodbyes += bool(acts) and acts[-1] is BYE
        self.spoken.update([act.slot for act in acts if act.act == "inform" and act.slot])
        self.said = acts
        return acts

    def _turn_to_second_errand(self) -> None:
        self.has_second_errand = False
        self.earlier_goals.append(self.goal)
        self._begin(goals.draw_other_errand(self.goal, self.world, self.settings, self.rng))

    def _aside(self) -> Act | None:
        """A turn that leaves the agenda as it is."""
        settings, rng, first = self.settings, self.rng, self.heard[0].act if self.heard else None
        if first == "welcomemsg" and len(self.heard) == 1 and happens(rng, settings.greets_back):
            return HELLO
        if first != "offer" or self.agenda.pushes or self.objected:
            return None
        if happens(rng, settings.acknowledges):
            return pick(rng, (THANKS, ACK))
        asks_contact = self.agenda.top.act == "request" and self.agenda.top.slot in CONTACT_DETAILS
        if asks_contact and REQMORE not in self.said and happens(rng, settings.asks_for_more):
            return REQMORE
        return None

    def _pop(self) -> list[Act]:
        settings, chance, agenda = self.settings, self.rng.random, self.agenda
        count = 1 + of_index(settings.initiative).draw(self.rng)
        if agenda.pushes and chance() < settings.answer_only:
            count = 1
        acts = [HELLO] if self.turns <= 2 and not self.said and chance() < settings.hello else []
        if agenda.top.slot == "type" and not (self.said and self.spoken):
            count += 1  # "a cheap hotel" is one breath
        acts += agenda.pop()
        while (count := count - 1) and not agenda.done:
            asks = agenda.top.act == "request"
            if asks and not self.accepted and chance() >= settings.asks_early:
                break
            acts += [act for act in agenda.pop() if act not in acts]
        if self.goal.wish and not self.spoken and acts[-1].act == "inform":
            acts.append(Act("inform", "wish", self.goal.wish))
        return acts

    # Hearing

    def hear(self, acts: Sequence[Act]) -> None:
        """Sections 2.5 and 2.6: each item of the system's act updates the goal and makes a push."""
        lost_before = self.patience.lost
        said_bye = bool(self.said) and self.said[-1] is BYE
        if said_bye and not self._lingers():
            self.finished = True
            self.patience.suffer("ignored", acts[-1].act != "bye")
        else:
            self._take_in(acts, said_bye)
        self.heard = acts
        self.leaving |= self.patience.exhausted and not self.finished
        self.reward = TURN_REWARD - self.settings.displeasure * (self.patience.lost - lost_before)

    def _take_in(self, acts: Sequence[Act], said_bye: bool) -> None:
        kinds = {act.act for act in acts}
        self.agenda.pushes = 0
        self._mind(acts, kinds)
        if self.forgetful and self.objected and "canthelp" not in kinds:
            self._forget_objections()
        if "offer" in kinds:
            self._note_venue(acts)
        if "bye" in kinds:
            self.finished, self.hung_up_on = True, not (said_bye or self.leaving)
            return
        asked_openly = goals.QUESTION in [act.slot for act in self.said]
        self.goal.question_tries += asked_openly
        if asked_openly and kinds <= STATEMENTS:
            self.goal.question = None  # a quoted note or an honest "I don't know"
        elif acts[0].slot == OUT_OF_SCOPE:
            self._on_referral()
        elif "canthelp" in kinds:
            self._on_no_match(acts, only_one="offer" in kinds)
        elif "offer" in kinds:
            self._on_offer(acts)
        elif names := [act.value for act in acts if act.slot == MATCH_LIST and act.value]:
            self._on_shortlist(names)
        for act in () if kinds <= STATEMENTS else acts:
            if act.act == "request" and act.slot:
                self.agenda.push(self._answer(act.slot))
            elif act.act == "select" and act.slot:
                self.agenda.push(self._inform(act.slot))
            elif act.act in ("expl-conf", "impl-conf") and act.slot and act.value:
                self._on_confirm(act.slot, canonical(act.value), act.act == "expl-conf")
            elif act.act == "repeat" and self.said and not said_bye:
                self.agenda.push(*self.said)
        self.agenda.clean_up(self.accepted, self._start_again)

    def _mind(self, acts: Sequence[Act], kinds: set[str]) -> None:
        """Spend patience on what is wrong with a reply's manners, whatever its content."""
        suffer, goal = self.patience.suffer, self.goal
        if acts == self.heard:
            suffer("repetition")
        if len(self.settings.minds) == 1 and "repetition" in self.settings.minds:
            return
        asked = {act.slot for act in self.said if act.act in ("request", "confirm")}
        told = {act.slot for act in acts if act.act == "inform"}
        wanted = {slot for slot, value in goal.constraints.items() if value != DONTCARE}
        if "offer" in kinds:
            if self.said and not (self.accepted or self.spoken & wanted - {"type"}):
                suffer("guess", len(wanted) > 1)
            if REQMORE not in self.said:
                unasked = told - asked
                same_venue = self.accepted and acts[0].value == goal.offered
                suffer("long_reply", max(len(unasked) - (0 if same_venue else FACTS_TAKEN_IN), 0))
                suffer("unasked_details", not unasked.isdisjoint(CONTACT_DETAILS))
            suffer("vague_offer", acts[0].value != goal.offered and len(told) < 3)
        elif MATCH_LIST in told:
            suffer("long_reply", len(acts) - 2)
        unanswered = bool(asked - told) or (REQMORE in self.said and not told)
        unanswered &= "repeat" not in kinds and not (
            goals.QUESTION in asked and kinds <= STATEMENTS
        )
        brushed_off = "reqmore" in kinds and any(a.slot or a is REQALTS for a in self.said)
        switched = "offer" in kinds and goal.offered not in [act.value for act in acts]
        suffer("ignored", (self.accepted and (unanswered or switched)) or brushed_off)
        for act in acts:
            if act.act == "request":
                known = act.slot in self.spoken or act.slot not in wanted | {"type"}
                suffer("needless_question", known or self.accepted)
            elif act.act == "expl-conf" and act.slot in self.spoken:
                suffer("needless_question", goal.constraints.get(act.slot) == act.value)
            elif act.act == "repeat":
                suffer("not_understood", bool(self.said))

    def _lingers(self) -> bool:
        return not self.leaving and self.goodbyes < 2 and self.rng.random() < self.settings.lingers

    def _forget_objections(self) -> None:
        """Once a correction has been said, take it that the venue on offer meets it."""
        goal, said = self.goal, {act.slot for act in self.said if act.act == "inform"}
        goal.answers |= {slot: [goal.constraints[slot]] for slot in self.objected if slot in said}
        self.objected = [slot for slot in self.objected if slot not in said]
        self.accepted = not self.objected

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
            self.agenda.drop(lambda item: item[-1] == act)
            self.spoken.add(slot)
            return Act("inform", THIS, DONTCARE)
        return act

    def _correct(self, slot: str, wrong: str) -> None:
        if slot != "name":
            self.goal.constraints.setdefault(slot, DONTCARE)
        elif "name" not in self.goal.constraints:
            self.agenda.push(NEGATE)
            return
        right = self._inform(slot)
        denial = NEGATE if right.value == DONTCARE else Act("deny", slot, wrong)
        forms = ((right,), (NEGATE, right), (denial, right), (NEGATE,))
        self.agenda.push(*forms[of_index(self.settings.corrections).draw(self.rng)])

    def _object(self, conflicts: Sequence[tuple[str, str]]) -> None:
        """Correct each slot's wrong value, unless this is the last straw."""
        if conflicts:
            self.patience.meet_conflict()
            conflicts = (
                conflicts[:1] if happens(self.rng, self.settings.corrects_one) else conflicts
            )
        for slot, value in conflicts:
            self._correct(slot, value)

    def _on_confirm(self, slot: str, value: str, explicit: bool) -> None:
        settings, chance, constraints = self.settings, self.rng.random, self.goal.constraints
        if slot == "type":
            self._inform(slot)
        if constraints.get(slot, DONTCARE) != value:
            if explicit or chance() >= settings.overlooks:
                self._object([(slot, value)])
            return
        act = Act("inform", slot, value)
        self.agenda.drop(lambda item: item == (act,))
        if explicit:
            constraints[slot] = value
            self.agenda.push(
                *((AFFIRM, act) if chance() < settings.affirm_with_value else [AFFIRM])
            )

    def _note_venue(self, acts: Sequence[Act]) -> None:
        goal = self.goal
        told: dict[str, list[str]] = {}
        for act in acts:
            if act.act in ("offer", "inform") and act.slot and act.value:
                told.setdefault(act.slot, []).append(act.value)
        if self.settings.misses_unasked and REQMORE not in self.said:
            for slot in goal.requests:
                unasked = slot in told and Act("request", slot) not in self.said
                if unasked and happens(self.rng, self.settings.misses_unasked):
                    del told[slot]
        name = told["name"][0]
        switched = self.accepted and name != goal.offered
        if switched and goal.offered and happens(self.rng, self.settings.holds_on):
            goal.constraints["name"] = canonical(goal.offered)
        # A namesake shows itself by facts that differ.
        if name != goal.offered or (merged := goal.answers | told) != told | goal.answers:
            goal.offered, merged, self.accepted = name, told, False
        goal.answers = merged
        if self.first_fit is None and self.world.fitting(name, goal.constraints):
            self.first_fit = self.turns

    def _on_offer(self, acts: Sequence[Act]) -> None:
        """The visitor goes by what the system has said of the venue, not by the database."""
        goal, settings, rng, agenda = self.goal, self.settings, self.rng, self.agenda
        wrong, untold, met = [], [], []
        for slot, value in goal.constraints.items():
            told = goal.answers.get(slot)
            if value == DONTCARE or (told and (value in told or value in map(canonical, told))):
                met.append(slot)
            elif not told:
                if not (slot in self.spoken and happens(rng, settings.assumes)):
                    untold.append(slot)
            elif slot in self.spoken and not self.objected and happens(rng, settings.inattentive):
                goal.answers[slot] = [value]
            else:
                wrong.append(slot)
        if met and rng.random() >= settings.states_all:
            agenda.drop(lambda item: item[-1].act == "inform" and item[-1].slot in met)
        for slot in untold:
            if not agenda.will_state(slot):
                asks = rng.random() < settings.checks
                agenda.push(Act("confirm" if asks else "inform", slot, goal.constraints[slot]))
        self.patience.suffer("wrong_offer", not self.spoken.isdisjoint(wrong))
        self._object([(slot, canonical(goal.answers[slot][0])) for slot in wrong])
        self.objected = wrong
        if settings.rechecks and not wrong and self._rechecks(acts):
            return
        self.accepted = not (wrong or untold) and self._is_content()

    def _rechecks(self, acts: Sequence[Act]) -> bool:
        """Ask about a constraint that this reply leaves out: the likelier, the longer it was."""
        named, constraints = {act.slot for act in acts}, self.goal.constraints
        left_out = [s for s, value in constraints.items() if s not in named and value != DONTCARE]
        if asks := bool(left_out) and happens(
            self.rng, 1 - (1 - self.settings.rechecks) ** len(acts)
        ):
            slot = pick(self.rng, left_out)
            self.agenda.push(Act("confirm", slot, constraints[slot]))
        return asks

    def _is_content(self) -> bool:
        """Even a fitting venue may be turned down, once for another and once for a new wish."""
        goal = self.goal
        if self.wants_alternative and "name" not in goal.constraints:
            self.wants_alternative, self.turned_down = False, goal.offered
        if goal.offered == self.turned_down:
            self.agenda.push(*self._ask_for_another())
            return False
        self.turned_down = None
        if self.changes_mind:
            self.changes_mind = False
            if slot := goals.change_mind(goal, self.world, self.rng):
                self.spoken.discard(slot)
                if happens(self.rng, self.settings.changes_silently):
                    self.agenda.push(REQALTS)
                else:
                    cue = (REQALTS,) if self.rng.random() < 0.5 else ()
                    self.agenda.push(*cue, self._inform(slot))
                return False
        return True

    def _ask_for_another(self) -> Item:
        if self.rng.random() < self.settings.alternative_with_constraint:
            return REQALTS, self._inform(pick(self.rng, list(self.goal.constraints)))
        return (REQALTS,)

    def _on_shortlist(self, names: Sequence[str]) -> None:
        """With nothing left to state, pick one. Having had a choice, ask for no alternative."""
        if not self.accepted and all(s in self.spoken for s in self.goal.constraints):
            self.wants_alternative = False
            others = [name for name in names if name != self.turned_down]
            self.agenda.push(Act("inform", "name", canonical(pick(self.rng, others or names))))

    def _on_referral(self) -> None:
        """Offered a person, a visitor whom the guide has tried goes there; any other is put out."""
        if happens(self.rng, self.patience.lost / self.patience.full):
            self.leaving = self.handed_over = True
        else:
            self.patience.suffer("ignored")

    def _on_no_match(self, acts: Sequence[Act], only_one: bool) -> None:
        goal, settings, rng = self.goal, self.settings, self.rng
        searched = [(a.slot, a.value) for a in acts if a.act == "canthelp" and a.slot and a.value]
        mistaken = [
            (slot, value)
            for slot, value in searched
            if goal.constraints.get(slot) != value and (slot != "type" or self.world.several_types)
        ]
        if only_one and (not mistaken or self.turned_down is None):
            self.turned_down, self.wants_alternative = None, False
            self._on_offer(acts)
            return
        self.accepted, self.objected = False, []
        strays_only = mistaken and all(slot not in goal.constraints for slot, _ in mistaken)
        if strays_only and happens(rng, settings.yields):
            slot, _ = pick(rng, [pair for pair in searched if pair[0] != "type"] or mistaken)
            goal.constraints[slot] = DONTCARE
            self.agenda.push(REQALTS, self._inform(slot))
            return
        self._object(mistaken)
        if mistaken:
            return
        changes = {a.slot: a.value for a in acts if a.act == "suggest" and a.slot and a.value}
        if not changes:
            self.patience.suffer("dead_end")
        elif happens(rng, settings.takes_suggestion) and goals.adopt(goal, changes, self.world):
            self.agenda.push(AFFIRM)
            return
        for slot in goals.relax(goal, self.world, settings, rng):
            self.agenda.push(self._inform(slot))

    def _start_again(self) -> list[Item]:
        """All has been said, and no venue accepted: the system must have missed something."""
        if self.turned_down is not None:
            return [self._ask_for_another()]
        slots = [slot for slot, value in self.goal.constraints.items() if value != DONTCARE]
        self.rng.shuffle(slots)
        return [(self._inform(slot),) for slot in slots] or [(ASK_NAME,)]
