from itertools import count

import pytest

from tests.servers import Server
from tests.support import Sitting

_numbers = count()


@pytest.fixture(scope="session")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("http") / "diceless.db"


@pytest.fixture(scope="session")
def server(file):
    with Server(file, "--rate", "0") as running:
        yield running


@pytest.fixture
def t(file):
    sitting = Sitting("balance", db=file, name=f"Tavern {next(_numbers)} é")
    sitting.play("ann> create Mira: A pilot\nbo> create Oskar: A cook")
    return sitting
