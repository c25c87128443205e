"""The form-filling task of Chandramohan et al. 2010 (section 5.1), over the same belief."""

from app.dialogue import moves
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from cicerone.acts import Act
from policy_store.spaces import FORM, FORM_SLOTS

EVERY_ACTION = (1 << len(FORM.actions)) - 1


class FormSummary:
    """Each feature is the mean of a slot's filling confidence and its confirmation confidence."""

    def __init__(self, now: Situation) -> None:
        self.now = now
        self.slots = now.town.ontology.first_questions(FORM_SLOTS)
        self.filled: dict[str, str] = {}
        self.mask = EVERY_ACTION
        self.confidences: list[float] = []
        marginals = now.marginals()
        for slot in self.slots:
            chances = {w: p for w, p in marginals.get(slot, {}).items() if isinstance(w, str)}
            filling = confirmation = 0.0
            if chances:
                want = self.filled[slot] = max(chances, key=chances.__getitem__)
                confirmed, sureness = now.state.errand.grounded.get(slot, ("", 0.0))
                filling, confirmation = chances[want], sureness if confirmed == want else 0.0
            self.confidences.append((filling + confirmation) / 2)

    def features(self) -> list[float]:
        return self.confidences

    def move(self, action: int) -> Move:
        """An empty slot has nothing to confirm, so that part of an action falls away."""
        match FORM.actions[action].split("_"):
            case ["ask", asked]:
                return moves.ask(self.slots[int(asked)])
            case ["confirm", checked] if (slot := self.slots[int(checked)]) in self.filled:
                return moves.confirm(slot, self.filled[slot])
            case ["confirm", _]:
                return Move("ask_repeat", [Act("repeat")])
            case ["confirm", checked, "ask", asked]:
                slot, other = self.slots[int(checked)], self.slots[int(asked)]
                if slot not in self.filled:
                    return moves.ask(other)
                return moves.confirm_and_ask(slot, self.filled[slot], other)
            case _:
                return self._close()

    def _close(self) -> Move:
        """Read the form back, with a venue that meets it."""
        town = self.now.town
        form = [Act("impl-conf", slot, want) for slot, want in self.filled.items()]
        venues = town.best(town.matching(self.filled.items()), self.filled)
        move = moves.offer(self.now, venues[0], ()) if venues else Move("close", [])
        move.acts += [*form, Act("bye")]
        return move
