"""The guide on the office's own site: its appearance, the widget and QR codes."""

import json
from io import BytesIO
from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.api import pages
from app.api.access import OPERATOR, Server
from app.storage import appearances
from cicerone.errors import Invalid
from cicerone.wire.appearance import Appearance
from cicerone.wire.turns import Identifier

router = APIRouter(tags=["website"])

WIDGET = (pages.WEB / "widget" / "widget.js").read_text("utf-8")


@router.get("/v1/towns/{town}/appearance")
def read_appearance(town: Identifier, server: Server) -> Appearance:
    """Open to all, since the visitor's page needs it."""
    name = server.catalog.town(town).name
    return server.database.run_quick(lambda connection: appearances.read(connection, name))


@router.put("/v1/towns/{town}/appearance", dependencies=OPERATOR)
def change_appearance(town: Identifier, appearance: Appearance, server: Server) -> Appearance:
    name = server.catalog.town(town).name
    server.database.run_quick(lambda connection: appearances.write(connection, name, appearance))
    return appearance


@router.get("/widget.js", include_in_schema=False)
def widget_script(server: Server, town: Identifier | None = None) -> Response:
    """The script with the town's settings in it, so that the host page makes no other request."""
    name = server.catalog.town(town).name
    looks = server.database.run_quick(lambda db: appearances.read(db, name, with_logo=False))
    origins = [*server.settings.origins, *looks.origins]
    settings = {"town": name, "name": looks.name, "colour": looks.colour, "origins": origins}
    script = f"(function (settings) {{\n{WIDGET}}})({json.dumps(settings)});\n"
    headers = pages.HEADERS | {"Cross-Origin-Resource-Policy": "cross-origin"}
    return Response(script, headers=headers, media_type="text/javascript")


@router.get("/embed", include_in_schema=False)
def embedded_page(server: Server, town: Identifier | None = None) -> Response:
    """The visitor's page, which browsers let only the allowed sites frame."""
    name = server.catalog.town(town).name
    looks = server.database.run_quick(lambda db: appearances.read(db, name, with_logo=False))
    return pages.framed_visitor_page([*server.settings.origins, *looks.origins])


@router.get(
    "/v1/qr",
    dependencies=OPERATOR,
    response_class=Response,
    responses={200: {"content": {"image/svg+xml": {}}}},
)
def qr_code(text: Annotated[str, Query(min_length=1, max_length=2_000)]) -> Response:
    """A QR code to print, such as of `https://HOST/?town=ely&venue=The+Eel`."""
    import segno

    picture = BytesIO()
    try:
        segno.make_qr(text, error="m").save(picture, kind="svg", scale=8, light="white")
    except segno.DataOverflowError:
        raise Invalid("That is too long for a QR code. Use a shorter address.") from None
    return Response(picture.getvalue(), media_type="image/svg+xml")
