"""Advice on letters that another system keeps. Nothing is stored."""

from datetime import date, datetime
from typing import Annotated

from fastapi import APIRouter, UploadFile
from pydantic import AwareDatetime, Field

from mtc.engine.types import Letter
from mtc.records.values import one_line, typed_day
from mtc.service import desk
from mtc.text.folding import clean
from mtc.text.heading import read_heading
from mtc.web.api.models import Advice, Given, Suggestion
from mtc.web.dependencies import CurrentDaemon, CurrentUser, Language

router = APIRouter(prefix="/suggestions", tags=["suggestions"])


class LetterText(Given):
    text: str
    title: str | None = None
    """Read from the text if it is left out, like the sender."""
    sender: str | None = None
    received_at: AwareDatetime | None = None
    """Now, if it is left out."""
    references: list[Annotated[str, Field(pattern="^[a-z_]+:.", max_length=500)]] = Field([], max_length=100)
    """Those that the text does not show, as "kind:value"."""


class AdviceOnFile(Advice):
    title: str | None
    sender: str | None
    sender_sign: str | None
    letter_date: date | None
    problem: str | None
    """Why the file, or a part of it, could not be read."""


@router.post("")
def suggest_for_text(daemon: CurrentDaemon, user: CurrentUser, language: Language, given: LetterText) -> Advice:
    """Suggest a case and a class for a letter's text."""
    letter = _letter(given, daemon.office.now())
    return Advice.of(daemon.adviser.suggest(letter, user), user, language)


@router.post("/file")
def suggest_for_file(daemon: CurrentDaemon, user: CurrentUser, language: Language, file: UploadFile) -> AdviceOnFile:
    """Read a file in any format that the inbox takes, and suggest for it."""
    reading, suggestions = desk.suggest_for_file(daemon, user, file.filename or "", file.file)
    return AdviceOnFile(
        suggestions=[Suggestion.of(suggestion, user, language) for suggestion in suggestions],
        title=reading.title,
        sender=reading.sender,
        sender_sign=reading.sender_sign,
        letter_date=reading.date,
        problem=reading.problem.render(language) if reading.problem else None,
    )


def _letter(given: LetterText, now: datetime) -> Letter:
    text, received_at = clean(given.text), given.received_at or now
    typed_day(received_at)
    title, sender = one_line(given.title) or None, one_line(given.sender) or None
    if not (title and sender):
        heading = read_heading(text)
        title, sender = title or heading.title, sender or heading.sender
    return Letter(text, received_at, title, sender, tuple(map(one_line, given.references)))
