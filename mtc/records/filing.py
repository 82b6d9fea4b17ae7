"""A clerk's decision on a document: an existing case, a new case, a class only, or not for registration."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import select

from mtc.engine.types import Suggestion
from mtc.errors import ConflictError, ForbiddenError, InputError
from mtc.records.access import own_unit, visible_documents
from mtc.records.events import DECISIONS, Kind
from mtc.records.numbering import NewCase, create_case, usable_class
from mtc.records.placing import cases_holding, latest_event, link, receiving_case, require_undecided, settle, unlink
from mtc.records.readings import is_unreadable
from mtc.records.suggestions import mark_stale, suggestions_for
from mtc.records.values import one_line
from mtc.records.work import Work, working
from mtc.store.office import Office
from mtc.store.tables import Advice, Case, Direction, Document, Event, JrwaClass, State, User

_UNDOABLE = (State.FILED, State.AUTOMATIC, State.CLASS_ONLY, State.REJECTED)
_UNDO_DEPTH = 200


@dataclass(frozen=True)
class Filed:
    document: Document
    case: Case | None = None


def file_in_case(office: Office, actor: User | None, document_id: int, case_id: int) -> Filed:
    """A closed case opens again to take the document."""
    with working(office, actor) as work:
        document, case = work.document(document_id), receiving_case(work, case_id)
        if document.state == State.AUTOMATIC and case in cases_holding(work, document):
            return _confirm(work, document, case)
        _take(work, document_id)
        was_closed_on = case.closed_on.isoformat() if case.closed_on else None
        if was_closed_on:
            case.closed_on = None
            work.record(Kind.REOPENED, case=case)
        rank = _score(work, document, lambda suggestion: suggestion.case_id in (case_id, case.id))
        return _file(work, document, case, rank=rank, was_closed_on=was_closed_on)


def open_case(office: Office, actor: User | None, document_id: int, new: NewCase) -> Filed:
    with working(office, actor) as work:
        document = _take(work, document_id)
        title = proposed_title(document, usable_class(work.session, new.class_symbol))
        case = create_case(work, new, title=title, began_on=office.day_of(document.received_at), unit=document.unit)
        return _file(work, document, case, rank=_score(work, document, _offers("new_case", case.class_symbol)))


def proposed_title(document: Document, jrwa_class: JrwaClass | None) -> str:
    """For the case that the document opens. A sentence from the middle of a letter makes a poor title."""
    if not document.title and document.sender and jrwa_class:
        return one_line(f"{jrwa_class.title} – {document.sender}")
    return document.title or document.summary or document.name


def file_in_class(office: Office, actor: User | None, document_id: int, class_symbol: str) -> Filed:
    """For a document that forms no case, such as an invoice."""
    with working(office, actor) as work:
        document, symbol = _take(work, document_id), usable_class(work.session, class_symbol).symbol
        document.state, document.class_symbol = State.CLASS_ONLY, symbol
        work.record(
            Kind.CLASSIFIED, document, symbol=symbol, rank=_score(work, document, _offers("class_only", symbol))
        )
        return Filed(document)


def reject(office: Office, actor: User | None, document_id: int) -> Filed:
    """For spam, private mail and repeats. The file is kept."""
    with working(office, actor) as work:
        document = work.document(document_id)
        if document.state != State.REPEAT:
            _take(work, document_id)
        document.state = State.REJECTED
        work.record(Kind.REJECTED, document)
        return Filed(document)


def accept(office: Office, actor: User | None, document_id: int, suggestion: Suggestion) -> Filed:
    if suggestion.case_id is not None:
        return file_in_case(office, actor, document_id, suggestion.case_id)
    if suggestion.category is None:
        raise InputError("This suggestion names no class: choose one.")
    if suggestion.outcome == "class_only":
        return file_in_class(office, actor, document_id, suggestion.category)
    return open_case(office, actor, document_id, NewCase(suggestion.category))


def file_automatically(office: Office, document_id: int, case_id: int) -> Filed:
    with working(office, None) as work:
        document, case = work.document(document_id), work.open_case(case_id)
        require_undecided(work, document)
        if latest_event(work, document, Kind.UNDONE):
            raise ConflictError("A person returned this document to the queue, so a person must file it.")
        document.state, document.class_symbol = State.AUTOMATIC, case.class_symbol
        link(work, document, case)
        work.record(Kind.FILED_AUTOMATICALLY, document, case)
        return Filed(document, case)


def confirm(office: Office, actor: User | None, document_id: int) -> Filed:
    """Make an automatic filing a person's decision."""
    with working(office, actor) as work:
        document = work.document(document_id)
        if document.state != State.AUTOMATIC:
            require_undecided(work, document)
            raise ConflictError("This document has no automatic filing to confirm.")
        return _confirm(work, document, cases_holding(work, document)[0])


