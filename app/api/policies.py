"""The policy store, and who serves where."""

from collections.abc import Callable
from typing import Annotated, Any

import sqlalchemy as sa
from fastapi import APIRouter, Depends, Query, Request, Response

from app.api.access import OPERATOR, Server
from app.api.services import Services
from app.storage import dialogues, outcomes
from cicerone.errors import Conflict, Invalid
from cicerone.wire.policies import Activation, Draft, Period, PolicyInfo, PolicyName, Serving
from cicerone.wire.turns import Identifier
from policy_store import file_format, serving, store
from policy_store.spaces import SPACES, Space

router = APIRouter(tags=["policies"], dependencies=OPERATOR)


async def _body(request: Request) -> bytes:
    return await request.body()


PolicyFile = Annotated[bytes, Depends(_body)]
_TAKES_FILE: dict[str, Any] = {
    "max_body_size": file_format.MAX_BYTES,
    "status_code": 201,
    "openapi_extra": {
        "requestBody": {
            "description": "A policy file, as exported.",
            "required": True,
            "content": {"application/json": {"schema": {"type": "object"}}},
        }
    },
}


@router.get("/v1/policies")
def list_policies(server: Server) -> list[PolicyInfo]:
    return server.database.run(store.describe_all)


@router.post("/v1/policies", **_TAKES_FILE)
def upload_policy(file: PolicyFile, server: Server, name: PolicyName = "uploaded") -> PolicyInfo:
    """Store a policy file as the next version of `name`. It serves only once activated."""
    return server.database.run(lambda connection: store.add(connection, name, file))


@router.post("/v1/drafts", **_TAKES_FILE)
def upload_draft(file: PolicyFile, server: Server) -> Draft:
    """Let simulated turns use a policy in training, without giving it a version."""
    return Draft(policy=server.database.run(lambda connection: store.add_draft(connection, file)))


@router.get("/v1/policies/{policy}")
def describe_policy(policy: Identifier, server: Server) -> PolicyInfo:
    return server.database.run(lambda connection: store.describe(connection, policy))


@router.delete("/v1/policies/{policy}", status_code=204)
def delete_policy(policy: Identifier, server: Server) -> None:
    """Delete `name@version`, unless a town, a running dialogue or an unfinished job uses it."""
    version = server.database.run(lambda connection: store.resolve(connection, policy))
    if "@" not in policy:
        raise Invalid(f"Name the version to delete, as in {version}.")
    if version.partition("@")[0] in store.SHIPPED:
        raise Conflict(f"{version} comes with Cicerone, and can't be deleted.")
    if job := server.jobs.using(version):
        raise Conflict(f"Job {job} uses {version}. Let it finish, or cancel it.")

    def delete(connection: sa.Connection) -> None:
        for town, split in serving.splits(connection).items():
            if version in split:
                raise Conflict(f"{version} serves {town}. Activate another policy there first.")
        if version in dialogues.policies_in_use(connection, server.settings.active_since()):
            raise Conflict(
                f"Dialogues that can still go on use {version}. Delete it once they have been "
                f"idle for {server.settings.idle_hours:g} hours."
            )
        store.delete(connection, version)

    server.database.run(delete)
    server.catalog.refresh_serving()


@router.get("/v1/policies/{policy}/file")
def export_policy(policy: Identifier, server: Server) -> Response:
    file = server.database.run(lambda db: store.fetch(db, store.resolve(db, policy)))
    return Response(file, media_type="application/json")


@router.get("/v1/spaces")
def list_spaces() -> list[Space]:
    """The names of the features and actions in a reply's `decision`."""
    return list(SPACES.values())


@router.get("/v1/towns/{town}/policy")
def serving_policy(town: Identifier, server: Server) -> Serving:
    name = server.catalog.town(town).name
    return server.database.run(lambda connection: serving.current(connection, name))


@router.get("/v1/towns/{town}/policy/history")
def policy_history(
    town: Identifier, server: Server, limit: Annotated[int, Query(ge=1, le=10_000)] = 100
) -> list[Serving]:
    name = server.catalog.town(town).name
    return server.database.run(lambda connection: serving.history(connection, name, limit))


@router.get("/v1/towns/{town}/policy/outcomes")
def policy_outcomes(
    town: Identifier, server: Server, limit: Annotated[int, Query(ge=1, le=100)] = 10
) -> list[Period]:
    """How visitors fared with each policy under the latest activations, newest first."""
    name = server.catalog.town(town).name
    return server.database.run(lambda connection: outcomes.periods(connection, name, limit))


@router.put("/v1/towns/{town}/policy")
def activate_policy(town: Identifier, activation: Activation, server: Server) -> Serving:
    """New dialogues use it at once; running ones finish on theirs."""
    return _swap(server, town, lambda db, name: serving.activate(db, name, activation))


@router.post("/v1/towns/{town}/policy/rollback")
def roll_back_policy(town: Identifier, server: Server) -> Serving:
    return _swap(server, town, serving.roll_back)


def _swap(server: Services, name: str, change: Callable[[sa.Connection, str], Serving]) -> Serving:
    town = server.catalog.town(name)

    def checked(connection: sa.Connection) -> Serving:
        now_serving = change(connection, town.name)
        for version in now_serving.split:
            if store.describe(connection, version).space == "form":
                raise Invalid(
                    f"{version} fills in forms for research, and never offers a venue, so it "
                    "can't serve visitors. Activate another, or name it in a turn's `policy`."
                )
        return now_serving

    now_serving = server.database.run(checked)
    server.catalog.refresh_serving()
    return now_serving
