"""Gymnasium environments: the agent is the guide's policy, and an episode is one dialogue.

| | |
|---|---|
| Observation | The space's features, each from 0 to 1 |
| Action | One of the space's actions. `action_masks()` says which are allowed |
| Reward | -1 for each turn, and 20 at the end of a dialogue that succeeded |
| Termination | The visitor or the guide has left. A visitor's limit of turns is part of the task |

An action that is not allowed is replaced by the first that is, and `info["replaced"]` says so.

>>> env = DialogueEnv(town="demo", visitors="demanding")
>>> observation, info = env.reset(seed=0)
>>> action = env.action_space.sample(env.action_masks().astype("int8"))
>>> observation, reward, terminated, truncated, info = env.step(action)
>>> reward
-1.0
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from msgspec.structs import replace
from numpy.typing import NDArray

from cicerone.arrays import Flags, Floats, Indices
from cicerone.client import Client
from cicerone.errors import Invalid, error_for
from cicerone.wire.jobs import EvaluateJob
from cicerone.wire.simulation import Visitors
from cicerone.wire.turns import MAX_TURNS_PER_REQUEST, Decision, Problem, Reply, Turn
from policy_store.policy import allowed_actions
from policy_store.spaces import SPACES
from simulator.jobs.running import Run
from simulator.jobs.training import ANY_POLICY
from simulator.visitors.crowd import Visitor

Observations = NDArray[np.float32]
Info = dict[str, Any]


@dataclass(slots=True)
class _Dialogue:
    """A visitor whose last turn awaits the agent's action."""

    visitor: Visitor
    turn: Turn
    preview: Reply
    """The server's own reply to that turn. It shows the features and the mask, and binds nobody:
    a simulated turn stores nothing, so it can be sent again with another action."""
    decision: Decision


