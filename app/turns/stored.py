"""Visitors' turns: find each one's dialogue, answer them together, and commit."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from app.settings import ServerSettings
from app.storage import dialogues, log
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.storage.dialogues import Stored
from app.turns.admission import Result, admit, each, new_state, results
from app.turns.pipeline import AdmittedTurn, Answer, answer_turns
from cicerone.errors import Invalid, UnknownDialogue, WrongTurn
from cicerone.wire.turns import Reply, Turn
from policy_store import store as policies


class Ticket(Struct, gc=False):
    turn: Turn
    sender: str | None = None
    """Stands in for a dialogue's id. Its turn goes to the sender's latest dialogue or, if that is
    over or the turn has no text, starts one."""


def _addressed(ticket: Ticket, ongoing: Mapping[str, str]) -> Turn:
    if ticket.sender is None:
        return ticket.turn
    if ticket.sender in ongoing:
        return replace(ticket.turn, dialogue_id=ongoing[ticket.sender])
    return replace(ticket.turn, text=ticket.turn.text or None)  # a blank opening gets the greeting


class StoredTurns:
    def __init__(self, database: Database, catalog: Catalog, settings: ServerSettings) -> None:
        self._database, self._catalog, self._settings = database, catalog, settings
        self.answered = 0

    def answer(self, tickets: Sequence[Ticket], deadline: float) -> list[Result]:
        """No two may be of one dialogue."""
        found, answers = self._database.run(partial(self._transact, tickets, deadline))
        self.answered += len(answers)
        return results(found, answers)

    def preview(self, turn: Turn) -> Reply:
        """The reply that a turn would get. Nothing is written."""

        def find(connection: sa.Connection) -> AdmittedTurn | Reply:
            ids = [turn.dialogue_id] if turn.dialogue_id else []
            states = dialogues.read_states(connection, ids)
            return self._find(connection, states, self._settings.active_since(), turn)

        found = self._database.run(find)
        return found if isinstance(found, Reply) else answer_turns([found])[0].reply

    def _transact(
        self, tickets: Sequence[Ticket], deadline: float, connection: sa.Connection
    ) -> tuple[list[AdmittedTurn | Result], list[Answer]]:
        active_since = self._settings.active_since()
        senders = [
            ticket.sender for ticket in tickets if ticket.sender and ticket.turn.text is not None
        ]
        ongoing = dialogues.ongoing(connection, senders, active_since)
        turns = [_addressed(ticket, ongoing) for ticket in tickets]
        states = dialogues.read_states(connection, [t.dialogue_id for t in turns if t.dialogue_id])
        found = each(partial(self._find, connection, states, active_since), turns)
        answers = answer_turns([item for item in found if isinstance(item, AdmittedTurn)])
        sender_of = {
            item.dialogue_id: ticket.sender
            for item, ticket in zip(found, tickets, strict=True)
            if isinstance(item, AdmittedTurn)
        }
        dialogues.write(connection, answers, states, sender_of)
        if time.monotonic() > deadline:
            raise TimeoutError  # the visitors have been told that these turns failed
        return found, answers

    def _find(
        self,
        connection: sa.Connection,
        states: Mapping[str, Stored],
        active_since: float,
        turn: Turn,
    ) -> AdmittedTurn | Reply:
        catalog = self._catalog
        if turn.dialogue_id is None:
            state = new_state(catalog, turn)
            if state.policy.startswith(policies.DRAFT_PREFIX):
                raise Invalid(
                    "A draft serves simulated turns only. Upload it to give it a version."
                )
            if turn.policy:
                state.policy = policies.resolve(connection, turn.policy)
            return admit(catalog, turn, dialogues.new_id(), state, catalog.policy(state.policy))
        if (stored := states.get(turn.dialogue_id)) is None:
            raise dialogues.unknown(turn.dialogue_id)
        state = stored.state
        if turn.turn is not None and turn.turn <= state.turn:
            earlier = dialogues.read_turn(connection, turn.dialogue_id, turn.turn)
            if earlier is None or log.decode_said(earlier.said) != dialogues.kept_of(turn):
                raise WrongTurn(
                    f"Turn {turn.turn} has been answered, and it said something else. "
                    f"Send this one as turn {state.turn + 1}."
                )
            return log.decode_reply(earlier.reply)
        if stored.updated_at < active_since:
            raise UnknownDialogue(
                f"The dialogue has expired after {self._settings.idle_hours:g} idle hours. "
                "Leave dialogue_id out to start a new one."
            )
        return admit(catalog, turn, turn.dialogue_id, state, catalog.policy(state.policy))
