"""Mail for those who ask for it: confirming an address, and deciding what goes to whom and when. It sends nothing."""

import re
import secrets
from collections.abc import Callable, Collection
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.errors import NotFound, Refused, Unreadable
from diceless.kit.text.names import clipped
from diceless.service.accounts.access import Access, Key, digest_of, visitor_digest
from diceless.service.accounts.notices import Notice, Notices, retry_seconds
from diceless.service.service import Service
from diceless.store.people import mailboxes
from diceless.store.people.mailboxes import Mailbox, MailCursor

__all__ = ["ClaimedMail", "Mail", "Mailbox", "read_address"]

DAY = 86400
ASKS_A_DAY = 3
"""The most confirmation mails a day, for one account and for one address."""
ASKS_A_DAY_OF_A_VISITOR = 20
"""From one network address, since anyone with an invitation can have many accounts."""
ASKS_A_DAY_IN_ALL = 200
CONFIRM_SECONDS = 3 * DAY
REST_SECONDS = 900
"""The shortest time between two mails to one account."""
QUIET_SECONDS = 300
"""No mail goes to someone who is looking at the page or has read it all, until the table is quiet for this long."""
CLAIM_SECONDS = 600
"""If the process that claimed a mail dies, another takes it up after this long."""
MOST_NOTICES = 20
"""The most whispers and mentions in one mail for each seat, and the most story posts. The newest are kept."""

_FIRST_RETRY, _LONGEST_RETRY = 60, 6 * 3600
_MOST_FAILURES_UNCONFIRMED = 10
_PURPOSE = "mail"
_ATOM = r"[\w!#$%&'*+/^`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)*", re.ASCII)


class ClaimedMail(Struct, frozen=True):
    """A mail that this process has claimed. Its outcome must be reported, as with `sent` or `failed`."""

    box: Mailbox
    confirmation: str = ""
    """The secret that confirms the address, if that is what this mail is for."""
    notices: list[Notice] = []
    marks: list[MailCursor] = []


def read_address(typed: str) -> str:
    """Check that this is one mail address, with no display name, and give it in a form that is safe in a header."""
    name, _, domain = typed.strip().rpartition("@")
    try:
        address = f"{name}@{domain[:300].encode('idna').decode().lower()}"
    except UnicodeError:
        address = ""
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise Refused(f"“{clipped(typed)}” is not a mail address. Give just one, such as ann@example.org.")
    return address


