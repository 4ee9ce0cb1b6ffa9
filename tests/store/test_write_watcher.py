"""A server is woken by the writes that it does not know of already."""

from contextlib import closing
from queue import Empty, SimpleQueue
from threading import Event, Thread

import pytest

from diceless.api import open_service
from diceless.store import installation, write_watcher
from tests.support import Sitting


def test_others_commands_and_any_sign_out_wake_the_watcher_but_its_own_commands_do_not(tmp_path):
    t, woken, stop = Sitting("balance", db=tmp_path / "a.db"), SimpleQueue(), Event()
    (watcher := Thread(target=write_watcher.watch, args=(t.service.db, woken.put, stop))).start()
    try:
        woken.get(timeout=30)
        t.play("gm> say: Ours.")
        with pytest.raises(Empty):
            woken.get(timeout=write_watcher.SQLITE_POLL * 5)
        with t.service.db.writing() as connection:
            installation.note_sign_out(connection)
        assert woken.get(timeout=30)
        with closing(open_service(tmp_path / "a.db")) as other:
            other.tell_gm(t.name, "Theirs.")
            assert woken.get(timeout=30)
    finally:
        stop.set()
        watcher.join()
