"""The server's own settings, read from `CICERONE_*`."""

from cicerone.settings import Settings
from tourist_db.demo import DEMO_TOWN


class ServerSettings(Settings):
    default_town: str = DEMO_TOWN
