"""The checks that a turn must pass before it is answered, whether stored or simulated."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from app.dialogue.state import DialogueState
from app.storage.catalog import Catalog, check_space
from app.turns.pipeline import AdmittedTurn, Answer, seeded_chance
from cicerone.errors import CiceroneError, Invalid, WrongTurn
from cicerone.wire.dialogues import MAX_TURNS_PER_DIALOGUE
from cicerone.wire.turns import Reply, Turn
from policy_store.policy import Policy

Result = Reply | CiceroneError
T = TypeVar("T")
U = TypeVar("U")


def new_state(catalog: Catalog, turn: Turn) -> DialogueState:
    """A new dialogue's state. A policy that the turn names is not yet resolved to a version."""
    town = catalog.town(turn.town).name
    policy = turn.policy or catalog.draw_policy(town, seeded_chance(turn.seed, -1))
    return DialogueState(town, policy)


def admit(
    catalog: Catalog, turn: Turn, dialogue_id: str, state: DialogueState, policy: Policy
) -> AdmittedTurn:
    """Gather what answering a turn takes, or raise why it can't be answered."""
    if turn.turn is not None and turn.turn != state.turn + 1:
        raise WrongTurn(f"The dialogue's next turn is {state.turn + 1}, not {turn.turn}.")
    if turn.action is not None and not turn.simulated:
        raise Invalid(
            "Only a simulated turn may choose its action. Set simulated, or leave it out."
        )
    if state.turn >= MAX_TURNS_PER_DIALOGUE:
        raise Invalid(f"A dialogue has at most {MAX_TURNS_PER_DIALOGUE} turns. Start a new one.")
    parser = catalog.parser(state.town)
    check_space(policy.space.name, parser.town)
    return AdmittedTurn(turn, dialogue_id, state, parser, policy)


def map_keeping_errors(
    work: Callable[[T], U], items: Iterable[T | CiceroneError]
) -> list[U | CiceroneError]:
    """Apply `work` to each item. An error, earlier or new, stays in its item's place."""
    done: list[U | CiceroneError] = []
    for item in items:
        try:
            done.append(item if isinstance(item, CiceroneError) else work(item))
        except CiceroneError as error:
            done.append(error)
    return done


def _result(answer: Answer) -> Result:
    """The reply, or a refusal if the turn chose an action that proved not to be allowed."""
    if answer.turn.action in (None, answer.choices.actions[answer.row]):
        return answer.reply
    mask = answer.choices.masks[answer.row]
    allowed = [action for action in range(mask.bit_length()) if mask >> action & 1]
    return Invalid(f"Action {answer.turn.action} is not allowed here. Choose one of {allowed}.")


def results(found: Sequence[AdmittedTurn | Result], answers: Sequence[Answer]) -> list[Result]:
    """Put each answer in the place of the admitted turn that it answers."""
    pending = iter(answers)
    return [_result(next(pending)) if isinstance(item, AdmittedTurn) else item for item in found]
