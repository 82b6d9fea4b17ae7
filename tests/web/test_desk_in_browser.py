"""The review page in Chromium."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from mtc.records import browsing, documents, filing, queue
from mtc.store.tables import Direction, State
from tests.service.test_demo import running_demo
from tests.support import wait_for
from tests.web.busy_office import MATTERS, PASSWORD, deliver

OWN_MATTERS = [matter for matter in MATTERS if matter.unit == "OS"]


def state_of(site, document_id):
    return documents.get_document(site.office, None, document_id).state


def signs_of(site, document_id):
    return [case.sign for case in documents.document_view(site.office, None, document_id).cases]


def at_document(tab, document_id):
    expect(tab).to_have_url(re.compile(rf"/documents/{document_id}$"))
    expect(tab.locator("body")).not_to_have_attribute("aria-busy", "true")


def type_keys(tab, text):
    """Playwright would insert a tab character as text."""
    for place, run in enumerate(text.split("\t")):
        if place:
            tab.keyboard.press("Tab")
        tab.keyboard.type(run)


def hold(tab, pattern):
    """The list in which matching requests wait. Chromium is sure to intercept only for a page loaded afterwards."""
    held = []
    tab.route(pattern, lambda route: held.append(route))
    tab.reload()
    return held


def register(tab, address):
    text = tab.request.get(address, params={"form": "csv"}).body().decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=";"))


@pytest.fixture
def desk(site, browse):
    """The registry clerk, at the first waiting letter."""
    tab = browse(site, "registry")
    tab.goto(f"/documents/{site.documents['waiting']}")
    return tab


def test_a_letter_copied_into_the_demos_inbox_is_suggested_accepted_and_found_in_its_case(tmp_path, browse):
    with running_demo(tmp_path) as printed:
        tab = browse(printed["Address"])
        tab.goto("/")
        tab.get_by_label("Login").fill(printed["Login"])
        tab.get_by_label("Hasło").fill(printed["Password"])
        tab.keyboard.press("Enter")
        expect(tab.locator("h1")).to_have_text("Poczta")

        letter = "Znak sprawy: OŚ.6131.4.2026\n\nDotyczy: Termin nasadzeń\n\nKlony zastąpimy lipami w kwietniu.\n"
        (tmp_path / "inbox" / "nasadzenia.txt").write_text(letter, encoding="utf-8")
        tab.get_by_role("link", name="Termin nasadzeń").click()
        first = tab.locator(".suggestion").first
        expect(first).to_contain_text("OŚ.6131.4.2026")
        expect(first.locator(".reasons li").first).to_contain_text("znak")
        expect(tab.locator("mark", has_text="OŚ.6131.4.2026")).to_be_visible()

        first.get_by_role("button", name="Dołącz").click()
        tab.get_by_role("link", name="Pokaż sprawę").click()
        expect(tab.locator(".timeline > li").last).to_contain_text("Termin nasadzeń")
        tab.close()


def test_twenty_letters_are_filed_with_one_key_each(site, browse):
    site.daemon.start()
    clerk, matters = site.user("os"), OWN_MATTERS * 2
    titles = [f"Pismo numer {number} o dębie" for number in range(20)]
    ids = [deliver(site.daemon, "list.txt", m.letter(title), clerk) for m, title in zip(matters, titles, strict=True)]

    tab = browse(site)
    tab.goto("/")
    expect(tab.get_by_label("Login")).to_be_focused()
    type_keys(tab, f"os\t{PASSWORD}\n")
    expect(tab.locator("h1")).to_have_text("Mail")
    expect(tab.locator("body")).not_to_have_attribute("aria-busy", "true")
    tab.keyboard.press("Enter")
    for document_id in ids:
        at_document(tab, document_id)
        tab.keyboard.press("Enter")
    expect(tab.get_by_text("The desk is clear")).to_be_visible()

    incoming = {row[2]: row for row in register(tab, "/registers/incoming") if len(row) > 7}
    assert [incoming[title][7] for title in titles] == [matter.sign for matter in matters]
    assert len({incoming[title][0] for title in titles}) == 20
    listed = [row[1] for row in register(tab, "/registers/cases?year=2020&form=csv") if row and row[0].isdigit()]
    assert listed == [matter.sign for matter in OWN_MATTERS]
    for place, matter in enumerate(OWN_MATTERS):
        case = browsing.find_case(site.office, None, matter.sign)
        assert [document.id for document in browsing.case_documents(site.office, None, case.id)][4:] == ids[place::10]
        record = register(tab, f"/cases/{case.id}/record")
        filed = [row[5] for row in record if len(row) > 5 and row[2:4] == ["Ewa Os", "Inspektor"] and "Filed" in row[4]]
        assert filed == [incoming[title][0] for title in titles[place::10]]
    tab.goto(f"/cases/{case.id}")
    expect(tab.locator(".timeline > li").last).to_contain_text(titles[-1])


def test_a_key_typed_ahead_decides_nothing_and_says_so(site, desk):
    held, before = hold(desk, "**/file"), queue.count_queue(site.office, None, queue.QueueFilter())
    for key in ("Enter", "Enter", "2", "x"):
        desk.keyboard.press(key)
    expect(desk.locator("#alerts")).to_contain_text("Not done")
    (request,) = held
    request.continue_()
    at_document(desk, site.documents["pdf"])
    expect(desk.locator("#alerts")).to_contain_text("Not done")
    assert queue.count_queue(site.office, None, queue.QueueFilter()) == before - 1


def test_a_digit_takes_the_suggestion_in_that_place(site, desk):
    other = desk.locator(".suggestion:not(.no-case)").nth(1)
    sign = other.locator("a.sign").inner_text()
    desk.keyboard.press(other.get_attribute("data-rank"))
    at_document(desk, site.documents["pdf"])
    assert signs_of(site, site.documents["waiting"]) == [sign] != [MATTERS[0].sign]


def test_undo_typed_ahead_waits_its_turn(site, desk):
    desk.keyboard.press("Enter")
    desk.keyboard.press("u")
    expect(desk.locator("#notices")).to_contain_text("Undone")
    at_document(desk, site.documents["waiting"])
    assert state_of(site, site.documents["waiting"]) == State.WAITING


def test_a_held_key_and_a_double_click_count_once(site, desk):
    desk.keyboard.down("Enter")
    at_document(desk, site.documents["pdf"])
    desk.keyboard.down("Enter")
    desk.keyboard.up("Enter")
    button = desk.locator(".suggestion button").first
    button.dispatch_event("click", {"detail": 2})
    desk.keyboard.press("j")
    at_document(desk, site.documents["mail"])
    assert state_of(site, site.documents["pdf"]) == State.WAITING


def test_the_other_keys_open_find_classify_correct_and_reject(site, desk):
    waiting, pdf, mail = (site.documents[name] for name in ("waiting", "pdf", "mail"))
    desk.keyboard.type("eNowy tytuł\n")
    expect(desk.locator("h1")).to_have_text("Nowy tytuł")
    type_keys(desk, "nLipa przy szkole\tusuwanie drzew\n")
    expect(desk.get_by_role("combobox", name="JRWA class")).to_have_value("6131 Usuwanie drzew")
    desk.keyboard.press("Enter")
    at_document(desk, pdf)
    assert signs_of(site, waiting) == [f"OS.6131.1.{site.office.today().year}"]

    expect(desk.locator("img.paper").first).to_have_js_property("naturalWidth", 1200)
    desk.keyboard.press("t")
    expect(desk.locator(".letter-text mark", has_text="GN.6840.1.2020").first).to_be_visible()
    desk.keyboard.type("fos.6131.7.2020\n")
    at_document(desk, mail)
    assert signs_of(site, pdf) == ["OS.6131.7.2020"]

    desk.keyboard.press("a")
    expect(desk.locator(".letter-text")).to_have_text("Mapa gruntu")
    assert desk.title() != "ran"
    desk.keyboard.type("c3220\n")
    expect(desk.get_by_role("combobox", name="JRWA class")).to_have_value("3220 Dowody księgowe")
    desk.keyboard.press("Enter")
    expect(desk.locator("#notices")).to_contain_text("3220")
    following = int(desk.url.rpartition("/")[2])
    desk.keyboard.press("x")
    expect(desk.locator("#notices")).to_contain_text("Set aside")
    assert (state_of(site, mail), state_of(site, following)) == (State.CLASS_ONLY, State.REJECTED)


def test_enter_typed_ahead_of_several_matches_chooses_none(site, desk):
    held = hold(desk, "**/pick/**")
    desk.keyboard.press("f")
    desk.keyboard.insert_text("wniosek")
    desk.keyboard.press("Enter")
    wait_for(lambda: desk.title() and held)[0].continue_()
    expect(desk.get_by_text("Several match")).to_be_visible()
    assert state_of(site, site.documents["waiting"]) == State.WAITING


def test_the_second_clerk_on_a_document_is_told(site, desk):
    letter = site.documents["waiting"]
    desk.route("**/rail*", lambda route: route.abort())
    desk.reload()
    filing.file_in_case(site.office, site.user("gn"), letter, site.cases["successor"])
    desk.keyboard.press("Enter")
    expect(desk.locator("#alerts")).to_contain_text("Ewa Gn")
    expect(desk.locator("#question")).to_have_text("In the case file")
    assert len(signs_of(site, letter)) == 1


def test_a_clerk_who_is_still_reading_is_told_without_pressing_a_key(site, desk):
    filing.reject(site.office, site.user("gn"), site.documents["waiting"])
    expect(desk.locator("#progress")).to_contain_text("Ewa Gn")
    expect(desk.locator(".suggestion").first).to_be_hidden()
    expect(desk.locator("#sections [aria-current]")).to_contain_text("Mail")
    desk.keyboard.press("Enter")
    expect(desk.locator("#question")).to_have_text("Not for registration")


def test_a_long_letter_is_scrolled_enlarged_and_not_covered_by_a_form(site, desk):
    desk.keyboard.press("j")
    at_document(desk, site.documents["pdf"])
    pane, image = desk.locator(".papers"), desk.locator("img.paper").first
    desk.keyboard.press("PageDown")
    assert pane.evaluate("pane => pane.scrollTop") > 300
    narrow = image.bounding_box()
    desk.keyboard.press("z")
    assert image.bounding_box()["width"] > 1.3 * narrow["width"]
    desk.keyboard.type("ze")
    assert desk.locator("#correct").bounding_box()["x"] > narrow["x"] + narrow["width"]


def test_skipping_and_going_back_decide_nothing(site, desk):
    for key, name in (("j", "pdf"), ("j", "mail"), ("k", "pdf"), ("k", "waiting")):
        desk.keyboard.press(key)
        at_document(desk, site.documents[name])
        assert state_of(site, site.documents[name]) == State.WAITING


def test_a_refused_form_keeps_what_was_typed(desk):
    type_keys(desk, "nMój tytuł\tżadna taka")
    desk.get_by_role("button", name="Open it and file").click()
    expect(desk.get_by_text("Choose a class from the list.")).to_be_visible()
    expect(desk.get_by_label("Title of the case")).to_have_value("Mój tytuł")


def test_the_keys_can_be_turned_off(site, desk):
    desk.keyboard.press("?")
    desk.get_by_role("button", name="Turn the keys off").click()
    expect(desk.locator("#notices")).to_contain_text("saved")
    desk.keyboard.type("1x\n")
    desk.get_by_role("link", name="Skip", exact=True).click()
    at_document(desk, site.documents["pdf"])
    assert state_of(site, site.documents["waiting"]) == State.WAITING


def test_a_dropped_outgoing_letter_gets_no_rpw_number_and_appears_by_itself(site, browse):
    site.daemon.start()
    tab = browse(site, "os")
    tab.goto("/")
    dropped = tab.evaluate_handle(
        "text => { const drop = new DataTransfer(); drop.items.add(new File([text], 'list.txt')); return drop }",
        OWN_MATTERS[0].letter("Wezwanie do uzupełnienia"),
    )
    tab.dispatch_event("main", "drop", {"dataTransfer": dropped})
    tab.get_by_label("Outgoing letters").check()
    tab.get_by_role("button", name="Add to the queue").click()
    expect(tab.locator("#queue")).to_contain_text(OWN_MATTERS[0].sign)
    (item,) = queue.list_queue(site.office, site.user("os")).items
    assert (item.document.direction, item.document.rpw) == (Direction.OUTGOING, None)


@pytest.mark.parametrize("site", [{"max_file_megabytes": 1}], indirect=True)
def test_too_large_a_file_is_refused_before_it_is_sent(desk):
    desk.route("**/upload", lambda route: route.abort())
    desk.goto("/")
    desk.get_by_role("button", name="Add files").click()
    desk.locator("[type=file]").set_input_files({"name": "a.pdf", "mimeType": "", "buffer": bytes(2**20 + 1)})
    desk.get_by_role("button", name="Add to the queue").click()
    expect(desk.locator("#upload")).to_contain_text("the limit is 1 MB")


def test_only_the_ticked_idle_cases_are_closed(site, browse):
    tab = browse(site, "os")
    tab.goto("/cases/idle")
    tab.get_by_label("Tick all").uncheck()
    tab.get_by_label(OWN_MATTERS[1].sign).check()
    tab.get_by_role("button", name="Close the ticked cases").click()
    expect(tab.locator("#notices")).to_contain_text("Cases closed: 1.")
    assert not browsing.find_case(site.office, None, OWN_MATTERS[1].sign).is_open


def test_a_document_is_moved_from_the_cases_page(site, browse):
    tab = browse(site, "gn")
    tab.goto(f"/cases/{site.cases['open']}")
    entry = tab.locator(".timeline > li", has_text="Pismo filed")
    entry.locator("summary").click()
    entry.get_by_role("button", name="Move to another case").click()
    tab.keyboard.type("GN.6840.3.2020")
    expect(tab.get_by_role("option")).to_have_text([re.compile("GN.6840.3.2020")])
    tab.get_by_role("option").click()
    tab.get_by_role("button", name="Move", exact=True).click()
    expect(entry).to_have_count(0)
    assert signs_of(site, site.documents["filed"]) == ["GN.6840.3.2020"]
