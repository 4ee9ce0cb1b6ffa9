"""Authentication: unguessable keys, stored hashed, and the seats that each account holds.

An account is a string that a front end makes up for one person, such as "web:3f9a" or "discord:1234".
"""

import secrets
from contextlib import suppress
from functools import partial
from hashlib import sha256

from diceless.kit.errors import NotFound, Unreadable
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import fold
from diceless.service.read.feed import PAGE
from diceless.service.service import Service
from diceless.store import installation
from diceless.store.database import Collision
from diceless.store.people import accounts
from diceless.store.people.accounts import BROWSER, Key, Member, Place

__all__ = ["BROWSER", "Access", "Key", "Member", "digest_of"]

_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # Without those that look alike.
_CODE_LENGTH = 16
CODE_SECONDS = 7 * 86400

HOST = "host"
"""`Key.purpose` of a host's link, and `Key.detail` of a host's session."""
AT_ONCE = "at once"
"""`Key.detail` of a host's link that signs in on GET. It goes straight to a browser, so no link preview sees it."""
GIVEN_BACK = "given back"
"""`Key.detail` of a code that gives a seat back: using it signs out the seat's earlier browsers."""
FEED = "feed"
BAD_CODE = "That code is wrong, used or out of date. Ask for a new one."

_HOST_LINK_SECONDS = {"": 7 * 86400, AT_ONCE: 300}


def visitor_digest(address: str) -> str:
    """Give what a visitor's allowances are stored under, in place of their network address."""
    return digest_of(address)[:16]


