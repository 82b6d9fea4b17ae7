"""The index is a function of what is filed now, however it came to be."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mtc.engine import term_store, terms
from mtc.engine.assessor import Assessor
from mtc.engine.engine import Engine
from mtc.engine.index import Index
from mtc.engine.query import inverse_frequency
from mtc.engine.study import with_terms
from mtc.engine.terms import extract_terms
from mtc.text.analysis import analyzer_for
from tests.engine.histories import PLAN, answers, asking, filed, history
from tests.service.running import class_of, letter

PAST = history(6)
DOCUMENTS = st.integers(0, PAST.size - 1)
STEPS = st.lists(st.tuples(st.sampled_from(["file", "move", "undo", "snapshot"]), DOCUMENTS), max_size=30)


def _through_a_snapshot(engine):
    index = Index.from_arrays(engine.assessor.index.to_arrays())
    return Engine(Assessor(engine.assessor.options, index, PLAN, {}), {})


@settings(max_examples=30)
@given(STEPS)
def test_any_filings_moves_and_undos_leave_what_a_fresh_index_would_have(steps):
    engine, standing = filed(replace(PAST, decisions=[])), {}
    for action, document in steps:
        if action == "snapshot":
            engine = _through_a_snapshot(engine)
        elif action == "undo":
            standing.pop(document, None)
            engine.remove(document)
        else:
            decision = PAST.decisions[document]
            standing[document] = decision if action == "file" else replace(decision, category=class_of(0), cases=(1,))
            engine.put(standing[document])

    fresh = filed(replace(PAST, decisions=[standing[document] for document in sorted(standing)]))
    assert engine.size == len(standing)
    for case in (0, 4):
        assert answers(engine.suggest(asking(letter(case)))) == answers(fresh.suggest(asking(letter(case))))


def test_documents_put_in_bulk_count_as_those_put_one_by_one(monkeypatch):
    monkeypatch.setattr(term_store, "_ROWS_AT_ONCE", 4)
    engine = filed(replace(PAST, decisions=PAST.decisions[:3]))
    engine.assessor.index.put_all(with_terms(PAST.decisions[3:-2], "pl"))
    for decision in PAST.decisions[-3:]:
        engine.put(decision)
    assert answers(engine.suggest(asking(letter(4)))) == answers(filed(PAST).suggest(asking(letter(4))))


def test_terms_of_different_views_do_not_share_keys():
    years = " ".join(map(str, range(1990, 2040)))
    keys = extract_terms(asking(years, title=years), analyzer_for("pl")).keys
    assert len(set(keys.tolist())) == len(keys)


def test_terms_that_share_a_key_keep_a_positive_weight(monkeypatch):
    monkeypatch.setattr(terms, "_PAIR_KEYS", 1)
    index = filed(PAST).assessor.index
    assert index.terms.frequency.max() > 2 * PAST.size
    assert inverse_frequency(index, np.arange(len(index.terms.frequency))).min() > 0


def test_a_late_arrival_takes_its_place_by_date():
    index = filed(replace(PAST, decisions=PAST.decisions[::-1])).assessor.index
    for rows in index.members.values():
        assert len(rows) == 3
        assert sorted(index.seconds(rows)) == list(index.seconds(rows))
