"""A folder or a zip to import. Nothing is unpacked, hidden files are left out, and no symbolic link is followed."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.resources.abc import Traversable
from itertools import islice
from os import SEEK_END
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from diceless.kit import limits
from diceless.kit.errors import Unreadable
from diceless.kit.text.names import clipped

Opener = Callable[[], IO[bytes]]

_TOO_MANY = f"That holds more than the limit of {limits.ARCHIVE_FILES:,} files. Import it in parts."
_LONGEST_INDEX, _LONGEST_END = 500 * limits.ARCHIVE_FILES, 2**16 + 200  # bytes
_INDEX_SIZE = re.compile(rb"(?=PK\x05\x06.{8}(.{4})|PK\x06\x06.{36}(.{8}))", re.S)  # In a plain zip, or a Zip64.
_DAMAGE = (BadZipFile, EOFError, zlib.error, ValueError, NotImplementedError, OverflowError)


class Archive:
    def __init__(self, files: Iterable[tuple[str, Opener]]) -> None:
        """Take each file's path, with slashes, and a way to open it."""
        listed = list(islice(files, limits.ARCHIVE_FILES + 1))
        if len(listed) > limits.ARCHIVE_FILES:
            raise Unreadable(_TOO_MANY)
        self._files = {path: opener for path, opener in listed if not any(map(_is_hidden, path.split("/")))}
        self.paths = sorted(self._files)
        self.limit(limits.ARCHIVE_BYTES, "Import it in parts.")

    def limit(self, most: int, advice: str) -> None:
        """Set how many bytes may be read in all."""
        self._left, self._too_much = most, f"That holds more than the limit of {most // 10**6:,} MB. {advice}"

    @classmethod
    @contextmanager
    def at(cls, path: Path) -> Iterator["Archive"]:
        """Give the files of a folder or a zip."""
        with ExitStack() as opened:
            try:
                if path.is_dir():
                    archive = cls((f.relative_to(path).as_posix(), partial(open_file, f)) for f in _files_in(path))
                else:
                    archive = cls.of_zip(opened.enter_context(path.open("rb")))
            except OSError as error:
                raise Unreadable(f"Cannot read {error.filename}: {error.strerror}.") from None
            yield archive

    @classmethod
    def of_zip(cls, file: IO[bytes]) -> "Archive":
        """The file must stay open, and be seekable."""
        try:
            _check_index(file)
            try:  # macOS writes names in UTF-8, and does not say so.
                zipped = ZipFile(file, metadata_encoding="utf-8")
            except UnicodeDecodeError:
                zipped = ZipFile(file)
        except (*_DAMAGE, OSError):
            raise Unreadable("That is not a zip file, or it is damaged. Zip the folder again.") from None
        members = {each.filename.replace("\\", "/").removeprefix("./"): each for each in zipped.infolist()}
        vaults = {path.partition("/")[0] + "/" for path in members if path.split("/")[1:2] == [".obsidian"]}
        top = vaults.pop() if len(vaults) == 1 else ""
        files = ((path, each) for path, each in members.items() if not path.endswith("/"))
        return cls((path.removeprefix(top), partial(_open_member, zipped, each)) for path, each in files)

    def read(self, path: str, most: int) -> bytes:
        """Give a file of at most `most` bytes."""
        try:
            with self._files[path]() as file:
                content = file.read(most + 1)
        except (*_DAMAGE, OSError) as error:
            cause = isinstance(error, OSError) and error.strerror
            raise Unreadable(f"Cannot read {clipped(path)}: {cause or 'it is damaged'}.") from None
        self._left -= len(content)
        if self._left < 0:
            raise Unreadable(self._too_much)
        if len(content) > most:
            raise Unreadable(f"{clipped(path)} is larger than the limit of {most:,} bytes.")
        return content


def _check_index(file: IO[bytes]) -> None:
    """Python reads a zip's whole index at once, which takes many times its size in memory. Its size is at the end."""
    file.seek(max(0, file.seek(0, SEEK_END) - _LONGEST_END))
    end = file.read()
    for record in _INDEX_SIZE.finditer(end):
        size = record[1] or record[2]
        if size != b"\xff" * 4 and _LONGEST_INDEX < int.from_bytes(size, "little") <= file.tell():
            raise Unreadable(_TOO_MANY)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _files_in(folder: Path) -> Iterator[Path]:
    folders = [folder]
    while folders:
        for each in folders.pop().iterdir():
            if _is_hidden(each.name) or each.is_symlink():
                continue
            if each.is_dir():
                folders.append(each)
            elif each.is_file():
                yield each


def open_file(file: Traversable) -> IO[bytes]:
    return file.open("rb")


def _open_member(zipped: ZipFile, member: ZipInfo) -> IO[bytes]:
    """Python unpacks the other methods with no bound on memory."""
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("That zip has a password, or an unusual compression. Zip the folder again, the usual way.")
    return zipped.open(member)
