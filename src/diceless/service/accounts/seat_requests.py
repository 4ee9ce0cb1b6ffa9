"""“I already have a seat”: someone with an invitation asks for a seat back, and the GM answers.

A request is a key, whose secret only the asking browser has. Granting it turns it into a code that gives the seat back,
so it ends whenever such a code would. The asker learns nothing until then, not even whether their name has a seat.
"""

import secrets

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from diceless.blocking import KeyedLocks
from diceless.kit import limits
from diceless.kit.errors import NotFound, Refused
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import called, fold
from diceless.kit.text.sanitising import printable
from diceless.service.accounts.access import CODE_SECONDS, GIVEN_BACK, Access, Key, digest_of, visitor_digest
from diceless.service.read.views import View
from diceless.service.service import Service
from diceless.store.people import accounts

PURPOSE = "seat request"
SECONDS = 86400
MOST_FOR_A_VISITOR, MOST_AT_A_TABLE = 5, 50
"""Requests at one table that are open, or were turned down, and are under a day old."""

_FIRST_WORDS = """amber bold brave calm clever copper crimson dusty eager frosty gentle golden green happy hollow
humble ivory jolly little lucky misty noble purple quiet rapid rusty silver sleepy stormy sunny velvet wild"""
_SECOND_WORDS = """anchor apple badger banner barrel beetle bridge candle castle cloud comet dolphin dragon falcon
feather fiddle forest garden goblet hammer harbour heron island kettle ladder lantern lemon meadow mirror mountain
otter owl pebble pepper pillow rabbit river saddle spider temple thistle tiger tower trumpet turtle wagon walnut
willow"""
_asking = KeyedLocks()


class SeatRequest(Struct, frozen=True):
    name: str
    """What the asker says that they are called."""
    words: str
    """Shown to the asker and the GM, so that the GM can tell a friend from anyone else who has the invitation."""
    visitor: str
    """A digest of the asker's network address."""
    refused: bool = False
    id: str = ""
    table: str = ""
    seat: int | None = None
    """The seat that the name stands for, if it stands for just one."""
    device: str = ""


def asker_secret(browser: str, table: str) -> str:
    """Give the secret of a browser's request at one table, from the one secret that the browser keeps."""
    return digest_of(f"{browser} {fold(table)}")


def _request(digest: str, key: Key) -> SeatRequest:
    stored = msgspec.json.decode(key.detail, type=SeatRequest)
    return replace(stored, id=digest, table=key.table or "", seat=key.seat, device=key.device)


def _detail(request: SeatRequest) -> str:
    return msgspec.json.encode(request).decode()


def _seat_called(view: View, name: str) -> int | None:
    """Find a seat by its name or its character's, or else by a whole word of one."""
    names = [(each.name, each.id) for each in view.seats]
    names += [(each.name, each.seat) for each in view.characters if each.seat in {s.id for s in view.seats}]
    whole = {seat for _, seat in called(name, names, lambda each: each[0])}
    found = whole or {seat for each, seat in names if fold(name) in fold(each).split()}
    return found.pop() if len(found) == 1 else None


class SeatRequests:
    def __init__(self, service: Service) -> None:
        self._service, self._access = service, Access(service)

    def _recent(self, table: str | None) -> list[SeatRequest]:
        now = self._service.clock()
        keys = self._access.keys(PURPOSE, table)
        return [_request(digest, key) for digest, key in keys.items() if key.expires and key.expires > now]

    def open(self, table: str | None = None) -> list[SeatRequest]:
        """Give those that await an answer, at one table or at all, the oldest first."""
        return [each for each in self._recent(table) if not each.refused]

    def find(self, secret: str) -> SeatRequest | None:
        key = self._access.check(secret, PURPOSE)
        return _request(digest_of(secret), key) if key else None

    def ask(self, table: str, name: str, secret: str, visitor: str, device: str) -> None:
        """Make a request under this `asker_secret`, unless one is open or granted already."""
        name, visitor = " ".join(printable(name).split()), visitor_digest(visitor)
        if not name or len(name) > limits.NAME:
            raise Refused(f"Give the name that you have at this table, in up to {limits.NAME} characters.")
        view = self._service.view(table, PUBLIC)
        with _asking.hold(fold(table)):
            if self._access.check_code(secret) or ((earlier := self.find(secret)) and not earlier.refused):
                return
            recent = self._recent(table)
            if sum(each.visitor == visitor for each in recent) >= MOST_FOR_A_VISITOR or len(recent) >= MOST_AT_A_TABLE:
                raise Refused("There have been too many requests today. Ask the GM to “Give the seat back” instead.")
            # An earlier one gives up the secret, but still counts.
            accounts.change_keys(self._service.db, {"digest": secrets.token_hex(32)}, digest=digest_of(secret))
            taken, seat = {each.words for each in recent}, _seat_called(view, name)
            pairs = (f"{first} {second}" for first in _FIRST_WORDS.split() for second in _SECOND_WORDS.split())
            detail = _detail(SeatRequest(name, secrets.choice([each for each in pairs if each not in taken]), visitor))
            expires = self._service.clock() + SECONDS
            self._access.issue(Key(PURPOSE, None, table, seat, detail, expires, device=device), secret)
        whose = f"{view.seat_name(seat)}'s" if seat else "their"
        self._service.tell_gm(table, f"Someone with an invitation asks to be let back into {whose} seat.")

    def get(self, table: str, request_id: str) -> SeatRequest:
        if found := next((each for each in self.open(table) if each.id == request_id), None):
            return found
        raise NotFound("That request has been answered, or is over a day old.")

    def refuse(self, request: SeatRequest) -> None:
        self._change(request, detail=_detail(replace(request, refused=True)))

    def grant(self, request: SeatRequest, seat: int, gm: str | None) -> None:
        """Let the asker take this seat. `gm` is the account that allows it, unless that is the host's."""
        if all(each.id != seat for each in self._service.view(request.table, PUBLIC).seats):
            raise NotFound("That seat is no longer at the table.")
        expires = self._service.clock() + CODE_SECONDS
        self._change(request, purpose="code", account=gm, seat=seat, detail=GIVEN_BACK, expires=expires)
        self.end_for(request.table, seat)

    def end_for(self, table: str, seat: int) -> None:
        """End the open requests for a seat that has been given back. Granting one would sign its player out again."""
        for each in self.open(table):
            if each.seat == seat:
                accounts.drop_keys(self._service.db, digest=each.id, purpose=PURPOSE)

    def _change(self, request: SeatRequest, **values: object) -> None:
        accounts.change_keys(self._service.db, values, digest=request.id, purpose=PURPOSE)
