"""Walks every route of the pages and the API, as people who should get nothing from it."""

import re
from itertools import product

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from mtc.records import credentials
from mtc.store.tables import Base
from mtc.web.csrf import SESSION_COOKIE, form_token
from tests.web.busy_office import MATTERS, SECRETS

PUBLIC = {"/login", "/healthz"}
QUERIES = (
    *(f"state={state}" for state in ("waiting", "unreadable", "repeat", "automatic", "rejected")),
    "unit=GN&status=all&days=0",
    "symbol=6840&class_symbol=6840&year=2020",
    "symbol=3220",
    "form=csv",
    "form=print&year=2020&unit=GN",
    "q=wycena",
    "q=6840.1&sign=gn+6840+1+2020",
)


def routes(site):
    found = [(method, route.path) for route in iter_route_contexts(site.app.routes) for method in route.methods or ()]
    assert len(found) > 80
    return [(method, path) for method, path in found if method != "HEAD"]


def addresses(site, path):
    """The route with each of GN's records in it."""
    token = next(token for token in credentials.list_tokens(site.office, site.user("gn")) if token.name in SECRETS)
    values = {
        "document_id": site.documents.values(),
        "case_id": site.cases.values(),
        "source_id": site.cases.values(),
        "user_id": [site.user("gn").id],
        "token_id": [token.id],
        "index": [0],
        "page": [1],
        "kinds": ["cases", "both"],
    }
    names = re.findall(r"{(\w+)}", path)
    return [path.format(**dict(zip(names, each, strict=True))) for each in product(*(values[name] for name in names))]


def request_for(site, client, path, method):
    """A well-formed body that points at GN's records, so that only the check of access can refuse it."""
    document, case = site.documents["waiting"], site.cases["open"]
    fields = {
        **dict.fromkeys(("title", "text", "name", "full_name", "login", "symbol"), "Pismo"),
        "document_id": document,
        "case_id": case,
        "ticked": case,
        "user_id": site.user("gn").id,
        "class_symbol": "6840",
        "owner": "OS",
        "role": "administrator",
        "password": "a new long password",
        "received_on": "2020-01-01",
        "seen": f"[{document}, {case}]",
        "first_pages": [1, 2],
    }
    if not path.startswith("/api/"):
        files = {"files": ("a.txt", b"Pismo")} if path.endswith("_id}/upload") else None
        return {"data": {**fields, "csrf": form_token(client.cookies[SESSION_COOKIE])}, "files": files}
    schema = site.app.openapi()
    body = schema["paths"][path][method.lower()].get("requestBody", {}).get("content", {}).get("application/json")
    if body is None:
        return {}
    model = schema["components"]["schemas"][re.search(r"schemas/([\w-]+)", str(body))[1]]
    fields["seen"] = [{"document_id": document, "case_id": case}]
    return {"json": {name: fields[name] for name in model.get("required", ["title"]) if name in model["properties"]}}


def with_token(site, login, **options):
    client, user = site.client(login, **options), site.user(login)
    client.headers["Authorization"] = f"Bearer {credentials.create_token(site.office, user, user.id, 'walk')}"
    return client


def everything_stored(site):
    with site.office.database.read() as session:
        tables = [table for table in Base.metadata.sorted_tables if table.name != "advice"]
        return {table.name: session.execute(select(table)).all() for table in tables}


def secrets_read_by(site, login):
    client, found = with_token(site, login), set()
    for path in [path for method, path in routes(site) if method == "GET" and path not in PUBLIC]:
        queries = QUERIES if "_id}" not in path else ()
        for address, query in product(addresses(site, path), ("", *queries)):
            answer = client.get(f"{address}?{query}")
            assert answer.status_code < 500
            found |= {(path, word) for word in SECRETS if word in answer.text + str(answer.headers)}
    return found


def test_an_anonymous_user_is_turned_away_everywhere(site):
    client, before = site.client(follow_redirects=False), everything_stored(site)
    unknown = [("GET", "/nothing"), ("GET", "/api"), ("GET", "/api/nothing"), ("DELETE", "/api/nothing")]
    for method, path in routes(site) + unknown:
        answer = client.request(method, addresses(site, path)[0])
        if path.startswith("/api") or path == "/metrics":
            assert answer.status_code == 401, path
        elif path not in PUBLIC:
            assert (answer.status_code, answer.headers["location"].partition("?")[0]) == (303, "/login"), path
        assert not any(word in answer.text for word in SECRETS)
    assert everything_stored(site) == before


