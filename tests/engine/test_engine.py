from dataclasses import replace
from datetime import timedelta

import pytest

from mtc.engine.engine import Engine, EngineOptions
from mtc.engine.training import train
from mtc.engine.types import CaseFacts, Decision, History, Letter, Suggestion
from tests.engine.histories import LATER, PLAN, START, answers, asking, facts_of, filed, history, reasons
from tests.service.running import class_of, letter, sign_of


def file_in(engine, case, text, **fields):
    engine.put(Decision(10_000 + engine.size, Letter(text, LATER, **fields), class_of(case), (case + 1,)))


def test_a_follow_up_finds_its_case_and_a_stranger_opens_one(engine):
    assert engine.suggest(asking(letter(58)))[0].case == sign_of(58)
    first = engine.suggest(asking(letter(301, "wszczynające")))[0]
    assert (first.case, first.category, first.unit, first.outcome) == (None, class_of(301), "GN", "new_case")


def test_exactly_one_answer_is_no_case_and_the_likeliest_comes_first(engine):
    suggestions = engine.suggest(asking(letter(58)))
    probabilities = [each.probability for each in suggestions]
    assert [each.case for each in suggestions].count(None) == 1
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) <= 1.000001
    assert [Suggestion.from_json(each.to_json()) for each in suggestions] == suggestions


def test_only_a_trained_engine_claims_calibration(trained):
    assert trained.suggest(asking(letter(58)))[0].calibrated
    assert not filed(history(60)).suggest(asking(letter(58)))[0].calibrated
    assert not train(history(4), EngineOptions()).is_calibrated


def test_a_filing_counts_at_once_and_its_undoing_too(engine):
    before = answers(engine.suggest(asking(letter(300))))
    engine.put_case(facts_of(300))
    engine.put(Decision(999, Letter(letter(300, "wszczynające"), START + timedelta(days=26)), class_of(300), (301,)))
    assert engine.suggest(asking(letter(300)))[0].case == sign_of(300)
    engine.remove(999)
    assert answers(engine.suggest(asking(letter(300)))) == before


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("written", ["GN.6730.2.2025", "GN. 6730.2.2025.AK", "gn.6730.2.2025", "GN.6730.2.3.2025"])
def test_a_quoted_sign_wins_against_all_other_evidence(engine, written, is_open):
    engine.put_case(facts_of(1, is_open=is_open))
    first = engine.suggest(asking(f"Wasz znak: {written}\n{letter(58)}"))[0]
    assert first.case == "GN.6730.2.2025"
    assert reasons(first)[0].startswith("Quotes the case's sign")


def test_the_sign_of_a_merged_case_leads_to_its_successor(engine):
    engine.put_case(facts_of(1, is_open=False, successor=5))
    assert engine.suggest(asking(f"Dotyczy sprawy {sign_of(1)}"))[0].case == sign_of(4)


def test_a_closed_case_is_not_offered_for_its_wording(engine):
    engine.put_case(facts_of(58, is_open=False))
    assert sign_of(58) not in [each.case for each in engine.suggest(asking(letter(58)))]


def test_a_senders_own_sign_links_that_senders_later_letters(engine):
    file_in(engine, 20, "Nasz znak: ST/OM/117/2026\nPrzesyłamy mapę.", sender="Światłowody SA")
    first = engine.suggest(asking("Nasz znak: ST/OM/117/2026\nZmieniamy termin robót.", sender="Światłowody SA"))[0]
    assert first.case == sign_of(20)
    assert "ST/OM/117/2026" in reasons(first)[0]


def test_a_reply_follows_its_mail_thread(engine):
    file_in(engine, 20, "Przesyłamy mapę.", references=("thread:abc@example.org",))
    first = engine.suggest(asking("Dziękuję.", references=("thread:def@example.org", "thread:abc@example.org")))[0]
    assert first.case == sign_of(20)


def test_reasons_quote_the_shared_reference_and_mark_it(engine):
    file_in(engine, 58, f"{letter(58)} Księga wieczysta JG1K/00018134/6.")
    first = engine.suggest(asking(f"{letter(58)} KW nr JG1K/00018134/6."))[0]
    assert "Same land register JG1K/00018134/6 as the document of 2 March 2025" in reasons(first)
    assert "JG1K/00018134/6" in first.marks


def test_the_offices_own_address_is_no_reason():
    past = history(60)
    letterhead = "Urząd Gminy, ul. Ratuszowa 1\n"
    decisions = [
        replace(each, letter=replace(each.letter, text=letterhead + each.letter.text)) for each in past.decisions
    ]
    first = filed(replace(past, decisions=decisions)).suggest(asking(letterhead + letter(58)))[0]
    assert first.case == sign_of(58)
    assert "Ratusz" not in " ".join(reasons(first))


def test_a_unit_is_offered_only_its_own_cases(engine):
    engine.put_case(facts_of(57, unit="OS"))
    suggestions = engine.suggest(asking(f"{sign_of(58)} {letter(58)}"), units=["OS"])
    assert {each.case for each in suggestions} == {None, sign_of(57)}


def test_a_class_whose_documents_form_no_case_says_so(engine):
    for number in range(12):
        engine.put(Decision(900 + number, Letter(f"Faktura VAT {number}, do zapłaty brutto", LATER), "3220", ()))
    first = engine.suggest(asking("Faktura VAT 77, do zapłaty brutto"))[0]
    assert (first.case, first.category, first.outcome) == (None, "3220", "class_only")


def test_an_empty_office_suggests_a_class_by_its_title():
    [only] = Engine.empty(EngineOptions(), PLAN).suggest(asking("Proszę o zgodę na usunięcie drzew."))
    assert (only.case, only.category) == (None, "6131")


def test_an_office_without_even_a_plan_answers_new_case():
    assert answers(Engine.empty(EngineOptions()).suggest(asking(""))) == [(None, None, 1)]


def test_the_second_letter_ever_finds_the_case_of_the_first():
    engine = Engine.empty(EngineOptions(), PLAN)
    engine.put_case(facts_of(0))
    file_in(engine, 0, letter(0, "wszczynające"))
    assert engine.suggest(asking(letter(0)))[0].case == sign_of(0)
    assert engine.suggest(asking(letter(1)))[0].case is None


def _odd_history(size, case_of, text_of):
    decisions = [
        Decision(number, Letter(text_of(number), START + timedelta(hours=number)), "1", (case_of(number),))
        for number in range(size)
    ]
    cases = [CaseFacts(case, f"S{case}", "1") for case in dict.fromkeys(map(case_of, range(size)))]
    return History([], cases, decisions, size)


@pytest.mark.parametrize(
    ("past", "expected"),
    [
        (_odd_history(0, int, str), None),
        (_odd_history(2000, lambda _: 1, lambda number: letter(0, str(number))), "S1"),
        (_odd_history(150, lambda number: number + 1, lambda number: letter(3 * number + 3)), None),
        (_odd_history(150, lambda number: number // 3 + 1, lambda _: ""), None),
    ],
    ids=["nothing", "one long case", "one-document cases", "empty texts"],
)
def test_odd_histories_train_and_answer(past, expected):
    engine = train(past, EngineOptions())
    assert engine.suggest(asking(letter(0)))[0].case == expected
    assert all(0 <= each.probability <= 1 for each in engine.suggest(asking("")))
