"""How large a campaign can be imported. The file is never held in memory, so the only limit is the free disk space."""

import shutil
from pathlib import Path
from tempfile import gettempdir

from diceless.kit.errors import Unreadable
from diceless.service.service import Service

# Bytes of disk for each byte of the file.
_SCRATCH = 2  # The upload, and its checked records.
_DATABASE = 3  # The rows that they become, with their indexes and their text for search.


class DiskSpace:
    """The free space, as it is when an import begins."""

    def __init__(self, service: Service) -> None:
        scratch = Path(gettempdir())
        self._needs, self._arrived = {scratch: _SCRATCH}, 0
        if (file := service.db.file) and file.is_file():
            if file.stat().st_dev == scratch.stat().st_dev:
                self._needs = {file.parent: _SCRATCH + _DATABASE}
            else:
                self._needs[file.parent] = _DATABASE
        fits = {folder: shutil.disk_usage(folder).free // need for folder, need in self._needs.items()}
        self._tightest = min(fits, key=fits.__getitem__)
        self._advice = "Free some" + ", or set TMPDIR to a folder on a larger disk" * (self._tightest == scratch)
        self.largest = fits[self._tightest]
        """The size of the largest file that fits, in bytes."""

    def counted(self, chunk: bytes) -> bytes:
        """Pass on the next part of a file whose size is not known beforehand, unless it has become too large."""
        self._arrived += len(chunk)
        self.check(self._arrived)
        return chunk

    def check(self, size: int) -> None:
        if size > self.largest:
            raise Unreadable(
                f"There is disk space for a file of {size_text(self.largest)}, and that one is larger. An import needs "
                f"{self._needs[self._tightest]} times the file's size in {self._tightest.absolute()}. "
                f"Nothing was imported. {self._advice}."
            )


def size_text(size: int) -> str:
    return f"{size // 10**9:,} GB" if size >= 10**10 else f"{size // 10**6:,} MB"