def test_another_units_clerk_reads_nothing(site):
    assert secrets_read_by(site, "os") == set()


def test_another_units_records_are_in_no_count(site):
    def counts(login):
        client = with_token(site, login)
        badges = re.findall(r'class="count[^"]*">(\d+)', client.get("/").text)
        branch = re.findall(r'class="number[^>]*>\s*([1-9]\d*)', client.get("/plan?symbol=68").text)
        return badges, branch, [count for count in client.get("/api/queue/counts").json().values() if count]

    assert all(counts("gn"))
    assert counts("os") == ([], [], [])


def test_the_same_walk_finds_the_secrets_for_the_units_own_clerk(site):
    revealing = {path for path, _ in secrets_read_by(site, "gn")}
    assert revealing >= {
        *("/", "/search", "/pick/{kinds}", "/plan", "/cases", "/cases/due", "/cases/idle", "/tokens"),
        *("/registers/incoming", "/registers/cases", "/cases/{case_id}/record", "/documents/{document_id}/original"),
        *("/api/queue", "/api/search/documents", "/api/cases/{case_id}/history"),
    }


def test_another_units_clerk_is_refused_each_record_and_changes_nothing(site):
    client = with_token(site, "os", follow_redirects=False)
    before = everything_stored(site)
    own_business = {"/login", "/logout", "/account/preferences"}
    for method, path in routes(site):
        if path in own_business or (method == "GET" and "_id}" not in path):
            continue
        for address in addresses(site, path):
            answer = client.request(
                method, address, **({} if method == "GET" else request_for(site, client, path, method))
            )
            assert answer.status_code in (403, 404) if "_id}" in path else answer.status_code < 500, (method, address)
            assert not any(word in answer.text for word in SECRETS), (method, address)
    assert everything_stored(site) == before


def test_a_letter_that_quotes_another_units_sign_is_not_offered_that_case(site):
    letter = site.documents["waiting"]
    site.client("registry").send_form(f"/documents/{letter}/pass-on", owner="OS").raise_for_status()
    clerk, case_link = site.client("os"), f'"/cases/{site.cases["open"]}"'
    assert case_link in site.client("registry").get(f"/documents/{letter}").text
    for address in ("/", "/mail/sure", f"/documents/{letter}"):
        page = clerk.get(address).raise_for_status().text
        assert case_link not in page
        assert "Wniosek o sprzedaż" not in page


def test_the_reasons_for_a_new_case_quote_nothing_of_other_units_files(site):
    letter = site.documents["waiting"]
    site.client("registry").send_form(f"/documents/{letter}/pass-on", owner="OS").raise_for_status()
    for login, may_know in (("registry", True), ("os", False)):
        client = with_token(site, login)
        for answer in (
            client.get(f"/documents/{letter}"),
            client.get(f"/api/documents/{letter}/suggestions"),
            client.post("/api/suggestions", json={"text": MATTERS[0].letter("Wycena gruntu")}),
        ):
            assert bool(re.search("Words typical|most similar documents", answer.raise_for_status().text)) == may_know
    assert "Words typical" not in client.get("/api/queue").raise_for_status().text


def test_the_runner_up_to_another_units_case_is_not_listed_as_sure(site):
    letter, registry = site.documents["waiting"], site.client("registry")
    registry.send_form(f"/documents/{letter}/pass-on", owner="OS").raise_for_status()
    assert f"value='[{letter}," in registry.get("/mail/sure").text
    assert f"value='[{letter}," not in site.client("os").get("/mail/sure").text


@pytest.mark.parametrize(
    ("login", "address"),
    [("registry", "/admin/users"), ("registry", "/admin/units"), ("gn", "/quality"), ("gn", "/metrics")],
)
def test_some_pages_need_a_higher_role(site, login, address):
    assert site.client(login).get(address).status_code == 403
    assert site.client("admin").get(address).status_code == 200
