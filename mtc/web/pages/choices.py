"""Form fields that several pages share: a case or class from a picker, a new case, ticked rows."""

from typing import Annotated

from fastapi import Depends, Form

from mtc.errors import InputError
from mtc.records.numbering import NewCase
from mtc.web.visit import Text


async def _case(case_id: Annotated[int | None, Form()] = None) -> int:
    if case_id is None:
        raise InputError("Choose a case from the list.")
    return case_id


async def _class(class_symbol: Text = "") -> str:
    if not class_symbol:
        raise InputError("Choose a class from the list.")
    return class_symbol


async def _ticked(ticked: Annotated[list[int], Form(default_factory=list)]) -> list[int]:
    if not ticked:
        raise InputError("Tick at least one row.")
    return ticked


ChosenCase = Annotated[int, Depends(_case)]
ChosenClass = Annotated[str, Depends(_class)]
TickedRows = Annotated[list[int], Depends(_ticked)]


async def _new_case(symbol: ChosenClass, title: Text = "", owner: Text = "", sign: Text = "") -> NewCase:
    return NewCase(symbol, title=title or None, unit=owner or None, sign=sign or None)


DescribedCase = Annotated[NewCase, Depends(_new_case)]
