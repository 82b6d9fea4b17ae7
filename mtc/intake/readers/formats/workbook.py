"""Spreadsheets: XLSX, ODS and XLS."""

from mtc.intake.readers.contract import Content, encrypted
from mtc.intake.readers.detection import ZIP_MAGIC
from mtc.intake.readers.formats.plain import table_text
from mtc.intake.readers.limits import Budget
from mtc.intake.readers.package import Package
from mtc.text.spreadsheets import PasswordError, read_sheets


def read(data: bytes, budget: Budget) -> Content:
    if data.startswith(ZIP_MAGIC):
        markup = sum(member.file_size for member in Package(data, budget).members if member.filename.endswith(".xml"))
        budget.admit_markup(markup)
        budget.spend_unpacked(markup)
    try:
        return Content(text="\n\n".join(table_text(rows) for rows in read_sheets(data)))
    except PasswordError:
        raise encrypted() from None
