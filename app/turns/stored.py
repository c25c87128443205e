"""Visitors' turns: read each one's dialogue, answer them together, and commit.

No transaction is open while turns are understood and worded. The write therefore checks that no
other server has answered the same turn meanwhile, and one that was overtaken is answered again.
"""

import time
from collections.abc import Mapping, Sequence
from functools import partial

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from app.settings import ServerSettings
from app.storage import appearances, dialogues, log
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.storage.dialogues import DialogueBusy, StoredDialogue
from app.storage.judging import AnsweredTurn
from app.turns.admission import Result, admit, map_keeping_errors, new_state, results
from app.turns.pipeline import AdmittedTurn, Answer, answer_turns
from cicerone.errors import Invalid, UnknownDialogue, UnknownTown, WrongTurn
from cicerone.wire.turns import Reply, Turn
from policy_store import store as policies


class IncomingTurn(Struct, gc=False):
    """A visitor's turn, and who sent it if the channel names senders and not dialogues."""

    turn: Turn
    sender: str | None = None
    """The turn goes to the sender's latest dialogue. It starts a new one if that is over, or if
    nothing is said."""

    @property
    def opens(self) -> bool:
        return self.turn.text is None and self.turn.slu is None

    @property
    def dialogue_key(self) -> str | None:
        """The same for all turns of one dialogue. None if the turn starts a dialogue."""
        return self.sender or self.turn.dialogue_id


class StoredTurns:
    """Answers turns whose dialogues are kept in the database."""

    def __init__(self, database: Database, catalog: Catalog, settings: ServerSettings) -> None:
        self._database, self._catalog, self._settings = database, catalog, settings
        self.answered = 0

    def answer(self, incoming: Sequence[IncomingTurn], deadline: float) -> list[Result]:
        """Answer and commit turns of different dialogues.

        A turn whose dialogue another server has changed or locked gets `DialogueBusy`.
        """
        found, stored = self._admit(incoming)
        admitted = [item for item in found if isinstance(item, AdmittedTurn)]
        senders = [
            turn.sender
            for turn, item in zip(incoming, found, strict=True)
            if isinstance(item, AdmittedTurn)
        ]
        answers = answer_turns(admitted)
        self._greet_as_the_office_does(answers)
        busy = self._commit(list(map(as_stored, answers, senders)), stored, deadline)
        self.answered += len(answers) - len(busy)
        return [
            DialogueBusy()
            if isinstance(item, AdmittedTurn) and item.dialogue_id in busy
            else result
            for item, result in zip(found, results(found, answers), strict=True)
        ]

    def preview(self, turn: Turn) -> Reply:
        """The reply that a turn would get. Nothing is written."""
        [found], _ = self._admit([IncomingTurn(turn)])
        if isinstance(found, Exception):
            raise found
        return found if isinstance(found, Reply) else answer_turns([found])[0].reply

    def _admit(
        self, incoming: Sequence[IncomingTurn]
    ) -> tuple[list[AdmittedTurn | Result], dict[str, StoredDialogue]]:
        """Each turn with its dialogue's state, or else its stored reply or its refusal."""
        active_since = self._settings.active_since()
        turns = [item.turn for item in incoming]
        stored: dict[str, StoredDialogue] = {}
        if senders := [one.sender for one in incoming if one.sender and not one.opens]:
            ongoing = self._database.run_quick(
                lambda connection: dialogues.ongoing(connection, senders, active_since)
            )
            turns = [_addressed(item, ongoing) for item in incoming]
        if ids := [turn.dialogue_id for turn in turns if turn.dialogue_id]:
            stored = self._database.run_quick(lambda db: dialogues.read_states(db, ids))
        return map_keeping_errors(partial(self._admit_one, stored, active_since), turns), stored

    def _admit_one(
        self, stored: Mapping[str, StoredDialogue], active_since: float, turn: Turn
    ) -> AdmittedTurn | Reply:
        if turn.dialogue_id is None:
            return self._start(turn)
        if (dialogue := stored.get(turn.dialogue_id)) is None:
            raise dialogues.unknown(turn.dialogue_id)
        state = dialogue.state
        if turn.turn is not None and turn.turn <= state.turn:
            return self._stored_reply(turn, turn.dialogue_id, turn.turn, state.turn + 1)
        if dialogue.town != state.town:
            raise UnknownTown(
                f"The town {state.town!r} has been deleted since this dialogue began. "
                "Leave dialogue_id out to start a new one."
            )
        if dialogue.updated_at < active_since:
            raise UnknownDialogue(
                f"The dialogue has expired after {self._settings.idle_hours:g} idle hours. "
                "Leave dialogue_id out to start a new one."
            )
        policy = self._catalog.policy(state.policy)
        return admit(self._catalog, turn, turn.dialogue_id, state, policy)

    def _start(self, turn: Turn) -> AdmittedTurn:
        catalog = self._catalog
        state = new_state(catalog, turn)
        if state.policy.startswith(policies.DRAFT_PREFIX):
            raise Invalid("A draft serves simulated turns only. Upload it to give it a version.")
        if turn.policy:
            state.policy = self._database.run_quick(lambda db: policies.resolve(db, state.policy))
        return admit(catalog, turn, dialogues.new_id(), state, catalog.policy(state.policy))

    def _stored_reply(self, turn: Turn, dialogue_id: str, number: int, next_number: int) -> Reply:
        """The reply to a turn that is being sent again."""
        earlier = self._database.run_quick(lambda db: dialogues.read_turn(db, dialogue_id, number))
        if earlier is None or log.decode_said(earlier.said) != dialogues.kept_of(turn):
            raise WrongTurn(
                f"Turn {number} has been answered, and it said something else. "
                f"Send this one as turn {next_number}."
            )
        return log.decode_reply(earlier.reply)

    def _greet_as_the_office_does(self, answers: Sequence[Answer]) -> None:
        for answer in answers:
            reply = answer.reply
            if reply.turn == 1 and reply.text and reply.acts[0].act == "welcomemsg":
                read = partial(appearances.read, town=answer.now.state.town, with_logo=False)
                own = self._database.run_quick(read)
                reply.text = own.greeting or reply.text
                reply.suggestions = own.suggestions or reply.suggestions

    def _commit(
        self, turns: Sequence[AnsweredTurn], stored: Mapping[str, StoredDialogue], deadline: float
    ) -> set[str]:
        """Write the turns. Returns the ids of the busy dialogues, whose turns were left out."""

        def write(connection: sa.Connection) -> set[str]:
            busy = dialogues.write(connection, turns, stored)
            if time.monotonic() > deadline:
                raise TimeoutError  # the visitors have been told that these turns failed
            return busy

        return self._database.run_quick(write) if turns else set()


def _addressed(incoming: IncomingTurn, ongoing: Mapping[str, str]) -> Turn:
    """The turn with the id of its sender's dialogue, if one is going on."""
    turn, sender = incoming.turn, incoming.sender
    if sender is None:
        return turn
    if sender in ongoing:
        return replace(turn, dialogue_id=ongoing[sender])
    return replace(turn, text=turn.text or None)  # a blank opening gets the greeting


def as_stored(answer: Answer, sender: str | None) -> AnsweredTurn:
    """What storage takes of an answer."""
    heard = answer.understood is not None
    return AnsweredTurn(
        said=answer.turn,
        sender=sender,
        understood=answer.understood,
        confidence=answer.now.observation.confidence if heard else None,
        decision=answer.decision,
        reply=answer.reply,
        state=answer.now.state,
    )
