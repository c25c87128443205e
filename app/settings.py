"""The server's own settings, read from `CICERONE_*`."""

import time
from pathlib import Path
from typing import Annotated

from pydantic import Field

from cicerone.runtime.settings import Settings
from tourist_db.demo import DEMO_TOWN

Span = Annotated[float, Field(gt=0, le=1e6)]


class ServerSettings(Settings):
    default_town: str = DEMO_TOWN
    language_model: Path | None = None
    """A file that `cicerone fit-language` wrote, to use instead of the shipped model."""
    tracker_weights: Path | None = None
    """A file that `cicerone fit-tracker` wrote, to use instead of the shipped weights."""
    rate_limit: Annotated[int, Field(ge=0)] | None = None
    """Requests a minute from one address, or 0 for any number. See `app.api.rate_limit`."""
    trusted_proxies: str = "127.0.0.1,::1"
    """The addresses and networks whose X-Forwarded-For is believed."""
    allowed_origins: str = ""
    """The other sites whose pages may call this server, separated by commas."""
    idle_hours: Span = 24
    """A dialogue can't go on after this long without a turn."""
    keep_log_days: Span | None = None
    """Delete dialogues this long after their last turn. Unless it is set, nothing is deleted."""
    nominatim_url: str = "https://nominatim.openstreetmap.org"
    overpass_url: str = "https://overpass-api.de/api/interpreter"
    feed_hosts: str = ""
    """Hosts that a feed may be at though their addresses are not public, with commas between."""

    @property
    def origins(self) -> list[str]:
        named = (origin.strip().rstrip("/") for origin in self.allowed_origins.split(","))
        return [origin for origin in named if origin]

    def active_since(self) -> float:
        """Dialogues whose last turn is older have expired."""
        return time.time() - self.idle_hours * 3600
