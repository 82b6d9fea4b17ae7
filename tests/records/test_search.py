from datetime import date

from mtc.records.cases import close_case
from mtc.records.corrections import add_note, correct_document
from mtc.records.search import SearchFilter, search_cases, search_classes, search_documents
from mtc.store.tables import Direction


def found(hall, query, **within):
    return [hit.document.id for hit in search_documents(hall.office, None, query, SearchFilter(**within)).items]


def test_words_are_found_in_any_form_and_without_diacritics(hall):
    plot = hall.letter(text="Wnoszę o sprzedaż działki położonej w Łodzi.", sender="Józef Żółwiński")
    trees = hall.letter(text="Proszę o zgodę na usunięcie drzew z działek gminnych.")
    expected = {
        **dict.fromkeys(("dzialka", "DZIAŁKA", "działkami", "dzialce", "dział\u00adka"), (trees, plot)),
        **dict.fromkeys(("sprzedazy dzialek", "lodz", "Zolwinskiego", "polozona", "w sprzedaz\u0307y"), (plot,)),
        **dict.fromkeys(("drzewo", "usunięcia drzewa"), (trees,)),
        **dict.fromkeys(("sprzedaż drzew", "dział", ""), ()),
    }

    assert {query: tuple(found(hall, query)) for query in expected} == expected


def test_signs_and_parcels_are_found_however_they_are_spaced(hall):
    wanted = hall.letter(text="Znak: GN. 6840 .12. 2026.AB, dz. nr 118/4")
    hall.letter(text="Znak: GN.6840.4.2026, lokal 12, dz. nr 4/118")
    padded = hall.letter(text="WRN 0050.08.2024")
    queries = ("GN.6840.12.2026", "gn 6840 12 2026", "GN6840.012.2026", "GN/6840/12/2026", "6840.12", "118 / 4")

    assert {query: found(hall, query) for query in queries} == {query: [wanted] for query in queries}
    assert found(hall, "WRN.0050.8.2024") == found(hall, "0050.08") == found(hall, "0050") == [padded]
    assert found(hall, "RPW/1/2026") == [wanted]


def test_a_query_is_never_syntax(hall):
    document = hall.letter(text="wycena and not operat")

    for query in ('"wycena', "wycena*", "wycena AND NOT operat", "(wycena:operat)", "wycena' & !operat", "wycena\0\\"):
        assert found(hall, query) == [document]
    for query in ('"', "*", "%", "\0", "x" * 10_000, "½ ﷺ ² ǅ", "ﾞ", "\ud800"):
        assert found(hall, query) == search_cases(hall.office, None, query) == []


def test_filters_narrow_and_pages_follow_on(hall):
    hall.open(sale := hall.letter("opłata", day="2026-01-31"))
    hall.open(felling := hall.letter("opłata", day="2026-02-01"), "6131", unit="OŚ")
    reply = hall.letter("opłata", day="2026-03-01", direction=Direction.OUTGOING)

    assert found(hall, "oplata", class_symbol="68") == found(hall, "oplata", unit="GN") == [sale]
    assert found(hall, "oplata", direction=Direction.OUTGOING) == [reply]
    assert found(hall, "oplata", since=date(2026, 2, 1), until=date(2026, 2, 1)) == [felling]
    assert found(hall, "oplata", since=date(2027, 1, 1)) == []
    first = search_documents(hall.office, None, "oplata", size=2)
    rest = search_documents(hall.office, None, "oplata", before=first.next_before, size=2)
    assert ([hit.document.id for hit in first.items + rest.items], rest.next_before) == ([reply, felling, sale], None)


def test_a_snippet_marks_what_was_found(sqlite_hall):
    sqlite_hall.letter(text="Wstęp bez znaczenia. " * 50 + "Cena działki (brutto) wzrosła." + " Dalszy ciąg." * 50)

    (hit,) = search_documents(sqlite_hall.office, None, "dzialka ceny").items

    assert [text for text, is_marked in hit.snippet if is_marked] == ["Cena", "działki"]
    assert sum(len(text) for text, _ in hit.snippet) < 250


def test_corrections_and_notes_are_found_at_once(hall):
    case = hall.open(document := hall.letter(sender="Kowalski"))
    correct_document(hall.office, None, document, sender="Nowicki")
    note = add_note(hall.office, None, case.id, "Rozmowa\nUstalono termin oględzin.")

    assert [found(hall, query) for query in ("Kowalski", "Nowicki", "ogledziny")] == [[], [document], [note.id]]


def test_cases_are_found_as_one_types_the_open_ones_first(hall):
    meadow, closed = hall.case("Sprzedaż łąki", "Operat szacunkowy"), hall.case("Sprzedaż lokalu")
    close_case(hall.office, None, closed.id)
    expected = {
        **{query: [meadow.id, closed.id] for query in ("sprz", "GN.684", "gn.6840.")},
        **{query: [meadow.id] for query in ("sprzedaz lak", "GN.6840.1", "operatu")},
        "gn 6840 2 2026": [closed.id],
    }

    assert {query: [case.id for case in search_cases(hall.office, None, query)] for query in expected} == expected


def test_classes_are_found_by_symbol_title_and_notes(sqlite_hall):
    expected = {"6": ["6131", "6840"], "drze": ["6131"], "faktura": ["3220"], "gospodarka": ["6840"], "kot": []}

    assert {q: [each.symbol for each in search_classes(sqlite_hall.office, q)] for q in expected} == expected
