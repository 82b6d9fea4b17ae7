"""HTML, as a browser would show it. Nothing that it links to is fetched."""

from lxml import etree

from mtc.intake.readers.contract import Content
from mtc.intake.readers.limits import Budget
from mtc.intake.readers.markup import Layout
from mtc.text.decoding import decode

_BLOCKS = (
    "address article blockquote caption center dd div dt footer h1 h2 h3 h4 h5 h6 header hr li p pre section td th tr"
)
_LAYOUT = Layout(
    blocks=frozenset(_BLOCKS.split()),
    marks={"br": "\n"},
    skipped={"title", "script", "style", "template", "xml"},
    verbatim={"pre"},
)


def read(data: bytes, budget: Budget) -> Content:
    budget.admit_markup(len(data))
    return Content(text=html_text(decode(data)))


def html_text(html: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    return "" if root is None else _LAYOUT.text(root)
