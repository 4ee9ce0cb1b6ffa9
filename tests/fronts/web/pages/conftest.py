import time
from contextlib import ExitStack
from itertools import count

import httpx
import pytest

from diceless.service.accounts.access import Access
from tests.fronts.web.pages.browsing import Person
from tests.support import Sitting

_numbers = count()


@pytest.fixture
def person(browser):
    """Make people. None of them may meet a script error, or anything that the content security policy blocks."""
    people = []
    yield lambda **options: people.append(Person(browser, **options)) or people[-1]
    for each in people:
        each.context.close()
    assert [error for each in people for error in each.errors] == []


@pytest.fixture
def table(file, server):
    """Make a table in the server's database. What is played at it reaches the server as from another process."""

    def make(game, script=""):
        sitting = Sitting(game, db=file, name=f"Inn {next(_numbers)} é")
        sitting.now = time.time()
        sitting.play(script)
        return sitting

    return make


@pytest.fixture
def visitor(server):
    """Make clients that keep cookies but draw nothing, seated at a table if one is given."""
    with ExitStack() as clients:

        def make(t=None, seat=None):
            client = httpx.Client(base_url=server.url, follow_redirects=True, timeout=30, verify=False, trust_env=False)
            clients.enter_context(client)
            if t:
                client.post("/seat", data={"code": Access(t.service).code(t.name, t.seat(seat))}).raise_for_status()
            return client

        yield make


@pytest.fixture
def host(visitor, server):
    """Give a client that is the host, and has no seat yet."""
    client = visitor()
    client.get(server.host_link).raise_for_status()
    return client


@pytest.fixture
def sit(person, server):
    """Open a table's page as one of its seats, in a new browser or in that of `someone`."""

    def open_page(t, seat, someone=None, **options):
        someone, code = someone or person(**options), Access(t.service).code(t.name, t.seat(seat))
        answer = someone.context.request.post(f"{server.url}/seat", form={"code": code}, max_redirects=0)
        return someone.open(server.url + answer.headers["location"]).seated()

    return open_page
