"""Logged and recorded dialogues."""

from cicerone.client.connection import Connection, adapter, segment
from cicerone.wire.dialogues import (
    CorpusDialogue,
    Dialogue,
    Feedback,
    RecordedTurn,
    Tracked,
    TrackRequest,
)
from cicerone.wire.turns import Belief


class Dialogues:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, dialogue_id: str) -> Dialogue:
        return self._connection.call(Dialogue, "GET", f"/v1/dialogues/{segment(dialogue_id)}")

    def feedback(self, dialogue_id: str, helped: bool) -> None:
        path = f"/v1/dialogues/{segment(dialogue_id)}/feedback"
        self._connection.call(Feedback, "POST", path, Feedback(helped=helped))

    def log(
        self, town: str | None = None, rated: bool = False, limit: int | None = None
    ) -> list[CorpusDialogue]:
        """Visitors' dialogues, newest first; with `rated`, those with feedback."""
        query = {"town": town, "rated": rated, "limit": limit}
        lines = self._connection.send("GET", "/v1/log", query=query).content.splitlines()
        return [adapter(CorpusDialogue).validate_json(line) for line in lines]

    def track(
        self, dialogues: list[list[RecordedTurn]], town: str | None = None
    ) -> list[list[Belief]]:
        body = adapter(TrackRequest).dump_json(TrackRequest(dialogues, town), exclude_defaults=True)
        return self._connection.call(Tracked, "POST", "/v1/track", body).dialogues
