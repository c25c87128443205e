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
    value = in_one_language(value)
    if type(value) is list and value and all(type(item) is dict for item in value):
        items = [simplest(item) for item in value]
        labels = [simplest(_first(i, _LABEL_KEYS)) if type(i) is dict else i for i in items]
        # A lone object that has more than a name and an id is a record, such as an address.
        is_record = len(items) == 1 and type(items[0]) is dict and len(items[0]) > 2
        if is_record or not all(labels) or any("value" in i for i in items if type(i) is dict):
            return items[0] if len(items) == 1 or not all(labels) else _by_label(labels, items)
        return [part for label in labels for part in (label if type(label) is list else [label])]
    return value


def in_one_language(value: Any) -> Any:
    """Of a value in several languages, the English one or else the first. Others stay as is."""
    found = _translations(value) if type(value) in (dict, list) else []
    texts = [(language, text) for language, text in found if text]
    if not texts:
        return None if found else value
    return next((text for language, text in texts if language in ENGLISH), texts[0][1])


def has_english(value: Any) -> bool:
    return any(language in ENGLISH and text for language, text in _translations(value))


def _translations(value: Any) -> list[tuple[str, Any]]:
    if type(value) is dict and "@value" not in value:
        texts = [(_language(name), text) for name, text in value.items() if len(name) < 6]
        texts = [(tag, text) for tag, text in texts if len(tag) < 4]
        known = sum(tag in known_words().lists["languages"] for tag, _ in texts)
        return texts if 2 * known > len(value) else []
    items = value if type(value) is list else [value]
    if not all(type(item) is dict and ("@value" in item or _is_tagged(item)) for item in items):
        return []
    tags = [_language(str(_first(item, _LANGUAGE_KEYS) or "")) for item in items]
    found = [(tag, _first(item, _TEXT_KEYS)) for tag, item in zip(tags, items, strict=True)]
    return [
        (tag, [t for own, t in found if own == tag] if tags.count(tag) > 1 else text)
        for tag, text in found[:50]
    ]


def _is_tagged(item: dict[str, Any]) -> bool:
    return bool(_first(item, _LANGUAGE_KEYS) and _first(item, _TEXT_KEYS))


def _by_label(labels: list[Any], items: list[Any]) -> dict[str, Any]:
    """`[{"name": "wifi", "value": false}]` says that there is none."""
    pairs = zip(labels, items, strict=True)
    return {str(label): item.get("value") for label, item in pairs if type(item) is dict}


def _language(tag: str) -> str:
    """`en` of `en-GB`, but not `de` of `de_luxe`."""
    language, _, country = tag.lower().replace("_", "-").partition("-")
    return language if len(country) in (0, 2) else tag


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((record[name] for name in keys if name in record), None)
