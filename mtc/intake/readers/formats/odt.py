"""OpenDocument text, with its headers, footers, notes, tables and frames."""

from mtc.intake.readers.contract import Content, encrypted
from mtc.intake.readers.limits import Budget
from mtc.intake.readers.markup import Layout, find_all
from mtc.intake.readers.package import Package

_MANIFEST = "META-INF/manifest.xml"
_LAYOUT = Layout(
    blocks={"p", "h"},
    marks={"tab": "\t", "s": " ", "line-break": "\n"},
    skipped={"tracked-changes", "annotation", "binary-data", "note-citation"},
)


def read(data: bytes, budget: Budget) -> Content:
    package = Package(data, budget)
    if _MANIFEST in package.names and find_all(package.xml(_MANIFEST), "*/encryption-data"):
        raise encrypted()
    margins = find_all(package.xml("styles.xml"), ".//master-page") if "styles.xml" in package.names else []
    headers = [part for page in margins for part in page if "}header" in str(part.tag)]
    footers = [part for page in margins for part in page if "}footer" in str(part.tag)]
    body = find_all(package.xml("content.xml"), "body")
    return package.document(map(_LAYOUT.text, headers + body + footers), pictures="Pictures/")
