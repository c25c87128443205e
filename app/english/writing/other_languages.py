"""What the guide says to a visitor who writes in another language. The texts are model-written."""

import tomllib

from app.english.glossary import DATA

ONLY_ENGLISH: dict[str, str] = tomllib.loads((DATA / "only_english.toml").read_text("utf-8"))


def only_english(language: str) -> str:
    """That the guide speaks only English: in the visitor's language, and then in English."""
    return f"{ONLY_ENGLISH.get(language, '')} I'm sorry, I speak only English.".strip()
