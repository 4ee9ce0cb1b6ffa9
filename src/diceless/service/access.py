"""Who may enter: unguessable keys, stored hashed, and the seats of each account.

An account is a string that a front end makes up for one person, such as "web:3f9a" or "discord:1234".
"""

import secrets
import time
from contextlib import suppress
from hashlib import sha256

from diceless.kit.errors import NotFound
from diceless.service.service import Service
from diceless.store import accounts, installation
from diceless.store.accounts import Key, Member
from diceless.store.database import Collision

__all__ = ["Access", "Key", "Member"]

_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # Without those that look alike.
_CODE_LENGTH = 16
_MOST_TOKENS = 2000  # in memory
CODE_SECONDS = 7 * 86400


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def _bare(code: str) -> str:
    return "".join(filter(str.isalnum, code.lower()))


class Access:
    def __init__(self, service: Service) -> None:
        self._service, self._db = service, service.db
        self._tokens: dict[str, Key] = {}
        self._tokens_good_until = 0.0

    def _id(self, table: str) -> int:
        return self._service.opened(table, fresh=False).listing.id

    def _at(self, table: str | None) -> dict[str, int]:
        return {"table_id": self._id(table)} if table else {}

    def issue(self, key: Key, secret: str | None = None) -> str:
        """Make a secret that opens `key`. It cannot be read back later."""
        secret = secret or secrets.token_hex(20)
        table = self._id(key.table) if key.table else None
        accounts.add_key(self._db, _digest(secret), key, table, self._service.clock())
        return secret

    def check(self, secret: str, purpose: str) -> Key | None:
        key = accounts.find_key(self._db, _digest(secret))
        live = key and key.purpose == purpose and (key.expires is None or key.expires > self._service.clock())
        return key if live else None

    def redeem(self, secret: str, purpose: str) -> Key | None:
        """Check a secret that works once."""
        key = self.check(secret, purpose)
        return key if key and accounts.drop_keys(self._db, digest=_digest(secret)) else None

    def revoke(self, purpose: str, table: str | None = None, **columns: str | int) -> None:
        """Drop every key of this purpose, narrowed by table and by `account`, `seat` or `detail`."""
        accounts.drop_keys(self._db, purpose=purpose, **columns, **self._at(table))

    def token(self, table: str, seat: int) -> str:
        """Make an API token."""
        return self.issue(Key("token", table=table, seat=seat))

    def check_token(self, secret: str) -> Key | None:
        """Check an API token. One comes with every request, so those in use are checked together, each second."""
        if time.monotonic() > self._tokens_good_until:
            alive = accounts.existing(self._db, self._tokens) if len(self._tokens) < _MOST_TOKENS else ()
            self._tokens, self._tokens_good_until = {each: self._tokens[each] for each in alive}, time.monotonic() + 1
        digest = _digest(secret)
        if digest not in self._tokens and (key := self.check(secret, "token")):
            self._tokens[digest] = key
        return self._tokens.get(digest)

    def code(self, table: str, seat: int, seconds: float = CODE_SECONDS) -> str:
        """Make a one-time code, easy to type, with which any account on any front end can claim this seat."""
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        self.issue(Key("code", table=table, seat=seat, expires=self._service.clock() + seconds), code)
        return "-".join(code[start : start + 4] for start in range(0, _CODE_LENGTH, 4))

    def link(self, table: str, seat: int) -> str:
        """Make the path of a one-time link that signs a browser in to this seat. It follows `server_url`."""
        return f"/seat/{self.code(table, seat)}"

    def server_url(self) -> str | None:
        """Give the address that a web server last started with, if one ever has."""
        return installation.get(self._db, "url")

    def announce(self, url: str) -> None:
        with self._db.writing() as connection:
            installation.put(connection, "url", url)

    def check_code(self, code: str) -> Key | None:
        """Look at a one-time code without using it up."""
        return self.check(_bare(code), "code")

    def burn(self, code: str) -> bool:
        """Cancel a code that others have seen, and say whether it was one."""
        return self.redeem(_bare(code), "code") is not None

    def claim(self, account: str, code: str) -> Member:
        """Seat an account by a one-time code."""
        key = self.redeem(_bare(code), "code")
        if key is None or key.table is None or key.seat is None:
            raise NotFound("That code is wrong, used or out of date. Ask for a new one.")
        self._service.view(key.table, key.seat)
        self.admit(account, key.table, key.seat)
        return Member(account, key.table, key.seat, 0)

    def admit(self, account: str, table: str, seat: int) -> None:
        with suppress(Collision):
            accounts.add_member(self._db, account, self._id(table), seat)

    def dismiss(self, table: str | None = None, **columns: str | int) -> None:
        """Part accounts from seats, narrowed by table and by `account` or `seat`."""
        accounts.drop_members(self._db, **columns, **self._at(table))

    def members(self, table: str | None = None, **columns: str | int) -> list[Member]:
        """Give who sits where, narrowed likewise. A seat that was removed is still listed: viewing it is refused."""
        return accounts.find_members(self._db, **columns, **self._at(table))

    def mark_seen(self, member: Member, seq: int) -> None:
        accounts.mark_seen(self._db, seq, table_id=self._id(member.table), seat=member.seat, account=member.account)
