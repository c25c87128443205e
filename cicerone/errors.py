"""One exception tree. The server turns each into a problem reply; the client raises it again."""


class CiceroneError(Exception):
    """The message names the cause and the mend."""

    status = 500


class Unauthorized(CiceroneError):
    status = 401


class NotFound(CiceroneError):
    status = 404


class Conflict(CiceroneError):
    status = 409


class TooLarge(CiceroneError):
    status = 413


class Invalid(CiceroneError):
    status = 422


class RateLimited(CiceroneError):
    status = 429


class Unavailable(CiceroneError):
    """The server or its database is away. The same request may succeed later."""

    status = 503


def error_for(status: int, detail: str) -> CiceroneError:
    kinds = {kind.status: kind for kind in CiceroneError.__subclasses__()}
    kinds |= {400: Invalid, 502: Unavailable, 504: Unavailable}
    return kinds.get(status, CiceroneError)(detail)
