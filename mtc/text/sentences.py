"""How much each sentence says about its document, after Ko, Park and Seo (2002)."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from mtc.text.analysis import Analyzer

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_STOP_BEFORE_CAPITAL = re.compile(r"[.!?] (?=[A-ZĄĆĘŁŃÓŚŹŻ„\"])")
# A stop after an initial or one of these ends nothing. After "2027 r." it usually does.
_ABBREVIATION = re.compile(
    r"\b(?:[^\W\dr]|(?i:ul|al|pl|os|im|św|ks|gen|dr|mgr|inż|prof|hab|arch|adw|art|ust|poz|pkt|nr|tel|tj|np|tzw|ww|sp|dz"
    r"|m\.in|woj|pow|gm|obr|zam|ds|dot|godz|dn|ewid|wz|up|mr|mrs|ms|st|vs))\.$"
)
_LONGEST_ABBREVIATION = 5

# A block with a postcode and no stop at its end.
_ADDRESS = re.compile(r"\b\d\d-\d{3} [A-ZĆŁŚŹŻ].{0,120}(?<![.!?:])$")

_SUMMARY_SOURCE = 10_000
_SUMMARY_LENGTH = 240
_FEWEST_WORDS = 4


def split_sentences(text: str) -> list[str]:
    """Sentences and paragraphs, each on one line."""
    sentences = []
    for paragraph in _PARAGRAPH_BREAK.split(text):
        line, start = " ".join(paragraph.split()), 0
        for stop in _STOP_BEFORE_CAPITAL.finditer(line):
            end = stop.start() + 1
            if not _ABBREVIATION.search(line, max(0, end - _LONGEST_ABBREVIATION), end):
                sentences.append(line[start:end])
                start = stop.end()
        sentences.append(line[start:])
    return list(filter(None, sentences))


def importance(
    title: Sequence[str],
    sentences: Sequence[Sequence[str]],
    term_weight: Callable[[str], float],
    title_factor: float,
    term_factor: float,
) -> list[float]:
    """For each sentence, 1 plus its likeness to the title and the weight of its terms, each relative to the best."""
    in_title = Counter(title)
    likeness = _relative([sum(in_title[term] for term in sentence) for sentence in sentences])
    centrality = _relative([sum(map(term_weight, sentence)) for sentence in sentences])
    return [1 + title_factor * like + term_factor * central for like, central in zip(likeness, centrality, strict=True)]


def summarise(title: str | None, text: str, analyzer: Analyzer) -> str:
    """The most important sentences that fit in two lines, in their order."""
    sentences = list(dict.fromkeys(split_sentences(text[:_SUMMARY_SOURCE])))
    sentences = _telling(sentences, title) or sentences
    terms = [_content_words(sentence[:_SUMMARY_LENGTH], analyzer) for sentence in sentences]
    # A lone letter has no idf or chi-square: the words that it keeps returning to stand in for them.
    counts = Counter(term for sentence in terms for term in sentence)
    scores = importance(_content_words(title or "", analyzer), terms, lambda term: counts[term] ** 0.5, 1.5, 1.0)
    ranked = sorted(range(len(sentences)), key=lambda place: -scores[place])
    chosen = ranked[:1]
    if len(ranked) > 1 and sum(len(sentences[place]) for place in ranked[:2]) < _SUMMARY_LENGTH:
        chosen = sorted(ranked[:2])
    return _shortened(" ".join(sentences[place] for place in chosen))


def _telling(sentences: list[str], title: str | None) -> list[str]:
    """Without addresses, greetings and the subject line, which a clerk sees beside the summary anyway."""
    subject = " ".join((title or "").lower().split())
    return [
        sentence
        for sentence in sentences
        if sentence.count(" ") + 1 >= _FEWEST_WORDS
        and not _ADDRESS.search(sentence)
        and not (subject and subject in sentence.lower() and len(sentence) < len(subject) + 20)
    ]


def _content_words(text: str, analyzer: Analyzer) -> list[str]:
    lemmas = dict.fromkeys(analyzer.lemmas(text))
    return [lemma for lemma in lemmas if lemma.isalpha() and len(lemma) > 2 and lemma not in analyzer.stop_words]


def _relative(values: Sequence[float]) -> list[float]:
    best = max(values, default=0) or 1
    return [value / best for value in values]


def _shortened(text: str) -> str:
    if len(text) <= _SUMMARY_LENGTH:
        return text
    return text[: _SUMMARY_LENGTH - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"
