"""Holding simulated dialogues with a server, many to a request, through POST /v1/turns."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec import Struct

from cicerone.client import Client
from cicerone.errors import error_for
from cicerone.wire.turns import Problem, Reply, Turn
from simulator.jobs.experience import Episode, Exchange
from simulator.visitors.crowd import Crowd, Visitor

TURNS_PER_REQUEST = 512
IN_FLIGHT = 2
"""While the server answers one request, the worker prepares the other."""
FEW = 100
"""A request costs as much as twenty turns, so fewer dialogues than this wait for the others."""


class _Call(Struct, gc=False):
    visitor: Visitor
    episode: Episode
    turn: Turn
    """The next to be sent."""


def seeds_for(job_seed: int, stream: int, start: int, stop: int) -> range:
    """Streams keep each round's visitors apart from the others' and from the evaluation's."""
    base = job_seed << 30 | stream << 20
    return range(base + start, base + stop)


def simulate(
    client: Client,
    crowd: Crowd,
    policy: str,
    seeds: Sequence[int],
    exploration: float | None = None,
    transcribe: bool = False,
    explain: bool = False,
) -> list[Episode]:
    """One dialogue for each seed. With an `exploration` rate, decisions are kept for learning.

    To `explain` is to have each reply hold its belief and its action's name.
    """
    size = min(max(-(-len(seeds) // IN_FLIGHT), FEW), TURNS_PER_REQUEST)
    episodes: list[Episode] = []
    calls: list[_Call] = []
    sent: deque[tuple[list[_Call], Future[list[Reply | Problem]]]] = deque()
    with ThreadPoolExecutor(IN_FLIGHT) as pool:
        while calls or sent or len(episodes) < len(seeds):
            for seed in seeds[len(episodes) : len(episodes) + max(size - len(calls), 0)]:
                calls.append(_open(crowd.visitor(seed), policy, exploration, seed))
                if explain:
                    calls[-1].turn.include += ("belief", "why")
                episodes.append(calls[-1].episode)
            if len(calls) >= FEW or not sent:
                sent.append((calls, pool.submit(client.turns, [call.turn for call in calls])))
                calls = []
                if len(sent) < IN_FLIGHT and len(episodes) < len(seeds):
                    continue
            waiting, replies = sent.popleft()
            for call, reply in zip(waiting, replies.result(), strict=True):
                if _go_on(call, reply, transcribe):
                    calls.append(call)
    return episodes


def _open(visitor: Visitor, policy: str, exploration: float | None, seed: int) -> _Call:
    turn = visitor.next_turn()
    turn.simulated = turn.acts_only = True
    turn.town, turn.policy, turn.seed = visitor.channel.world.name, policy, seed
    if exploration is not None:
        turn.include, turn.exploration = ("features",), exploration
    return _Call(visitor, Episode(), turn)


def _go_on(call: _Call, reply: Reply | Problem, transcribe: bool) -> bool:
    """Give the visitor the reply, and take their next turn if they have one."""
    if isinstance(reply, Problem):
        raise error_for(reply.status, reply.detail, reply.type)
    visitor, last = call.visitor, call.turn
    visitor.user.hear(reply.acts)
    call.episode.rewards.append(visitor.user.reward)
    if reply.decision is not None:
        call.episode.decisions.append(reply.decision)
    if transcribe:
        call.episode.transcript.append(Exchange(visitor.meant, last, reply))
    if visitor.user.finished:
        _conclude(call)
        return False
    call.turn = turn = visitor.next_turn()
    turn.simulated = turn.acts_only = True
    turn.include, turn.exploration, turn.seed = last.include, last.exploration, last.seed
    turn.state = reply.state
    return True


def _conclude(call: _Call) -> None:
    user, episode = call.visitor.user, call.episode
    episode.success, final_reward = user.outcome()
    episode.turns, episode.turns_to_offer = user.turns, user.first_fit or user.turns
    episode.goal, episode.cause = (
        user.constraints,
        "" if episode.success else user.cause_of_failure(),
    )
    episode.rewards[-1] += final_reward
    for reward in reversed(episode.rewards):
        episode.reward = reward + user.discount * episode.reward
