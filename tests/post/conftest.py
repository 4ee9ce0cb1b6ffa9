import pytest

from tests.post.helpers import PostOffice


@pytest.fixture
def office():
    with PostOffice() as running:
        yield running
