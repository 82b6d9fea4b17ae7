"""Landmarks of a letter in plain text, whether or not its line breaks survived."""

import re

CAPITAL = "[A-ZĄĆĘŁŃÓŚŹŻ]"
SMALL = "[a-ząćęłńóśźż]"

_KINDS = (
    "wniosek decyzja postanowienie zawiadomienie obwieszczenie ogłoszenie wezwanie informacja protokół notatka opinia "
    "odwołanie zażalenie skarga petycja podanie prośba oferta umowa aneks faktura zaświadczenie oświadczenie "
    "zgłoszenie zaproszenie zapytanie pełnomocnictwo upoważnienie uchwała zarządzenie wykaz sprawozdanie upomnienie "
    "ponaglenie odpowiedź uzupełnienie uzgodnienie zezwolenie deklaracja wyrok sprzeciw interpelacja wypowiedzenie "
    "potwierdzenie wyjaśnienie uwagi pismo application decision notice complaint invoice request"
)
# In capitals anywhere, or as an ordinary word at the start of a line or after the dateline.
KIND = re.compile(
    rf"\b(?=[A-Z])(?:{'|'.join(' ?'.join(kind.upper()) for kind in _KINDS.split())})\b"
    rf"|(?:^[ \t]{{0,80}}+|(?<= )(?:(?<=r\. )|(?<=roku )|(?<=\d )))(?=[A-Z])(?:{'|'.join(_KINDS.title().split())})\b",
    re.MULTILINE,
)
_PROSE = re.compile(
    rf"(?: {SMALL}{{1,20}}+,?){{4}}"
    r"|\b(?:Na podstawie|Zgodnie z|Działając|Szanown[ia] Pa(?:ństwo|nie|ni,)|Dzień dobry|Dear)"
)


def prose_start(text: str) -> int:
    """Where sentences begin. Names, addresses and numbers stand before that."""
    found = _PROSE.search(text)
    return found.start() if found else len(text)


def line_before(text: str, position: int) -> str:
    return text[max(0, position - 120) : position].rpartition("\n")[2]


def line_after(text: str, position: int) -> str:
    return text[position : position + 120].partition("\n")[0]
