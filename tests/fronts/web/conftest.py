import pytest

from tests.servers import ALWAYS_HEADS, Server


@pytest.fixture(scope="session")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("web") / "diceless.db"


@pytest.fixture(scope="session")
def server(file):
    with Server(file, "--rate", "0", program=ALWAYS_HEADS) as running:
        yield running
