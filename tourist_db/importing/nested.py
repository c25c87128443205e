"""Nested JSON values in their plainest form, in English where they come in several languages."""

from typing import Any

from tourist_db.importing.headings import ENGLISH, known_words

_LANGUAGE_KEYS = ("@language", "lang", "language", "locale")
_TEXT_KEYS = ("@value", "value", "text")
_LABEL_KEYS = ("name", "label", "title")


def simplest(value: Any) -> Any:
    """Takes off what only wraps a value. A list of objects gives their names, or else the first.

    >>> simplest({"de": "Seeblick", "en-GB": "Lake View"})
    'Lake View'
    >>> simplest([{"id": 1, "name": {"fr": "Vin"}}, {"id": 2, "name": {"fr": "Pain"}}])
    ['Vin', 'Pain']
    """
    if type(value) is dict:
        if "@value" in value:
            return value["@value"]
        if value and all(_language(name) in known_words().lists["languages"] for name in value):
            return simplest(_preferred([(_language(name), text) for name, text in value.items()]))
    elif type(value) is list and value and all(type(item) is dict for item in value):
        if all(_first(item, _LANGUAGE_KEYS) and _first(item, _TEXT_KEYS) for item in value):
            texts = [(_first(item, _LANGUAGE_KEYS), _first(item, _TEXT_KEYS)) for item in value]
            return _preferred([(_language(str(language)), text) for language, text in texts])
        items = [simplest(item) for item in value]
        labels = [simplest(_first(i, _LABEL_KEYS)) if type(i) is dict else i for i in items]
        # A lone object that has more than a name and an id is a record, such as an address.
        is_record = len(items) == 1 and type(items[0]) is dict and len(items[0]) > 2
        if is_record or not all(labels) or any("value" in i for i in items if type(i) is dict):
            return items[0] if len(items) == 1 or not all(labels) else _by_label(labels, items)
        return [part for label in labels for part in (label if type(label) is list else [label])]
    return value


def _by_label(labels: list[Any], items: list[Any]) -> dict[str, Any]:
    """`[{"name": "wifi", "value": false}]` says that there is none."""
    pairs = zip(labels, items, strict=True)
    return {str(label): item.get("value") for label, item in pairs if type(item) is dict}


def _language(tag: str) -> str:
    """`en` of `en-GB`, but nothing of `de_luxe`."""
    language, _, country = tag.lower().replace("_", "-").partition("-")
    return language if len(country) in (0, 2) else ""


def _preferred(texts: list[tuple[str, Any]]) -> Any:
    filled = [(language, text) for language, text in texts if text]
    english = [text for language, text in filled if language in ENGLISH]
    return english[0] if english else filled[0][1] if filled else None


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((record[name] for name in keys if name in record), None)