class DialogueVectorEnv(VectorEnv[Observations, Indices, NDArray[Any]]):
    """Many dialogues, in two requests a step. One that ends starts anew at the next step.

    The server is found as `Client` finds it. `town`, `visitors`, `error_rate` and `form` are those
    of an evaluation job.
    """

    def __init__(
        self,
        num_envs: int = 1,
        town: str | None = None,
        visitors: str | Visitors = "standard",
        error_rate: float | None = None,
        form: str | None = None,
        space: str = "open",
        client: Client | None = None,
    ) -> None:
        if space not in SPACES:
            raise Invalid(f"There is no space {space!r}. Use one of: {', '.join(SPACES)}.")
        if not 1 <= num_envs <= MAX_TURNS_PER_REQUEST:
            raise Invalid(f"num_envs must lie between 1 and {MAX_TURNS_PER_REQUEST}.")
        self.num_envs, self.space = num_envs, SPACES[space]
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = Box(0, 1, (len(self.space.features),), np.float32)
        self.single_action_space = Discrete(len(self.space.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._client, self._owns_client = client or Client(), client is None
        job = {"town": town, "visitors": visitors, "error_rate": error_rate, "form": form}
        self._crowd = Run(self._client).crowd(EvaluateJob.model_validate(job), space)
        self._policy = self._client.policies.get(ANY_POLICY[space]).policy
        self._dialogues: list[_Dialogue] = []

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._dialogues = self._await_action([self._arrival() for _ in range(self.num_envs)])
        return self._observations(), {}

    def step(self, actions: Indices) -> tuple[Observations, Floats, Flags, Flags, Info]:
        """`info["success"]` says, where a dialogue has just ended, whether it succeeded."""
        dialogues, count = self._dialogues, self.num_envs
        chosen, allowed = np.asarray(actions), self.action_masks()
        if not self.action_space.contains(chosen):
            raise Invalid(f"Give {count} whole numbers from 0 to {len(self.space.actions) - 1}.")
        talking = np.array([not dialogue.visitor.user.finished for dialogue in dialogues])
        replaced = talking & ~allowed[np.arange(count), chosen]
        replies = self._act(np.where(replaced, allowed.argmax(axis=1), chosen), talking)

        rewards, ended, success = np.zeros(count), np.zeros(count, bool), np.zeros(count, bool)
        coming: dict[int, tuple[Visitor, Turn]] = {}
        for row, dialogue in enumerate(dialogues):
            if (reply := replies.get(row)) is None:
                coming[row] = self._arrival()
                continue
            user = dialogue.visitor.user
            user.hear(reply.acts)
            rewards[row], ended[row] = user.reward, user.finished
            if user.finished:
                success[row], final_reward = user.outcome()
                rewards[row] += final_reward
            else:
                coming[row] = dialogue.visitor, dialogue.visitor.next_turn()
                coming[row][1].state, coming[row][1].seed = reply.state, dialogue.turn.seed
        for row, dialogue in zip(coming, self._await_action([*coming.values()]), strict=True):
            dialogues[row] = dialogue
        info = {"success": success, "_success": ended, "replaced": replaced, "_replaced": talking}
        return self._observations(), rewards, ended, np.zeros(count, bool), info

    def action_masks(self) -> Flags:
        """A row for each dialogue: True where the action is allowed."""
        if not self._dialogues:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        return allowed_actions(np.array([d.decision.mask for d in self._dialogues]), self.space)

    def close_extras(self, **_: Any) -> None:
        if self._owns_client:
            self._client.close()

    def _observations(self) -> Observations:
        return np.array([dialogue.decision.features for dialogue in self._dialogues], np.float32)

    def _arrival(self) -> tuple[Visitor, Turn]:
        seed = int(self.np_random.integers(2**62))
        visitor = self._crowd.visitor(seed)
        turn = visitor.next_turn()
        turn.town, turn.policy, turn.seed = visitor.channel.world.name, self._policy, seed
        return visitor, turn

    def _await_action(self, spoken: Sequence[tuple[Visitor, Turn]]) -> list[_Dialogue]:
        for _, turn in spoken:
            turn.simulated, turn.acts_only, turn.include = True, True, ("features",)
        previews = self._send([turn for _, turn in spoken])
        return [
            _Dialogue(visitor, turn, preview, preview.decision)
            for (visitor, turn), preview in zip(spoken, previews, strict=True)
            if preview.decision
        ]

    def _act(self, actions: Indices, talking: Flags) -> dict[int, Reply]:
        """The reply in each dialogue that goes on. A preview that took the same action stands."""
        replies: dict[int, Reply] = {}
        again: dict[int, Turn] = {}
        for row in np.flatnonzero(talking).tolist():
            dialogue, action = self._dialogues[row], actions.item(row)
            if action == dialogue.decision.action:
                replies[row] = dialogue.preview
            else:
                again[row] = replace(dialogue.turn, action=action, include=())
        return replies | dict(zip(again, self._send([*again.values()]), strict=True))

    def _send(self, turns: Sequence[Turn]) -> list[Reply]:
        replies = []
        for reply in self._client.turns(turns) if turns else ():
            if isinstance(reply, Problem):
                raise error_for(reply.status, reply.detail, reply.type)
            replies.append(reply)
        return replies


class DialogueEnv(gymnasium.Env[Observations, np.int64]):
    """One dialogue at a time. It takes the arguments of `DialogueVectorEnv`."""

    def __init__(self, **arguments: Any) -> None:
        self._vector = DialogueVectorEnv(1, **arguments)
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._vector.np_random = self.np_random
        return self._vector.reset()[0][0], {}

    def step(self, action: np.int64) -> tuple[Observations, float, bool, bool, Info]:
        observations, rewards, ended, _, infos = self._vector.step(np.array([action]))
        info = {
            name: bool(infos[name][0]) for name in ("success", "replaced") if infos[f"_{name}"][0]
        }
        return observations[0], float(rewards[0]), bool(ended[0]), False, info

    def action_masks(self) -> Flags:
        """True where the action is allowed."""
        masks: Flags = self._vector.action_masks()[0]
        return masks

    def close(self) -> None:
        self._vector.close()
