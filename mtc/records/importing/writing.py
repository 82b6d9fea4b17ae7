"""Writes a history's classes, cases and documents, many rows to a statement."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from functools import cache, partial
from typing import Any

from sqlalchemy import Date, bindparam, insert, select, update
from sqlalchemy import case as when
from sqlalchemy.orm import InstrumentedAttribute

from mtc.records.cases import close
from mtc.records.events import Kind
from mtc.records.importing.rows import Rows
from mtc.records.importing.survey import CaseDraft, Survey
from mtc.records.indexing import case_terms, class_terms, index_case
from mtc.records.numbering import sign_fields
from mtc.records.placing import continuation_of
from mtc.records.units import ensure_unit
from mtc.records.values import one_line
from mtc.records.work import Work
from mtc.store.search import put_terms
from mtc.store.tables import Base, Case, CaseTerms, Content, Document, DocumentTerms, Event, Filing, JrwaClass, State
from mtc.text.corpus import plan_from_categories
from mtc.text.signs import parse_loose_sign

_Columns = dict[str, Any]


def add_classes(work: Work, survey: Survey) -> None:
    """With no plan of the office's own, the history's categories become one."""
    for row in plan_from_categories(survey.new_classes):
        entry = survey.new_classes.get(row.symbol)
        if known := work.session.get(JrwaClass, row.symbol):
            known.is_final |= row.is_final
            continue
        title = one_line(entry.class_title if entry else None) or row.title
        jrwa_class = JrwaClass(**{**row._asdict(), "title": title}, from_history=True)
        jrwa_class.archival_category = entry.archival_category if entry else None
        jrwa_class.search_terms = class_terms(work.office, title, row.symbol)
        work.session.add(jrwa_class)
    work.record(Kind.PLAN_CHANGED)


def close_finished(work: Work, drafts: Sequence[CaseDraft]) -> int:
    """Close the cases that the history calls closed, unless somebody here has reopened them."""
    said = {draft.key: draft.closed for draft in drafts}
    reopened = select(Event.number).where(Event.case_id == Case.id, Event.kind == Kind.REOPENED).exists()
    found = work.session.scalars(select(Case).where(Case.sign_key.in_(said), ~reopened))
    cases = [case for case in found if case.is_open]
    for case in cases:
        day = said[case.sign_key]
        close(work, case, day if isinstance(day, date) else case.last_activity_on)
    return len(cases)


class BatchWriter:
    """Writes documents with their cases, text, search terms and events, in the transaction that it is given."""

    def __init__(self, work: Work) -> None:
        self.new_documents = self.new_cases = 0
        self._work = work
        self._connection = work.session.connection()
        self._unit = cache(partial(ensure_unit, work.session))

    def write(self, batch: Sequence[Rows], terms: Sequence[str]) -> None:
        terms_by_key = {rows.placed.entry.key: found for rows, found in zip(batch, terms, strict=True)}
        # Another import of the same history may be running.
        taken = self._ids(Document.origin, [rows.placed.entry.key for rows in batch])
        if not (batch := [rows for rows in batch if rows.placed.entry.key not in taken]):
            return
        case_ids = self._cases_of([(rows.document, rows.placed.cases) for rows in batch])
        self._insert(Document, [{**rows.document, "unit": self._unit_of(rows)} for rows in batch])
        known = self._ids(Document.origin, [rows.placed.entry.key for rows in batch])
        written = {known[rows.placed.entry.key]: rows for rows in batch}
        self._insert(Content, [{"document_id": key, **rows.content} for key, rows in written.items()])
        put_terms(self._work.session, DocumentTerms, {known[key]: [terms_by_key[key]] for key in known})
        self._file({key: rows.placed.cases for key, rows in written.items()}, case_ids)
        self.new_documents = len(batch)

    def file_known(self, cases: Mapping[str, list[CaseDraft]]) -> None:
        """Put documents that the office has already, named by their keys, in further cases."""
        found = self._connection.execute(select(Document.__table__).where(Document.origin.in_(cases)))
        known = [(row._asdict(), cases[row.origin]) for row in found]
        self._file({document["id"]: drafts for document, drafts in known}, self._cases_of(known))
        for document, drafts in known:
            if document["state"] == State.CLASS_ONLY:
                filed = update(Document).values(state=State.FILED, class_symbol=drafts[0].class_symbol)
                self._connection.execute(filed.where(Document.id == document["id"]))

    def _file(self, cases: Mapping[int, list[CaseDraft]], case_ids: Mapping[CaseDraft, int]) -> None:
        places = [
            {"document_id": key, "case_id": case_id}
            for key, drafts in cases.items()
            for case_id in dict.fromkeys(case_ids[draft] for draft in drafts) or [None]
        ]
        self._insert(Filing, [place for place in places if place["case_id"]])
        event = {"at": self._work.office.now(), "kind": Kind.IMPORTED, "teaches": True}
        self._insert(Event, [event | place for place in places])

    def _cases_of(self, batch: Sequence[tuple[_Columns, list[CaseDraft]]]) -> dict[CaseDraft, int]:
        """The ids of the batch's cases, once they exist and their dates take in its documents."""
        held: dict[CaseDraft, list[_Columns]] = {}
        for document, drafts in sorted(batch, key=lambda pair: pair[0]["received_at"]):
            for draft in drafts:
                held.setdefault(draft, []).append(document)
        ids = self._existing(held)
        self._extend([{"key": ids[draft], **self._span(held[draft])} for draft in ids])
        new = {draft: self._new_case(draft, documents) for draft, documents in held.items() if draft not in ids}
        self._insert(Case, list(new.values()))
        made = self._ids(Case.sign_key, [draft.key for draft in new])
        terms = {
            made[draft.key]: case_terms(self._work.office, row["sign"], row["title"]) for draft, row in new.items()
        }
        put_terms(self._work.session, CaseTerms, terms)
        self.new_cases = len(new)
        return ids | {draft: made[draft.key] for draft in new}

    def _existing(self, drafts: Collection[CaseDraft]) -> dict[CaseDraft, int]:
        by_key, ids = {draft.key: draft for draft in drafts}, {}
        query = select(Case.sign_key, Case.id, Case.voided, Case.successor_id).where(Case.sign_key.in_(by_key))
        for key, case_id, voided, successor_id in self._connection.execute(query).all():
            ids[by_key[key]] = self._stand_in(case_id) if voided or successor_id else case_id
        return ids

    def _stand_in(self, case_id: int) -> int:
        """The case that takes documents in place of a merged or cancelled one."""
        case = continuation_of(self._work, case_id)
        if case.voided:
            case.voided, case.closed_on = False, None
            self._work.record(Kind.REOPENED, case=case)
            index_case(self._work, case)
        self._work.session.flush()
        return case.id

    def _extend(self, spans: list[dict[str, Any]]) -> None:
        first, last = bindparam("first", type_=Date), bindparam("last", type_=Date)
        wider = update(Case).where(Case.id == bindparam("key"))
        wider = wider.values(
            opened_on=when((Case.opened_on > first, first), else_=Case.opened_on),
            last_activity_on=when((Case.last_activity_on < last, last), else_=Case.last_activity_on),
        )
        if spans:
            self._connection.execute(wider, spans)

    def _span(self, documents: list[_Columns]) -> dict[str, date]:
        first, last = (self._work.office.day_of(documents[end]["received_at"]) for end in (0, -1))
        return {"first": first, "last": last}

    def _new_case(self, draft: CaseDraft, documents: list[_Columns]) -> dict[str, Any]:
        span, opener, sign = self._span(documents), documents[0], parse_loose_sign(draft.name)
        sign_unit = sign.unit if sign else one_line(draft.unit) or self._work.office.settings.default_unit
        return {
            **sign_fields(draft.name, span["first"]),
            "sign_unit": self._unit(sign_unit).symbol,
            "unit": self._unit(one_line(draft.unit) or sign_unit).symbol,
            "class_symbol": draft.class_symbol,
            "title": one_line(draft.title) or opener["title"] or opener["summary"] or opener["name"],
            "opened_on": span["first"],
            "last_activity_on": span["last"],
        }

    def _unit_of(self, rows: Rows) -> str | None:
        return self._unit(unit).symbol if (unit := one_line(rows.placed.entry.unit)) else None

    def _insert(self, table: type[Base], rows: list[dict[str, Any]]) -> None:
        if rows:
            self._connection.execute(insert(table), rows)

    def _ids(self, key: InstrumentedAttribute[str], values: list[str]) -> dict[str, int]:
        found = self._connection.execute(select(key, key.class_.id).where(key.in_(values)))
        return {value: row_id for value, row_id in found}  # noqa: C416
