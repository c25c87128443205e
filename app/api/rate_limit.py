"""How many requests one visitor's address may make in a minute."""

import math
import time
from collections import Counter
from functools import lru_cache
from ipaddress import IPv6Address, ip_address

DEFAULT_PER_MINUTE = 6_000
"""A whole tourist office, or a mobile network, may share one address."""
WINDOW_SECONDS = 60
THIS_MACHINE = "loopback"


class RateLimit:
    """Unless the operator has set a limit, the server's own machine has none: what comes from
    there is the operator's own program, or a proxy that does not say who its visitors are."""

    def __init__(self, per_minute: int | None) -> None:
        self.per_minute = DEFAULT_PER_MINUTE if per_minute is None else per_minute
        self._exempt = THIS_MACHINE if per_minute is None else None
        self._counts: Counter[str] = Counter()
        self._window_ends = 0.0

    def seconds_to_wait(self, address: str) -> int:
        """Count a request. 0 lets it pass."""
        caller = _caller(address)
        if not self.per_minute or caller == self._exempt:
            return 0
        now = time.monotonic()
        if now >= self._window_ends:
            self._counts.clear()
            self._window_ends = now + WINDOW_SECONDS
        self._counts[caller] += 1
        return math.ceil(self._window_ends - now) if self._counts[caller] > self.per_minute else 0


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
