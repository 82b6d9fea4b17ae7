"""Failures that a user can act on. Commands print them as one sentence; pages translate them."""

from functools import partial
from typing import Any

from mtc.messages import Message


class MtcError(Exception):
    def __init__(self, template: str, /, **values: str | int) -> None:
        self.message = Message(template, **values)
        super().__init__(self.message.render())

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors come back from child processes.
        return partial(type(self), self.message.template, **self.message.values), ()


class InputError(MtcError):
    """A file, a value or a setting is wrong."""


class NotFoundError(MtcError):
    """The record does not exist, or this user may not know that it does."""


class ForbiddenError(MtcError):
    """The user's role does not allow this."""


class ConflictError(MtcError):
    """Somebody else got there first, or the record's state does not allow this."""


class SetupError(MtcError):
    """The home, the database or a system program is not as it must be."""
