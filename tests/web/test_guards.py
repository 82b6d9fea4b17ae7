"""Logging in, forged forms, limits, and files that would like to run."""

import io
import re
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from urllib.parse import unquote

import pytest
from fastapi.openapi.utils import get_openapi

from mtc.records import queue
from mtc.service import desk
from mtc.web import throttle
from mtc.web.csrf import SESSION_COOKIE, form_token
from mtc.web.gate import local_address
from mtc.web.pages import ROUTERS
from tests.web.busy_office import PASSWORD
from tests.web.test_access import addresses, everything_stored, request_for, routes, with_token

SCRIPT = "<script>alert(1)</script>"
ODD_VALUES = (" ", "9" * 30, "0001-01-01", "9999-12-31", "a\x00\r\n\u202e'\"%_*{x}")


def log_in(client, login, password, **fields):
    client.get("/login")
    return client.send_form("/login", login=login, password=password, **fields)


def test_a_login_starts_a_new_session_and_logging_out_ends_it(site):
    client = site.client(follow_redirects=False)
    client.get("/login")
    planted = client.cookies[SESSION_COOKIE]
    answer = log_in(client, " GN ", PASSWORD, next="/cases?status=all")
    assert answer.headers["location"] == "/cases?status=all"
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    secret = client.cookies[SESSION_COOKIE]
    assert secret != planted
    assert client.get("/").status_code == 200
    client.send_form("/logout")
    assert client.get("/", headers={"Cookie": f"{SESSION_COOKIE}={secret}"}).status_code == 303


@pytest.mark.parametrize("address", ["https://a.invalid", "//a.invalid", "/\\a.invalid", "/\t/a.invalid", "", "a"])
def test_a_login_never_leads_elsewhere(address):
    assert local_address(address) == "/"


def test_guessing_is_stopped_even_for_the_right_password(site):
    client = site.client()
    assert {log_in(client, "gn", "wrong").status_code for _ in range(throttle.TRIES_FOR_LOGIN_AT_ADDRESS)} == {401}
    refusal = log_in(client, "GN", PASSWORD)
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "600")
    assert log_in(client, "os", PASSWORD).status_code == 200


def test_the_throttle_counts_by_login_and_by_address_and_forgets():
    now = datetime(2026, 5, 5, tzinfo=UTC)
    guard = throttle.LoginThrottle(lambda: now)
    assert [guard.minutes_to_wait("anna", str(n)) for n in range(99)].count(0) == throttle.TRIES_FOR_LOGIN
    assert [guard.minutes_to_wait(str(n), "desk") for n in range(99)].count(0) == throttle.TRIES_AT_ADDRESS
    now += throttle.WINDOW
    assert guard.minutes_to_wait("anna", "desk") == 0


def test_no_form_counts_without_its_token_or_from_another_site(site):
    client, before = site.client("admin"), everything_stored(site)
    token, strangers = form_token(client.cookies[SESSION_COOKIE]), form_token("another session")
    for method, path in routes(site):
        if method == "GET":
            continue
        address, body = addresses(site, path)[0], request_for(site, client, path, method)
        if path.startswith("/api/"):
            assert client.request(method, address, **body).status_code == 401, path
            continue
        for csrf, origin in ((strangers, "same-origin"), (token, "same-site")):
            answer = client.post(address, data={**body["data"], "csrf": csrf}, headers={"Sec-Fetch-Site": origin})
            assert answer.status_code == 403, path
    assert everything_stored(site) == before


def test_every_answer_carries_the_policy(site):
    for client in (site.client(), site.client("gn")):
        for address in ("/", "/nothing", "/api/queue", "/healthz"):
            headers = client.get(address, follow_redirects=False).headers
            assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
            assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")


def test_files_leave_as_downloads_whatever_their_name(site):
    client, name = site.client("admin"), f'ż"; a=b\r\nSet-Cookie: c=d {SCRIPT.replace("/", "")}.svg'
    drawing = desk.upload(site.daemon, None, name, io.BytesIO(f"<svg>{SCRIPT}</svg>".encode()))
    original = client.get(f"/documents/{drawing.id}/original")
    attachment = client.get(f"/documents/{site.documents['mail']}/parts/1")
    for answer, expected in ((original, drawing.name), (attachment, "mapa.html")):
        kind, _, quoted = answer.headers["content-disposition"].partition("; filename*=UTF-8''")
        assert (kind, unquote(quoted), "<script>" in answer.text) == ("attachment", expected, True)
        assert not {*quoted} & {*' ";\r\n'}
        assert answer.headers["content-type"] == "application/octet-stream"
        assert answer.headers["content-security-policy"].startswith("sandbox;")


