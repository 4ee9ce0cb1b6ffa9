"""A whole campaign as one JSON file, a record to a line, with a checksum of the records."""

from collections.abc import Iterator
from hashlib import sha256
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from diceless.export.disk_space import DiskSpace
from diceless.export.jsonstream import JsonStream, Malformed
from diceless.kit.errors import NotFound, Unreadable
from diceless.kit.text.names import clipped
from diceless.service.service import Service
from diceless.service.transfer import campaigns
from diceless.service.transfer.campaigns import ExportedRecord, damaged

FORMAT = "diceless campaign"
VERSION = 2

_HEAD: dict[str, type] = {"format": str, "version": int, "game": str, "name": str, "sha256": str}
_NOT_OURS = "That is not a Diceless campaign. Give a file that was made by “diceless export --format json”."
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(ExportedRecord).decode


def write(service: Service, table: str, out: IO[bytes]) -> None:
    listing = service.listing(table)
    head = {"format": FORMAT, "version": VERSION, "game": listing.game, "name": listing.name}
    out.write(_encode(head).removesuffix(b"}") + b',"log":[')
    digest, separator = sha256(), b"\n"
    for line in map(_encode, campaigns.exported_records(service, listing)):
        digest.update(line)
        out.write(separator + line)
        separator = b",\n"
    if separator == b"\n":
        raise NotFound(f"The table {listing.name} has been deleted.")
    out.write(b'\n],"sha256":"%s"}\n' % digest.hexdigest().encode())


def read(service: Service, file: IO[bytes], name: str | None = None) -> str:
    """Restore a campaign as a new table, whole or not at all, and give its name.

    The whole file is checked first, and its records copied to a temporary one, so damage is found without a replay.
    """
    if name is not None:
        campaigns.free_name(service, name)
    try:
        with TemporaryFile() as scratch:
            reaches: dict[int, int] = {}
            head = _check_and_copy(JsonStream(_LimitedReader(file, DiskSpace(service))), scratch, reaches)
            log = (
                campaigns.upgraded(head["game"], _records_in(scratch)) if head["version"] == 1 else _records_in(scratch)
            )
            return campaigns.restore(service, head["name"] if name is None else name, head["game"], log, reaches).name
    except Malformed as error:
        raise damaged(str(error)) from None
    except OSError as error:
        raise Unreadable(f"The import failed: {error.strerror}. Nothing was imported.") from None


class _LimitedReader:
    """Reads a file, and stops once it is too large for the disk. A pipe's size is not known beforehand."""

    def __init__(self, file: IO[bytes], room: DiskSpace) -> None:
        self._file, self._room, self._size = file, room, 0

    def __call__(self, most: int) -> bytes:
        chunk = self._file.read(most)
        self._size += len(chunk)
        self._room.check(self._size)
        return chunk


def _check_and_copy(stream: JsonStream, log: IO[bytes], reaches: dict[int, int]) -> dict[str, Any]:
    """Check a whole export, copy its records to `log`, note in `reaches` how far each undo goes, and give its head."""
    head: dict[str, Any] = {}
    if stream.peek() != "{":
        raise Unreadable(_NOT_OURS)
    for key in stream.keys():  # noqa: SIM118
        if key in head or key not in (*_HEAD, "log"):
            raise stream.fault(f"the key “{clipped(key)}” is out of place") if head else Unreadable(_NOT_OURS)
        try:
            head[key] = (
                _read_log(stream, log, reaches)
                if key == "log"
                else msgspec.json.decode(stream.value(), type=_HEAD[key])
            )
        except (msgspec.DecodeError, RecursionError) as error:
            raise stream.fault(f"its {key} cannot be read ({clipped(str(error), 200)})") from None
        if head.get("format", FORMAT) != FORMAT:
            raise Unreadable(_NOT_OURS)
        if head.get("version", VERSION) > VERSION:
            raise Unreadable(
                f"That export comes from a newer version of Diceless (format version {head['version']}). "
                "Upgrade Diceless to import it."
            )
    if "format" not in head:
        raise Unreadable(_NOT_OURS)
    if stream.peek():
        raise stream.fault("there is more text after its end")
    if missing := [key for key in (*_HEAD, "log") if key not in head]:
        raise damaged(f"it has no {missing[0]}")
    if head["version"] < 1:
        raise damaged("its format version is unknown")
    if head["sha256"] != head["log"]:
        raise damaged("its checksum does not match, so it has been changed since it was made")
    return head


def _read_log(stream: JsonStream, log: IO[bytes], reaches: dict[int, int]) -> str:
    """Copy the records to `log`, and give their checksum. They are re-encoded first, so spacing does not matter."""
    digest = sha256()
    for seq, _ in enumerate(stream.items(), 1):
        record = _decode(stream.value())
        if record.seq != seq:
            raise stream.fault(f"record {seq} is missing or out of order")
        digest.update(line := _encode(record))
        log.write(line + b"\n")
        if (oldest := campaigns.reach(record)) is not None:
            reaches[seq] = oldest
    return digest.hexdigest()


def _records_in(file: IO[bytes]) -> Iterator[ExportedRecord]:
    file.seek(0)
    return map(_decode, file)
