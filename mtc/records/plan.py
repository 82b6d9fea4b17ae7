"""The filing plan (JRWA): loading it, and browsing its tree."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import false, func, select
from sqlalchemy.orm import Session

from mtc.errors import InputError, NotFoundError
from mtc.records.access import own_unit, require_administrator, visible_cases
from mtc.records.events import Kind
from mtc.records.indexing import class_terms
from mtc.records.values import one_line
from mtc.records.work import working
from mtc.store.office import Office
from mtc.store.tables import Case, Document, JrwaClass, State, User

if TYPE_CHECKING:
    from mtc.records.jrwa_file import PlanRow

_LONGEST_DEADLINE_DAYS = 3650


@dataclass(frozen=True)
class PlanChanges:
    added: int
    changed: int
    retired: int


@dataclass(frozen=True)
class ClassCount:
    """The figures include the classes below it."""

    jrwa_class: JrwaClass
    open_cases: int
    cases: int
    # Documents that were given a class only.
    loose_documents: int


@dataclass(frozen=True)
class Branch:
    # From the top of the plan down to the class; empty at the top.
    path: list[JrwaClass]
    children: list[ClassCount]


def import_plan(office: Office, actor: User | None, rows: "Sequence[PlanRow]") -> PlanChanges:
    """Make these rows the plan. Classes that are gone keep their cases and take no new ones."""
    require_administrator(actor)
    if not rows:
        raise InputError("The filing plan has no classes.")
    wanted = _arrange(office, rows)
    with working(office, actor) as work:
        stored = {each.symbol: each for each in work.session.scalars(select(JrwaClass))}
        gone = [each for symbol, each in stored.items() if symbol not in wanted and not each.retired]
        for each in gone:
            each.retired = True
        added = changed = 0
        for symbol, fields in wanted.items():
            if symbol not in stored:
                work.session.add(JrwaClass(symbol=symbol, **fields))
                added += 1
            elif any(getattr(stored[symbol], name) != value for name, value in fields.items()):
                work.session.merge(JrwaClass(symbol=symbol, **fields))
                changed += 1
        if added or changed or gone:
            work.record(Kind.PLAN_CHANGED)
        return PlanChanges(added, changed, len(gone))


def set_class_deadline(office: Office, actor: User | None, symbol: str, days: int | None) -> JrwaClass:
    """New cases of the class are due this many days after their first letter arrived."""
    require_administrator(actor)
    if days is not None and not 1 <= days <= _LONGEST_DEADLINE_DAYS:
        raise InputError("A deadline must be from 1 to {most} days.", most=_LONGEST_DEADLINE_DAYS)
    with office.database.write() as session:
        jrwa_class = load_class(session, symbol)
        jrwa_class.deadline_days = days
        return jrwa_class


def get_class(office: Office, symbol: str) -> JrwaClass:
    with office.database.read() as session:
        return load_class(session, symbol)


def get_classes(office: Office, symbols: Iterable[str]) -> dict[str, JrwaClass]:
    with office.database.read() as session:
        return classes_by_symbol(session, [one_line(symbol) for symbol in symbols])


def class_branch(office: Office, actor: User | None, symbol: str | None = None) -> Branch:
    """One level of the tree. A retired class shows for as long as it holds anything."""
    with office.database.read() as session:
        path = [load_class(session, symbol)] if symbol else []
        while path and path[0].parent:
            path.insert(0, load_class(session, path[0].parent))
        below = select(JrwaClass).where(JrwaClass.parent == (path[-1].symbol if path else None))
        tree, children = _tree(session), sorted(session.scalars(below), key=lambda child: child.symbol)
        branches = [list(_walk(tree, child.symbol)) for child in children]
        tallies = _tallies(session, actor, [each for branch in branches for each in branch])
    counts = (
        ClassCount(child, *(sum(tally[each] for each in branch) for tally in tallies))
        for child, branch in zip(children, branches, strict=True)
    )
    return Branch(path, [c for c in counts if not c.jrwa_class.retired or c.cases or c.loose_documents])


def load_class(session: Session, symbol: str) -> JrwaClass:
    if jrwa_class := session.get(JrwaClass, one_line(symbol)):
        return jrwa_class
    raise NotFoundError("The filing plan has no class {symbol}.", symbol=one_line(symbol))


def classes_by_symbol(session: Session, symbols: Collection[str]) -> dict[str, JrwaClass]:
    return {each.symbol: each for each in session.scalars(select(JrwaClass).where(JrwaClass.symbol.in_(symbols)))}


def symbols_under(session: Session, symbol: str) -> list[str]:
    """The class and all those below it."""
    return list(_walk(_tree(session), one_line(symbol)))


def _tree(session: Session) -> dict[str | None, list[str]]:
    children = defaultdict(list)
    for symbol, parent in session.connection().execute(select(JrwaClass.symbol, JrwaClass.parent)).all():
        children[parent].append(symbol)
    return children


def _walk(tree: Mapping[str | None, list[str]], symbol: str) -> Iterator[str]:
    yield symbol
    for child in tree.get(symbol, ()):
        yield from _walk(tree, child)


def _tallies(session: Session, actor: User | None, symbols: list[str]) -> list[Counter[str]]:
    """Open cases, all cases and class-only documents, by class."""
    cases = select(Case.class_symbol, func.count(), func.count(Case.closed_on)).group_by(Case.class_symbol)
    cases = cases.where(Case.class_symbol.in_(symbols), Case.voided == false(), visible_cases(actor))
    loose = select(Document.class_symbol, func.count()).group_by(Document.class_symbol)
    loose = loose.where(Document.state == State.CLASS_ONLY, Document.class_symbol.in_(symbols))
    if (unit := own_unit(actor)) is not None:
        loose = loose.where(Document.unit == unit)
    rows = session.execute(cases).all()
    return [
        Counter({symbol: total - closed for symbol, total, closed in rows}),
        Counter({symbol: total for symbol, total, _ in rows}),
        Counter({str(symbol): total for symbol, total in session.execute(loose)}),
    ]


def _arrange(office: Office, rows: "Sequence[PlanRow]") -> dict[str, dict[str, object]]:
    """Each class's columns. Its parent is the longest symbol that its own starts with."""
    titles = {row.symbol: row.title for row in rows}
    ancestors = {
        symbol: [symbol[:length] for length in range(1, len(symbol)) if symbol[:length] in titles] for symbol in titles
    }
    branches = {symbol for above in ancestors.values() for symbol in above}
    return {
        row.symbol: {
            "parent": next(reversed(ancestors[row.symbol]), None),
            "title": row.title,
            "notes": row.notes,
            "archival_category": row.archival_category,
            "is_final": row.symbol not in branches,
            "retired": False,
            "from_history": False,
            "search_terms": class_terms(office, row.title, row.notes, *map(titles.__getitem__, ancestors[row.symbol])),
        }
        for row in rows
    }
