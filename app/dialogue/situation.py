"""Where a dialogue stands once a turn has been heard: what a policy's summary is drawn from."""

from collections.abc import Sequence

from app.dialogue.hearing import Hearing
from app.dialogue.prompt import prompt_of
from app.dialogue.state import DialogueState
from app.dialogue.tracker import track
from app.dialogue.weights import TrackerWeights
from cicerone.acts import ScoredActs
from tourist_db.town import Town, VenueSet
from tourist_db.wants import Want

RESTART = 0.85
"""Starting over forgets everything, so it has to be heard this surely."""


class Situation:
    """Making one takes the turn into `state`. `n_best` is None where the visitor said nothing."""

    __slots__ = (
        "current", "goal", "hearing", "hypotheses", "matches", "opening", "restarted", "state",
        "town", "venue",
    )  # fmt: skip

    def __init__(
        self,
        state: DialogueState,
        town: Town,
        n_best: Sequence[ScoredActs] | None,
        weights: TrackerWeights,
    ) -> None:
        self.state, self.town = state, town
        self.opening = n_best is None and state.turn == 0
        self.venue = town.venue(state.venue)
        """The venue under discussion."""
        prompt = prompt_of(*state.last_acts)
        self.hearing = hearing = Hearing(n_best or (), prompt, town, state.venue is not None)
        self.restarted = hearing.chance.get("restart", 0.0) >= RESTART
        if self.restarted:
            self._forget()
        self.hypotheses = track(state, hearing, town, weights)
        _, top, self.matches = self.hypotheses[0]
        self.goal: dict[str, Want] = {}
        """The top goal's stated wants."""
        for column, want in enumerate(top):
            if want:
                self.goal[state.errand.slots[column]] = want
        self.current = 0 if self.venue is None else 1 << town.index_of[self.venue.id]
        """The set of the venue under discussion."""
        lost = hearing.unheard > 0.5 and not self.opening
        state.misheard = state.misheard + 1 if lost else 0
        state.turn += 1

    def _forget(self) -> None:
        state = self.state
        fresh = DialogueState(state.town, state.policy, state.turn)
        for field in state.__struct_fields__:
            setattr(state, field, getattr(fresh, field))
        self.venue = None

    def turned_down(self) -> bool:
        """The visitor has said no to what was put forward for want of a match, and nothing else."""
        chance = self.hearing.chance.get
        return self.hearing.prompt.no_match and chance("negate", 0.0) > 0.5 > chance("inform", 0.0)

    def marginal(self, column: int) -> dict[Want, float]:
        """The probability of each stated want of one slot."""
        chances: dict[Want, float] = {}
        for probability, goal, _ in self.hypotheses:
            if want := goal[column]:
                chances[want] = chances[want] + probability if want in chances else probability
        return chances

    def marginals(self) -> dict[str, dict[Want, float]]:
        return {slot: self.marginal(column) for column, slot in enumerate(self.state.errand.slots)}

    def chance_of_fit(self, venue: VenueSet) -> float:
        chance = 0.0
        for probability, _, venues in self.hypotheses:
            if venues & venue:
                chance += probability
        return chance
