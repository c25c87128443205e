"""What routes depend on: the server's parts, and the operator's token."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope

from app.api.services import Services
from cicerone.errors import Unauthorized


async def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


def note_credentials(scope: Scope, authorization: bytes, token: bytes) -> bool:
    scheme, _, offered = authorization.partition(b" ")
    valid = scheme.lower() == b"bearer" and hmac.compare_digest(offered.strip(), token)
    scope["cicerone.operator"] = valid
    return valid


def is_operator(request: Request) -> bool:
    return bool(request.scope["cicerone.operator"])


def require_operator(request: Request, what: str = "This route") -> None:
    if not is_operator(request):
        raise Unauthorized(
            f"{what} takes the operator's token. Send `Authorization: Bearer TOKEN`, with "
            "CICERONE_ADMIN_TOKEN or the file admin-token in the server's data folder."
        )


async def _operator(
    request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> None:
    require_operator(request)


Server = Annotated[Services, Depends(services_of)]
OPERATOR = [Depends(_operator)]


def guarded(scope: Scope, receive: Receive) -> Receive:
    """A `receive` that refuses a visitor's body on an operator's route, before it is read."""

    async def receive_unless_barred() -> Message:
        if OPERATOR[0] in getattr(scope.get("route"), "dependencies", ()):
            try:
                require_operator(Request(scope))
            except Unauthorized as error:
                raise HTTPException(401) from error  # FastAPI lets no other kind through here
        return await receive()

    return receive_unless_barred
