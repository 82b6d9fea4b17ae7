"""The people and machines around a running daemon: a clerk's browser, another system's API client, a scanner."""

import itertools
import secrets
import time
from contextlib import closing, contextmanager

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.speed.processes import serving, wait_until
from mtc.records.credentials import create_token
from mtc.records.users import create_user
from mtc.settings import Settings
from mtc.store.office import open_office
from mtc.store.tables import Role
from mtc.web.csrf import SESSION_COOKIE, form_token


@contextmanager
def desk_at(home):
    office, password = open_office(Settings(home=home)), secrets.token_urlsafe()
    with closing(office.database):
        user = create_user(office, None, login="benchmark", password=password, role=Role.ADMINISTRATOR)
        headers = {"Authorization": f"Bearer {create_token(office, None, user.id, 'benchmark')}"}
    with serving(home) as server:
        options = {"base_url": server.address, "timeout": 3600, "trust_env": False}
        with (
            httpx2.Client(headers=headers, **options) as api,
            httpx2.Client(follow_redirects=True, **options) as browser,
        ):
            desk = Desk(server, api, browser)
            desk.open_page("/login")
            desk.submit("/login", login=user.login, password=password)
            yield desk


def milliseconds_of(action, *arguments, **options):
    started = time.perf_counter()
    action(*arguments, **options)
    return 1000 * (time.perf_counter() - started)


class Desk:
    def __init__(self, server, api, browser):
        self.server = server
        self._api = api
        self._browser = browser
        self._serials = itertools.count(1)
        self._expected = self.metrics()["mtc_documents_total"]

    def open_page(self, path, **query):
        page = self._browser.get(path, params=query).raise_for_status()
        assert page.url.path == path, f"{path} led to {page.url.path}"

    def submit(self, path, **fields):
        """Includes loading the page that the form leads to."""
        token = form_token(self._browser.cookies[SESSION_COOKIE])
        self._browser.post(path, data={"csrf": token, **fields}).raise_for_status()

    def ask(self, path, **query):
        return self._api.get(f"/api{path}", params=query).raise_for_status().json()

    def suggest(self, letter):
        given = {"text": letter.text, "title": letter.title, "sender": letter.sender}
        assert self._api.post("/api/suggestions", json=given).raise_for_status().json()["suggestions"]

    def metrics(self):
        families = text_string_to_metric_families(self._api.get("/metrics").raise_for_status().text)
        return {" ".join([one.name, *one.labels.values()]): one.value for each in families for one in each.samples}

    def prepare(self, letters, count, suffix=".txt", save=lambda text, path: path.write_text(text, encoding="utf-8")):
        """Finished files beside the inbox. A serial number keeps a text that is used again from being a repeat."""
        folder = self.server.home.with_name("outside")
        folder.mkdir(exist_ok=True)
        paths = []
        for letter in itertools.islice(itertools.cycle(letters), count):
            paths.append(folder / f"{(serial := next(self._serials)):06}{suffix}")
            save(f"Egzemplarz {serial}\n{letter.text}", paths[-1])
        return paths

    def move_in(self, paths):
        self._expected += len(paths)
        for path in paths:
            path.rename(self.server.home / "inbox" / path.name)

    def is_all_read(self):
        now = self.metrics()
        if failed := now["mtc_queue_documents unreadable"] + now["mtc_queue_documents repeat"]:
            raise RuntimeError(f"{failed:.0f} files got no suggestions.")
        return now["mtc_documents_total"] >= self._expected and not now["mtc_queue_documents pending"]

    def deliver(self, paths):
        """The seconds until each file is stored and has suggestions."""
        started = time.perf_counter()
        self.move_in(paths)
        # Asking takes the daemon's time too, so a long wait asks less often.
        wait_until(self.is_all_read, every=0.02 if len(paths) == 1 else 0.25)
        return time.perf_counter() - started
