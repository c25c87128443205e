"""Rasa's REST channel."""

from pydantic import BaseModel, ConfigDict

from cicerone.wire.turns import Identifier, Words


class RasaMessage(BaseModel):
    """Widgets add fields of their own, such as `metadata`. They are passed over."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        json_schema_extra={"examples": [{"sender": "7f3a9c1e", "message": "a cheap hotel"}]},
    )

    sender: Identifier
    message: Words


class RasaButton(BaseModel):
    title: str
    payload: str


class RasaReply(BaseModel):
    recipient_id: str
    text: str
    buttons: list[RasaButton]
