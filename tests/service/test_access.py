import pytest
from sqlalchemy import select

from diceless.kit.errors import NotFound
from diceless.service.accounts.access import CODE_SECONDS, Access
from diceless.store.schema.people import keys
from tests.support import Sitting


@pytest.fixture
def t(db):
    return Sitting("karma", db=db)


def test_a_token_opens_only_its_own_purpose_and_is_stored_hashed(t):
    access = Access(t.service)
    token = access.token("table", t.seat("ann"))
    assert access.check(token, "token").seat == t.seat("ann")
    assert access.check(token, "host") is None
    with t.service.db.reading() as connection:
        assert token not in str(connection.execute(select(keys)).all())
    access.revoke("token", "table", seat=t.seat("ann"))
    assert access.check(token, "token") is None


def test_a_code_works_once_however_it_is_typed_and_not_for_ever(t):
    access = Access(t.service)
    code, stale = access.code("table", t.seat("ann")), access.code("table", t.seat("ann"))
    assert access.claim("irc:ann", f" {code.upper().replace('-', ' ')} ").seat == t.seat("ann")
    with pytest.raises(NotFound):
        access.claim("irc:eve", code)
    t.now += CODE_SECONDS + 1
    with pytest.raises(NotFound):
        access.claim("irc:eve", stale)
    access.code("table", t.seat("ann"))
    with t.service.db.reading() as connection:
        assert len(connection.execute(select(keys)).all()) == 1  # Making one clears out those that have expired.
    assert [member.account for member in access.members("table")] == ["irc:ann"]
