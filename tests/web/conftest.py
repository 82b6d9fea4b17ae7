import shutil
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from mtc.records import credentials, users
from mtc.service.daemon import Daemon
from mtc.settings import Settings
from mtc.store.office import create_office, open_office
from mtc.web.app import create_app
from mtc.web.csrf import SESSION_COOKIE, form_token
from mtc.web.server import Server, address_of, listen
from tests.support import require, wait_for
from tests.web import busy_office

PATIENCE_MS = 12_000
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]


class Clerk(TestClient):
    """Somebody who is logged in and sends forms as the pages' script does."""

    def send_form(self, path, files=None, **fields):
        token = form_token(self.cookies[SESSION_COOKIE])
        return self.post(path, data={"csrf": token, **fields}, files=files, headers={"X-Requested-With": "fetch"})


@dataclass
class Site:
    daemon: Daemon
    app: object
    documents: dict
    cases: dict

    @property
    def office(self):
        return self.daemon.office

    def user(self, login):
        return users.find_user(self.office, login)

    def session(self, login):
        return credentials.start_session(self.office, self.user(login))

    def client(self, login=None, **options):
        client = Clerk(self.app, **options)
        if login:
            client.cookies.set(SESSION_COOKIE, self.session(login), domain="testserver.local")
        return client


@contextmanager
def site_in(home, ids, **settings):
    """The daemon is not started: a test that needs files read starts it."""
    daemon = Daemon(open_office(Settings(home=home, port=0, settle_seconds=0.2, readers=1, **settings)))
    try:
        yield Site(daemon, create_app(daemon), **ids)
    finally:
        daemon.stop()
        daemon.office.database.close()


@pytest.fixture(scope="session")
def _busy_home(tmp_path_factory):
    office = create_office(Settings(home=tmp_path_factory.mktemp("busy"), readers=1))
    ids = busy_office.fill(office)
    office.database.close()
    return office.settings.home, ids


@pytest.fixture
def site(_busy_home, tmp_path, request):
    """The busy office, in English. An indirect parameter holds other settings."""
    home, ids = _busy_home
    settings = {"interface_language": "en", **getattr(request, "param", {})}
    with site_in(shutil.copytree(home, tmp_path / "busy"), ids, **settings) as site:
        yield site


@pytest.fixture
def empty_site(office):
    users.create_user(office, None, login="admin", password=busy_office.PASSWORD, role="administrator")
    with site_in(office.settings.home, {"documents": {}, "cases": {}}) as site:
        yield site


@pytest.fixture(scope="package")
def browser():
    chromium = require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@contextmanager
def served(site):
    with listen(site.office.settings) as listener:
        server = Server(site.daemon)
        thread = threading.Thread(target=server.run, args=([listener],))
        address = address_of(listener)
        thread.start()
        try:
            wait_for(lambda: server.started)
            yield address
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def browse(browser):
    """Opens a tab on a site or an address. A script's error, or anything that the policy blocks, fails the test."""
    faults, addresses = [], {}

    def open_tab(where, login=None, **options):
        if isinstance(where, Site) and id(where) not in addresses:
            addresses[id(where)] = stack.enter_context(served(where))
        address = addresses.get(id(where), where)
        context = stack.enter_context(browser.new_context(base_url=address, **options))
        context.set_default_timeout(PATIENCE_MS)
        if login:
            context.add_cookies([{"name": SESSION_COOKIE, "value": where.session(login), "url": address}])
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        tab.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        return tab

    with ExitStack() as stack:
        yield open_tab
    assert faults == []
