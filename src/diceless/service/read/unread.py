"""Which of a seat's entries are unread. Those that its own commands made never are.

An account's read mark says that everything up to it has been read. Threads are read out of order, so beyond that mark
the seat has one more for each private scene, one for `WHISPERS`, and one for the open table, which covers the rest.
A page that sends any of those sends one for every scene with unread entries. So a scene that has ended without one can
be counted with the rest, and the work here does not grow with the number of past scenes.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from diceless.kit.events import OPEN_TABLE
from diceless.service.read.feed import Feed
from diceless.service.results import WHISPERS

_RECENT = 1000
"""A whisper that this many private entries have followed is counted with the open table's entries."""

Run = tuple[int, int]
"""The first and last `seq` of some entries in a row."""


class Unread:
    def __init__(self, feed: Feed, seen: int, running: Iterable[int]) -> None:
        """`seen` is the account's read mark, and `running` has the ids of the seat's running private scenes."""
        self.runs: dict[int, list[Run]] = {}
        """By `Entry.thread`."""
        self.furthest = seen
        """The furthest of all the marks."""
        if seen >= feed.last:
            return
        marks, places = {}, {}
        if feed.has_private:
            marks, queries = feed.thread_marks(seen), feed.by_scene
            scenes = {*running, *marks} - {OPEN_TABLE, WHISPERS}
            places = {scene: queries.places_in(scene, seen) for scene in sorted(scenes)}
            places[WHISPERS] = queries.places_of_whispers(seen, _RECENT)
        self.furthest = max([seen, *marks.values()])
        own = feed.own_after(seen)
        apart = sorted(own.union(*places.values()))
        found = {OPEN_TABLE: list(_between(marks.get(OPEN_TABLE, seen), apart, feed.last))}
        for scene, each in places.items():
            found[feed.key_of(scene)] = _runs(seq for seq in each if seq > marks.get(scene, seen) and seq not in own)
        marked = set(map(feed.key_of, marks))
        self.runs = {thread: runs for thread, runs in found.items() if runs or thread in marked}

    def __len__(self) -> int:
        return sum(last - first + 1 for runs in self.runs.values() for first, last in runs)

    def __contains__(self, seq: object) -> bool:
        assert isinstance(seq, int)
        before = ((runs, bisect_right(runs, seq, key=lambda run: run[0])) for runs in self.runs.values())
        return any(count and seq <= runs[count - 1][1] for runs, count in before)


def _runs(places: Iterable[int]) -> list[Run]:
    runs: list[Run] = []
    for seq in places:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == seq - 1 else seq, seq))
    return runs


def _between(after: int, apart: list[int], last: int) -> Iterator[Run]:
    """Give the runs of the entries after one, without those that are counted apart."""
    for seq in (*apart, last + 1):
        if seq > after + 1:
            yield after + 1, seq - 1
        after = max(after, seq)
