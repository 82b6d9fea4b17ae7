"""Spreadsheets: XLSX, ODS and XLS."""

from python_calamine import PasswordError

from mtc.intake.readers.contract import Content, encrypted
from mtc.intake.readers.formats.plain import table_text
from mtc.intake.readers.limits import Budget
from mtc.text.spreadsheets import read_sheets


def read(data: bytes, budget: Budget) -> Content:
    try:
        return Content(text="\n\n".join(table_text(filter(any, rows)) for rows in read_sheets(data)))
    except PasswordError:
        raise encrypted() from None
