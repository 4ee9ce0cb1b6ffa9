"""A whole campaign as one JSON file, a record or another item to a line, with a checksum of them all."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from hashlib import sha256
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from diceless.export.disk_space import DiskSpace
from diceless.export.jsonstream import JsonStream
from diceless.kit.errors import NotFound, Unreadable
from diceless.kit.text.names import clipped
from diceless.service.service import Service
from diceless.service.transfer import campaigns
from diceless.service.transfer.campaigns import SECTIONS, ExportedRecord
from diceless.service.transfer.section import damaged

FORMAT = "diceless campaign"
VERSION = 2

_HEAD: dict[str, type] = {"format": str, "version": int, "game": str, "name": str, "sha256": str}
_NOT_OURS = "That is not a Diceless campaign. Give a file that was made by “diceless export --format json”."
_encode = msgspec.json.Encoder().encode
LISTS: dict[str, Any] = {"log": ExportedRecord} | {section.key: section.item for section in SECTIONS}


def write(service: Service, table: str, out: IO[bytes]) -> None:
    listing = service.listing(table)
    head = {"format": FORMAT, "version": VERSION, "game": listing.game, "name": listing.name}
    out.write(_encode(head).removesuffix(b"}"))
    digests = {}
    for key, items in campaigns.exported(service, listing):
        digest, separator = sha256(), b',"%s":[\n' % key.encode()
        for line in map(_encode, items):
            digest.update(line)
            out.write(separator + line)
            separator = b",\n"
        if separator == b",\n":
            out.write(b"\n]")
            digests[key] = digest.hexdigest()
    if "log" not in digests:
        raise NotFound(f"The table {listing.name} has been deleted.")
    out.write(b',"sha256":"%s"}\n' % checksum(digests).encode())


def checksum(digests: Mapping[str, str]) -> str:
    """Give the log's digest if it stands alone, and otherwise a digest of all the lists' digests."""
    each = [digests[key] for key in LISTS if key in digests]
    return sha256(" ".join(each).encode()).hexdigest() if len(each) > 1 else each[0]


def read(service: Service, file: IO[bytes], name: str | None = None) -> str:
    """Restore a campaign as a new table, whole or not at all, and give its name.

    The whole file is checked first, and its items copied to temporary ones, so damage is found without a replay.
    """
    if name is not None:
        campaigns.free_name(service, name)
    try:
        with ExitStack() as files:
            scratch = {key: files.enter_context(TemporaryFile()) for key in LISTS}
            reaches: dict[int, int] = {}
            space = DiskSpace(service)
            head = _check_and_copy(JsonStream(lambda most: space.counted(file.read(most))), scratch, reaches)
            log = _items_in(scratch, "log")
            log = campaigns.upgraded(head["game"], log) if head["version"] == 1 else log
            name = head["name"] if name is None else name
            return campaigns.restore(
                service, name, head["game"], log, reaches, lambda each: _items_in(scratch, each.key)
            ).name
    except OSError as error:
        raise Unreadable(f"The import failed: {error.strerror}. Nothing was imported.") from None


def _check_and_copy(stream: JsonStream, scratch: Mapping[str, IO[bytes]], reaches: dict[int, int]) -> dict[str, Any]:
    """Check an export, copy its lists to `scratch`, note in `reaches` how far each undo goes, and give its head."""
    head: dict[str, Any] = {}
    if stream.peek() != "{":
        raise Unreadable(_NOT_OURS)
    for key in stream.keys():  # noqa: SIM118
        if key in head or key not in (*_HEAD, *LISTS):
            raise stream.fault(f"the key “{clipped(key)}” is out of place") if head else Unreadable(_NOT_OURS)
        try:
            head[key] = (
                _read_list(stream, key, scratch[key], reaches)
                if key in LISTS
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
    if head["sha256"] != checksum(head):
        raise damaged("its checksum does not match, so it has been changed since it was made")
    return head


def _read_list(stream: JsonStream, key: str, copy: IO[bytes], reaches: dict[int, int]) -> str:
    """Copy a list's items, and give their digest. They are re-encoded first, so spacing does not matter."""
    digest, decode = sha256(), msgspec.json.Decoder(LISTS[key]).decode
    for seq, _ in enumerate(stream.items(), 1):
        item = decode(stream.value())
        if isinstance(item, ExportedRecord):
            if item.seq != seq:
                raise stream.fault(f"record {seq} is missing or out of order")
            if (oldest := campaigns.reach(item)) is not None:
                reaches[seq] = oldest
        digest.update(line := _encode(item))
        copy.write(line + b"\n")
    return digest.hexdigest()


def _items_in(scratch: Mapping[str, IO[bytes]], key: str) -> Iterator[Any]:
    scratch[key].seek(0)
    return map(msgspec.json.Decoder(LISTS[key]).decode, scratch[key])
