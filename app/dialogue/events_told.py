"""What a move says of events, and what the dialogue then remembers."""

from typing import Literal

from msgspec import Struct

from app.dialogue.state import MAX_OTHER_ERRANDS, DialogueState, Errand, EventSearch
from tourist_db.events.programme import Showing

Outcome = Literal["fit", "may fit", "later", "other", "none", "details"]
"""`later`: the subject, at another time. `other`: the time, with another subject."""


class EventsTold(Struct, gc=False):
    search: EventSearch
    showings: list[Showing]
    outcome: Outcome
    more: bool = False
    """Further events fit."""
    is_first: bool = True
    """The search has named none before."""
    fields: list[str] = []
    """For `details`, those that were asked for."""

    def note_in(self, state: DialogueState) -> None:
        """An event's venue need not meet the search in hand, so that is set aside."""
        if self.showings:
            if not state.speaks_of_events and (state.errand.slots or state.errand.offered):
                state.other_errands = [*state.other_errands, state.errand][-MAX_OTHER_ERRANDS:]
            state.errand = Errand()
        state.events = self.search
