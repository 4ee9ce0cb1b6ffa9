"""Web Push for the browsers that ask for it: deciding what goes to whom and when. It sends nothing.

Invariants:

- A push is made from one seat's view and says only what kind of news there is. Any change at a table causes a look, but
  a look that finds no news changes neither what is sent later nor when.
- A seat's cursor moves only once its news has been sent, read or overtaken. While the seat is looking at the page, its
  news waits.
- A process claims a subscription in the database, and only then reads its cursors. So no two send the same news.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.errors import NotFound, Refused, Unavailable, Unreadable
from diceless.service.accounts.access import Access
from diceless.service.accounts.notices import Notice, Notices, retry_seconds
from diceless.service.read.views import View
from diceless.service.service import Service
from diceless.store import installation
from diceless.store.database import Collision
from diceless.store.people import accounts, subscriptions
from diceless.store.people.subscriptions import Behind, PushCursor, Subscription

__all__ = ["Push", "PushQueue", "Subscription", "Subscriptions"]

logger = logging.getLogger(__name__)

SETTLE_SECONDS = 2
"""News waits this long, so that a burst makes one push, and the read mark of a page that is closing arrives."""
POSTS_REST_SECONDS = 300
"""Story posts alone cause no push this soon after one whose news is still unread."""
CLAIM_SECONDS = 300
"""If the process that claimed a subscription dies, another takes it up after this long."""
MOST_FAILURES = 80
"""After this many failures in a row, which take about three days, a subscription is dropped."""

_FIRST_RETRY, _LONGEST_RETRY = 5, 3600
_LOOKS_BACK = 1000  # entries


class Push(Struct, frozen=True):
    """One seat's news. It replaces that table's earlier push, so `reasons` covers all that is still unread."""

    table: str
    lead: Notice
    """What has caused it, and so where it leads."""
    reasons: frozenset[str]
    cursor: PushCursor


class Subscriptions:
    """For the browsers, each of which is named by the digest of its session."""

    def __init__(self, service: Service) -> None:
        self._service, self._db, self._access = service, service.db, Access(service)

    def server_key(self, make: Callable[[], str]) -> str:
        """Give the private key that all servers of this database sign with. The first to ask makes it."""
        return installation.get_or_make(self._db, "push-key", make)

    def of(self, session: str) -> Subscription | None:
        return subscriptions.find(self._db, session)

    def add(self, account: str, new: Subscription) -> None:
        """Start pushes, of what happens from now on. A repeat changes nothing."""
        old = self.of(new.session)
        if old and (old.endpoint, old.public_key, old.auth) == (new.endpoint, new.public_key, new.auth):
            return
        cursors = []
        for member in self._access.members(account=account):
            with suppress(NotFound, Unreadable):
                cached = self._service.cached(member.table)
                start = PushCursor(cached.listing.id, member.seat, new.session, cached.table.seq, 0, "", 0)
                cursors.append(_moved(start, self._service.view_of(cached, member.seat)))
        if not cursors:
            raise Refused("Join a table first: there is nothing to tell you of yet.")
        try:
            subscriptions.put(self._db, replace(new, names_tables=not old or old.names_tables), cursors)
        except Collision:
            raise Refused("Notices were just changed in another tab. Try again.") from None

    def name_tables(self, session: str, wanted: bool) -> None:
        subscriptions.change(self._db, {"names_tables": wanted}, session=session)

    def drop(self, gone: Subscription) -> None:
        subscriptions.drop(self._db, session=gone.session, endpoint=gone.endpoint)


def _moved(cursor: PushCursor, view: View) -> PushCursor:
    return replace(cursor, seq=view.feed.last, awaited=" ".join(each.key for each in Notices(view).awaited()))


class PushQueue:
    """For the sender. `looking` gives the seats that are looking at a table's page, by the table's id."""

    def __init__(self, service: Service, looking: Callable[[int], Collection[int]]) -> None:
        self._service, self._db, self._access, self._looking = service, service.db, Access(service), looking
        self._waiting_since: dict[str, float] = {}

    def due(self) -> list[str]:
        """Give the sessions whose news has settled. Call it about once a second."""
        now = self._service.clock()
        waiting = {push.cursor.session for push in self._pushes(subscriptions.due(self._db, now))}
        self._waiting_since = {each: self._waiting_since.get(each, now) for each in waiting}
        return [each for each, since in self._waiting_since.items() if now >= since + SETTLE_SECONDS]

    def claim(self, session: str) -> tuple[Subscription, list[Push]] | None:
        """Reserve a subscription, and give its pushes. Report each that is `sent`, and then `release` it."""
        now = self._service.clock()
        claimed = subscriptions.claim(self._db, session, now, now + CLAIM_SECONDS)
        self._waiting_since.pop(session, None)
        return (claimed, self._pushes(subscriptions.behind(self._db, session))) if claimed else None

    def sent(self, push: Push) -> None:
        self._save([replace(push.cursor, pushed_at=self._service.clock())])

    def release(self, claimed: Subscription, failed: bool = False, wait: float = 0) -> None:
        """After a failure, wait twice as long each time, or as long as the push service has asked."""
        failures = claimed.failures + 1 if failed else 0
        if failures >= MOST_FAILURES:
            Subscriptions(self._service).drop(claimed)
            return
        wait = max(wait, retry_seconds(claimed.failures, _FIRST_RETRY, _LONGEST_RETRY))
        values = {"due": self._service.clock() + wait if failed else 0, "failures": failures}
        subscriptions.change(self._db, values, session=claimed.session, due=claimed.due)

    def _save(self, cursors: list[PushCursor]) -> None:
        with suppress(Collision):  # A table or a subscription has just gone. The rest is looked at again.
            if cursors:
                subscriptions.move_on(self._db, cursors)

    def _pushes(self, seats: Iterable[Behind]) -> list[Push]:
        """Give the pushes of these seats, and move the cursors of those that have no news."""
        found = list(self._look(seats))
        self._save([each for each in found if isinstance(each, PushCursor)])
        return [each for each in found if isinstance(each, Push)]

    def _look(self, seats: Iterable[Behind]) -> Iterator[Push | PushCursor | None]:
        looking, table_named = cache(self._looking), cache(self._service.cached)
        for table, account, cursor in seats:
            if cursor.seat in looking(cursor.table_id):
                continue
            try:
                cached = table_named(table)
                view = self._service.view_of(cached, cursor.seat)
                passed_over = cached.listing.id != cursor.table_id or (view.sample and self._is_spare(account, view))
                yield cursor if passed_over else self._news(view, replace(cursor, head=cached.table.seq))
            except Unavailable:
                raise
            except Exception as error:  # One table's fault must not stop the others' pushes.
                if not isinstance(error, NotFound):
                    logger.error("push not written", extra={"table": table, "error": type(error).__name__})
                yield cursor

    def _is_spare(self, account: str, view: View) -> bool:
        """Whoever starts a sample holds every seat, and needs no notice from themselves."""
        return [each.seat for each in self._access.seats_of(account, view.name)][:1] != [view.me.id]

    def _news(self, view: View, cursor: PushCursor) -> Push | PushCursor | None:
        """Give a push; or the moved cursor, if there is nothing to tell; or None, if the news must wait."""
        if view.overdue:
            return None
        notices, last = Notices(view), view.feed.last
        awaited = notices.awaited()
        turns = [each for each in awaited if each.key not in cursor.awaited.split()]
        oldest = last - _LOOKS_BACK
        since = max(cursor.seq, oldest)
        if not (turns or any(notices.after(since))):
            return _moved(cursor, view)
        seen = accounts.furthest_read(self._db, cursor.table_id, cursor.seat)
        unread = view.unread(seen)
        if last > since and not any(seq in unread for seq in range(since + 1, last + 1)):
            return _moved(cursor, view)  # They have read it all, and so also whatever brought their turn.
        new = list(notices.after(since, unread))
        leads = [*(each for each in new if each.reason != "post"), *turns, *new]
        if not leads:
            return _moved(cursor, view)
        resting = cursor.seq in unread and self._service.clock() < cursor.pushed_at + POSTS_REST_SECONDS
        if resting and leads[0].reason == "post":
            return None
        reasons = frozenset(each.reason for each in (*awaited, *notices.after(max(seen, oldest), unread)))
        return Push(view.name, leads[0], reasons, _moved(cursor, view))
