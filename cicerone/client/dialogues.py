"""Spoken, logged and recorded dialogues."""

import struct
from collections.abc import Sequence
from typing import Literal

from cicerone.client.connection import Connection, segment
from cicerone.records import decode
from cicerone.wire.dialogues import (
    CorpusDialogue,
    Dialogue,
    Feedback,
    RecordedTurn,
    Tracked,
    TrackRequest,
)
from cicerone.wire.review import DialoguePage, Ending, Statistics, UnclearPhrase, UnmetWant
from cicerone.wire.speech import SpokenReply
from cicerone.wire.turns import Belief, Reply


class Dialogues:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def say_aloud(
        self,
        recording: bytes,
        after: Reply | None = None,
        town: str | None = None,
        include: Sequence[Literal["belief", "why"]] = (),
    ) -> SpokenReply:
        """Start a dialogue, or go on `after` its last reply, with the bytes of a sound file."""
        place = {"dialogue_id": after.dialogue_id, "turn": after.turn + 1} if after else {}
        query = {"town": town, "include": list(include), **place}
        response = self._connection.send(
            "POST", "/v1/turns/audio", recording, query, media_type="application/octet-stream"
        )
        return decode(SpokenReply, response.content)

    def audio(self, reply: Reply) -> bytes:
        """The reply, spoken, as a WAV file."""
        path = f"/v1/dialogues/{segment(reply.dialogue_id)}/turns/{reply.turn}/audio"
        file = bytearray(self._connection.send("GET", path).content)
        # A stream's header can't know its length, and some players need it.
        struct.pack_into("<I", file, 4, len(file) - 8)
        struct.pack_into("<I", file, 40, len(file) - 44)
        return bytes(file)

    def get(self, dialogue_id: str) -> Dialogue:
        """A dialogue with all its turns."""
        path = f"/v1/dialogues/{segment(dialogue_id)}"
        whole = self._connection.call(Dialogue, "GET", path)
        while whole.next_turn:
            rest = self._connection.call(
                Dialogue, "GET", path, query={"from_turn": whole.next_turn}
            )
            whole.turns, whole.next_turn = whole.turns + rest.turns, rest.next_turn
        return whole

    def feedback(self, dialogue_id: str, helped: bool) -> None:
        path = f"/v1/dialogues/{segment(dialogue_id)}/feedback"
        self._connection.call(Feedback, "POST", path, Feedback(helped=helped))

    def log(
        self, town: str | None = None, rated: bool = False, limit: int | None = None
    ) -> list[CorpusDialogue]:
        """Visitors' dialogues, newest first; with `rated`, those with feedback."""
        query = {"town": town, "rated": rated, "limit": limit}
        lines = self._connection.send("GET", "/v1/log", query=query).content.splitlines()
        return [decode(CorpusDialogue, line) for line in lines]

    def review(
        self, town: str | None = None, ending: Ending | None = None, after: str | None = None
    ) -> DialoguePage:
        """A page of visitors' dialogues, failed ones first. `after` is the last page's `next`."""
        query = {"town": town, "ending": ending, "after": after}
        return self._connection.call(DialoguePage, "GET", "/v1/review/dialogues", query=query)

    def statistics(self, town: str | None = None, days: int | None = None) -> Statistics:
        query = {"town": town, "days": days}
        return self._connection.call(Statistics, "GET", "/v1/review/statistics", query=query)

    def least_understood(
        self, town: str | None = None, days: int | None = None
    ) -> list[UnclearPhrase]:
        query = {"town": town, "days": days}
        return self._connection.call(list[UnclearPhrase], "GET", "/v1/review/phrases", query=query)

    def unmet(self, town: str | None = None, days: int | None = None) -> list[UnmetWant]:
        """What visitors wanted and did not get, less what has been mended since."""
        query = {"town": town, "days": days}
        self._connection.send("POST", "/v1/review/unmet/recheck", query=query)
        return self._connection.call(list[UnmetWant], "GET", "/v1/review/unmet", query=query)

    def delete(self, dialogue_id: str) -> None:
        self._connection.send("DELETE", f"/v1/dialogues/{segment(dialogue_id)}", repeatable=False)

    def track(
        self, dialogues: list[list[RecordedTurn]], town: str | None = None
    ) -> list[list[Belief]]:
        body = TrackRequest(dialogues, town)
        return self._connection.call(Tracked, "POST", "/v1/track", body).dialogues
