"""The visitor's page, the operator's console and the API's docs. They load nothing from afar."""

from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
WEB = Path(__file__).parent.parent / "web"
_OURS = StaticFiles(directory=WEB)
_SWAGGER = StaticFiles(directory=str(files("fastapi_offline") / "static"))


async def _send(folder: StaticFiles, path: str, request: Request) -> Response:
    response = await folder.get_response(path, request.scope)
    response.headers.update(HEADERS)
    return response


def framed_visitor_page(origins: list[str]) -> Response:
    """The visitor's page, for a frame on one of those sites."""
    allowed = " ".join(["frame-ancestors 'self'", *origins])
    policy = HEADERS["Content-Security-Policy"].replace("frame-ancestors 'none'", allowed)
    headers = HEADERS | {"Content-Security-Policy": policy}
    return FileResponse(WEB / "visitor" / "index.html", headers=headers)


@router.get("/")
async def visitor_page(request: Request) -> Response:
    return await _send(_OURS, "visitor/index.html", request)


@router.get("/console")
async def console_page(request: Request) -> Response:
    return await _send(_OURS, "console/index.html", request)


@router.get("/docs")
async def docs_page(request: Request) -> Response:
    return await _send(_OURS, "docs/index.html", request)


@router.get("/static/swagger/{name}")
async def swagger_file(name: str, request: Request) -> Response:
    return await _send(_SWAGGER, name, request)


@router.get("/static/{path:path}")
async def static_file(path: str, request: Request) -> Response:
    return await _send(_OURS, path, request)
