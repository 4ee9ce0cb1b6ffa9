"""Printing a script's answers."""

import sys
from collections.abc import Iterable

import msgspec

from diceless.kit.text.sanitising import escaped, harmless, with_plain_breaks
from diceless.service.service import Service
from diceless.service.transfer.scripts import Line, Played, play_lines


def run_script(service: Service, table: str, script: Iterable[list[Line]], json: bool) -> bool:
    """Print each answer once it is saved, and say whether every line was accepted."""
    accepted, worded = True, _json if json else _plain
    for lines in script:
        for played in play_lines(service, table, lines):
            accepted &= played.ok
            if answer := worded(played):
                sys.stdout.write(answer + "\n")
                sys.stdout.flush()
    return accepted


def _json(played: Played) -> str:
    return escaped(msgspec.json.encode(played).decode())


def _plain(played: Played) -> str:
    return harmless(with_plain_breaks(played.reply if played.ok else f"Line {played.line} is refused: {played.reply}"))
