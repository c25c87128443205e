"""A Markdown page as a table of notes: each heading asks, and what stands under it answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.token import Token

from cicerone.errors import Invalid
from tourist_db.importing.table import Table

SECTION = "section"
"""The unit of a page's table."""
SUFFIXES = (".md", ".markdown")
PART_CHARACTERS = 600
"""A longer section is cut between paragraphs: the encoder reads about this much of a note."""
IN_BOLD = 7
"""The level of a question that stands alone in bold, below all headings."""
_FRONT_MATTER = re.compile(r"\A\s*---\s*\n\w+:.*?\n---\s*\n", re.DOTALL)
_SUBHEADING = re.compile(r"^#{2,6} \S", re.MULTILINE)


@dataclass(slots=True)
class Section:
    headings: dict[int, str]
    """Its own and those above it, by level."""
    paragraphs: list[str] = field(default_factory=list)


def is_page(name: str, text: str) -> bool:
    """By its name or, for a text file, its headings. A CSV file's comments may look like one."""
    name = name.lower()
    return name.endswith(SUFFIXES) or (name.endswith(".txt") and bool(_SUBHEADING.search(text)))


def read(name: str, text: str) -> Table:
    table = Table(name, SECTION)
    for section in _sections(text):
        for part, words in enumerate(_parts(section.paragraphs)):
            row = len(table.rows) + 1
            cells = {"headings": section.headings, "text": words, "part": part}
            for column, cell in cells.items():
                table.columns.setdefault(column, {})[row] = cell
            table.count(row, len(cells))
    if not any(table.columns.get("headings", {}).values()):
        raise Invalid(
            'it has no text under a heading. Start each subject with one, as in "## Parking".'
        )
    return table


def _sections(text: str) -> list[Section]:
    text = _FRONT_MATTER.sub("", text.replace("\r\n", "\n").replace("\xa0", " ").replace("\0", ""))
    sections, level, row = [Section({})], 0, list[str]()
    opened = ""
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        if token.type == "inline" and (words := _plain(token)):
            level = IN_BOLD if opened == "paragraph_open" and _is_bold_question(token) else level
            if level:
                above = {n: heading for n, heading in sections[-1].headings.items() if n < level}
                sections.append(Section(above | {level: words}))
            elif opened in ("th_open", "td_open"):
                row.append(words)
            else:
                sections[-1].paragraphs.append(words)
        elif token.type == "tr_close" and row:
            sections[-1].paragraphs.append(", ".join(row))
            row = []
        opened, level = token.type, int(token.tag[1]) if token.type == "heading_open" else 0
    return sections


def _is_bold_question(inline: Token) -> bool:
    marks = [child.type for child in inline.children or () if child.content or child.tag]
    return marks == ["strong_open", "text", "strong_close"] and _plain(inline).endswith("?")


def _plain(inline: Token) -> str:
    """The words without their markup. A link keeps its address, and a picture is left out."""
    words, address = "", ""
    for child in inline.children or ():
        if child.type in ("text", "code_inline"):
            words += child.content
        elif child.type in ("softbreak", "hardbreak") or child.content.startswith("<br"):
            words += " "
        elif child.type == "link_open":
            address = str(child.attrs["href"])
        elif child.type == "link_close" and address.startswith("http"):
            words += "" if words.endswith(address) else f" ({address})"
    return " ".join(words.split())


def _parts(paragraphs: list[str]) -> Iterator[str]:
    part = ""
    for paragraph in paragraphs:
        if part and len(part) + len(paragraph) > PART_CHARACTERS:
            yield part
            part = ""
        # The items of a list have no full stops, and would run together when spoken.
        joint = "" if not part else " " if part[-1] in ".!?:;," else "; "
        part += joint + paragraph
    if part:
        yield part
