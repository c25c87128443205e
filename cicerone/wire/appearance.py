"""How a town's guide looks and greets, and where its widget may be shown."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MAX_LOGO_CHARACTERS = 150_000
_NO_NUL = r"^[^\x00]*$"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789.-")


def origin_of(address: str) -> str:
    """A site's origin, as browsers write it, from any address on it.

    >>> origin_of("WWW.Visit-Ely.example/whats-on")
    'https://www.visit-ely.example'
    """
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host or not _HOST_CHARACTERS.issuperset(host) or parts.scheme not in _DEFAULT_PORTS:
        raise ValueError(f"{address!r} is not a site's address, such as https://www.example.org")
    usual = port in (None, _DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{host}" if usual else f"{parts.scheme}://{host}:{port}"


Origin = Annotated[str, Field(max_length=300), AfterValidator(origin_of)]
Suggestion = Annotated[str, Field(min_length=1, max_length=80, pattern=_NO_NUL)]


class Appearance(BaseModel):
    """What is null or empty is Cicerone's own."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str | None = Field(default=None, min_length=1, max_length=40, pattern=_NO_NUL)
    logo: str | None = Field(
        default=None,
        max_length=MAX_LOGO_CHARACTERS,
        pattern=r"^data:image/(png|jpeg|webp);base64,[A-Za-z0-9+/]+=*$",
        description="A PNG, JPEG or WebP picture as a `data:` address.",
    )
    colour: str | None = Field(
        default=None,
        pattern=r"^#[0-9a-fA-F]{6}$",
        description="It is darkened or lightened as far as it takes for text to stay readable.",
    )
    greeting: str | None = Field(default=None, min_length=1, max_length=500, pattern=_NO_NUL)
    suggestions: list[Suggestion] = Field(
        default=[], max_length=5, description="Beside the greeting."
    )
    show_town_picker: bool = True
    show_belief: bool = True
    origins: list[Origin] = Field(
        default=[], max_length=50, description="The sites that may frame it."
    )
