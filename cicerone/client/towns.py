"""Towns and their venues."""

from cicerone.client.connection import Connection, segment
from cicerone.wire.towns import TownInfo, TownSnapshot, VenuePage


class Towns:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def all(self) -> list[TownInfo]:
        return self._connection.call(list[TownInfo], "GET", "/v1/towns")

    def venues(self, town: str, /, limit: int | None = None, **wanted: str) -> VenuePage:
        path = f"/v1/towns/{segment(town)}/venues"
        return self._connection.call(VenuePage, "GET", path, query={"limit": limit, **wanted})

    def snapshot(self, town: str) -> TownSnapshot:
        return self._connection.call(TownSnapshot, "GET", f"/v1/towns/{segment(town)}/snapshot")