def test_markup_in_typed_text_stays_text(site):
    client, letter, case = site.client("admin"), site.documents["waiting"], site.cases["open"]
    text = f"\"'>{SCRIPT}"
    for path, fields in {
        f"/documents/{letter}/correct": {"title": text, "sender": text, "received_on": "2020-01-01"},
        f"/cases/{case}/rename": {"title": text},
        f"/cases/{case}/notes": {"text": text},
        "/admin/units": {"symbol": "GN", "name": text},
    }.items():
        client.send_form(path, **fields).raise_for_status()
    for address in (
        *("/", f"/documents/{letter}", f"/cases/{case}", f"/cases/{case}/record", "/cases", "/admin/units"),
        *("/registers/incoming", "/search?q=alert", "/pick/both?q=alert"),
    ):
        page = client.get(address).text
        assert ("&lt;script&gt;" in page, "<script>" in page) == (True, False), address


@pytest.mark.parametrize("site", [{"max_file_megabytes": 1}], indirect=True)
def test_what_is_too_large_is_refused_whole(site):
    client, before = with_token(site, "admin"), queue.queue_counts(site.office, None)
    files = [("files", ("small.txt", b"Pismo")), ("files", ("large.txt", bytes(2**20 + 1)))]
    assert "limit of 1 MB" in client.send_form("/mail/upload", files=files).json()["detail"]
    for answer in (
        client.post("/api/documents", files={"file": ("large.txt", bytes(3 * 2**20))}),
        client.post("/api/suggestions", json={"text": "a" * 2**20}),
        client.post("/api/suggestions", content=iter([bytes(2**20)] * 2)),
    ):
        assert (answer.status_code, "larger" in answer.json()["detail"]) == (413, True)
    assert queue.queue_counts(site.office, None) == before


def test_too_many_files_and_a_backward_period_are_named_as_the_cause(site):
    client = site.client("registry")
    assert "At most 1000" in client.send_form("/mail/upload", files=[("files", ("a.txt", b"a"))] * 1001).text
    for address in ("/search", "/registers/incoming", "/registers/cases"):
        assert "ends before it begins" in client.get(f"{address}?since=2021-01-01&until=2020-01-01").text


def test_odd_values_in_any_field_get_a_sentence_and_no_server_error(site):
    client = site.client("admin", follow_redirects=False)
    routes_with_fields = list(_fields_of_pages())
    assert len(routes_with_fields) > 50
    for method, path, names in routes_with_fields:
        address = addresses(site, path)[0]
        sound = {} if method == "GET" else request_for(site, client, path, method)["data"]
        for name, value in ((name, value) for name in names for value in ODD_VALUES):
            sent = {"params": {"q": "grunt", name: value}} if method == "GET" else {"data": {**sound, name: value}}
            with _undone(site):
                answer = client.request(method, address, headers={"X-Requested-With": "fetch"}, **sent)
            assert answer.status_code < 400 or (answer.status_code < 500 and answer.json()["detail"]), (path, name)


@contextmanager
def _undone(site):
    """Or the first form to succeed would have the later ones refused unread."""
    with closing(sqlite3.connect(site.office.settings.home / "mtc.db")) as live, closing(sqlite3.connect("")) as copy:
        live.execute("PRAGMA synchronous=OFF")
        live.backup(copy)
        yield
        copy.backup(live)


def _fields_of_pages():
    paths = get_openapi(title="", version="", routes=[route for router in ROUTERS for route in router.routes])
    for path, operations in paths["paths"].items():
        for method, operation in operations.items():
            if method == "get":
                yield "GET", path, [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
            elif path != "/login" and (body := re.search(r"schemas/(\w+)", str(operation.get("requestBody")))):
                yield "POST", path, list(paths["components"]["schemas"][body[1]]["properties"])
