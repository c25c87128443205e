"""How many requests one visitor's address may make in a minute."""

import math
import time
from collections import Counter
from functools import lru_cache
from ipaddress import IPv6Address, ip_address

from starlette.types import Scope

from cicerone.errors import RateLimited

DEFAULT_PER_MINUTE = 6_000
"""A whole tourist office, or a mobile network, may share one address."""
WINDOW_SECONDS = 60
THIS_MACHINE = "loopback"
SCOPE_KEY = "cicerone.rate_limit"
"""Where the gate leaves the limit that holds for a request."""
_PROXY_HEADERS = frozenset({
    b"forwarded", b"via", b"x-forwarded-for", b"x-forwarded-host", b"x-forwarded-proto",
    b"x-real-ip",
})  # fmt: skip
_OWN_NAMES = (b"127.0.0.1", b"localhost", b"[::1]", b"0.0.0.0")


def is_direct(scope: Scope) -> bool:
    """Whether a request was addressed to this very port, and bears no mark of a proxy."""
    headers = dict(scope["headers"])
    name, _, port = headers.get(b"host", b"").rpartition(b":")
    return (
        name in _OWN_NAMES
        and port == b"%d" % scope["server"][1]
        and scope["http_version"] != "1.0"  # nginx's way, and no program's of today
        and _PROXY_HEADERS.isdisjoint(headers)
    )


class RateLimit:
    """Unless the operator has set a limit, programs on the server's own machine have none.
    The visitors of a proxy there that does not say who they are share one."""

    def __init__(self, per_minute: int | None) -> None:
        self.per_minute = DEFAULT_PER_MINUTE if per_minute is None else per_minute
        self._exempt = THIS_MACHINE if per_minute is None else None
        self._counts: Counter[str] = Counter()
        self._window_ends = 0.0

    def seconds_to_wait(self, address: str, direct: bool) -> int:
        """Count a request. 0 lets it pass."""
        caller = _caller(address)
        if not self.per_minute or (direct and caller == self._exempt):
            return 0
        now = time.monotonic()
        if now >= self._window_ends:
            self._counts.clear()
            self._window_ends = now + WINDOW_SECONDS
        self._counts[caller] += 1
        return math.ceil(self._window_ends - now) if self._counts[caller] > self.per_minute else 0


def count_request(scope: Scope) -> None:
    """Count a request, or an utterance on a socket. Raises `RateLimited` if it is one too many."""
    limit: RateLimit | None = scope.get(SCOPE_KEY)
    if limit and (seconds := limit.seconds_to_wait(_address(scope), is_direct(scope))):
        refusal = RateLimited(
            f"Your address has made over {limit.per_minute} requests in a minute. "
            f"Try again in {seconds} s."
        )
        refusal.retry_after = seconds
        raise refusal


def caller_of(scope: Scope) -> str:
    """One name for all the addresses that count as one."""
    return _caller(_address(scope))


def _address(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


@lru_cache(4096)
def _caller(address: str) -> str:
    try:
        parsed = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    if parsed.is_loopback:
        return THIS_MACHINE
    return parsed.packed[:8].hex()  # an IPv6 subscriber holds a whole /64
