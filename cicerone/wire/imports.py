"""Imports: what is asked for, and what is reported."""

from typing import Literal

LEFT_OUT, PUBLISHED, UNDECIDED = "-", "+", "?"
"""What a column may be mapped to, other than a slot."""

Basis = Literal[
    "chosen", "heading", "contents", "shared", "shown",
    "hidden", "marked", "unsure", "unrecognised", "bookkeeping",
]  # fmt: skip
