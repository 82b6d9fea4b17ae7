"""RTF, with its headers, footers and text boxes, which the usual libraries drop."""

import re
from dataclasses import dataclass, replace

from mtc.intake.readers.contract import DAMAGED, Content
from mtc.intake.readers.limits import Budget

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_ASIDE = re.compile("(?:header|footer)[lrf]?|footnote|shpinst|shptxt")
_HIDDEN = {"*", "fonttbl", "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst", "sp", "shprslt", "deleted"}
_CHARACTERS = {
    **dict.fromkeys(("par", "line", "page", "sect", "row", "cell", "nestcell", "\n", "\r"), "\n"),
    "tab": "\t",
    "~": "\xa0",
    "_": "-",
    "endash": "–",
    "emdash": "—",
    "bullet": "•",
    "enspace": " ",
    "emspace": " ",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "\\": "\\",
    "{": "{",
    "}": "}",
}
_CHARSETS = {0: "cp1252", 186: "cp1257", 204: "cp1251", 238: "cp1250"}
_DEEPEST = 1000


def read(data: bytes, budget: Budget) -> Content:
    budget.admit_markup(len(data))
    parser = _Parser()
    text = parser.text_of(data)
    return Content(text=text, problem=DAMAGED if parser.is_cut_short else None)


@dataclass
class _Group:
    is_hidden: bool = False
    is_aside: bool = False
    font: int | None = None
    # How many characters after a Unicode one spell it again for old programs.
    substitutes: int = 1


class _Parser:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._pieces: list[str] = []
        self._encoding = "cp1250"
        self._fonts: dict[int | None, str] = {}
        self._to_skip = 0

    def text_of(self, data: bytes) -> str:
        position = 0
        while token := _TOKEN.match(data, position):
            position = token.end()
            if token["brace"]:
                self._enter_or_leave(token["brace"] == b"{")
            elif token["word"] == b"bin":
                position += max(0, int(token["number"] or 0))
            elif word := token["word"] or token["symbol"]:
                self._obey(word.decode("latin-1"), int(token["number"] or 1))
            elif not self._groups[-1].is_hidden:
                self._write(bytes.fromhex(token["hex"].decode()) if token["hex"] else token["text"])
        return "".join(self._pieces)

    @property
    def is_cut_short(self) -> bool:
        return len(self._groups) > 1

    def _enter_or_leave(self, entering: bool) -> None:
        self._to_skip = 0
        if len(self._groups) > _DEEPEST:
            raise ValueError("groups are never closed")
        if entering:
            self._groups.append(replace(self._groups[-1], is_aside=False))
        elif len(self._groups) > 1 and self._groups.pop().is_aside:
            self._pieces.append("\n")

    def _obey(self, word: str, number: int) -> None:
        group = self._groups[-1]
        if word in _HIDDEN and number:
            group.is_hidden = True
        elif word == "f":
            group.font = number
        elif word == "fcharset" and number in _CHARSETS:
            self._fonts[group.font] = _CHARSETS[number]
        elif word == "ansicpg" and 1250 <= number <= 1258:
            self._encoding = f"cp{number}"
        elif word == "uc":
            group.substitutes = max(0, number)
        elif _ASIDE.fullmatch(word):
            # Some are marked \* as optional, which has just hidden the group.
            group.is_hidden, group.is_aside = self._groups[-2].is_hidden, True
            self._pieces.append("\n")
        elif not group.is_hidden and word == "u":
            self._pieces.append(chr(number % 0x10000))
            self._to_skip = group.substitutes
        elif not group.is_hidden and word in _CHARACTERS:
            self._pieces.append(_CHARACTERS[word])

    def _write(self, written: bytes) -> None:
        written = written.translate(None, b"\r\n")
        encoding = self._fonts.get(self._groups[-1].font, self._encoding)
        self._pieces.append(written[self._to_skip :].decode(encoding, "replace"))
        self._to_skip = max(0, self._to_skip - len(written))
