"""XML parsing that reaches nothing outside the file, and the running text of an element tree."""

import datetime
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from lxml import etree

from mtc.text.dates import parse_date

Element = etree._Element

_SPACES = re.compile(r"[ \t\r\n]+")
_ENCODED_DATA = re.compile(r"[A-Za-z0-9+/\r\n]{200}")
_LINE_BREAKS = re.compile(r"\n[\n ]*")


def parse_xml(data: bytes) -> Element:
    # Base64 attachments make text nodes larger than libxml2 allows by default.
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(data.lstrip(), parser)


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for an unresolved entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_at(element: Element, *paths: str) -> str | None:
    """The text at the first of these paths of local names that has any."""
    found = (node.text for path in paths for node in find_all(element, path))
    return next((text.strip() for text in found if text and not text.isspace()), None)


def date_at(element: Element, *paths: str) -> datetime.date | None:
    """The first real date at these paths. A time may follow it, and systems write the year 0001 for none."""
    values = ((node.text or "").strip()[:10] for path in paths for node in find_all(element, path))
    return next(filter(None, map(parse_date, values)), None)


def find_all(element: Element, path: str) -> list[Element]:
    return element.findall("/".join(step if step in ("", ".", "*") else "{*}" + step for step in path.split("/")))


def values_in(*elements: Element) -> str:
    """The text of a form whose fields have no meaning to us, one value a line."""
    values = (str(text).strip() for element in elements for text in element.itertext())
    return "\n".join(value for value in values if value and not _ENCODED_DATA.match(value))


@dataclass(frozen=True)
class Layout:
    """How a document format's elements, by local name, shape its text."""

    blocks: Collection[str]
    marks: Mapping[str, str]
    skipped: Collection[str]
    # Where line ends in the source are line ends in the text.
    verbatim: Collection[str] = ()
    # Where given, the only elements whose text counts: anything between them is indentation.
    runs: Collection[str] = ()

    def text(self, root: Element) -> str:
        pieces = []
        verbatim = 0
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            name = local_name(element)
            verbatim += (name in self.verbatim) * (1 if event == "start" else -1)
            if event == "start" and (not name or name in self.skipped):
                walk.skip_subtree()
                continue
            if name in self.blocks:
                pieces.append("\n")
            if event == "start":
                pieces.append(self.marks.get(name, ""))
            text = element.text if event == "start" else element.tail
            if text and (not self.runs or (event == "start" and name in self.runs)):
                pieces.append(text if verbatim else _SPACES.sub(" ", text))
        return _LINE_BREAKS.sub("\n", "".join(pieces)).strip()
