"""Playing scripts: from bytes to numbered lines, and from those to saved results."""

from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from typing import Any

from msgspec import Struct

from diceless.kit import limits
from diceless.kit.commands import verb_of
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.text.names import spelling
from diceless.language.grammar import Grammar
from diceless.language.script import read_line
from diceless.language.tokens import split
from diceless.service.results import Request, Result, refusal
from diceless.service.service import Service

_CHUNK = 1 << 16
_LONGEST = 5 * limits.COMMAND
"""In bytes: room for a seat's name and the longest command, at four bytes a character."""
_RESEATING = {"seat", "handover", "remove", "leave-table"}
"""Commands after which a name may stand for another seat, so the script looks names up again."""


class Line(Struct, frozen=True):
    number: int
    text: str
    cut: bool = False
    """It was too long, and `text` is only its start."""


class Played(Struct, frozen=True):
    """The answer to one line. `reply` and `data` are for its seat; `told` is what each seat's feed gained."""

    line: int
    ok: bool
    reply: str
    data: dict[str, Any]
    told: dict[str, list[str]]


def read_script(stream: BufferedIOBase, what: str) -> Iterator[list[Line]]:
    """Give the lines, as many at a time as have arrived. A file is checked whole first: a bad one gives none."""
    if stream.seekable():
        start = stream.tell()
        for _ in _decoded(stream, what):
            pass
        stream.seek(start)
    return _decoded(stream, what)


def _decoded(stream: BufferedIOBase, what: str) -> Iterator[list[Line]]:
    number = 0
    for arrived in _split(stream):
        lines = []
        for raw in arrived:
            number += 1
            cut = len(raw) > _LONGEST
            try:
                lines.append(Line(number, raw.decode(errors="replace" if cut else "strict"), cut))
            except UnicodeDecodeError:
                if number > len(lines) + 1:  # Play has begun, so it goes on up to the line that is named.
                    yield lines
                raise Unreadable(f"{what} is not UTF-8 text (line {number}). Save it as UTF-8.") from None
        yield lines


def _split(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    rest, after_cr = b"", False
    while chunk := stream.read1(_CHUNK):
        text = rest + (chunk.removeprefix(b"\n") if after_cr else chunk)
        lines, after_cr = text.splitlines(), chunk.endswith(b"\r")
        rest = lines.pop()[: _LONGEST + 1] if lines and not text.endswith((b"\n", b"\r")) else b""
        if lines:
            yield lines
    if rest:
        yield [rest]


def play_lines(service: Service, table: str, lines: Iterable[Line]) -> Iterator[Played]:
    """Give each command's answer once it is saved. Commands share commits where they can."""
    view = service.view(table, 0, fresh=False)
    queued: dict[int, Request] = {}
    seats: dict[str, int] = {}

    def save() -> Iterator[Played]:
        yield from map(_played, queued, service.submit_all(queued.values()))
        queued.clear()

    for line in lines:
        try:
            if (read := read_line(line.text)) is None and (not line.cut or line.text.strip()):
                continue
            if read is None or line.cut:
                raise Refused(f"That line is over the limit of {limits.COMMAND:,} characters. Send it in parts.")
            name, command = spelling(read[0]), read[1]
            if not seats:
                seats = {spelling(seat.name): seat.id for seat in service.view(table, 0).seats}
            if name not in seats:
                yield from save()
                seats[name] = service.seat(table, read[0], join=True).id
        except Refused as why:
            yield from save()
            yield _played(line.number, refusal(why, view.game.gm_title))
            continue
        queued[line.number] = Request(table, seats[name], command)
        if _reseats(view.grammar, command):
            yield from save()
            seats = {}
    yield from save()


def _played(line: int, result: Result) -> Played:
    return Played(line, result.ok, result.reply, result.data, result.told)


def _reseats(grammar: Grammar, command: str) -> bool:
    try:
        return verb_of(grammar.command(split(command)[0])) in _RESEATING
    except Refused:
        return False
