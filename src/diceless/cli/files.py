"""The files that subcommands read and write."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO

from diceless.kit.errors import Refused, Unreadable
from diceless.service.service import Service
from diceless.store import files


@contextmanager
def opened(path: Path, doing: str) -> Iterator[IO[bytes]]:
    """Give a file to read, or standard input for "-"."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise Unreadable(f"Cannot {doing}: {error.strerror}.") from None


def refuse_terminal(path: Path | None, what: str) -> None:
    """For output that is no text."""
    if path is None and sys.stdout.isatty():
        raise Refused(f"{what} cannot be shown in a terminal. Name a file with -o.")


@contextmanager
def whole_file(path: Path, service: Service) -> Iterator[Path]:
    """Give an empty file that only its owner can read. It replaces `path` if the block ends without error."""
    target, database = Path(os.path.realpath(path)), service.db.file
    if database and target in (database.resolve(), *files.companions(database)):
        raise Refused(f"{path} is the database itself. Choose another file.")
    try:
        if target.exists() and not target.is_file():
            raise Refused(f"{path} is not an ordinary file. Give a file's name.")
        with files.draft_of(target) as draft:
            yield draft
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def output(path: Path | None, service: Service) -> Iterator[IO[bytes]]:
    """Give a file to write to, which goes to `path` or else to standard output, whole or not at all."""
    if path and str(path) != "-":
        with whole_file(path, service) as draft, draft.open("wb") as file:
            yield file
        return
    try:
        with TemporaryFile() as file:  # A slow reader must not keep the database waiting.
            yield file
            file.seek(0)
            copyfileobj(file, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refused(f"Cannot write the output: {error.strerror}.") from None
