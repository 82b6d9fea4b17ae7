"""Says in a clerk's words what drove a score.

Each kind of evidence is in turn replaced by what an ordinary shortlisted case has. The kinds whose loss costs the
case most are the reasons, and their particulars are quoted from the letter itself.
"""

from collections.abc import Iterator
from datetime import date
from functools import cache, cached_property
from itertools import islice

import numpy as np

from mtc.engine.arrays import Array
from mtc.engine.assessor import Assessment
from mtc.engine.deciders import Decider
from mtc.engine.examples import Table
from mtc.engine.index import sender_of
from mtc.engine.terms import WORDS_LIMIT, View, view_of
from mtc.messages import Message
from mtc.text.analysis import Analyzer
from mtc.text.references import Reference
from mtc.text.spellings import Spellings

_EVIDENCE = ("reference", "wording", "sender", "time", "class", "stage")
_MOST_REASONS, _MOST_REFERENCES, _MOST_WORDS = 4, 3, 4
# Of the strongest kind's effect.
_WORTH_SAYING = 0.15
# A term tells of a case when the case has this share of its documents. The office's own address never does.
_TELLING_SHARE = 0.12


def _evidence_of(column: str) -> str:
    kind = column.partition(".")[0]
    return kind if kind != "matcher" else "stage" if column.startswith(("matcher.hmm", "matcher.seq")) else "wording"


