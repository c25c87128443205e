"""What the office knows beyond its venues' fields: FAQs, reviews and notices."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

MAX_NOTES_PER_CALL = 10_000
MAX_NOTES_PER_TOWN = 100_000
MAX_TEXT, MAX_QUESTION = 5000, 500

NoteKind = Literal["faq", "review", "notice"]
_NO_NUL = r"^[^\x00]*$"
_Words = Annotated[str, StringConstraints(strip_whitespace=True, pattern=_NO_NUL)]


class Note(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    ref: _Words | None = Field(
        default=None,
        max_length=200,
        description="Your own key. Sending it again replaces the note. Without it, one is made "
        "from the venue and the question, or else the text.",
    )
    venue: _Words | None = Field(
        default=None,
        max_length=300,
        description="A name, in any letter case. Without it: the town.",
    )
    venue_id: int | None = Field(
        default=None, ge=1, lt=2**31, description="Chooses among venues that have the same name."
    )
    kind: NoteKind = "faq"
    question: _Words | None = Field(
        default=None, max_length=MAX_QUESTION, description="A FAQ's question, or a heading."
    )
    text: _Words = Field(min_length=1, max_length=MAX_TEXT)
    starts: date | None = Field(default=None, description="The first day on which a notice holds.")
    ends: date | None = Field(default=None, description="The last day on which a notice holds.")
    hours: _Words | None = Field(
        default=None,
        max_length=500,
        description="A venue's opening hours while a notice with dates holds. Without them it is "
        "closed, and `usual` leaves its hours as they are.",
    )

    @model_validator(mode="after")
    def _dates_make_sense(self) -> Self:
        if self.kind != "notice" and (self.starts or self.ends or self.hours):
            raise ValueError('only the kind "notice" takes starts, ends and hours')
        if self.starts and self.ends and self.ends < self.starts:
            raise ValueError("it ends before it starts")
        return self


class NoteChange(BaseModel):
    """What is left out stays as it is, and null takes a field away."""

    model_config = ConfigDict(extra="forbid")

    venue: str | None = None
    venue_id: int | None = None
    kind: NoteKind | None = None
    question: str | None = None
    text: str | None = None
    starts: date | None = None
    ends: date | None = None
    hours: str | None = None


class SkippedNote(BaseModel):
    ref: str
    venue: str | None
    reason: str


class NotesReport(BaseModel):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: list[SkippedNote] = []


class NotePage(BaseModel):
    total: int
    items: list[Note]
