"""What the pages' forms do, and what the pages then show."""

import html
import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from openpyxl import load_workbook

from mtc.records import browsing, documents, queue, users
from mtc.service import desk
from mtc.store.tables import Direction, State
from mtc.web.pages.sheet import sheet_of
from tests.support import wait_for
from tests.web.busy_office import MATTERS, PASSWORD, deliver


def text_of(answer):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", answer.raise_for_status().text)).split())


def view(site, document_id):
    return documents.document_view(site.office, None, document_id)


def case_of(site, matter):
    return browsing.find_case(site.office, None, matter.sign)


def test_the_sure_ones_are_filed_at_once_unless_they_changed(site):
    client, waiting, pdf = site.client("gn"), site.documents["waiting"], site.documents["pdf"]
    listed = re.findall(r"name=\"seen\" value='(.*?)'", client.get("/mail/sure").text)
    seen = f"[{waiting}, {site.cases['open']}]"
    assert seen in listed
    page = text_of(client.send_form("/mail/sure", seen=[seen, f"[{pdf}, {site.cases['successor']}]"]))
    assert re.search(r"Documents filed: 1\. Left out.*: 1\.", page)
    assert [view(site, each).document.state for each in (waiting, pdf)] == [State.FILED, State.WAITING]


@pytest.mark.parametrize(
    ("name", "step", "state"),
    [
        ("unreadable", "read-again", State.PENDING),
        ("repeat", "separate", State.PENDING),
        ("repeat", "reject", State.REJECTED),
        ("automatic", "confirm", State.FILED),
        ("automatic", "undo", State.WAITING),
        ("rejected", "undo", State.WAITING),
    ],
)
def test_each_tray_lists_its_documents_and_offers_a_next_step(site, name, step, state):
    client, address = site.client("gn"), f"/documents/{site.documents[name]}"
    assert f'href="{address}?state={name}"' in client.get(f"/?state={name}").text
    assert f'action="{address}/{step}"' in client.get(address).text
    client.send_form(f"{address}/{step}").raise_for_status()
    assert view(site, site.documents[name]).document.state == state


def test_a_repeat_shows_the_earlier_deliverys_text(site):
    assert "pismo w sprawie działki" in text_of(site.client("gn").get(f"/documents/{site.documents['repeat']}"))


def test_a_stack_is_split_at_the_ticked_pages(site):
    stack = site.documents["pdf"]
    site.daemon.start()
    site.client("gn").send_form(f"/documents/{stack}/split", ticked=[3]).raise_for_status()
    assert wait_for(lambda: [part.pages for part in view(site, stack).related] == [2, 1])


def test_files_added_on_a_cases_page_join_that_case_and_repeats_do_not(site):
    site.daemon.start()
    case, known = case_of(site, MATTERS[2]), MATTERS[0].letter("Pytanie o cenę gruntu")
    files = [("files", ("odpowiedz.txt", "Odpowiedź bez znaku".encode())), ("files", ("znowu.txt", known.encode()))]
    page = text_of(site.client("gn").send_form(f"/cases/{case.id}/upload", files=files, direction="outgoing"))
    assert re.search(r"Documents filed: 1\. Left in the mail.*: 1\.", page)
    last = browsing.case_documents(site.office, None, case.id)[-1]
    assert (last.name, last.direction, last.rpw) == ("odpowiedz.txt", Direction.OUTGOING, None)


def test_the_second_letter_finds_the_case_that_the_first_has_opened(site):
    site.daemon.start()
    client, letter = site.client("registry"), "Olga Nowak\n\nDotyczy: {}\n\nChodzi o jawor na działce nr 777/13."
    first, second = (deliver(site.daemon, "a.txt", letter.format(each)) for each in ("wniosek", "uzupełnienie"))
    client.send_form(f"/documents/{first}/new-case", class_symbol="6131", owner="OS").raise_for_status()
    assert view(site, first).cases[0].sign in client.get(f"/documents/{second}").text


def test_a_case_is_assigned_noted_split_merged_closed_and_registered_anew(site):
    client, case = site.client("registry"), case_of(site, MATTERS[1])
    here, today = f"/cases/{case.id}", site.office.today()

    def send(path, **fields):
        return client.send_form(path, **fields).raise_for_status()

    send(f"{here}/assign", owner="OS", assignee_id=site.user("os").id, deadline=today, instructions="")
    assert re.search(rf"today {case.sign} .* Ewa Os", text_of(client.get("/cases/due")))
    send(f"{here}/notes", text="Telefon od strony")
    moved = browsing.case_documents(site.office, None, case.id)[0].id
    other = send(f"{here}/split", ticked=[moved], class_symbol="6131", title="Drugi dąb", owner="OS").url.path
    assert view(site, moved).cases[0].title == "Drugi dąb"
    assert "Telefon od strony" in text_of(send(f"{other}/merge", case_id=case.id))
    assert f"continues under the sign {case.sign}" in text_of(client.get(other))
    send(f"{here}/close", closed_on="")
    assert f"31 December {today.year + 5}" in text_of(client.get(here)).replace("\xa0", " ")
    assert f"Earlier signs {case.sign}" in text_of(send(f"{here}/reregister", class_symbol="6131", owner="GN"))


