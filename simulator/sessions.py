"""Holding simulated dialogues with a server, many to a request, through POST /v1/turns."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from msgspec import Struct

from cicerone.client import Client
from cicerone.errors import error_for
from cicerone.wire.turns import Problem, Turn
from simulator.crowd import Crowd, Visitor
from simulator.experience import Episode

TURNS_PER_REQUEST = 256
LANES = 2
"""While the server answers one lane, the worker prepares the other."""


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
    share = max(-(-len(seeds) // LANES), TURNS_PER_REQUEST // 2)
    lanes = [seeds[start : start + share] for start in range(0, len(seeds), share)]
    with ThreadPoolExecutor(LANES) as pool:
        held = pool.map(partial(_run_lane, client, crowd, policy, exploration, transcribe), lanes)
        return [episode for episodes in held for episode in episodes]


def _run_lane(
    client: Client,
    crowd: Crowd,
    policy: str,
    exploration: float | None,
    transcribe: bool,
    seeds: Sequence[int],
) -> list[Episode]:
    episodes: list[Episode] = []
    calls: list[_Call] = []
    while calls or len(episodes) < len(seeds):
        for seed in seeds[len(episodes) : len(episodes) + TURNS_PER_REQUEST - len(calls)]:
            calls.append(_Call(crowd.visitor(seed), seed, Episode()))
            episodes.append(calls[-1].episode)
        turns = [_next_turn(call, policy, exploration) for call in calls]
        ongoing = []
        for call, turn, reply in zip(calls, turns, client.turns(turns), strict=True):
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
        calls = ongoing
    return episodes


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
