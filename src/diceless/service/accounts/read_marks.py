"""How far open pages have been read. The marks of all of them share a commit, and nobody waits for it."""

from contextlib import suppress

from diceless.kit.errors import NotFound, Unreadable
from diceless.kit.events import OPEN_TABLE
from diceless.service.accounts.access import Member
from diceless.service.accounts.saved_shortly import SavedShortly
from diceless.service.results import WHISPERS
from diceless.service.service import Service
from diceless.store.people import accounts, thread_marks
from diceless.store.people.accounts import Place
from diceless.table.setup import Setup


class ReadMarks(SavedShortly[tuple[Member, int | None], int]):
    def __init__(self, service: Service) -> None:
        super().__init__(self._store)
        self._service = service

    def add(self, member: Member, seq: int, thread: int | None = None) -> None:
        """Note that a member has read this far, in their whole feed or in one `Entry.thread`.

        It is saved shortly, as no further than the end of their feed.
        """
        self.put((member, thread), max(seq, self._unsaved.get((member, thread), 0)))

    def _store(self, marks: dict[tuple[Member, int | None], int]) -> None:
        places: dict[Place, int] = {}
        threads: dict[tuple[int, int, int], int] = {}
        for (member, thread), seq in marks.items():
            with suppress(NotFound, Unreadable):  # Its table has gone, or is damaged.
                cached = self._service.cached(member.table, fresh=False)
                seen = min(seq, cached.last(member.seat))
                if thread is None:
                    place = Place(cached.listing.id, member.seat, member.account)
                    places[place] = max(seen, places.get(place, 0))
                elif (scene := _scene_id(cached.table.setup, member.seat, thread)) is not None:
                    its = cached.listing.id, member.seat, scene
                    threads[its] = max(seen, threads.get(its, 0))
        if threads:
            thread_marks.move_on(self._service.db, threads)
        accounts.mark_seen(self._service.db, places)


def _scene_id(setup: Setup, seat: int, thread: int) -> int | None:
    """Give what a thread's mark is stored under, or None if the seat has no such thread."""
    if thread in (OPEN_TABLE, WHISPERS):
        return thread
    seen = (each for each in reversed(setup.scenes.values()) if seat == setup.gm or seat in each.members)
    return next((each.id for each in seen if each.key == thread), None)
