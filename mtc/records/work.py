"""One person's change to the records: a transaction that checks what they may see and logs what they do."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from mtc.errors import ConflictError
from mtc.records.access import load_case, load_document
from mtc.records.events import Kind
from mtc.store.office import Office
from mtc.store.tables import Case, Document, Event, State, User

LEARNED_FROM = (State.FILED, State.CLASS_ONLY)

# Any other event matters to the engine only when it touches a document that the engine learns from.
_TEACHING = frozenset(
    {
        *(Kind.OPENED, Kind.VOIDED, Kind.CLOSED, Kind.REOPENED, Kind.ASSIGNED, Kind.CONTINUED),
        *(Kind.UNDONE, Kind.ERASED, Kind.PLAN_CHANGED),
    }
)


@dataclass(frozen=True)
class Work:
    office: Office
    actor: User | None
    session: Session

    def document(self, document_id: int) -> Document:
        return load_document(self.session, self.actor, document_id)

    def case(self, case_id: int) -> Case:
        return load_case(self.session, self.actor, case_id)

    def open_case(self, case_id: int) -> Case:
        """A case that may be changed: a closed one is locked."""
        case = self.case(case_id)
        if not case.is_open:
            raise ConflictError("Case {sign} is closed: reopen it first.", sign=case.sign)
        return case

    def record(self, kind: Kind, document: Document | None = None, case: Case | None = None, **details: Any) -> None:
        """Log an event, once the document has its new state."""
        event = Event(
            at=self.office.now(),
            kind=kind,
            teaches=kind in _TEACHING or (document is not None and document.state in LEARNED_FROM),
            user_id=self.actor.id if self.actor else None,
            document_id=document.id if document else None,
            case_id=case.id if case else None,
            details=details or None,
        )
        self.session.add(event)


@contextmanager
def working(office: Office, actor: User | None) -> Iterator[Work]:
    with office.database.write() as session:
        yield Work(office, actor, session)
