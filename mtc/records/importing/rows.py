"""Makes an entry ready for the database. This is the slow part of an import, and it holds no lock."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mtc.records.calendar import start_of
from mtc.records.importing.entries import Entry
from mtc.records.importing.survey import CaseDraft
from mtc.records.readings import content_fields, document_fields
from mtc.records.values import YEARS, one_line
from mtc.store.office import Office
from mtc.store.originals import Original
from mtc.store.tables import Source, State

if TYPE_CHECKING:
    from mtc.intake.readers import Reading

_OPENING = 120
_NOTHING_READ = {
    **dict.fromkeys(("title", "sender", "sender_sign", "letter_date", "media_type", "pages", "problem")),
    "attachments": 0,
}


@dataclass(frozen=True, slots=True)
class Placed:
    """An entry that is to be imported, and where it goes."""

    entry: Entry
    class_symbol: str
    cases: list[CaseDraft]
    original: Original | None


@dataclass(frozen=True, slots=True)
class Rows:
    placed: Placed
    document: dict[str, Any]
    content: dict[str, Any]
    # All that it is to be found by.
    searchable: str


def rows_of(office: Office, placed: Placed, reading: "Reading | None") -> Rows:
    """What the source says of a document outweighs what was read from its file."""
    entry, original = placed.entry, placed.original
    text = reading.text if reading else entry.text or ""
    content = content_fields(reading) if reading else {"text": text, "references": [], "parts": []}
    document: dict[str, Any] = document_fields(reading) if reading else dict(_NOTHING_READ)
    for name in ("title", "sender", "sender_sign"):
        document[name] = one_line(getattr(entry, name)) or document[name]
    written = document["letter_date"] = entry.letter_date or document["letter_date"]
    # A misread date must not keep a letter at the end of its case for years.
    is_plausible = written and written.year in YEARS and written <= office.today()
    now = office.now()
    document |= {
        "origin": entry.key,
        "source": Source.IMPORT,
        "direction": entry.direction,
        "state": State.FILED if placed.cases else State.CLASS_ONLY,
        "class_symbol": placed.class_symbol,
        "name": one_line(entry.name) or document["title"] or "—",
        "summary": None if document["title"] else _opening(text),
        "sha256": original.sha256 if original else None,
        "size": original.size if original else None,
        "registered_at": now,
        "received_at": entry.date or (start_of(office, written) if is_plausible else entry.fallback_date) or now,
    }
    details = (document[name] for name in ("title", "sender", "sender_sign", "name"))
    references = (reference.partition(":")[2] for reference in content["references"])
    return Rows(placed, document, content, " | ".join(filter(None, (*details, *references, text))))


def _opening(text: str) -> str | None:
    line = one_line(text[: 4 * _OPENING])
    return line[:_OPENING].rsplit(" ", 1)[0] + "…" if len(line) > _OPENING else line or None
