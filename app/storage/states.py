"""Reading a stored dialogue state, of this version or an earlier one."""

from typing import Any

import msgspec

from app.dialogue.state import DialogueState, Errand
from tourist_db import wants

_decode = msgspec.json.Decoder(DialogueState).decode

VERSION_1_FIELDS = (
    "town", "policy", "turn", "slots", "goals", "evidence", "grounded", "venue", "offered",
    "listed", "pending", "answered", "proposal", "last_acts", "last_action", "repeats", "misheard",
    "friction", "last_questions", "position",
)  # fmt: skip


def decode_state(stored: str) -> DialogueState:
    """An old state is upgraded as it is read, and stored anew with the dialogue's next turn."""
    if stored.startswith("["):
        return _from_version_1(msgspec.json.decode(stored))
    return _decode(stored)


def _from_version_1(row: list[Any]) -> DialogueState:
    """Version 1 was an array, with one errand, and each want in one string."""
    fields = dict(zip(VERSION_1_FIELDS, row, strict=False))
    fields["goals"] = [[_want(text) for text in goal] for goal in fields["goals"]]
    fields["grounded"] = {
        slot: (_want(text), sureness) for slot, (text, sureness) in fields["grounded"].items()
    }
    errand = {name: fields.pop(name) for name in Errand.__struct_fields__ if name in fields}
    return msgspec.convert(fields | {"errand": errand}, DialogueState)


def _want(text: str) -> wants.Want:
    """Values were parted by newlines, after a tab if they were ruled out."""
    values = text.removeprefix("\t").split("\n")
    return wants.none_of(values) if text.startswith("\t") else wants.any_of(values)
