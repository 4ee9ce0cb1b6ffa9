"""Who gets mail, and how far each has been told. No mail is stored: it is written afresh for every try."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, and_, func, select

from diceless.store.database import Database
from diceless.store.schema.games import log, tables
from diceless.store.schema.people import mail_requests, mailboxes, mailed, members


class Mailbox(Struct, frozen=True):
    """See the columns of `schema.people.mailboxes`."""

    account: str
    address: str
    confirmed: bool
    stop: str
    due: float | None
    failures: int = 0


class MailCursor(Struct, frozen=True):
    """See the columns of `schema.people.mailed`."""

    table_id: int
    seat: int
    head: int
    seq: int
    awaited: str


_HEAD = select(func.max(log.c.seq)).where(log.c.table_id == members.c.table_id).scalar_subquery()
_SAME_SEAT = [members.c[name] == mailed.c[name] for name in ("table_id", "seat", "account")]
_CHANGED = (
    select(tables.c.name, members.c.seen, members.c.table_id, members.c.seat, _HEAD, mailed.c.seq, mailed.c.awaited)
    .select_from(members.join(tables).outerjoin(mailed, and_(*_SAME_SEAT)))
    .where(func.coalesce(mailed.c.head, 0) < _HEAD)
)


def find(db: Database, **columns: str) -> Mailbox | None:
    return db.row_as(Mailbox, select(mailboxes).filter_by(**columns))


def drop(db: Database, **columns: str) -> None:
    db.write(mailboxes.delete().filter_by(**columns))


class Allowance(NamedTuple):
    """The most confirmation mails in a day."""

    for_one: int
    """For an account, and to an address."""
    for_a_visitor: int
    in_all: int


def ask(db: Database, box: Mailbox, digest: str, visitor: str, now: float, since: float, most: Allowance) -> bool:
    """Replace an account's mailbox, unless that would pass the allowance."""
    count = select(func.count()).select_from(mail_requests)
    with db.writing() as connection:
        if not db.is_sqlite:  # SQLite's first write takes such a lock.
            connection.exec_driver_sql("LOCK TABLE mail_requests IN EXCLUSIVE MODE")
        connection.execute(mail_requests.delete().where(mail_requests.c.at <= since))
        limits = (
            (count.filter_by(account=box.account), most.for_one),
            (count.filter_by(digest=digest), most.for_one),
            (count.filter_by(visitor=visitor), most.for_a_visitor),
            (count, most.in_all),
        )
        if any(connection.execute(query).scalar_one() >= limit for query, limit in limits):
            return False
        request = {"account": box.account, "digest": digest, "visitor": visitor, "at": now}
        connection.execute(mail_requests.insert(), request)
        connection.execute(mailboxes.delete().filter_by(account=box.account))
        connection.execute(mailboxes.insert(), asdict(box))
    return True


def due(db: Database, now: float) -> list[Mailbox]:
    """Give the mailboxes that may be written to: those not yet asked to confirm, and those whose tables changed."""
    changed = _CHANGED.where(members.c.account == mailboxes.c.account).exists()
    query = select(mailboxes).where(mailboxes.c.due <= now, ~mailboxes.c.confirmed | changed)
    return db.rows_as(Mailbox, query.order_by(mailboxes.c.due))


def changed(db: Database, account: str) -> list[tuple[str, int, MailCursor]]:
    """Give an account's tables that have changed since its last mail: each name, read mark and new cursor."""
    rows = db.rows(_CHANGED.where(members.c.account == account).order_by(tables.c.folded))
    return [
        (name, seen, MailCursor(table, seat, head, seq or 0, awaited or ""))
        for name, seen, table, seat, head, seq, awaited in rows
    ]


def change(db: Database, box: Mailbox, marks: Iterable[MailCursor] = (), **values: Any) -> bool:
    """Update a mailbox and give True, unless another process has changed it since it was read."""
    with db.writing() as connection:
        if not connection.execute(mailboxes.update().filter_by(stop=box.stop, due=box.due).values(values)).rowcount:
            return False
        _put_marks(connection, box.account, marks)
    return True


def _put_marks(connection: Connection, account: str, marks: Iterable[MailCursor]) -> None:
    for mark in marks:
        connection.execute(mailed.delete().filter_by(table_id=mark.table_id, seat=mark.seat, account=account))
        if connection.scalar(select(tables.c.id).filter_by(id=mark.table_id).with_for_update(read=True)):
            connection.execute(mailed.insert(), asdict(mark) | {"account": account})


def hand_on(db: Database, old: str, new: str, table: int, seat: int, stop: str | None) -> bool:
    """Give `new` the confirmed address of `old`, unless it has its own, and say so. Nothing is mailed twice.

    With a fresh `stop`, both have the address afterwards. Without, the old account's mailbox moves.
    """
    confirmed = select(mailboxes).filter_by(confirmed=True)
    with db.writing() as connection:
        if not (box := connection.execute(confirmed.filter_by(account=old)).first()):
            return False
        mark = connection.execute(select(mailed).filter_by(account=old, table_id=table, seat=seat)).first()
        if stop is None:
            connection.execute(mailboxes.delete().filter_by(account=old))
        if lacks := not connection.execute(confirmed.filter_by(account=new)).first():
            connection.execute(mailboxes.delete().filter_by(account=new))
            connection.execute(mailboxes.insert(), box._asdict() | {"account": new, "stop": stop or box.stop})
        if mark:
            connection.execute(mailed.delete().filter_by(account=new, table_id=table, seat=seat))
            connection.execute(mailed.insert(), mark._asdict() | {"account": new})
    return lacks


def confirm(db: Database, account: str, address: str, now: float, marks: Iterable[MailCursor]) -> bool:
    its = mailboxes.update().filter_by(account=account, address=address, confirmed=False)
    with db.writing() as connection:
        if not connection.execute(its.values(confirmed=True, due=now, failures=0)).rowcount:
            return False
        _put_marks(connection, account, marks)
    return True
