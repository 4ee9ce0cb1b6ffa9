"""An SQLite database as files: who may read them, copying one, and putting another file in its place."""

import logging
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from diceless.kit.errors import Refused, Unavailable, Unreadable

logger = logging.getLogger(__name__)

_DRAFTS = ".diceless-"


def companions(file: Path) -> list[Path]:
    """Give the files that SQLite may keep beside a database, and reads as part of it."""
    return [Path(f"{file.resolve()}{end}") for end in ("-wal", "-shm", "-journal")]


def keep_private(file: Path) -> None:
    """Make a database private to its owner if it is empty or open to every user. Group permissions are left alone."""
    if os.name != "posix" or not file.is_file():
        return
    found = file.stat()
    mode = found.st_mode & (0o770 if found.st_size and not found.st_mode & 0o007 else 0o700)
    try:
        for each in (file, *companions(file)):
            with suppress(FileNotFoundError):
                if each.stat().st_mode & 0o077 & ~mode:
                    each.chmod(mode)
    except OSError as error:
        logger.warning("Other users can read %s, and that cannot be changed: %s.", file, error.strerror)


def copy(source: sqlite3.Connection, file: Path) -> None:
    """Copy a database, as it is at one moment, into an empty file, and check the copy."""
    try:
        source.execute("VACUUM INTO ?", (str(file),))
        with closing(sqlite3.connect(file)) as made:
            (verdict,) = made.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        raise Unavailable(f"The database cannot be copied just now ({error}), so no backup was made.") from error
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise Unreadable(f"The database is damaged ({verdict}), so no backup was made. Restore an earlier one.")


def copy_beside(file: Path, label: str) -> Path:
    """Copy a database to a new file in its folder, with `label` in its name."""
    names = (file.with_stem(f"{file.stem}.{label}{f'-{n}' * (n > 1)}") for n in count(1))
    target = next(each for each in names if not any(map(os.path.lexists, (each, *companions(each)))))
    try:
        with draft_of(target) as draft, closing(sqlite3.connect(file)) as source:
            copy(source, draft)
    except OSError as error:
        raise Unavailable(f"Cannot back the database up as {target}: {error.strerror}.") from None
    return target


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """Give an empty file that only its owner can read. It replaces `target` if the block ends without error."""
    with TemporaryDirectory(prefix=_DRAFTS, dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        replace(target, draft)


def remove_old_drafts(folder: Path) -> None:
    """Remove what a process that was killed has left, once it is a day old."""
    for each in folder.glob(f"{_DRAFTS}*/draft"):
        if each.stat().st_mtime < time.time() - 86400:
            shutil.rmtree(each.parent, ignore_errors=True)


def replace(file: Path, new: Path) -> None:
    """Move `new` over `file`. Any write-ahead log of `file` is cleared first, or SQLite would apply it to `new`."""
    if file.exists() and any(each.exists() for each in companions(file)):
        try:
            with closing(sqlite3.connect(file, timeout=0)) as old:
                # Opening it merges and removes that log, unless it is in use.
                old.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise Refused(f"{file} is a database that is in use. Stop what uses it, or choose another.") from None
    for each in companions(file):
        each.unlink(missing_ok=True)
    new.replace(file)
