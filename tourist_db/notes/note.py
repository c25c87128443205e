"""A FAQ, review or notice."""

from datetime import date

from msgspec import Struct

from cicerone.wire.notes import NoteKind

FAQ: NoteKind = "faq"
REVIEW: NoteKind = "review"
NOTICE: NoteKind = "notice"


class Note(Struct, frozen=True, gc=False):
    ref: str
    """The operator's key, unique in the town."""
    venue_id: int | None
    """None: it is about the town."""
    kind: NoteKind
    question: str | None
    text: str
    starts: date | None = None
    """The first day on which a notice holds."""
    ends: date | None = None
    """The last day on which a notice holds."""
    hours: str | None = None
    """The venue's opening hours on those days."""
    source: str | None = None
    """The name of the file that it last came from."""
    vectors: bytes = b""
    """The meaning of its passages, as `passages.embed` packs it."""

    def holds_on(self, day: date) -> bool:
        return (self.starts or day) <= day <= (self.ends or day)
