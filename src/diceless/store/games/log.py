"""The append-only log. Its key, the table and the sequence number, is the only lock."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, func, select

from diceless.kit.events import Revision
from diceless.kit.pages import PageChange
from diceless.kit.words import Words
from diceless.store import installation
from diceless.store.database import Database, execute_with_values, insert
from diceless.store.games import answers, feeds, snapshots, words
from diceless.store.games.answers import Answer
from diceless.store.games.feeds import FeedRow
from diceless.store.games.words import Places, WordsRow
from diceless.store.images import files
from diceless.store.images.changes import ImageChanges
from diceless.store.notebook import writing as notebook
from diceless.store.schema.games import log, tables
from diceless.store.schema.people import channels
from diceless.store.write_watcher import notify


class Changes(Struct):
    """Everything that one transaction writes for one table."""

    table: int
    after: int = 0
    """The newest record that it was decided on."""
    records: list[tuple[int, float, str]] = []
    rows: list[FeedRow] = []
    answers: dict[str, Answer] = {}
    struck: list[int] = []
    struck_posts: dict[tuple[int, bool], bool] = {}
    """By `PostStruck`'s `record` and `whole`: whether those entries are now struck out."""
    revisions: list[Revision] = []
    words: list[WordsRow] = []
    rewordings: list[Words] = []
    places: dict[int, Places] = {}
    """Where the words of `rewordings` are held, by id."""
    pages: list[PageChange] = []
    images: ImageChanges | None = None
    removes: bool = False
    """Whether somebody is removed. If so, the table's chat channels stop letting anyone `join`."""
    snapshot: tuple[int, str] | None = None
    listing: dict[str, Any] = {}
    """New values for the table's `due` and `archived`."""

    def at_table(self, table: int) -> "Changes":
        """Give a new table's changes, now that it has an id."""
        return replace(self, table=table, rows=[replace(row, table_id=table) for row in self.rows])

    @property
    def erases(self) -> bool:
        return any(each.text is None for each in self.revisions) or not all(self.rewordings) or self.drops_pictures

    @property
    def drops_pictures(self) -> bool:
        return any(each.erase for each in self.pages) or bool(self.images and self.images.dropped)


# A row that is copied onto itself collides. So a transaction can check something without waiting for a result.
_COPY_IF_DELETED = "INSERT INTO tables SELECT * FROM tables WHERE id IN ({values}) AND purge_at IS NOT NULL"
_COPY_IF_NEWER = "INSERT INTO log SELECT * FROM log WHERE (table_id, seq) IN ({values})"
SINCE = (
    select(log.c.seq, log.c.record)
    .where(log.c.table_id == bindparam("table"), log.c.seq >= bindparam("first"))
    .where(tables.c.id == log.c.table_id, tables.c.purge_at.is_(None))
    .order_by(log.c.seq)
)
_HEADS = select(tables.c.id, select(func.max(log.c.seq)).where(log.c.table_id == tables.c.id).scalar_subquery()).where(
    tables.c.id.in_(bindparam("ids", expanding=True)), tables.c.purge_at.is_(None)
)


def append(db: Database, changes: Sequence[Changes], sign_outs: Iterable[str]) -> None:
    """Save the changes of several tables in one transaction, or raise `Collision` and save none.

    They collide if a table has been deleted or has a newer record than they were decided on, or if anyone has been
    signed out since the installation's "sign-outs" had these values.
    """
    rewordings = [words.Rewordings(db, c.table, c.after, c.rewordings, c.places) for c in changes if c.rewordings]
    with db.writing(at_once=True) as connection:
        for known in sign_outs:
            installation.collide_after_sign_out(connection, known)
        execute_with_values(connection, _COPY_IF_DELETED, ((each.table,) for each in changes))
        unrecorded = ((each.table, each.after + 1) for each in changes if not each.records)
        execute_with_values(connection, _COPY_IF_NEWER, unrecorded)
        # Sorted by table, so that writers never deadlock.
        write(connection, sorted(changes, key=lambda each: each.table))
        for found in rewordings:
            found.write(connection)
        notify(connection, known_to=db)
    if any(each.erases for each in changes):
        db.scrub()


def write(connection: Connection, changes: Sequence[Changes]) -> None:
    insert(connection, log, ((each.table, *record) for each in changes for record in each.records))
    feeds.add(connection, [row for each in changes for row in each.rows])
    words.add(connection, ((each.table, each.words) for each in changes))
    answers.add(connection, ((each.table, each.answers) for each in changes))
    for each in changes:
        _write_rare(connection, each)


def _write_rare(connection: Connection, changes: Changes) -> None:
    for (origin, whole), struck in changes.struck_posts.items():
        feeds.strike_posts(connection, changes.table, origin, whole, struck)
    if changes.struck:
        feeds.strike(connection, changes.table, changes.struck)
    for revision in changes.revisions:
        feeds.revise(connection, changes.table, revision)
        if revision.text is None:
            answers.erase(connection, changes.table, [revision.origin])
    if changes.pages:
        notebook.save(connection, changes.table, changes.pages)
    if changes.images:
        changes.images.write(connection, changes.table)
    if changes.drops_pictures:
        files.erase_unshown(connection, changes.table)
    if changes.removes:
        connection.execute(channels.update().filter_by(table_id=changes.table).values(open=False))
    if changes.snapshot:
        snapshots.add(connection, changes.table, *changes.snapshot)
    if changes.listing:
        connection.execute(tables.update().where(tables.c.id == changes.table), changes.listing)


def since(db: Database, table: int, first: int) -> Sequence[tuple[int, str]]:
    """Give a table's records from `first` on, with their sequence numbers."""
    return db.rows(SINCE, {"table": table, "first": first})


def made_by(db: Database, table: int, seat: int, seqs: Iterable[int], but: Iterable[str]) -> set[int]:
    """Give those of these records that are a seat's, and have none of these verbs. A record starts with those two."""
    start = f'{{"seat":{seat},"verb":"'
    its = log.c.record.startswith(start), *(~log.c.record.startswith(f'{start}{verb}"') for verb in but)
    return set(db.rows_as(int, select(log.c.seq).where(log.c.table_id == table, log.c.seq.in_(seqs), *its)))


def heads(db: Database, ids: Iterable[int]) -> dict[int, int]:
    """Give the newest sequence number of each of these tables that still exists."""
    return dict(db.rows(_HEADS, {"ids": list(ids)}))
