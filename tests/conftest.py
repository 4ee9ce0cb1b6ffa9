import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from diceless.store import sqlite
from tests.by_post import PostOffice
from tests.chromium import Chromium
from tests.installing import install_wheel
from tests.push_service import PushService
from tests.quick_databases import quick_engine
from tests.servers import Postgres

os.environ["DICELESS_PUSH"] = "off"  # No server that a test starts may call a real push service.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

gc.set_threshold(20_000)  # As the command does.
sqlite.create_engine = quick_engine


def pytest_collection_finish():
    gc.freeze()  # What has been loaded stays, so the collector need not keep looking at it.


@pytest.fixture(scope="session")
def chromium():
    started = Chromium()
    yield started
    started.stop()


@pytest.fixture
def browser(chromium):
    with chromium.in_use() as shared:
        yield shared


@pytest.fixture(scope="session")
def postgres():
    if not Postgres.programs():
        pytest.skip("PostgreSQL is not installed")
    cluster = Postgres()
    yield cluster
    cluster.remove()


@pytest.fixture
def postgresql(postgres):
    """The URL of an empty PostgreSQL database."""
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """An empty database of each kind."""
    return tmp_path / "diceless.db" if request.param == "sqlite" else request.getfixturevalue("postgresql")


@pytest.fixture(scope="session")
def wheel_site(tmp_path_factory):
    """A folder in which a built wheel is installed."""
    return install_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture
def office():
    """A mail server on loopback."""
    with PostOffice() as running:
        yield running


@pytest.fixture
def push_service():
    """A push service on loopback."""
    with PushService() as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is meant to be installed, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("DICELESS_NO_SKIPS"):
        report.outcome = "failed"
    return report
