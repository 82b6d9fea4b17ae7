"""axe-core on every page and dialog, no text out of its card, and no sideways scrolling on a phone."""

import io

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from mtc.records import corrections
from mtc.service import desk
from mtc.web.templating import static_prefix

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"], "preload": False}
DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 320, "height": 640}
LISTS = (
    *("/", "/mail/sure", "/cases", "/cases/due", "/cases/idle", "/plan", "/search?q=wycena", "/quality"),
    *("/registers/incoming", "/registers/cases?year=2020", "/tokens", "/admin/units"),
)
FIXED = ("/account", "/accessibility", "/admin/users", "/admin/users/2", "/nothing")


def violations(tab, context="html"):
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(AXE_SCRIPT)
    found = tab.evaluate("async given => (await axe.run(...given)).violations", [context, WCAG])
    return [(tab.url, violation["id"], violation["nodes"][0]["html"]) for violation in found]


def go(tab, address):
    """As the desk moves from page to page, which keeps axe loaded."""
    if tab.url == "about:blank":
        tab.goto(address)
    else:
        tab.evaluate(f"async address => (await import('{static_prefix()}/page.js')).visit(address)", address)
    assert tab.url.endswith(address)
    assert tab.locator(".card.empty").count() == (address == "/nothing"), address


def overflow_on_a_phone(tab):
    tab.set_viewport_size(PHONE)
    width = tab.evaluate("document.documentElement.scrollWidth")
    tab.set_viewport_size(DESKTOP)
    return [(tab.url, "overflow", width)] if width > PHONE["width"] else []


def spills(tab):
    wider = "cards => cards.filter(card => card.scrollWidth > card.clientWidth + 1).map(card => card.innerText)"
    return [(tab.url, "spills out of its card", text) for text in tab.locator(".card").evaluate_all(wider)]


def faults_of(tab, addresses):
    faults = []
    for address in addresses:
        go(tab, address)
        faults += violations(tab) + spills(tab) + overflow_on_a_phone(tab)
    return faults


def test_an_empty_office(empty_site, browse):
    assert faults_of(browse(empty_site, viewport=DESKTOP), ["/login"]) == []
    assert faults_of(browse(empty_site, "admin", viewport=DESKTOP), LISTS) == []


@pytest.mark.parametrize("site", [{"interface_language": "pl"}], indirect=True)
def test_a_busy_office(site, browse):
    pending = desk.upload(site.daemon, None, "skan.pdf", io.BytesIO(b"not read yet")).id
    corrections.correct_document(site.office, None, site.documents["filed"], title="Bardzo długi tytuł " * 12)
    addresses = [
        *LISTS,
        *FIXED,
        *("/?state=unreadable", "/plan?symbol=6840", "/plan?symbol=3220", "/registers/incoming?form=print"),
        *(f"/documents/{number}" for number in (*site.documents.values(), pending)),
        *(f"/cases/{number}" for number in site.cases.values()),
        *(f"/documents/{site.documents['pdf']}/split", f"/cases/{site.cases['open']}/record"),
    ]
    assert faults_of(browse(site, "admin", viewport=DESKTOP), addresses) == []


def test_every_dialog_an_open_picker_and_the_notices(site, browse):
    tab, faults = browse(site, "admin", viewport=DESKTOP), []
    review = f"/documents/{site.documents['waiting']}"
    for address in (
        f"/cases/{site.cases['open']}",
        "/plan?symbol=6840",
        "/admin/users",
        "/admin/units",
        "/tokens",
        review,
    ):
        go(tab, address)
        tab.locator("dialog").evaluate_all("all => all.forEach(one => { one.show(); one.style.position = 'static' })")
        faults += violations(tab, "dialog")
    go(tab, review)
    tab.keyboard.type("fgrunt")
    tab.get_by_role("option").first.wait_for()
    faults += violations(tab)
    tab.keyboard.press("Escape")
    tab.locator("h1:focus").wait_for()
    tab.keyboard.press("Enter")
    tab.locator("#notices .toast").wait_for()
    tab.keyboard.press("a")
    tab.locator("#alerts .toast").wait_for()
    assert faults + violations(tab) == []


def test_a_dark_screen_and_a_phone(site, browse):
    addresses = ["/", f"/documents/{site.documents['waiting']}", f"/cases/{site.cases['open']}"]
    tab = browse(site, "admin", viewport=PHONE, color_scheme="dark")
    for address in addresses:
        go(tab, address)
        assert violations(tab) == []
