"""Word's DOCX, with its headers, footers, notes, tables and text boxes."""

from mtc.intake.readers.contract import Content
from mtc.intake.readers.limits import Budget
from mtc.intake.readers.markup import Layout
from mtc.intake.readers.package import Package

_IN_READING_ORDER = ("header", "document", "footnotes", "endnotes", "footer")
_LAYOUT = Layout(
    blocks={"p"},
    marks={"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"},
    # Tab stops, tracked deletions, and the second copy of each text box.
    skipped={"pPr", "del", "moveFrom", "Fallback"},
    runs={"t"},
)


def read(data: bytes, budget: Budget) -> Content:
    package = Package(data, budget)
    names = [
        name
        for kind in _IN_READING_ORDER
        for name in sorted(package.names)
        if name.startswith(f"word/{kind}") and name.endswith(".xml")
    ]
    return package.document((_LAYOUT.text(package.xml(name)) for name in names), pictures="word/media/")
