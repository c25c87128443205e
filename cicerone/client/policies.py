"""The policy store."""

from collections.abc import Mapping

from cicerone.client.connection import Connection, segment
from cicerone.wire.policies import Activation, Draft, Period, PolicyInfo, Serving


class Policies:
    """`client.policies`. A policy is named `name@version`, or by a bare name for its newest.

    >>> from cicerone import Client
    >>> policies = Client().policies
    >>> policies.upload(policies.export("eager"), name="my-copy").policy
    'my-copy@1'
    >>> policies.delete("my-copy@1")
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def all(self) -> list[PolicyInfo]:
        return self._connection.call(list[PolicyInfo], "GET", "/v1/policies")

    def get(self, policy: str) -> PolicyInfo:
        return self._connection.call(PolicyInfo, "GET", f"/v1/policies/{segment(policy)}")

    def export(self, policy: str) -> bytes:
        return self._connection.send("GET", f"/v1/policies/{segment(policy)}/file").content

    def upload(self, file: bytes, name: str | None = None) -> PolicyInfo:
        return self._connection.call(PolicyInfo, "POST", "/v1/policies", file, {"name": name})

    def delete(self, policy: str) -> None:
        """Raises `Conflict` while a town, a running dialogue or an unfinished job uses it."""
        self._connection.send("DELETE", f"/v1/policies/{segment(policy)}", repeatable=False)

    def draft(self, file: bytes) -> str:
        """Let simulated turns use a policy for a day, without listing it or giving it a version."""
        return self._connection.call(Draft, "POST", "/v1/drafts", file).policy

    def serving(self, town: str) -> Serving:
        return self._connection.call(Serving, "GET", _path(town))

    def history(self, town: str) -> list[Serving]:
        return self._connection.call(list[Serving], "GET", f"{_path(town)}/history")

    def outcomes(self, town: str, limit: int | None = None) -> list[Period]:
        """How visitors fared with each policy under the latest activations, newest first."""
        path = f"{_path(town)}/outcomes"
        return self._connection.call(list[Period], "GET", path, query={"limit": limit})

    def activate(
        self, town: str, policy: str | Mapping[str, float], replaces: str | None = None
    ) -> Serving:
        """Serve one policy, or split new dialogues between several by weight."""
        chosen = {"policy" if isinstance(policy, str) else "split": policy, "replaces": replaces}
        return self._connection.call(Serving, "PUT", _path(town), Activation.model_validate(chosen))

    def roll_back(self, town: str) -> Serving:
        return self._connection.call(Serving, "POST", f"{_path(town)}/rollback", repeatable=False)


def _path(town: str) -> str:
    return f"/v1/towns/{segment(town)}/policy"
