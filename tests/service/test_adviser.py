import json
import threading
from datetime import UTC, datetime

import pytest

from mtc.engine.engine import Engine
from mtc.engine.types import Letter
from mtc.errors import NotFoundError
from mtc.records import filing, learning
from mtc.records.cases import close_case
from mtc.records.erasure import erase_document
from mtc.records.numbering import NewCase
from mtc.records.suggestions import stored_suggestions
from mtc.records.units import save_unit
from mtc.records.users import create_user
from mtc.service import adviser as adviser_module
from mtc.service.adviser import Adviser
from mtc.service.advising import Advising
from mtc.service.daemon import Daemon
from mtc.service.desk import accept_seen
from mtc.service.pace import Pace
from mtc.service.quality import doubted_filings
from mtc.service.schedule import Trainer
from mtc.store.tables import Direction, Role, State
from tests.service.running import (
    case_id,
    class_of,
    document,
    done,
    file_cases,
    first_case,
    letter,
    mail,
    receive,
    register,
    sign_of,
    tuned,
)
from tests.support import mtc, wait_for


def cases_for(adviser, text, actor=None):
    return [each.case for each in adviser.suggest(Letter(text, datetime(2025, 2, 1, tzinfo=UTC)), actor) if each.case]


def test_the_second_letter_of_a_batch_finds_the_case_that_the_first_opened(any_office):
    file_cases(any_office, range(3))
    adviser = Adviser(any_office)
    first, second = receive(any_office, letter(7, "pierwsze")), receive(any_office, letter(7, "drugie"))
    adviser.advise([first, second])
    opened = filing.open_case(any_office, None, first, NewCase("6730")).case
    assert first_case(any_office, second) != opened.sign
    assert adviser.suggestions_for(None, second)[0].case == opened.sign
    assert first_case(any_office, second) == opened.sign


def test_undos_closures_and_erasures_by_others_are_followed(trained):
    adviser = Adviser(trained)
    undone, erased = receive(trained, letter(70)), receive(trained, letter(71))
    adviser.advise([undone, erased])
    signs = [filing.open_case(trained, None, each, NewCase("6730")).case.sign for each in (undone, erased)]
    assert [cases_for(adviser, letter(case))[0] for case in (70, 71)] == signs
    vague = letter(3).partition("Strony")[2]
    assert sign_of(3) in cases_for(adviser, vague)

    filing.undo(trained, None, undone)
    erase_document(trained, None, erased)
    close_case(trained, None, case_id(trained, 3))
    assert not set(signs) & {*cases_for(adviser, letter(70)), *cases_for(adviser, letter(71))}
    assert sign_of(3) not in cases_for(adviser, vague)


def test_a_unit_clerk_gets_only_the_units_cases_and_documents(office):
    file_cases(office, range(3))
    save_unit(office, None, "OS", "Środowisko")
    clerk = create_user(office, None, login="ola", password="a long enough password", role=Role.CLERK, unit="OS")
    adviser, received = Adviser(office), receive(office, letter(1))
    adviser.advise([received])
    assert cases_for(adviser, letter(1), clerk) == []
    with pytest.raises(NotFoundError):
        adviser.suggestions_for(clerk, received)


def test_a_bulk_accept_files_only_what_was_seen_and_still_is_first(office):
    file_cases(office, range(3))
    adviser = Adviser(office)
    same, changed, taken = (receive(office, letter(case)) for case in range(3))
    adviser.advise([same, changed, taken])
    filing.reject(office, None, taken)
    seen = {same: case_id(office, 0), changed: case_id(office, 0), taken: case_id(office, 2), 10**30: 1}
    result = accept_seen(adviser, None, seen)
    assert (result.filed, result.left) == ([same], [changed, taken, 10**30])
    assert [each.state for each in mail(office)] == [State.FILED, State.WAITING, State.REJECTED]


def test_a_bulk_accept_opens_one_case_for_two_letters_that_were_both_new(office):
    file_cases(office, range(3))
    adviser = Adviser(office)
    made = adviser.advise([receive(office, f"Skarga na hałas z dyskoteki Kometa, pismo {n}") for n in (1, 2)])
    first, second = made
    result = accept_seen(adviser, None, {key: (each[0].outcome, each[0].category) for key, each in made.items()})
    assert (result.filed, result.left) == ([first], [second])


def test_a_letter_that_breaks_the_engine_reaches_a_clerk_all_the_same(office, monkeypatch):
    received = receive(office, letter(1))
    monkeypatch.setattr(Engine, "suggest", lambda *_: 1 / 0)
    Advising(Adviser(office), Pace()).step()
    assert document(office, received).state == State.WAITING
    assert stored_suggestions(office, None, received).suggestions == []


def test_clerks_can_open_documents_while_a_long_history_is_indexed(office, monkeypatch):
    file_cases(office, range(2))
    Adviser(office).advise([received := receive(office, letter(1))])
    adviser, may_go_on, put = Adviser(office), threading.Event(), Engine.put
    monkeypatch.setattr(adviser_module, "_LONG_INDEXING_SECONDS", 0)
    monkeypatch.setattr(adviser_module, "_PAGE_WAIT", 0.01)
    monkeypatch.setattr(Engine, "put", lambda engine, each: (engine.size and may_go_on.wait(), put(engine, each)))
    indexing = threading.Thread(target=adviser.catch_up, daemon=True)
    indexing.start()
    assert "being indexed" in str(wait_for(lambda: adviser.problem))
    assert adviser.suggestions_for(None, received) == []
    may_go_on.set()
    indexing.join()
    assert adviser.suggestions_for(None, received)[0].case == sign_of(1)
    assert adviser.problem is None


