"""Reading a feed by thread, and what is unread in each, against plain lists."""

import asyncio
import random

import pytest

from diceless.service.accounts.access import Access
from diceless.service.accounts.read_marks import ReadMarks
from diceless.service.read.threads import ThreadReader
from diceless.service.results import WHISPERS
from tests.support import Sitting

SEATS = ("gm", "ann", "bo")


def split_party(db, seed):
    t, dice = Sitting("balance", db=db), random.Random(seed)
    t.play("ann> ooc: Hello.\nbo> ooc: Hello.")
    for n in range(120):
        seat, player, scene = dice.choice(SEATS), dice.choice(SEATS[1:]), f"Room {dice.randrange(3)}"
        posts = [(seat, f"say: {n}"), (seat, f"say in-public: {n}"), (seat, f"note: {n}"), (player, f"whisper gm: {n}")]
        moves = [f"scene {scene} with {player}", f"scene {scene} with {player}", f"scene {scene} close", "enter"]
        t.submit(*(dice.choice(posts) if dice.random() < 0.85 else ("gm", dice.choice(moves))))
    t.play("gm> scene Last with ann, bo: Dark.")
    return t, dice


def expected(entries, running, key):
    if not key:
        return [each for each in entries if each.thread not in running]
    first = next(each.seq for each in entries if each.thread == key)
    return [each for each in entries if each.thread in (key, WHISPERS) and each.seq >= first]


def test_any_page_of_a_thread_is_that_part_of_its_entries(db):
    t, dice = split_party(db, 1)
    for seat in SEATS:
        view, entries = t.view(seat), t.entries(seat)
        keys = [each.key for each in view.threads.values()]
        for key in keys:
            whole, reader = expected(entries, keys[1:], key), ThreadReader(view.feed, view.threads, key)
            for seq in (0, view.feed.last, *dice.sample(range(view.feed.last), 4)):
                most = dice.randint(1, 12)
                later, earlier = reader.after(seq, most), reader.up_to(seq, most)
                assert later.entries == [each for each in whole if each.seq > seq][:most]
                assert earlier.entries == [each for each in whole if each.seq <= seq][-most:]
                for page in later, earlier, reader.around(dice.choice(whole).seq, 2, 7):
                    assert page.entries == [each for each in whole if page.start < each.seq <= page.end]
                assert (earlier.start == 0) == (whole[0] in earlier.entries or not earlier.entries)
                assert (later.end == view.feed.last) == (whole[-1] in later.entries or not later.entries)


def test_each_thread_is_read_as_far_as_its_own_mark(db):
    t, dice = split_party(db, 2)
    access, marks = Access(t.service), ReadMarks(t.service)
    access.admit("web:ann", t.name, t.seat("ann"))
    [member], view = access.members(t.name), t.view("ann")
    further = {key: dice.randint(10, view.feed.last) for key in {WHISPERS, *(each.thread for each in t.entries("ann"))}}
    for key, seq in further.items():
        marks.add(member, seq, key)
    marks.add(member, 5, 999_999)
    asyncio.run(marks.save())
    marks.add(member, 1, WHISPERS)  # No mark goes back.
    asyncio.run(marks.save())
    others = [each for each in t.entries("ann") if each.author != t.seat("ann")]
    unread, wanted = view.unread(10), [each for each in others if each.seq > further[each.thread]]
    assert [each for each in t.entries("ann") if each.seq in unread] == wanted and len(unread) == len(wanted) > 0
    assert all(any(a <= each.seq <= b for a, b in unread.runs[each.thread]) for each in wanted)


@pytest.mark.parametrize("private", [False, True])
def test_opening_a_thread_costs_the_same_after_many_scenes(private):
    """It counts SQLite's steps, which no load on the machine changes."""

    def steps(scenes):
        t = Sitting("balance")
        t.play("ann> ooc: Hello.")
        for n in range(scenes):
            t.play(f"gm> scene Day {n}{' with ann' * private}: Rain.\ngm> note: Wet.\n" + "gm> scene close" * private)
        t.play("gm> scene Last with ann: Dark.")
        view, count = t.view("gm"), []
        with t.service.db.reading() as connection:
            connection.connection.driver_connection.set_progress_handler(lambda: count.append(1), 10)
        for each in view.threads.values():
            ThreadReader(view.feed, view.threads, each.key).up_to(view.feed.last, 10)
        view.unread(view.feed.last - 20), view.overview(0)
        return len(count)

    assert 0 < steps(120) < 1.3 * steps(12)


def test_a_mark_at_a_table_that_another_process_has_deleted_stops_no_other(tmp_path):
    t, other = Sitting("balance", db=tmp_path / "a.db"), Sitting("balance", db=tmp_path / "a.db", name="other")
    access, marks = Access(t.service), ReadMarks(t.service)
    for each in t, other:
        each.play("ann> whisper gm: Psst.")
        access.admit("web:gm", each.name, 1)
    kept, gone = access.members(account="web:gm")
    marks.add(gone, 1, WHISPERS)
    marks.add(kept, other.view("gm").feed.last, WHISPERS)
    other.service.delete(gone.table)
    asyncio.run(marks.save())
    assert other.view("gm").feed.thread_marks(0) == {WHISPERS: other.view("gm").feed.last}