def undo(office: Office, actor: User | None, document_id: int) -> Document:
    """Return a document to the queue. A case that it leaves empty is cancelled, and keeps its sign."""
    with working(office, actor) as work:
        document = work.document(document_id)
        if document.state not in _UNDOABLE or document.direction == Direction.NOTE:
            raise ConflictError("There is no decision on this document to undo.")
        _withdraw(work, document)
        return document


def last_decided(office: Office, actor: User | None) -> Document | None:
    """The actor's latest decision that still stands, from the length of one session."""
    since = office.now() - timedelta(hours=office.settings.session_hours)
    with office.database.read() as session:
        own = select(Event).where(Event.user_id == (actor.id if actor else None))
        for event in session.scalars(own.order_by(Event.number.desc()).limit(_UNDO_DEPTH)):
            if event.kind in DECISIONS and event.at >= since:
                standing = (Document.id == event.document_id, Document.state.in_(_UNDOABLE), visible_documents(actor))
                document = session.scalar(select(Document).where(*standing))
                if document and latest_event(Work(office, actor, session), document, *DECISIONS, Kind.UNDONE) is event:
                    return document
    return None


def _take(work: Work, document_id: int) -> Document:
    """The document, free to be decided. A person's decision replaces an automatic one."""
    document = work.document(document_id)
    if document.state == State.AUTOMATIC:
        _withdraw(work, document)
    else:
        require_undecided(work, document)
    return document


def _file(work: Work, document: Document, case: Case, **details: int | str | None) -> Filed:
    document.state, document.class_symbol = State.FILED, case.class_symbol
    link(work, document, case)
    work.record(Kind.FILED, document, case, **details)
    return Filed(document, case)


def _confirm(work: Work, document: Document, case: Case) -> Filed:
    document.state = State.FILED
    work.record(Kind.CONFIRMED, document, case, rank=_score(work, document, lambda each: each.case_id == case.id))
    return Filed(document, case)


def _offers(outcome: str, symbol: str) -> Callable[[Suggestion], bool]:
    return lambda suggestion: suggestion.outcome == outcome and suggestion.category == symbol


def _score(work: Work, document: Document, was_chosen: Callable[[Suggestion], bool]) -> int | None:
    """Note for the quality figures how the clerk's choice ranked among the suggestions, if it was there."""
    suggestions = suggestions_for(work.session, work.actor, [document.id])[document.id]
    rank = next((rank for rank, suggestion in enumerate(suggestions, 1) if was_chosen(suggestion)), None)
    if suggestions:
        today = work.office.today()
        document.reviewed_week, document.took_first = today - timedelta(days=today.weekday()), rank == 1
    return rank


def _withdraw(work: Work, document: Document) -> None:
    cases, unit = cases_holding(work, document), own_unit(work.actor)
    if unit and any(case.unit != unit for case in cases):
        raise ForbiddenError("This document is also in another unit's case: ask the registry.")
    if document.state != State.AUTOMATIC:
        for case in cases:
            work.open_case(case.id)
    filing = latest_event(work, document, Kind.FILED, Kind.UNDONE)
    document.state, document.unit = _state_in_queue(work, document), unit or document.unit
    document.class_symbol = document.reviewed_week = document.took_first = None
    mark_stale(work, document)
    if not cases:
        work.record(Kind.UNDONE, document)
    for case in cases:
        if filing and filing.case_id == case.id:
            _close_as_before(work, case, filing)
        unlink(work, [document], case)
        work.record(Kind.UNDONE, document, case)
        settle(work, case)


def _state_in_queue(work: Work, document: Document) -> State:
    if document.repeat_of_id:
        return State.REPEAT
    if is_unreadable(document):
        return State.UNREADABLE
    return State.WAITING if work.session.get(Advice, document.id) else State.PENDING


def _close_as_before(work: Work, case: Case, filing: Event) -> None:
    """Close a case that only this filing had reopened."""
    was_closed_on = (filing.details or {}).get("was_closed_on")
    later = select(Event.number).where(Event.case_id == case.id, Event.number > filing.number).limit(1)
    if was_closed_on and not work.session.scalar(later):
        case.closed_on = date.fromisoformat(was_closed_on)
        work.record(Kind.CLOSED, case=case)