def test_the_queue_is_renewed_once_the_clerks_pause_and_only_where_it_is_outdated(office, monkeypatch):
    monkeypatch.setattr("mtc.service.advising._QUIET_SECONDS", 0)
    file_cases(office, range(2))
    first, second = receive(office, letter(7, "pierwsze")), receive(office, letter(7, "drugie"))
    asked, suggest = [], Engine.suggest
    monkeypatch.setattr(Engine, "suggest", lambda engine, each: (asked.append(each.text), suggest(engine, each))[1])
    advising = Advising(Adviser(office), Pace())
    for _ in range(3):
        advising.step()
    assert len(asked) == 2
    opened = filing.open_case(office, None, first, NewCase("6730")).case
    for _ in range(3):
        advising.step()
    assert (len(asked), first_case(office, second)) == (3, opened.sign)


def test_clerks_are_shown_what_mtc_evaluate_measures(trained, monkeypatch, tmp_path):
    """The model's 90 documents are the 70% that the evaluation trains on, and the mail is the rest."""
    monkeypatch.setattr(Trainer, "_is_due", lambda *_: False)
    cases = [case for start in range(24, 37) for case in (start, start + 1, start - 20)]
    case_ids, shown = {case: case_id(trained, case) for case in cases}, []
    with Daemon(trained) as daemon:
        letters = [register(trained, "pismo.txt", letter(case, f"nr {place}")) for place, case in enumerate(cases)]
        daemon.wake()
        done(trained, len(cases))
        for received, case in zip(letters, cases, strict=True):
            shown.append([each.public("pl") for each in daemon.adviser.suggestions_for(None, received)])
            if case_ids[case]:
                filing.file_in_case(trained, None, received, case_ids[case])
            else:
                case_ids[case] = filing.open_case(trained, None, received, NewCase(class_of(case), unit="GN")).case.id
    mtc("evaluate", "--predictions", tmp_path / "measured.jsonl", home=trained.settings.home)
    measured = [json.loads(line)["suggestions"] for line in (tmp_path / "measured.jsonl").read_text().splitlines()]
    assert measured == shown
    assert {suggestions[0]["case"] is None for suggestions in shown} == {True, False}
    assert all(suggestions[0]["calibrated"] for suggestions in shown)


def advise_all(office, **settings):
    adviser = Adviser(tuned(office, **settings))
    Advising(adviser, Pace()).step()
    return adviser


def test_automatic_filing_joins_open_cases_only_and_teaches_nothing_until_confirmed(trained, monkeypatch):
    monkeypatch.setattr(Engine, "automatic_threshold", lambda *_: 0.5)
    close_case(trained, None, case_id(trained, 27))
    follow_up = receive(trained, f"Dotyczy sprawy {sign_of(29)}. {letter(29)}")
    receive(trained, letter(500))
    receive(trained, f"Dotyczy sprawy {sign_of(27)}. {letter(27)}")
    receive(trained, f"Dotyczy sprawy {sign_of(28)}. {letter(28)}", direction=Direction.OUTGOING)
    decisions = learning.count_decisions(trained)
    adviser = advise_all(trained, auto_file_error=0.3, auto_file_sample=0)
    assert "automatically from a probability" in str(adviser.automatic_filing())
    assert [each.state for each in mail(trained)] == [State.AUTOMATIC, *[State.WAITING] * 3]
    assert learning.count_decisions(trained) == decisions
    assert filing.undo(trained, None, follow_up).state == State.WAITING


@pytest.mark.parametrize(
    ("settings", "words", "state"),
    [
        ({}, "is off", State.WAITING),
        ({"auto_file_error": 0.001}, "do not yet show", State.WAITING),
        ({"auto_file_error": 0.3, "auto_file_sample": 1}, "from a probability", State.WAITING),
        ({"auto_file_error": 0.3, "auto_file_sample": 0}, "from a probability", State.AUTOMATIC),
    ],
)
def test_a_sure_letter_is_filed_only_on_request_on_evidence_and_outside_the_sample(trained, settings, words, state):
    received = receive(trained, letter(29))
    assert words in str(advise_all(trained, **settings).automatic_filing())
    assert document(trained, received).state == state


def test_a_filing_against_a_sure_suggestion_is_doubted_until_it_is_put_right(trained):
    received = receive(trained, f"Dotyczy sprawy {sign_of(29)}. {letter(29)}")
    advise_all(trained)
    filing.file_in_case(trained, None, received, case_id(trained, 5))
    [doubt] = doubted_filings(trained, None)
    assert (doubt.document.id, doubt.filed_in.sign, doubt.suggested.sign) == (received, sign_of(5), sign_of(29))
    filing.undo(trained, None, received)
    assert doubted_filings(trained, None) == []


def test_the_suggest_command_answers_for_files_and_corpus_lines_and_stores_nothing(trained, tmp_path):
    (tmp_path / "a.txt").write_text(letter(28))
    (tmp_path / "empty.txt").touch()
    (tmp_path / "lines.jsonl").write_text(json.dumps({"id": "x1", "text": letter(29)}))
    names = [tmp_path / name for name in ("a.txt", "lines.jsonl", "empty.txt")]
    file, line, empty = map(
        json.loads, mtc("suggest", *names, "--json", home=trained.settings.home).stdout.splitlines()
    )
    assert (file["file"], line["id"], empty["suggestions"]) == (str(names[0]), "x1", [])
    assert [next(filter(None, (s["case"] for s in each["suggestions"]))) for each in (file, line)] == [
        sign_of(28),
        sign_of(29),
    ]
    assert empty["problem"]
    assert mail(trained) == []
