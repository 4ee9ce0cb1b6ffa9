"""Cookies, links and tokens that version 0.1.0's server handed out, after the upgrade of its database.

At "table", the host is the GM on two devices, and Ann has read everything. From "second", a player was removed.
"""

import json
import shutil
from pathlib import Path

import pytest
from sqlalchemy import MetaData, create_engine, select

from diceless.service.accounts.access import HOST, Access
from diceless.store import migrations
from tests.servers import Server
from tests.support import Sitting

SAVED = Path(__file__).parent.parent / "fixtures" / "keys" / "0.1.0.db"
GIVEN = json.loads(SAVED.with_suffix(".json").read_text("utf-8"))


@pytest.fixture
def old(db, tmp_path):
    """The saved rows, in that version's schema."""
    if isinstance(db, Path):
        return shutil.copy(SAVED, db)
    source = create_engine(f"sqlite:///{shutil.copy(SAVED, tmp_path)}")
    target = create_engine(db.replace("postgresql:", "postgresql+psycopg:"))
    with source.connect() as reading, target.begin() as writing:
        migrations.upgrade(writing, "0001")
        (schema := MetaData()).reflect(writing)
        for table in schema.sorted_tables:
            if table.name != "alembic_version" and (rows := reading.execute(select(table)).mappings().all()):
                writing.execute(table.insert(), rows)
    source.dispose()
    target.dispose()
    return db


def test_people_stay_signed_in_and_the_links_that_were_too_wide_end(old):
    t = Sitting(None, db=old)
    assert Access(t.service).keys(HOST) == {}
    with Server(old) as server:

        def ask(who, path, method="GET"):
            return server.http.request(method, path, headers={"cookie": f"diceless={GIVEN['cookies'].get(who)}"})

        assert "The key is here." in ask("ann", "/t/table").text and "The key is here." in ask("", GIVEN["feed"]).text
        assert [member.seen for member in Access(t.service).members("table", seat=2)] == [2]
        assert server.http.get(
            "/api/tables/table/log", headers={"authorization": f"Bearer {GIVEN['token']}"}
        ).is_success
        assert [ask("", link).status_code for link in GIVEN["invitations"].values()] == [200, 404]
        assert ask("", GIVEN["host's link"], "POST").status_code == 404

        assert ask("phone", "/tables").is_success and "Sign out: A browser" in ask("host", "/devices").text
        ask("host", "/t/table/people/1/sign-out", "POST")
        assert ask("host", "/tables").is_success and ask("phone", "/tables").status_code == 403
