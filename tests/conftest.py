import os
import shutil
from contextlib import contextmanager

import pytest
from hypothesis import settings as hypothesis_settings
from threadpoolctl import threadpool_limits

from mtc.settings import SETTINGS_FILE, load_settings
from mtc.store.office import create_office, open_office

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis_settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


def pytest_configure():
    for name in [name for name in os.environ if name.startswith("MTC_")]:
        del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def _one_thread():
    """As in the command. More threads would round the last digits of a probability differently."""
    import numpy  # noqa: F401  (the limit holds only for libraries that are loaded)

    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def postgres():
    from tests.postgres import running_server

    with running_server() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """The address of a PostgreSQL database with no tables."""
    with postgres.database() as name:
        yield postgres.url(name)


@pytest.fixture(scope="session")
def _blank_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("blank")
    create_office(load_settings({"MTC_HOME": str(home)})).database.close()
    return home


@pytest.fixture(scope="session")
def _blank_database(postgres, tmp_path_factory):
    with postgres.database() as name:
        variables = {"MTC_HOME": str(tmp_path_factory.mktemp("blank")), "MTC_DATABASE_URL": postgres.url(name)}
        create_office(load_settings(variables)).database.close()
        yield name


@contextmanager
def _opened(home):
    office = open_office(load_settings({"MTC_HOME": str(home)}))
    yield office
    office.database.close()


@pytest.fixture
def office(_blank_home, tmp_path):
    """A new office on SQLite."""
    with _opened(shutil.copytree(_blank_home, tmp_path / "home")) as office:
        yield office


@pytest.fixture
def postgres_office(postgres, _blank_database, _blank_home, tmp_path):
    """A new office on PostgreSQL. Its mtc.toml names the database, so commands run on its home find it too."""
    home = shutil.copytree(_blank_home, tmp_path / "postgres-home", ignore=shutil.ignore_patterns("mtc.db*"))
    with postgres.database(template=_blank_database) as name:
        (home / SETTINGS_FILE).write_text(f'database_url = "{postgres.url(name)}"\n')
        with _opened(home) as office:
            yield office


@pytest.fixture(params=["office", "postgres_office"], ids=["sqlite", "postgres"])
def any_office(request):
    """A new office on each database."""
    return request.getfixturevalue(request.param)
