"""Keeps documents and cases findable."""

from collections.abc import Collection

from mtc.records.work import Work
from mtc.store.office import Office
from mtc.store.search import put_terms
from mtc.store.tables import Case, CaseTerms, Document, DocumentTerms
from mtc.text.search_terms import TermFinder, term_finder


def finder_of(office: Office) -> TermFinder:
    return term_finder(office.settings.language)


def index_document(work: Work, document: Document, text_terms: Collection[str] | None = None) -> None:
    """The terms of its text take time to find, so callers with long texts find them before the transaction."""
    finder, content = finder_of(work.office), document.content
    if text_terms is None:
        text_terms = finder.of_text(content.text if content else None)
    references = [reference.partition(":")[2] for reference in content.references] if content else []
    details = finder.of_text(document.title, document.sender, document.sender_sign, document.name, document.rpw)
    terms = dict.fromkeys([*details, *finder.of_text(*references), *text_terms])
    put_terms(work.session, DocumentTerms, {document.id: terms})


def case_terms(office: Office, sign: str, title: str) -> Collection[str]:
    return finder_of(office).of_name(sign, title)


def index_case(work: Work, case: Case) -> None:
    terms = () if case.voided else case_terms(work.office, case.sign, case.title)
    put_terms(work.session, CaseTerms, {case.id: terms})


def class_terms(office: Office, title: str, *context: str) -> str:
    """Its title's terms and, after a bar, those of its notes and of the classes above it."""
    finder = finder_of(office)
    return f" {' '.join(finder.of_name(title))} | {' '.join(finder.of_name(*context))} "