class Mail:
    """`looking` gives the seats that are looking at a table's page, by the table's id. Only a sender needs it."""

    def __init__(self, service: Service, looking: Callable[[int], Collection[int]] = lambda _: ()) -> None:
        self._service, self._db, self._access, self._looking = service, service.db, Access(service), looking

    # For the reader

    def mailbox(self, account: str) -> Mailbox | None:
        return mailboxes.find(self._db, account=account)

    def is_on(self, account: str) -> bool:
        return bool((box := self.mailbox(account)) and box.confirmed)

    def ask(self, account: str, typed: str, visitor: str = "") -> None:
        """Set an account's address, and queue a confirmation mail. Nothing else is sent there until it is confirmed."""
        address, now, old = read_address(typed), self._service.clock(), self.mailbox(account)
        if old and old.confirmed and old.address == address:
            return
        box = Mailbox(account, address, False, secrets.token_hex(20), now)
        # Aliases of one address count as that address.
        digest = digest_of(re.sub(r"\+[^@]*|\.(?=.*@)", "", address.lower()))
        most = mailboxes.Allowance(ASKS_A_DAY, ASKS_A_DAY_OF_A_VISITOR, ASKS_A_DAY_IN_ALL)
        if not mailboxes.ask(self._db, box, digest, visitor_digest(visitor or account), now, now - DAY, most):
            raise Refused(
                "Too many confirmation mails were asked for today. Look in your spam folder, or try tomorrow."
            )

    def confirm(self, secret: str) -> None:
        """Start mail: of the turns that await the reader, and of whatever happens from now on."""
        key, now = self._access.redeem(secret, _PURPOSE), self._service.clock()
        if not (
            key and key.account and mailboxes.confirm(self._db, key.account, key.detail, now, self._ends(key.account))
        ):
            raise NotFound("That link is wrong, used or out of date. Ask for a new one under Notices.")

    def _ends(self, account: str) -> list[MailCursor]:
        seats = ((self._service.cached(each.table), each.seat) for each in self._access.every_seat(account))
        return [MailCursor(cached.listing.id, seat, 0, cached.last(seat), "") for cached, seat in seats]

    def stop(self, account: str) -> None:
        """Send no more, and forget the address."""
        mailboxes.drop(self._db, account=account)
        self._access.revoke(_PURPOSE, account=account)

    def unsubscribe(self, secret: str) -> None:
        if secret.isalnum() and (box := mailboxes.find(self._db, stop=secret)):
            self.stop(box.account)

    # For the sender

    def due(self) -> list[Mailbox]:
        return mailboxes.due(self._db, self._service.clock())

    def claim(self, box: Mailbox) -> ClaimedMail | None:
        """Reserve a due mailbox for this process, and give its mail. None if another was first, or there is no news."""
        now = self._service.clock()
        if not mailboxes.change(self._db, box, due=now + CLAIM_SECONDS):
            return None
        box = replace(box, due=now + CLAIM_SECONDS)
        if not box.confirmed:
            self._access.revoke(_PURPOSE, account=box.account)
            key = Key(_PURPOSE, box.account, detail=box.address, expires=now + CONFIRM_SECONDS)
            return ClaimedMail(box, self._access.issue(key))
        mail = ClaimedMail(box)
        for table, seen, mark in mailboxes.changed(self._db, box.account):
            self._add_news(mail, table, seen, mark, now)
        if mail.notices:
            return mail
        mailboxes.change(self._db, box, mail.marks, due=now, failures=0)
        return None

    def _add_news(self, mail: ClaimedMail, table: str, seen: int, mark: MailCursor, now: float) -> None:
        view = None
        with suppress(NotFound, Unreadable):
            if any(each.seat == mark.seat for each in self._access.seats_of(mail.box.account, table)):
                view = self._service.view(table, mark.seat)
        if view is None:
            mail.marks.append(mark)
            return
        quiet = now >= view.feed.last_at + QUIET_SECONDS
        if view.overdue or (not quiet and (seen >= view.feed.last or mark.seat in self._looking(view.table_id))):
            return
        notices = Notices(view)
        awaited = notices.awaited()
        mail.notices.extend(each for each in awaited if each.key not in mark.awaited.split())
        mail.notices.extend(notices.newest_after(max(seen, mark.seq), MOST_NOTICES, view.unread(seen)))
        mail.marks.append(replace(mark, seq=view.feed.last, awaited=" ".join(each.key for each in awaited)))

    def sent(self, mail: ClaimedMail) -> None:
        due = self._service.clock() + REST_SECONDS if mail.box.confirmed else None
        mailboxes.change(self._db, mail.box, mail.marks, due=due, failures=0)

    def failed(self, mail: ClaimedMail) -> None:
        """Schedule a retry, waiting twice as long each time. The cursors stay, so the retry covers the same notices."""
        box = mail.box
        wait = retry_seconds(box.failures, _FIRST_RETRY, _LONGEST_RETRY)
        give_up = not box.confirmed and box.failures + 1 >= _MOST_FAILURES_UNCONFIRMED
        mailboxes.change(
            self._db, box, due=None if give_up else self._service.clock() + wait, failures=box.failures + 1
        )

    def refused(self, mail: ClaimedMail) -> None:
        """Give this mail up. Later notices get one of their own, after the wait that a retry would have."""
        box = mail.box
        due = self._service.clock() + retry_seconds(box.failures, REST_SECONDS, _LONGEST_RETRY)
        mailboxes.change(self._db, box, mail.marks, due=due if box.confirmed else None, failures=box.failures + 1)

    def address_refused(self, mail: ClaimedMail) -> None:
        """Send nothing more to this address, until it is asked for and confirmed again."""
        mailboxes.change(self._db, mail.box, confirmed=False, due=None, failures=mail.box.failures + 1)