def test_a_register_is_printed_and_saved_whole(site):
    client, address = site.client("registry"), "/registers/cases?since=2000-01-01&symbol=61"
    signs = [matter.sign for matter in MATTERS if matter.unit == "OS"]
    printed = text_of(client.get(f"{address}&form=print"))
    assert (re.findall(r"\w+\.\d+\.\d+\.2020", printed), "Printed on" in printed) == (signs, True)
    sheet = load_workbook(io.BytesIO(client.get(f"{address}&form=xlsx").content)).active
    assert [row[1] for row in sheet.values if row[1] in signs] == signs


def test_a_period_in_another_year_than_the_forms_is_still_found(site):
    today = site.office.today()
    page = site.client("registry").get(f"/registers/incoming?year={today.year + 1}&since={today}&until={today}")
    assert f"RPW/1/{today.year}" in text_of(page)


def test_the_queue_is_filtered_by_unit_and_confidence(site):
    def listed(query):
        return len(re.findall(r'href="/documents/\d+', client.get(f"/?{query}").text))

    client, waiting = site.client("registry"), queue.count_queue(site.office, None, queue.QueueFilter())
    assert (listed("unit=GN"), listed("unit=OS")) == (waiting, 0)
    assert listed("confidence=sure") + listed("confidence=unsure") == waiting


@pytest.mark.parametrize("size", [1, 2, 5, 25])
def test_the_list_beside_a_letter_follows_it_through_the_queue(site, size):
    waiting = [item.document for item in queue.list_queue(site.office, None).items]
    ids = [document.id for document in waiting]
    for place, document in enumerate(waiting):
        window = desk.queue_window(site.office, None, queue.QueueFilter(), document, size)
        assert [each.id for each in window.documents] == ids[place - place % size :][:size]
        assert (window.previous_id, window.total) == ([None, *ids][place], len(ids))
    after_them_all = desk.queue_window(
        site.office, None, queue.QueueFilter(), view(site, site.documents["note"]).document, size
    )
    assert after_them_all.documents[-1].id == after_them_all.previous_id == ids[-1]


def test_two_clerks_at_once_file_nothing_twice_and_get_different_signs(site):
    waiting, pdf = site.documents["waiting"], site.documents["pdf"]
    attempts = [(site.client(login), letter) for login in ("gn", "registry") for letter in (waiting, pdf)]

    def open_case(client, letter):
        return client.send_form(f"/documents/{letter}/new-case", class_symbol="6131", owner="GN").status_code

    with ThreadPoolExecutor(len(attempts)) as clerks:
        assert sorted(clerks.map(open_case, *zip(*attempts, strict=True))) == [200, 200, 409, 409]
    signs = sorted(case.sign for letter in (waiting, pdf) for case in view(site, letter).cases)
    assert signs == [f"GN.6131.{number}.{site.office.today().year}" for number in (1, 2)]


def test_a_user_chooses_the_language_of_pages_and_reasons(site):
    client, address = site.client("gn"), f"/documents/{site.documents['waiting']}"
    english = re.search(r'class="list reasons".*?<li>(.*?)</li>', client.get(address).text, re.DOTALL)[1]
    client.send_form("/account/preferences", language="pl").raise_for_status()
    page = client.get(address).text
    assert ('<html lang="pl">' in page, "Nowa sprawa" in page, english in page) == (True, True, False)


def test_an_account_is_made_used_given_a_token_and_blocked(site):
    admin, newcomer = site.client("admin"), site.client()
    admin.send_form("/admin/units", symbol="FN", name="Finanse").raise_for_status()
    admin.send_form("/admin/users", login="iga", password=PASSWORD, role="clerk", unit="FN").raise_for_status()
    number = users.find_user(site.office, "iga").id
    newcomer.get("/login")
    assert "The desk is clear" in text_of(newcomer.send_form("/login", login="iga", password=PASSWORD))
    new = {"password": "another long password", "repeated": "another long password"}
    assert newcomer.send_form("/account/password", current="wrong", **new).is_client_error
    assert "password is changed" in text_of(newcomer.send_form("/account/password", current=PASSWORD, **new))
    secret = re.search(r'name="secret" value="(\w+)"', newcomer.send_form("/tokens", user_id=number, name="EZD").text)
    headers = {"Authorization": f"Bearer {secret[1]}"}
    assert newcomer.get("/api/queue", headers=headers).status_code == 200

    admin.send_form(f"/admin/users/{number}", role="clerk", unit="FN").raise_for_status()
    assert (newcomer.get("/").url.path, newcomer.get("/api/queue", headers=headers).status_code) == ("/login", 401)


def test_what_only_another_part_shares_is_quoted_above_the_text(site):
    content = view(site, site.documents["mail"]).content
    marks = [[MATTERS[0].sign, "Mapa gruntu"]]
    body, attachment = (sheet_of(content, index, marks, "pages") for index in (0, 1))
    assert body.excerpts == []
    assert [[piece.text for piece in each if piece.ranks] for each in attachment.excerpts] == [[MATTERS[0].sign]]
