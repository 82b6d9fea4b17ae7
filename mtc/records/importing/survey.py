"""The first pass over a history: it finds every fault before anything is written, and gathers the cases."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from mtc.batches import batched
from mtc.errors import InputError
from mtc.records.importing.entries import Entry
from mtc.records.values import LONGEST_NAME, YEARS, one_line
from mtc.records.work import LEARNED_FROM
from mtc.store.office import Office
from mtc.store.tables import Case, Document, Event, JrwaClass
from mtc.text.corpus import Closure
from mtc.text.signs import sign_key

_DEEPEST_CATEGORY = 10
_LOOKED_UP_AT_ONCE = 5000


@dataclass(slots=True, eq=False)
class CaseDraft:
    name: str
    key: str
    class_symbol: str
    title: str | None = None
    unit: str | None = None
    closed: Closure = False


@dataclass
class Survey:
    entries: int = 0
    cases: dict[str, CaseDraft] = field(default_factory=dict)
    # By its key, the cases of each document that the office does not have yet.
    new_documents: dict[str, list[CaseDraft]] = field(default_factory=dict)
    known_documents: int = 0
    # The further cases of documents that it has.
    more_cases: dict[str, list[CaseDraft]] = field(default_factory=dict)
    # The class that each category stands for, and an entry of each class that the plan is still to get.
    classes: dict[str, str] = field(default_factory=dict)
    new_classes: dict[str, Entry] = field(default_factory=dict)


def survey_history(office: Office, entries: Iterable[Entry]) -> Survey:
    with office.database.read() as session:
        plan = {each.symbol: each for each in session.scalars(select(JrwaClass))}
    survey = Survey()
    for entry in entries:
        survey.entries += 1
        _check(entry)
        if entry.category not in survey.classes:
            survey.classes[entry.category] = symbol = _class_of(entry, plan)
            if symbol not in plan or not plan[symbol].is_final:
                survey.new_classes[symbol] = entry
        places = survey.new_documents.setdefault(entry.key, [])
        if entry.case and (case := _note_case(survey, entry, one_line(entry.case))) not in places:
            places.append(case)
    with office.database.read() as session:
        _set_known_apart(session, survey)
    return survey


def _check(entry: Entry) -> None:
    if not entry.category:
        raise InputError("{where} has no category.", where=entry.where)
    names = (entry.category, entry.case or "", entry.unit or "")
    if max(map(len, names)) > LONGEST_NAME or entry.category.count("/") >= _DEEPEST_CATEGORY:
        raise InputError("{where} has a category, case or unit whose name is too long.", where=entry.where)
    for day in (entry.date, entry.closed):
        if isinstance(day, date) and day.year not in YEARS:
            raise InputError("{where} has a date in the year {year}.", where=entry.where, year=day.year)


def _class_of(entry: Entry, plan: dict[str, JrwaClass]) -> str:
    """With the office's own plan loaded, a category must name a final class: 6840, 6/68/684/6840 or 6840 Sales."""
    if all(each.from_history for each in plan.values()):
        return one_line(entry.category)
    spellings = (entry.category, *entry.category.rpartition("/")[2].split()[:1])
    jrwa_class = next(filter(None, map(plan.get, spellings)), None)
    if jrwa_class is None:
        raise InputError(
            "{where} is in class {symbol}, which the filing plan does not have.",
            where=entry.where,
            symbol=entry.category,
        )
    if not jrwa_class.is_final:
        raise InputError(
            "{where} is in class {symbol}, which is not a final class.", where=entry.where, symbol=jrwa_class.symbol
        )
    return jrwa_class.symbol


def _note_case(survey: Survey, entry: Entry, name: str) -> CaseDraft:
    """A case is in the class of its first document, and closed if any of them says so."""
    key = sign_key(name)
    if not (case := survey.cases.get(key)):
        case = survey.cases[key] = CaseDraft(name, key, survey.classes[entry.category])
    case.title, case.unit = case.title or entry.case_title, case.unit or entry.unit
    case.closed = entry.closed if isinstance(entry.closed, date) else case.closed or entry.closed
    return case


def _set_known_apart(session: Session, survey: Survey) -> None:
    """A known document joins only cases that it has never been in, so that a clerk's moves outlive an import."""
    keys, successors = list(survey.new_documents), _successors(session)
    places = select(Document.origin, Document.state, Case.sign_key).select_from(Document).join(Event).outerjoin(Case)
    for batch in batched(keys, _LOOKED_UP_AT_ONCE):
        rows = session.execute(places.where(Document.origin.in_(batch))).all()
        been_in = {(key, sign) for key, _, sign in rows}
        for key, state in {key: state for key, state, _ in rows}.items():
            survey.known_documents += 1
            for case in survey.new_documents.pop(key):
                signs = _with_successors(case.key, successors)
                if state in LEARNED_FROM and not any((key, sign) in been_in for sign in signs):
                    survey.more_cases.setdefault(key, []).append(case)


def _successors(session: Session) -> dict[str, str]:
    later = aliased(Case)
    return dict(session.execute(select(Case.sign_key, later.sign_key).join(later, later.id == Case.successor_id)).all())


def _with_successors(key: str | None, successors: dict[str, str]) -> Iterator[str]:
    while key:
        yield key
        key = successors.get(key)
