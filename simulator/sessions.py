"""Holding simulated dialogues with a server, many to a request, through POST /v1/turns."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec import Struct

from cicerone.client import Client
from cicerone.errors import error_for
from cicerone.wire.turns import Problem, Reply, Turn
from simulator.crowd import Crowd, Visitor
from simulator.experience import Episode

TURNS_PER_REQUEST = 512
IN_FLIGHT = 2
"""While the server answers one request, the worker prepares the other."""
FEW = 100
"""A request costs as much as twenty turns, so fewer dialogues than this wait for the others."""


class _Call(Struct, gc=False):
    visitor: Visitor
    seed: int
    episode: Episode
    state: bytes | None = None


def seeds_for(job_seed: int, stream: int, start: int, stop: int) -> range:
    """Streams keep each round's visitors apart from the others' and from the evaluation's."""
    base = job_seed << 30 | stream << 20
    return range(base + start, base + stop)


def converse(
    client: Client,
    crowd: Crowd,
    policy: str,
    seeds: Sequence[int],
    exploration: float | None = None,
    transcribe: bool = False,
) -> list[Episode]:
    """One dialogue for each seed. With an `exploration` rate, decisions are kept for learning."""
    size = min(max(-(-len(seeds) // IN_FLIGHT), FEW), TURNS_PER_REQUEST)
    episodes: list[Episode] = []
    calls: list[_Call] = []
    sent: deque[tuple[list[_Call], list[Turn], Future[list[Reply | Problem]]]] = deque()
    with ThreadPoolExecutor(IN_FLIGHT) as pool:
        while calls or sent or len(episodes) < len(seeds):
            for seed in seeds[len(episodes) : len(episodes) + max(size - len(calls), 0)]:
                calls.append(_Call(crowd.visitor(seed), seed, Episode()))
                episodes.append(calls[-1].episode)
            if len(calls) >= FEW or not sent:
                turns = [_next_turn(call, policy, exploration) for call in calls]
                sent.append((calls, turns, pool.submit(client.turns, turns)))
                calls = []
                if len(sent) < IN_FLIGHT and len(episodes) < len(seeds):
                    continue
            waiting, turns, replies = sent.popleft()
            calls += _hear(waiting, turns, replies.result(), transcribe)
    return episodes


def _hear(
    calls: list[_Call], turns: list[Turn], replies: list[Reply | Problem], transcribe: bool
) -> list[_Call]:
    """Give each visitor their reply, and return the calls that go on."""
    ongoing = []
    for call, turn, reply in zip(calls, turns, replies, strict=True):
        if isinstance(reply, Problem):
            raise error_for(reply.status, reply.detail)
        user = call.visitor.user
        call.state = reply.state
        user.hear(reply.acts)
        if reply.decision is not None:
            call.episode.decisions.append(reply.decision)
        if transcribe:
            call.episode.transcript.append((call.visitor.meant, turn, reply.acts))
        if user.finished:
            _conclude(call)
        else:
            ongoing.append(call)
    return ongoing


def _next_turn(call: _Call, policy: str, exploration: float | None) -> Turn:
    turn = call.visitor.next_turn()
    turn.simulated = turn.acts_only = True
    if call.state is None:
        turn.town, turn.policy = call.visitor.channel.world.name, policy
    turn.state = call.state
    if exploration is not None:
        turn.include, turn.exploration, turn.seed = ("features",), exploration, call.seed
    return turn


def _conclude(call: _Call) -> None:
    user, episode = call.visitor.user, call.episode
    episode.success, final_reward = user.outcome()
    episode.turns, episode.turns_to_offer = user.turns, user.first_fit or user.turns
    episode.rewards = [user.turn_reward] * user.turns
    episode.rewards[-1] += final_reward
    for reward in reversed(episode.rewards):
        episode.reward = reward + user.discount * episode.reward
