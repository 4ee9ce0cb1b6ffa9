"""The samples and practice tables that players have started within their allowance."""

from sqlalchemy import exists, func, select

from diceless.store.database import Database
from diceless.store.schema.games import log, tables
from diceless.store.schema.people import members, trials


def add(db: Database, table: int, account: str, visitor: str) -> None:
    db.write(trials.insert(), {"table_id": table, "account": account, "visitor": visitor})


def every(db: Database) -> dict[str, str]:
    """Give the account that started each, by the table's name."""
    return dict(db.rows(select(tables.c.name, trials.c.account).join_from(trials, tables)))


def count_of(db: Database, visitor: str) -> int:
    return db.row_as(int, select(func.count()).select_from(trials).filter_by(visitor=visitor)) or 0


def unused_since(db: Database, time: float) -> list[int]:
    """Leave out those that someone else has joined, which may have become a campaign."""
    joined = exists().where(members.c.table_id == trials.c.table_id, members.c.account != trials.c.account)
    newest = select(log.c.at).where(log.c.table_id == trials.c.table_id).order_by(log.c.seq.desc()).limit(1)
    query = select(trials.c.table_id).where(func.coalesce(newest.scalar_subquery(), 0) < time, ~joined)
    return db.rows_as(int, query)


def is_trial(db: Database, table: int) -> bool:
    return bool(db.rows(select(trials.c.account).filter_by(table_id=table)))
