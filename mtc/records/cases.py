"""Changes to a case itself: its title, who handles it and by when (dekretacja), and whether it is open."""

from collections.abc import Sequence
from datetime import date

from mtc.batches import batched
from mtc.errors import ConflictError, ForbiddenError, InputError
from mtc.records.access import own_unit
from mtc.records.events import Kind
from mtc.records.indexing import index_case
from mtc.records.units import known_unit
from mtc.records.users import load_user
from mtc.records.values import typed_day, typed_line, typed_text
from mtc.records.work import Work, working
from mtc.store.office import Office
from mtc.store.tables import Case, User

_LONGEST_INSTRUCTIONS = 2000
_CLOSED_AT_ONCE = 200


def close_case(office: Office, actor: User | None, case_id: int, on: date | None = None) -> Case:
    with working(office, actor) as work:
        case = work.open_case(case_id)
        if on and not min(case.opened_on, office.today()) <= on <= office.today():
            raise InputError("A case can be closed only on a day from its start until today.")
        close(work, case, on)
        return case


def close_cases(office: Office, actor: User | None, case_ids: Sequence[int]) -> int:
    """Close those that are still open, and count them. Other clerks get their turn between the commits."""
    closed = 0
    for batch in batched(case_ids, _CLOSED_AT_ONCE):
        with working(office, actor) as work:
            for case in map(work.case, batch):
                if case.is_open:
                    close(work, case)
                    closed += 1
    return closed


def close(work: Work, case: Case, on: date | None = None) -> None:
    case.closed_on = on or work.office.today()
    work.record(Kind.CLOSED, case=case)


def reopen_case(office: Office, actor: User | None, case_id: int) -> Case:
    with working(office, actor) as work:
        case = work.case(case_id)
        if case.is_open:
            raise ConflictError("Case {sign} is already open.", sign=case.sign)
        require_own_files(case)
        case.closed_on, case.last_activity_on = None, max(case.last_activity_on, office.today())
        work.record(Kind.REOPENED, case=case)
        return case


def require_own_files(case: Case) -> None:
    if case.voided:
        raise ConflictError("Case {sign} was cancelled.", sign=case.sign)
    if case.successor_id:
        raise ConflictError("Case {sign} continues under another sign.", sign=case.sign)


def rename_case(office: Office, actor: User | None, case_id: int, title: str) -> Case:
    if not (title := typed_line(title)):
        raise InputError("A case needs a title.")
    with working(office, actor) as work:
        case = work.open_case(case_id)
        if title != case.title:
            case.title = title
            work.record(Kind.RENAMED, case=case)
            index_case(work, case)
        return case


def assign_case(
    office: Office,
    actor: User | None,
    case_id: int,
    *,
    unit: str,
    assignee_id: int | None = None,
    deadline: date | None = None,
    instructions: str = "",
) -> Case:
    """Hand a case to a unit, and perhaps a person. Its sign stays; who may see it follows the unit."""
    instructions = typed_text(instructions, _LONGEST_INSTRUCTIONS)
    with working(office, actor) as work:
        case, unit = work.open_case(case_id), known_unit(work.session, unit)
        if own_unit(actor) not in (None, unit):
            raise ForbiddenError("Only the registry can hand a case to another unit.")
        assignee = None if assignee_id is None else load_user(work.session, assignee_id)
        if assignee and not (assignee.active and own_unit(assignee) in (None, unit)):
            raise InputError("That person does not work on the cases of unit {unit}.", unit=unit)
        case.unit, case.assignee_id, case.instructions = unit, assignee_id, instructions
        case.deadline = deadline and typed_day(deadline)
        handler = f"{assignee.full_name} ({unit})" if assignee else unit
        due = deadline and deadline.isoformat()
        work.record(Kind.ASSIGNED, case=case, handler=handler, assignee=assignee_id, deadline=due)
        return case
