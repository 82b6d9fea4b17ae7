"""A letter's subject: its "Dotyczy:" line, else its heading, else what it says that it is about."""

import re
import textwrap

from mtc.text.folding import fold
from mtc.text.heading.layout import CAPITAL, KIND, SMALL, line_after, prose_start

_LONGEST = 200
_WRAPPED_LINE = 60

_LABEL = re.compile(
    r"(?:\b(?:Dotyczy|DOTYCZY|Dot\.?|Temat|TEMAT|Subject|SUBJECT) ?:"
    r"|^[ \t]{0,80}+(?:(?i:dotyczy\b[:,;]?|dot\.:?|temat[\t,;]|sprawa:|przedmiot:|tytuł:|re:|w sprawie:)))\s{0,20}",
    re.MULTILINE,
)
_GENITIVE = re.compile(rf"{SMALL}+(?:[iuyń]|ów|[nc]ia|ego|ej|ych)\b")
_ABOUT = re.compile(r"\b[Ww] sprawie\s")
_ACT = re.compile(r"ustaw|rozporzadz|uchwal|zarzadzen|dyrektyw")
# Where a title ends in text that has lost its line breaks.
_END = re.compile(
    rf"(?:(?<=[^\W\d_]{{5}})|(?<=\d)|(?<= r))(?<!ewid)(?<!sygn)\.(?:\s+(?={CAPITAL})|\s*$)|\t| {{4}}"
    r"|\s(?:Na podstawie|Zgodnie z|Działając|Szanown|W odpowiedzi|W związku z|W nawiązaniu"
    r"|Uprzejmie|Zwracam|Dzień dobry|Burmistrz |Prezydent |Wójt )"
)
_OPENS_A_SENTENCE = re.compile(
    r"\b(?:zosta[lnj]\w*|jest|nalezy|stanowi|zawiera|podlega|wplynal|wplynel[ao]|prosze|prosimy)\b"
)


def find_subject(text: str) -> str | None:
    if (label := _LABEL.search(text)) and (subject := _passage(text, label.end())):
        # "Dotyczy" takes the genitive, which reads badly on its own.
        is_governed = label[0].lstrip().lower().startswith(("dot", "w ")) and _GENITIVE.match(subject)
        return _shortened(f"{label[0]} {subject}") if is_governed else subject
    heading, about = _heading(text), _about(text)
    if heading and about and " " not in heading and len(about) < _LONGEST / 2:
        return _shortened(f"{heading} {about}")
    return heading or about


def _heading(text: str) -> str | None:
    header_end = prose_start(text)
    for kind in KIND.finditer(text):
        word = kind[0].strip().replace(" ", "")
        if not word.isupper():
            is_sentence = _OPENS_A_SENTENCE.search(fold(line_after(text, kind.end())))
            if is_sentence or kind.start() > header_end:
                continue
        return _passage(word + text[kind.end() :], 0)
    return None


def _about(text: str) -> str | None:
    for about in _ABOUT.finditer(text):
        if not _ACT.search(fold(text[max(0, about.start() - 130) : about.start()])):
            return _passage(text, about.start()).partition(", ")[0]
    return None


def _passage(text: str, start: int) -> str:
    """From `start` to the end of its sentence, across the line breaks that only wrap it."""
    first, *others = text[start : start + 2 * _LONGEST].split("\n")
    lines = [first.strip()]
    for line in map(str.strip, others):
        if not line and len(lines) == 1 and len(first.split()) <= 3:
            continue
        if not _continues(lines[-1], line):
            break
        lines.append(line)
    return _shortened(_END.split(" ".join(lines), maxsplit=1)[0])


def _continues(previous: str, line: str) -> bool:
    if not line or line.startswith("z dnia") or re.match(r"[\w ]{1,25}:", line):
        return False
    if re.match(SMALL, line) or re.match(r"(?:O|NA|W SPRAWIE) [^a-z]*$", line):
        return True
    return len(previous) >= _WRAPPED_LINE and (
        line[0].isdigit() or bool(re.search(r" (?:\w{1,2}|ul\.|przy|obręb)$", previous))
    )


def _shortened(title: str) -> str:
    title = " ".join(title.split()).strip(" ,;:–-")
    return title if len(title) <= _LONGEST else textwrap.wrap(title, _LONGEST - 1)[0] + "…"
