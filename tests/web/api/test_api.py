import io

from PIL import Image

from mtc.store.tables import Role

REMINDER = "Anna Lis\nBrzegi, 9 czerwca 2026 r.\n\nCzekam na zgodę na usunięcie lipy z działki nr 12/3, ul. Polna 3."


def states(api):
    return {state: count for state, count in api.read("/queue/counts").items() if count}


def test_a_letter_is_suggested_for_filed_found_and_taken_back(api, opened):
    case = opened["case"]
    letter = api.deliver(REMINDER.encode())
    assert api.read(f"/documents/{letter}/suggestions")["suggestions"][0]["case"] == case["sign"]
    assert [item["suggestion"]["case_id"] for item in api.read("/queue")["items"]] == [case["id"]]

    filed = api.ask(f"/documents/{letter}/file", sign=case["sign"].lower().replace(".", ". "))
    assert (filed["document"]["state"], filed["case"]["id"]) == ("filed", case["id"])
    assert api.post(f"/api/documents/{letter}/file", json={"case_id": case["id"]}).status_code == 409
    history = api.read(f"/cases/{case['id']}/history")["items"]
    assert [document["id"] for document in history] == [opened["document"]["id"], letter]
    [hit] = api.read("/search/documents", q="czekac dzialka")["items"]
    assert (hit["document"]["id"], hit["cases"][0]["sign"]) == (letter, case["sign"])
    assert api.get(f"/api/documents/{letter}/original").content == REMINDER.encode()

    assert api.ask(f"/documents/{letter}/undo")["state"] == "waiting"
    seen = [{"document_id": letter, "case_id": case["id"]}]
    assert api.ask("/queue/accept", seen=seen) == {"filed": [letter], "left": []}


def test_a_new_case_is_accepted_in_bulk_only_in_the_class_that_was_seen(api):
    letter = api.deliver(b"Wniosek o usuwanie drzew")
    for category, filed in (("3220", []), ("6131", [letter])):
        seen = [{"document_id": letter, "outcome": "new_case", "category": category}]
        assert api.ask("/queue/accept", seen=seen)["filed"] == filed


def test_advice_on_text_and_on_a_file_agrees_and_stores_nothing(api, opened, office):
    originals = sorted(office.settings.originals.rglob("*"))
    for_text = api.ask("/suggestions", text=REMINDER)["suggestions"]
    for_file = api.post("/api/suggestions/file", files={"file": ("a.txt", REMINDER.encode("cp1250"))}).json()

    assert [each["case"] for each in for_text] == [opened["case"]["sign"], None]
    assert [each["reasons"] for each in for_text] == [each["reasons"] for each in for_file["suggestions"]]
    assert for_text[1]["classes"][0]["category"] == "6131"
    assert (for_file["sender"], for_file["letter_date"]) == ("Anna Lis", "2026-06-09")
    assert (states(api), sorted(office.settings.originals.rglob("*"))) == ({}, originals)

    unreadable = api.post("/api/suggestions/file", files={"file": ("a.pdf", b"%PDF-1.7 cut")}).json()
    assert unreadable["problem"] and unreadable["suggestions"] == []


def test_corrections_repeats_and_outcomes_without_a_case(api):
    invoice = api.deliver(b"Faktura nr 1/2026", direction="outgoing")
    corrected = api.patch(f"/api/documents/{invoice}", json={"sender": "Spinacz", "letter_date": "2026-05-05"}).json()
    assert (corrected["sender"], corrected["title"], corrected["rpw"]) == ("Spinacz", "Faktura nr 1/2026", None)
    assert api.ask(f"/documents/{invoice}/class-only", class_symbol="3220")["document"]["state"] == "class_only"

    first, repeat = api.deliver(b"Tanie tonery"), api.deliver(b"Tanie tonery")
    assert api.read(f"/documents/{repeat}")["repeat_of"]["id"] == first
    assert api.ask(f"/documents/{repeat}/separate")["rpw"]
    assert api.ask(f"/documents/{first}/reject")["document"]["state"] == "rejected"
    assert api.post(f"/api/documents/{first}/erase").status_code == 204
    assert api.read(f"/documents/{first}")["text"] is None


def test_a_stack_is_shown_and_split(api):
    stack = io.BytesIO()
    first, second = Image.new("L", (60, 80), 255), Image.new("L", (70, 80), 255)
    first.save(stack, "PDF", save_all=True, append_images=[second])
    number = api.deliver(stack.getvalue(), "stack.pdf")
    assert api.get(f"/api/documents/{number}/parts/0/pages/2").headers["content-type"] == "image/jpeg"
    parts = api.ask(f"/documents/{number}/split", first_pages=[2])
    assert [part["name"] for part in parts] == ["stack (1).pdf", "stack (2).pdf"]


def test_cases_and_classes(api, opened):
    case = opened["case"]
    assert api.read("/cases/by-sign", sign=case["sign"]) == api.read(f"/cases/{case['id']}") == case
    assert api.read("/search/cases", q="lip") == api.read("/cases", unit="OS")["items"] == [case]
    assert not api.ask(f"/cases/{case['id']}/close")["is_open"]
    assert api.read("/cases", is_open=True)["items"] == []
    assert api.ask(f"/cases/{case['id']}/reopen")["is_open"]
    assert [child["cases"] for child in api.read("/classes")["children"]] == [0, 1]
    assert [found["symbol"] for found in api.read("/search/classes", q="drzewa")] == ["6131"]


def test_another_units_token_learns_nothing(client_for, opened):
    stranger, case, document = client_for(Role.CLERK, "GN"), opened["case"], opened["document"]["id"]
    assert client_for(Role.CLERK, "OS").read(f"/cases/{case['id']}") == case
    for path in ("", "/suggestions", "/original", "/parts/0"):
        assert stranger.get(f"/api/documents/{document}{path}").status_code == 404
    for path in (case["id"], f"{case['id']}/history", f"by-sign?sign={case['sign']}"):
        assert stranger.get(f"/api/cases/{path}").status_code == 404
    assert stranger.post(f"/api/documents/{document}/undo").status_code == 404
    assert stranger.read("/cases")["items"] == stranger.read("/queue", state="filed")["items"] == []
    assert stranger.read("/search/documents", q="lipa")["items"] == stranger.read("/search/cases", q="lip") == []
    advice = stranger.ask("/suggestions", text=f"{case['sign']}\n{REMINDER}")
    assert [each["case"] for each in advice["suggestions"]] == [None]
    assert case["sign"] not in str(advice)


def test_bad_requests_get_one_sentence(api):
    assert api.get("/api/cases", headers={"Authorization": "Bearer wrong"}).status_code == 401
    for body in (b'{"text": NaN}', b'{"text": "", "tytul": "x"}', b'{"text": "", "\\ud800": 1}', b"{"):
        answer = api.post("/api/suggestions", content=body, headers={"Content-Type": "application/json"})
        assert answer.status_code == 422
        assert isinstance(answer.json()["detail"], str)
