"""What is wrong just now, for the pages and the log."""

import errno
import logging
from collections.abc import Callable

from sqlalchemy.exc import DBAPIError

from mtc.errors import MtcError
from mtc.intake.child import describe_fault
from mtc.messages import Message
from mtc.store.connecting import cause_of

log = logging.getLogger(__name__)

# Makes the sentence for one kind of work from the cause of its failure.
Complaint = Callable[[str], Message]


class Health:
    def __init__(self) -> None:
        self._problems: dict[str, Message] = {}

    def report(self, work: str, error: Exception, complaint: Complaint) -> None:
        """A problem is logged when it starts or changes, not at every try."""
        problem = explain(error, complaint)
        if self._problems.get(work) != problem:
            log.error("%s", problem, extra={"work": work})
        self._problems[work] = problem

    def clear(self, work: str) -> None:
        if self._problems.pop(work, None):
            log.info("Working again", extra={"work": work})

    def is_failing(self, work: str) -> bool:
        return work in self._problems

    def problems(self) -> list[Message]:
        return list({str(problem): problem for problem in list(self._problems.values())}.values())


def explain(error: Exception, complaint: Complaint) -> Message:
    if _is_disk_full(error):
        return Message("The disk is full. New mail stays in the inbox until there is room.")
    if isinstance(error, DBAPIError):
        return Message("The database cannot be used ({why}). New mail stays in the inbox.", why=cause_of(error))
    if isinstance(error, MtcError):
        return complaint(str(error).rstrip("."))
    if isinstance(error, OSError) and error.strerror:
        return complaint(error.strerror)
    return complaint(describe_fault(error))


def _is_disk_full(error: Exception) -> bool:
    if isinstance(error, DBAPIError):
        return getattr(error.orig, "sqlite_errorname", None) == "SQLITE_FULL"
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
