"""Form fields that several pages share: a case or class from a picker, a new case, ticked rows, files, a period."""

from datetime import date
from typing import IO, Annotated, Literal, TypedDict

from fastapi import Depends, Form, UploadFile

from mtc.errors import InputError
from mtc.records.numbering import NewCase
from mtc.store.tables import Direction
from mtc.web.visit import Blankable, Text

_FilesWithDirection = tuple[list[tuple[str, IO[bytes]]], Direction]


class _Period(TypedDict):
    since: date | None
    until: date | None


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


async def _uploads(
    files: list[UploadFile], direction: Annotated[Literal["incoming", "outgoing"], Form()] = "incoming"
) -> _FilesWithDirection:
    return [(file.filename or "", file.file) for file in files], Direction(direction)


async def _period(since: Blankable[date] = None, until: Blankable[date] = None) -> _Period:
    if since and until and until < since:
        raise InputError("The period ends before it begins: check both dates.")
    return {"since": since, "until": until}


Period = Annotated[_Period, Depends(_period)]
DescribedCase = Annotated[NewCase, Depends(_new_case)]
Uploads = Annotated[_FilesWithDirection, Depends(_uploads)]
