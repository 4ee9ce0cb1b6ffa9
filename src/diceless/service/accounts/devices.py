"""What is signed in to a person's seats, signing it out, and handing a seat on to a new browser."""

import secrets
from typing import Literal

from msgspec import Struct

from diceless.kit.errors import NotFound
from diceless.service.accounts.access import BROWSER, FEED, HOST, Access, Key, Member, digest_of
from diceless.service.service import Service
from diceless.store.people import accounts, mailboxes


class Device(Struct, frozen=True):
    """A browser, chat identity or token that can be signed out on its own."""

    id: str
    kind: Literal["here", "own", "browser", "chat", "token"]
    """An "own" device shares this one's account. A "browser" is another account, with all its devices."""
    account: str = ""
    name: str = ""
    since: float | None = None
    host: bool = False
    tables: tuple[str, ...] = ()
    """Where it holds a seat of this person's."""


class Devices:
    """The devices of the person whose browser has this session."""

    def __init__(self, service: Service, session: str) -> None:
        self._db, self._access, self._here = service.db, Access(service), digest_of(session)
        key = self._access.check(session, "session")
        if key is None or key.account is None:
            raise NotFound("This browser is not signed in. Join a table first.")
        self._account, self._host = key.account, key.detail == HOST

    def every(self) -> list[Device]:
        """List what this person can sign out.

        That is their own browsers; the other browsers, chat identities and tokens in their seats; and, if they run the
        server, the other browsers that are signed in as its host.
        """
        seats = self._access.every_seat(self._account)
        found = [
            Device(
                digest, "here" if digest == self._here else "own", self._account, key.device, key.made,
                key.detail == HOST, tuple(dict.fromkeys(each.table for each in seats)),
            )
            for digest, key in self._sessions(self._account).items()
        ]  # fmt: skip
        hosts = self._access.keys("session", detail=HOST).values() if self._host else ()
        others: dict[str, list[str]] = {key.account or "": [] for key in hosts}
        for seat in seats:
            for holder in self._access.holders(seat.table, seat.seat):
                others.setdefault(holder.account, []).append(seat.table)
        found.sort(key=lambda each: each.kind != "here")
        found += [self._other(account, tables) for account, tables in others.items() if account != self._account]
        for seat in seats:
            for digest, key in self._access.keys("token", seat.table, seat=seat.seat).items():
                found.append(Device(digest, "token", since=key.made, tables=(seat.table,)))
        return found

    def _sessions(self, account: str) -> dict[str, Key]:
        return self._access.keys("session", account=account)

    def _other(self, account: str, tables: list[str]) -> Device:
        sessions = list(self._sessions(account).values())
        return Device(
            digest_of(account),
            "browser" if account.startswith(BROWSER) else "chat",
            account,
            ", ".join(dict.fromkeys(key.device for key in sessions if key.device)),
            sessions[0].made if sessions else None,
            any(key.detail == HOST for key in sessions),
            tuple(dict.fromkeys(tables)),
        )

    def sign_out(self, device: Device) -> None:
        """Sign a device out of the seats that it shares with this person. Another account keeps its other seats."""
        if device.kind in ("browser", "chat"):
            for seat in self._access.every_seat(self._account):
                self._access.dismiss(seat.table, seat=seat.seat, account=device.account)
            if self._host and device.host:
                accounts.change_keys(self._db, {"detail": ""}, account=device.account, detail=HOST)
            return
        accounts.drop_keys(self._db, digest=device.id)
        if device.kind == "own":
            self._access.end_links(self._account)

    def sign_out_elsewhere(self, seat: Member) -> None:
        """Sign everything except this browser out of one of this person's seats."""
        holders = {each.account for each in self._access.holders(seat.table, seat.seat)}
        for device in self.every():
            if device.kind == "own" or (device.kind == "browser" and device.account in holders):
                self.sign_out(device)
        for account in holders - {self._account}:
            self._access.dismiss(seat.table, seat=seat.seat, account=account)
        self._access.end_links(self._account)
        self._access.revoke_for_seat(seat.table, seat.seat)


def take_over(service: Service, member: Member, same_person: bool, giver: str | None = None) -> bool:
    """Sign a seat's earlier browsers out. For the same person, bring their mail and feed, and say if they had any.

    The `giver` stays: that is a GM who has let another browser into their own seat.
    """
    db, access, table = service.db, Access(service), service.listing(member.table).id
    members = access.members(member.table)
    # One that has another seat here is someone else's, such as that of a GM who played all of a sample's.
    not_lost = {member.account, giver, *(each.account for each in members if each.seat != member.seat)}
    lost = [each.account for each in members if each.account.startswith(BROWSER) and each.account not in not_lost]
    signed_out = [each for each in accounts.give_back(db, table, member.seat) if each not in not_lost]
    brought = False
    for account in (*lost, *signed_out):
        access.dismiss(member.table, seat=member.seat, account=account)
        if not same_person:
            continue
        sits_elsewhere = bool(access.members(account=account))
        stop = secrets.token_hex(20) if sits_elsewhere else None
        brought |= mailboxes.hand_on(db, account, member.account, table, member.seat, stop)
        if account in lost and not sits_elsewhere:
            brought |= bool(accounts.change_keys(db, {"account": member.account}, purpose=FEED, account=account))
    return brought
