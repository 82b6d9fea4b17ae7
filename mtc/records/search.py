"""Finds documents by their text, and cases and classes as their names are typed."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from mtc.records.access import documents_of, visible_cases, visible_documents
from mtc.records.browsing import case_signed
from mtc.records.calendar import received_between
from mtc.records.documents import cases_by_document
from mtc.records.indexing import finder_of
from mtc.records.paging import bounded_size
from mtc.records.plan import classes_by_symbol, symbols_under
from mtc.records.values import IDS, one_line
from mtc.store.office import Office
from mtc.store.search import matching
from mtc.store.tables import (
    Case,
    CaseTerms,
    Content,
    Direction,
    Document,
    DocumentTerms,
    Filing,
    JrwaClass,
    State,
    User,
)
from mtc.text.search_terms import Snippet, Wanted

# A snippet comes from the first pages, so that a long attachment cannot slow a list of results.
_SNIPPET_SOURCE = 20_000
_RANKED_CASES = 100


@dataclass(frozen=True)
class SearchFilter:
    # Of any level.
    class_symbol: str | None = None
    unit: str | None = None
    direction: Direction | None = None
    # Days of receipt or creation, both included.
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True)
class Hit:
    document: Document
    cases: list[Case]
    snippet: Snippet


@dataclass(frozen=True)
class Hits:
    items: list[Hit]
    # Pass it as `before` for the next page.
    next_before: int | None


def search_documents(
    office: Office,
    actor: User | None,
    query: str,
    within: SearchFilter = SearchFilter(),
    before: int | None = None,
    size: int = 20,
) -> Hits:
    """The documents that have every word of the query in some form, the latest registered first."""
    finder, size = finder_of(office), bounded_size(size)
    if not (wanted := finder.wanted(query)):
        return Hits([], None)
    with office.database.read() as session:
        ids = _ids_in_period(office, session, within)
        if before is not None and before in IDS:
            ids = range(ids.start, min(before, ids.stop))
        candidates = select(Document).where(visible_documents(actor), *_conditions(office, session, within))
        found = session.scalars(
            matching(session, candidates, Document.id, DocumentTerms, wanted, ids).limit(size + 1)
        ).all()
        shown = {document.id: document for document in found[:size]}
        openings = select(Content.document_id, func.substr(Content.text, 1, _SNIPPET_SOURCE))
        texts = {key: text for key, text in session.execute(openings.where(Content.document_id.in_(shown)))}  # noqa: C416
        cases = cases_by_document(session, actor, shown)
    hits = [Hit(document, cases[key], finder.snippet(texts.get(key, ""), wanted)) for key, document in shown.items()]
    return Hits(hits, min(shown) if len(found) > size else None)


def search_cases(office: Office, actor: User | None, query: str, limit: int = 10) -> list[Case]:
    """The case with this sign, then cases by sign or title, then those whose documents have the words."""
    finder, limit = finder_of(office), bounded_size(limit)
    if not (typed := finder.wanted(query, unfinished=True)):
        return []
    with office.database.read() as session:
        exact = case_signed(session, actor, query)
        ids = [exact.id] if exact and not exact.voided else []
        ids += _open_first(session, matching(session, _cases(actor), Case.id, CaseTerms, typed, IDS))
        if len(ids) < limit:
            ids += _by_documents(session, actor, finder.wanted(query))
        ids = list(dict.fromkeys(ids))[:limit]
        return sorted(session.scalars(select(Case).where(Case.id.in_(ids))), key=lambda case: ids.index(case.id))


def search_classes(office: Office, query: str, limit: int = 10) -> list[JrwaClass]:
    """Classes that take documents: by symbol, then by title, then by their notes and the titles above them."""
    query, ranks = one_line(query), {}
    if not (typed := finder_of(office).wanted(query, unfinished=True)):
        return []
    usable = select(JrwaClass.symbol, JrwaClass.search_terms).where(JrwaClass.is_final, ~JrwaClass.retired)
    with office.database.read() as session:
        for symbol, terms in session.connection().execute(usable).all():
            if symbol.startswith(query):
                ranks[symbol] = (0, 0)
            elif all(each.is_in(f" {symbol}{terms}") for each in typed):
                title = terms.partition("|")[0]
                ranks[symbol] = (1 + sum(not each.is_in(f" {symbol}{title}") for each in typed), len(title))
        best = sorted(ranks, key=lambda symbol: (ranks[symbol], symbol))[: bounded_size(limit)]
        classes = classes_by_symbol(session, best)
        return [classes[symbol] for symbol in best]


def _conditions(office: Office, session: Session, within: SearchFilter) -> list[ColumnElement[bool]]:
    conditions = [documents_of(one_line(within.unit) or None)]
    if within.class_symbol:
        conditions.append(Document.class_symbol.in_(symbols_under(session, within.class_symbol)))
    if within.direction:
        conditions.append(Document.direction == within.direction)
    return conditions + received_between(office, within.since, within.until)


def _ids_in_period(office: Office, session: Session, within: SearchFilter) -> range:
    """Ids mostly follow dates, so these bounds spare a common word the look at every other year's documents."""
    if not (period := received_between(office, within.since, within.until)):
        return IDS
    # The states are named because the index of dates starts with them.
    bounds = select(func.min(Document.id), func.max(Document.id)).where(Document.state.in_(State), *period)
    first, last = session.execute(bounds).one()
    return range(first, last + 1) if first else range(0)


def _cases(actor: User | None) -> Select[int, date | None]:
    return select(Case.id, Case.closed_on).where(visible_cases(actor))


def _open_first(session: Session, cases: Select[int, date | None]) -> list[int]:
    rows = session.execute(cases.limit(_RANKED_CASES)).all()
    return [row.id for row in sorted(rows, key=lambda row: row.closed_on is not None)]


def _by_documents(session: Session, actor: User | None, wanted: list[Wanted]) -> list[int]:
    filed = _cases(actor).select_from(Filing).join(Case)
    return _open_first(session, matching(session, filed, Filing.document_id, DocumentTerms, wanted, IDS))
