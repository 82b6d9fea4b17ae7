import pytest

from tests.records.town_hall import TownHall


@pytest.fixture
def hall(any_office):
    return TownHall(any_office)


@pytest.fixture
def sqlite_hall(office):
    """For what no database can tell apart."""
    return TownHall(office)