def digest_of(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def bare_code(code: str) -> str:
    """Give a code without its dashes, spaces and capitals."""
    return "".join(filter(str.isalnum, code.lower()))


class Access:
    def __init__(self, service: Service) -> None:
        self._service, self._db = service, service.db

    def _at_table(self, table: str | None) -> dict[str, int]:
        return {"table_id": self._service.table_id(table)} if table else {}

    def issue(self, key: Key, secret: str | None = None) -> str:
        """Store a key, and give the secret that matches it. Only a digest is stored, so it cannot be read back."""
        secret = secret or secrets.token_hex(20)
        table = self._service.table_id(key.table) if key.table else None
        accounts.add_key(self._db, digest_of(secret), key, table, self._service.clock())
        return secret

    def check(self, secret: str, purpose: str, fresh: bool = True) -> Key | None:
        """Give a secret's key, or None. Without `fresh`, a session or token may come from memory: see `SignIns`."""
        find = partial(accounts.find_key, self._db, digest := digest_of(secret))
        key = find() if fresh else self._service.sign_ins.recall(digest, find)
        live = key and key.purpose == purpose and (key.expires is None or key.expires > self._service.clock())
        return key if live else None

    def redeem(self, secret: str, purpose: str) -> Key | None:
        """Like `check`, but also delete the key, so that the secret works once."""
        key = self.check(secret, purpose)
        return key if key and accounts.drop_keys(self._db, digest=digest_of(secret)) else None

    def revoke(self, purpose: str, table: str | None = None, **columns: str | int) -> None:
        """Drop every key of this purpose, narrowed by table and by `account`, `seat` or `detail`."""
        accounts.drop_keys(self._db, purpose=purpose, **columns, **self._at_table(table))

    def revoke_for_seat(self, table: str, seat: int) -> None:
        for purpose in ("token", "code"):
            self.revoke(purpose, table, seat=seat)

    def end_links(self, account: str) -> None:
        """Revoke the links and codes that an account's devices have made, since a signed-out device may have a copy."""
        for purpose in ("device", "code", FEED):
            self.revoke(purpose, account=account)

    def keys(self, purpose: str, table: str | None = None, **columns: str | int) -> dict[str, Key]:
        """Give the keys of this purpose by their digests, filtered as in `revoke`."""
        return accounts.find_keys(self._db, purpose=purpose, **columns, **self._at_table(table))

    def host_link(self, at_once: bool = False) -> str:
        """Make the path of a one-time link that makes a browser the host's."""
        detail = AT_ONCE if at_once else ""
        key = Key(HOST, detail=detail, expires=self._service.clock() + _HOST_LINK_SECONDS[detail])
        return f"/host/{self.issue(key)}"

    def invite(self, table: str, role: str) -> str:
        """Make the secret of an invitation, which any number of people can use."""
        return self.issue(Key("invite", table=table, detail=role, removals=self._removals(table)))

    def check_invitation(self, secret: str) -> Key | None:
        """Give an invitation's key, or None. It lapses when anyone leaves or is removed, since they may have a copy."""
        key = self.check(secret, "invite")
        return key if key and key.table and key.removals == self._removals(key.table) else None

    def _removals(self, table: str) -> int:
        return sum(seat.removed for seat in self._service.cached(table).table.setup.seats.values())

    def token(self, table: str, seat: int) -> str:
        """Make an API token."""
        return self.issue(Key("token", table=table, seat=seat))

    def code(
        self, table: str, seat: int, seconds: float = CODE_SECONDS, maker: str | None = None, back: bool = False
    ) -> str:
        """Make a one-time code, easy to type, with which any account on any front end can claim this seat.

        It ends if the account of its `maker` loses the right to make it. With `back`, it is for a lost seat.
        """
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        self.issue(Key("code", maker, table, seat, GIVEN_BACK * back, self._service.clock() + seconds), code)
        return "-".join(code[start : start + 4] for start in range(0, _CODE_LENGTH, 4))

    def link(self, table: str, seat: int, maker: str | None = None) -> str:
        """Make the path of a one-time link that signs a browser in to this seat. It follows `server_url`."""
        return f"/seat/{self.code(table, seat, maker=maker)}"

    def server_url(self) -> str | None:
        """Give the address that a web server last started with, if one ever has."""
        return installation.get(self._db, "url")

    def installation_id(self) -> str:
        """Give a short random name that every server of this database shares. It is no secret."""
        return installation.get_or_make(self._db, "id", partial(secrets.token_hex, 4))

    def announce(self, url: str) -> None:
        with self._db.writing() as connection:
            installation.put(connection, "url", url)

    def check_code(self, code: str) -> Key | None:
        """Look at a one-time code without using it up."""
        key = self.check(bare_code(code), "code")
        if key is None or key.table is None:
            return None
        view = self._service.view(key.table, PUBLIC)
        if all(seat.id != key.seat for seat in view.seats):
            return None
        if key.account and not {key.seat, view.gm.id} & {each.seat for each in self.seats_of(key.account, key.table)}:
            return None
        return key

    def cancel_code(self, code: str) -> bool:
        """Cancel a code that others have seen, and say whether it was one."""
        return self.redeem(bare_code(code), "code") is not None

    def claim(self, account: str, code: str) -> Member:
        """Seat an account by a one-time code."""
        key = self.check_code(code)
        if key is None or key.table is None or key.seat is None or not self.cancel_code(code):
            raise NotFound(BAD_CODE)
        self.admit(account, key.table, key.seat)
        return Member(account, key.table, key.seat, 0)

    def admit(self, account: str, table: str, seat: int) -> None:
        """Let an account use a seat. A browser starts from the read mark of the seat's other browsers.

        If the account was signed out of this seat, a lost device may share it. So all its sessions end, and the
        caller must sign the browser that asked in again.
        """
        cached = self._service.cached(table, fresh=False)
        if accounts.was_signed_out(self._db, account=account, table_id=cached.listing.id, seat=seat):
            self.revoke("session", account=account)
            self.end_links(account)
        seen = accounts.furthest_read(self._db, cached.listing.id, seat) if account.startswith(BROWSER) else 0
        with suppress(Collision):
            accounts.add_member(self._db, account, cached.listing.id, seat, seen, cached.table.setup.sample)

    def has_had_browser(self, table: str, seat: int) -> bool:
        """If not, as after an import, the seat has no read mark, mail or feed that could follow it."""
        return bool(accounts.read_marks(self._db, self._service.table_id(table), seat))

    def guess_read_mark(self, member: Member) -> None:
        """For a seat that was played elsewhere, count as read what came before its own last move or post."""
        feed = self._service.view(member.table, member.seat).feed
        self.mark_seen(member, max(feed.own_after(0), default=feed.last - PAGE))

    def leave(self, member: Member) -> None:
        """Give a seat up by choice."""
        accounts.drop_members(
            self._db, "left", account=member.account, seat=member.seat, **self._at_table(member.table)
        )

    def sign_out(self, table: str, seat: int) -> None:
        """Sign every browser, chat identity, token and code out of a seat, until the GM gives it back."""
        self.revoke_for_seat(table, seat)
        accounts.drop_members(self._db, "to be given back", seat=seat, **self._at_table(table))

    def dismiss(self, table: str, **columns: str | int) -> None:
        """Sign accounts out of a table's seats, filtered by `account` or `seat`."""
        accounts.drop_members(self._db, "signed out", **columns, **self._at_table(table))

    def was_signed_out(self, account: str, table: str) -> bool:
        return accounts.was_signed_out(self._db, account=account, **self._at_table(table))

    def members(self, table: str | None = None, **columns: str | int) -> list[Member]:
        """Give who holds which seat, filtered by table and by `account` or `seat`. Removed seats are listed too."""
        return accounts.find_members(self._db, **columns, **self._at_table(table))

    def tables_of(self, account: str) -> list[str]:
        """Give the tables at which an account holds a seat, in the order of their names."""
        return list(dict.fromkeys(member.table for member in self.members(account=account)))

    def every_seat(self, account: str) -> list[Member]:
        """Give the seats that an account can use at all tables. A damaged table must not hide the others."""
        seats = []
        for table in self.tables_of(account):
            with suppress(Unreadable):
                seats += self.seats_of(account, table)
        return seats

    def seats_of(self, account: str, table: str, fresh: bool = True) -> list[Member]:
        """Give the seats that an account can use. Without `fresh`, they may come from memory, with old read marks."""
        find = partial(self._seats_of, account, table)
        if fresh:
            return find()
        held = self._service.sign_ins.recall((account, fold(table)), find)
        seats = self._service.cached(table, fresh=False).table.setup.seats if held else {}
        return [member for member in held if member.seat in seats and not seats[member.seat].removed]

    def _seats_of(self, account: str, table: str) -> list[Member]:
        """A sample's spare seats are an account's own until someone claims one."""
        try:
            setup = self._service.cached(table).table.setup
        except NotFound:
            return []
        present = {seat.id for seat in setup.seats.values() if not seat.removed}
        own = [member for member in self.members(table, account=account) if member.seat in present]
        if len(own) < 2 or not setup.sample:
            return own
        claimed = {member.seat for member in self.members(table) if member.account != account}
        return [own[0], *(member for member in own[1:] if member.seat not in claimed)]

    def holders(self, table: str, seat: int) -> list[Member]:
        """Give the accounts that can use a seat."""
        return [
            member
            for member in self.members(table, seat=seat)
            if any(each.seat == seat for each in self.seats_of(member.account, table))
        ]

    def mark_seen(self, member: Member, seq: int) -> None:
        accounts.mark_seen(self._db, {Place(self._service.table_id(member.table), member.seat, member.account): seq})
