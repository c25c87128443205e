"""One exception tree. The server turns each into a problem reply; the client raises it again."""

from typing import ClassVar

_BY_TYPE: dict[str, type["CiceroneError"]] = {}


class CiceroneError(Exception):
    """Any failure of Cicerone's. The message names the cause and the mend."""

    status = 500
    retry_after = 1
    """Seconds, where the same request may succeed later."""
    problem_type: ClassVar[str] = "urn:cicerone:fault"
    """The `type` of its problem reply. A subclass declares its own as `name="not-found"`."""

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            cls.problem_type = f"urn:cicerone:{name}"
            _BY_TYPE[cls.problem_type] = cls


class Unauthorized(CiceroneError, name="unauthorized"):
    status = 401


class Forbidden(CiceroneError, name="forbidden"):
    status = 403


class NotFound(CiceroneError, name="not-found"):
    status = 404


class UnknownTown(NotFound, name="unknown-town"):
    """This server has no such town. One that was just imported may still be loading."""


class UnknownDialogue(NotFound, name="unknown-dialogue"):
    """The dialogue never was, has been deleted or has expired. Start a new one."""


class Conflict(CiceroneError, name="conflict"):
    status = 409


class WrongTurn(Conflict, name="wrong-turn"):
    """The turn's number is taken by other words, or lies ahead of the dialogue."""


class TooLarge(CiceroneError, name="too-large"):
    status = 413


class HeadersTooLarge(TooLarge, name="headers-too-large"):
    status = 431


class Invalid(CiceroneError, name="invalid"):
    status = 422


class Malformed(Invalid, name="malformed"):
    """The request is not whole HTTP."""

    status = 400


class WrongMethod(Invalid, name="wrong-method"):
    status = 405


class TooSlow(CiceroneError, name="too-slow"):
    """The client fell silent, or sent too slowly."""

    status = 408


class RateLimited(CiceroneError, name="rate-limited"):
    status = 429


class Unavailable(CiceroneError, name="unavailable"):
    """The server or its database is away. The same request may succeed later."""

    status = 503


def error_for(status: int, detail: str, problem_type: str = "") -> CiceroneError:
    """The exception for a problem reply: by its type or, as for a proxy's, by its status.

    >>> error_for(404, "There is no town 'ely'.", "urn:cicerone:unknown-town")
    UnknownTown("There is no town 'ely'.")
    >>> error_for(502, "Bad Gateway")
    Unavailable('Bad Gateway')
    """
    general = {kind.status: kind for kind in reversed(_BY_TYPE.values())}
    general |= {502: Unavailable, 504: Unavailable}
    return (_BY_TYPE.get(problem_type) or general.get(status, CiceroneError))(detail)
