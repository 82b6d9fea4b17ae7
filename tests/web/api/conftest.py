import pytest
from fastapi.testclient import TestClient

from mtc.records.credentials import create_token
from mtc.records.jrwa_file import PlanRow
from mtc.records.plan import import_plan
from mtc.records.units import save_unit
from mtc.records.users import create_user
from mtc.service.daemon import Daemon
from mtc.store.tables import Role
from mtc.web.app import create_app
from tests.support import wait_for

PLAN = [PlanRow("3220", "Dowody księgowe", "B5", ""), PlanRow("6131", "Usuwanie drzew", "B5", "")]
APPLICATION = """Anna Lis
Brzegi, 5 maja 2026 r.

Dotyczy: usunięcia lipy

Proszę o zgodę na usunięcie lipy z działki nr 12/3 przy ul. Polnej 3.
"""


class Api(TestClient):
    def read(self, path, **query):
        return self.get(f"/api{path}", params=query).raise_for_status().json()

    def ask(self, path, **body):
        return self.post(f"/api{path}", json=body).raise_for_status().json()

    def deliver(self, content, name="letter.txt", **fields):
        """The id of an uploaded document, once it has been read."""
        created = self.post("/api/documents", files={"file": (name, content)}, data=fields)
        assert created.status_code == 201
        number = created.json()["id"]
        wait_for(lambda: self.read(f"/documents/{number}")["document"]["state"] != "pending")
        return number


@pytest.fixture
def client_for(office):
    import_plan(office, None, PLAN)
    for unit in ("OS", "GN"):
        save_unit(office, None, unit, f"Referat {unit}")

    def client(role, unit=None):
        user = create_user(office, None, login=f"{role}{unit or ''}", password="a long password", role=role, unit=unit)
        return Api(app, headers={"Authorization": f"Bearer {create_token(office, None, user.id, 'tests')}"})

    with Daemon(office) as daemon:
        app = create_app(daemon)
        yield client


@pytest.fixture
def api(client_for):
    return client_for(Role.ADMINISTRATOR)


@pytest.fixture
def opened(api):
    """A case of the unit OS with its first document."""
    return api.ask(f"/documents/{api.deliver(APPLICATION.encode())}/new-case", class_symbol="6131", unit="OS")