class Explainer:
    def __init__(self, assessment: Assessment, analyzer: Analyzer) -> None:
        self._table, self._comparison, self._classes = assessment.table, assessment.comparison, assessment.classes
        self._query = assessment.comparison.query
        letter = self._query.terms.letter
        self._spellings = Spellings(f"{letter.title or ''} {letter.text[:WORDS_LIMIT]}", analyzer)

    def for_cases(self, places: list[int], decider: Decider) -> list[tuple[list[Message], list[str]]]:
        """The reasons for some shortlisted cases, and the passages of the letter that they rest on."""
        explained = []
        for place, effects in zip(places, self._effects(places, decider), strict=True):
            marks: list[str] = []
            reasons = list(self._quoted(place, marks))
            # A link raises the case after the merits are known, whatever they made of it.
            if self._table["reference.linked"][place]:
                effects[_EVIDENCE.index("reference")] = max(effects.max(), 1)
            for kind in np.argsort(-effects, kind="stable"):
                if effects[kind] > max(0, _WORTH_SAYING * effects.max()):
                    reasons += self._say(_EVIDENCE[kind], place, marks)
            reasons = reasons or list(self._shared_words(place, marks)) or [self._last_active(place)]
            explained.append(([*reasons[:_MOST_REASONS], *self._conflict(place)], marks))
        return explained

    def for_no_case(self, is_likeliest: bool, is_class_only: bool) -> list[Message]:
        """These name no case: a unit's clerk may not see them all."""
        if is_class_only:
            return [Message("Documents of this class usually form no case"), *self._classes.reasons(self._spellings)]
        return self._for_new_case(is_likeliest) + self._classes.reasons(self._spellings)

    def _for_new_case(self, is_likeliest: bool) -> list[Message]:
        if not len(self._table):
            return [Message("There is no open case to compare it with")]
        unseen = (found for term, found in self._references.items() if not self._query.frequency[term])
        reasons = list(filter(None, map(_unseen_reference, unseen)))[:1]
        if self._table["letter.opens"][0] > 0.5:
            reasons.append(Message("Letters worded like this usually open a case"))
        if is_likeliest:
            reasons.append(Message("No open case fits it well enough"))
        return reasons

    def _effects(self, places: list[int], decider: Decider) -> Array:
        """Cases by kinds of evidence: how much merit each case loses without each kind."""
        if not places:
            return np.zeros((0, len(_EVIDENCE)))
        values = self._table.values
        ordinary = np.sort(values, axis=0)[len(values) // 2] if len(values) >= 5 else np.zeros(values.shape[1])
        replaced = _replaced_columns(tuple(self._table.columns))
        variants = np.where(replaced, ordinary, values[places][:, None]).reshape(-1, values.shape[1])
        merits = decider.merits(Table(self._table.columns, variants)).reshape(len(places), -1)
        effects: Array = merits[:, :1] - merits[:, 1:]
        return effects

    def _say(self, evidence: str, place: int, marks: list[str]) -> Iterator[Message]:
        comparison, documents = self._comparison, self._documents(place)
        if evidence == "reference":
            yield from self._shared_references(place, marks)
            for document in documents[comparison.cited[documents] > 0][-1:]:
                yield Message("Mentions the date of the document of {day:date}", day=self._day(document))
        elif evidence == "wording":
            yield from self._shared_words(place, marks)
        elif evidence == "sender" and self._table["sender.any"][place]:
            senders = comparison.index.rows["sender"][comparison.rows[documents]]
            latest = documents[senders == sender_of(self._query.terms)][-1]
            yield Message("Same sender as the document of {day:date}", day=self._day(latest))
        elif evidence == "time":
            yield self._last_active(place)
        elif evidence == "class" and self._table["class.probability"][place] > 0.3:
            yield Message("The letter reads like those of class {symbol}", symbol=comparison.categories[place])
        elif evidence == "stage":
            yield Message("Such a letter often follows one like the case's latest")

    def _quoted(self, place: int, marks: list[str]) -> Iterator[Message]:
        if sign := self._comparison.shortlist.quoted.get(self._comparison.cases[place]):
            marks += [self._passage(found) for found in self._query.terms.references if found.value == sign][:1]
            yield Message("Quotes the case's sign {value}", value=sign)

    def _shared_references(self, place: int, marks: list[str]) -> Iterator[Message]:
        comparison, documents = self._comparison, self._documents(place)
        own_sign = comparison.shortlist.quoted.get(comparison.cases[place])
        ownership = self._ownership(place)
        shared = [term for term, found in self._references.items() if ownership[term] and found.value != own_sign]
        for term in sorted(shared, key=lambda term: -ownership[term])[:_MOST_REFERENCES]:
            found = self._references[term]
            marks.append(self._passage(found))
            yield _same_reference(found, self._day(documents[comparison.counts[documents, term] > 0][-1]))

    def _shared_words(self, place: int, marks: list[str]) -> Iterator[Message]:
        comparison, query, documents = self._comparison, self._query, self._documents(place)
        nearest, words = documents[comparison.similarities[documents, View.WORDS].argmax()], query.span(View.WORDS)
        telling = (query.weights * comparison.weights[nearest] * self._ownership(place))[words]
        lemmas = [query.terms.texts[term] for term in np.argsort(-telling, kind="stable")[:12] if telling[term]]
        shown = list(islice(self._spellings.of(lemmas), _MOST_WORDS))
        if shown:
            marks += shown
            yield Message(
                "Shares “{words}” with the document of {day:date}", words=", ".join(shown), day=self._day(nearest)
            )

    def _ownership(self, place: int) -> Array:
        """For each of the letter's terms, the case's share of the documents that have it; 0 where that is slight."""
        comparison = self._comparison
        # Only some of a long case's documents were compared.
        holders = comparison.holders[place] * comparison.case_sizes[place] / comparison.lengths[place]
        shares = holders / (self._query.frequency + 1)
        return np.where(shares >= _TELLING_SHARE, shares, 0)

    def _conflict(self, place: int) -> list[Message]:
        for found in self._references.values():
            view = view_of(found)
            if (
                view in (View.LAND_REGISTER, View.FLAT)
                and self._table[f"reference.{view.name.lower()}.conflict"][place]
            ):
                if view is View.FLAT:
                    return [Message("But the case is about another flat than no. {value}", value=found.value)]
                return [Message("But the case has another land register than {value}", value=found.value)]
        return []

    def _last_active(self, place: int) -> Message:
        return Message("The case was last active on {day:date}", day=self._day(self._comparison.last[place]))

    def _documents(self, place: int) -> Array:
        return np.arange(self._comparison.first[place], self._comparison.last[place] + 1)

    def _day(self, document: int) -> str:
        return date.fromordinal(self._comparison.index.rows["day"][self._comparison.rows[document]]).isoformat()

    def _passage(self, reference: Reference) -> str:
        return self._query.terms.letter.text[reference.start : reference.end] or reference.value

    @cached_property
    def _references(self) -> dict[int, Reference]:
        """By their places among the letter's terms."""
        terms, start = self._query.terms, self._query.span(View.SIGN).start
        first_mention = {found.key: found for found in reversed(terms.references)}
        return {term: first_mention[key] for term, key in enumerate(terms.texts[start:], start) if key in first_mention}


@cache
def _replaced_columns(columns: tuple[str, ...]) -> Array:
    """Which columns to replace: none, then those of each kind of evidence."""
    return np.array([[_evidence_of(column) == kind for column in columns] for kind in (None, *_EVIDENCE)])


def _unseen_reference(reference: Reference) -> Message | None:
    """A new address or NIP is most often just the sender's own."""
    value = reference.value
    return {
        View.LAND_REGISTER: Message("No filed document mentions land register {value}", value=value),
        View.PARCEL: Message("No filed document mentions parcel no. {value}", value=value),
        View.NUMBER: Message("No filed document mentions the number {value}", value=value),
    }.get(view_of(reference))


def _same_reference(reference: Reference, day: str) -> Message:
    value = reference.value
    return {
        View.SIGN: Message("Same sign {value} as the document of {day:date}", value=value, day=day),
        View.NUMBER: Message("Same number {value} as the document of {day:date}", value=value, day=day),
        View.THREAD: Message("Same mail thread as the document of {day:date}", day=day),
        View.LAND_REGISTER: Message("Same land register {value} as the document of {day:date}", value=value, day=day),
        View.PARCEL: Message("Same parcel no. {value} as the document of {day:date}", value=value, day=day),
        View.FLAT: Message("Same flat no. {value} as the document of {day:date}", value=value, day=day),
        View.ADDRESS: Message("Same address, {value}, as the document of {day:date}", value=value, day=day),
        View.NIP: Message("Same NIP {value} as the document of {day:date}", value=value, day=day),
    }[view_of(reference)]
