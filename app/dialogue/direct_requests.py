"""Requests that have one right reply, whatever the policy: a greeting, a list, "say that again".

Each is a function from a situation to its move, or to None if the turn is no such request. It
changes no state: `moves.remember` notes the move. To add one, write it in a file of its own and
enter it in `DIRECT_REQUESTS`.
"""

from collections.abc import Callable

from app.dialogue import moves
from app.dialogue.advice import answer_question, handle_service, raise_alarm, refer_to_office
from app.dialogue.belief.observation import LIKELY
from app.dialogue.comparing import compare, offer_first_in_order, step_from_venue
from app.dialogue.moves import Move
from app.dialogue.planning import plan
from app.dialogue.several_errands import recall_errand, serve_errand
from app.dialogue.situation import Situation
from app.dialogue.whats_on import whats_on
from cicerone.acts import LANGUAGE, MATCH_COUNT, MATCH_LIST, Act


def greet(now: Situation) -> Move | None:
    """A first hello gets a question too, lest both sides go on greeting each other."""
    if now.opening:
        return Move("greet", [Act("welcomemsg")])
    if now.state.turn == 1 and now.observation.chance.keys() == {"hello"}:
        return Move("greet", [Act("welcomemsg"), *(Act("request", s) for s in now.askable[:1])])
    return None


def decline_language(now: Situation) -> Move | None:
    if (request := now.observation.request_for(LANGUAGE)) is None:
        return None
    return Move("only_english", [Act("canthelp", LANGUAGE, request.value)])


def accept_thanks(now: Situation) -> Move | None:
    """Thanks for a list or a plan ask for no offer, and nor does a typed "great" after one."""
    heard = now.observation.chance.keys()
    listed = now.state.last_action in ("list", "count", "plan", "compare", "advise")
    served = now.fits and now.medium == "text"
    done = (heard == {"thankyou"} and listed) or (served and heard and heard <= {"thankyou", "ack"})
    return Move("ask_more", [Act("reqmore")]) if done else None


def take_leave(now: Situation) -> Move | None:
    """A typed goodbye is not misheard, though it comes before anything has been found."""
    observation = now.observation
    only_that = observation.chance.keys() <= {"bye", "thankyou", "negate"}
    leaves = now.medium == "text" and only_that and observation.chance_of("bye") >= LIKELY
    return Move("close", [Act("bye")]) if leaves and not now.fits else None


def start_over(now: Situation) -> Move | None:
    return Move("restart", [Act("welcomemsg")]) if now.restarted and not now.goal else None


def list_matches(now: Situation) -> Move | None:
    request = now.observation.request_for(MATCH_LIST)
    if request is None or not now.matches:
        return None
    asked = int(request.value[:3]) if request.value and request.value.isdecimal() else 0
    return moves.read_list(now, min(asked, moves.MAX_LIST_LENGTH) or moves.LIST_LENGTH)


def count_matches(now: Situation) -> Move | None:
    return moves.count(now) if now.observation.request_for(MATCH_COUNT) and now.matches else None


def explain(now: Situation) -> Move | None:
    chance = now.observation.chance_of
    return (
        Move("help", [Act("welcomemsg")]) if chance("help") >= LIKELY > chance("inform") else None
    )


def say_again(now: Situation) -> Move | None:
    asked = now.observation.chance_of("repeat") >= LIKELY
    return moves.say_again(now) if asked and now.state.last_acts else None


DIRECT_REQUESTS: tuple[Callable[[Situation], Move | None], ...] = (
    raise_alarm,
    greet,
    decline_language,
    start_over,
    refer_to_office,
    handle_service,
    whats_on,
    plan,
    compare,
    step_from_venue,
    list_matches,
    count_matches,
    explain,
    say_again,
    accept_thanks,
    take_leave,
    offer_first_in_order,
    recall_errand,
    answer_question,
    serve_errand,
)
"""The first that gives a move wins."""


def direct_reply(now: Situation) -> Move | None:
    for reply_to in DIRECT_REQUESTS:
        if move := reply_to(now):
            return move
    return None
