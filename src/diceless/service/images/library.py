"""Adding and reading a table's pictures. All of it may wait, so a server calls it in a thread."""

from collections.abc import Callable
from functools import partial
from threading import Semaphore

from diceless.blocking import KeyedLocks, may_block
from diceless.kit import limits
from diceless.kit.errors import NotFound, Refused
from diceless.kit.images import NAME
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import fold
from diceless.service.cache.cached_table import seat_at
from diceless.service.cache.tables import TableCache
from diceless.service.images import uploads, visibility
from diceless.service.images.uploads import Prepared
from diceless.service.workers import Workers
from diceless.store.database import Collision, Database
from diceless.store.images import files
from diceless.store.people import trials

NO_IMAGE = "There is no such picture, or it is not yours to see. If you play in chat, “web” signs a browser in."
_GAVE_UP = "That picture is damaged, or took too much time or memory to read. Save it again, as a smaller JPEG."
_DECODERS = 2


def _past(whose: str, limit: int) -> Refused:
    return Refused(f"{whose} would pass the limit of {limit // 10**6:,} MB. Erase some posts or pages that show them.")


class Images:
    def __init__(self, db: Database, cache: TableCache, clock: Callable[[], float]) -> None:
        self._db, self._cache, self._clock = db, cache, clock
        self._workers, self._decoders = Workers(gave_up=_GAVE_UP), Semaphore(_DECODERS)
        self._turns = KeyedLocks()
        """A table's uploads take turns, so that one table cannot hold every decoder, or overshoot its total."""

    def close(self) -> None:
        self._workers.close()

    def prepare(self, upload: bytes) -> Prepared:
        """Decode a picture in a worker process, and make its files; or raise `Refused`."""
        uploads.check(upload)
        may_block()
        with self._decoders:
            return self._workers.run(partial(uploads.decode, upload))

    def add(self, table: str, seat: int, upload: bytes | Prepared) -> str:
        """Store a picture, and give its name. Only this seat can see it until a text shows it."""
        with self._turns.hold(fold(table)):
            listing = self._cache.fresh(table).listing
            self.check_room(table, seat, files.SMALLEST)
            image = (self.prepare(upload) if isinstance(upload, bytes) else upload).stored(seat, self._clock())
            self.check_room(table, seat, image.size)
            try:
                with self._db.writing() as connection:
                    files.add(connection, listing.id, [image])
            except Collision:
                raise NotFound(f"The table {listing.name} has been deleted.") from None
        return image.name

    def check_room(self, table: str, seat: int, size: int) -> None:
        """Refuse unless a seat may store so many more bytes. How many are stored is a secret."""
        cached = self._cache.fresh(table)
        if seat == PUBLIC:
            raise Refused("You have no seat at this table. Join it first.")
        is_gm = seat_at(cached.table, seat).role == "gm"
        if cached.table.setup.archived:
            raise Refused("This table is archived, so it can only be read. Its host can bring it back.")
        sizes = files.sizes(self._db, cached.listing.id)
        total = limits.TRIAL_IMAGES if trials.is_trial(self._db, cached.listing.id) else limits.TABLE_IMAGES
        if sum(sizes.values()) + size > total:
            raise _past("This table's pictures", total)
        if not is_gm and sizes.get(seat, 0) + size > limits.PLAYER_IMAGES:
            raise _past("Your pictures at this table", limits.PLAYER_IMAGES)

    def tables_with(self, name: str) -> list[str]:
        """Give the tables that have a picture of this name. There may be several, since an import keeps it."""
        return files.tables_with(self._db, name) if NAME.fullmatch(name) else []

    def may_see(self, table: str, seat: int, name: str) -> bool:
        """Seat 0 is the public, who see what public entries show."""
        return visibility.may_see(self._cache.fresh(table), seat, name)

    def read(self, table: str, seat: int, name: str, width: int | None = None) -> bytes:
        """Give a picture that the seat may see, or its smallest copy of at least this width; or raise `NotFound`."""
        if (found := visibility.read(self._cache.fresh(table), seat, name, width)) is None:
            raise NotFound(NO_IMAGE)
        return found
