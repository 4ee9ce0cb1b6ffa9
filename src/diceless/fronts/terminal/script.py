"""Printing a script's answers."""

import sys
from collections.abc import Iterable

import msgspec

from diceless.kit.text.sanitising import escaped, harmless, with_plain_breaks
from diceless.service.service import Service
from diceless.service.transfer.scripts import Line, play_lines


def run_script(service: Service, table: str, script: Iterable[list[Line]], json: bool) -> bool:
    """Print each answer once it is saved, and say whether every line was accepted."""
    accepted = True
    for lines in script:
        for played in play_lines(service, table, lines):
            accepted &= played.ok
            if json:
                sys.stdout.write(escaped(msgspec.json.encode(played).decode()) + "\n")
            elif reply := played.reply if played.ok else f"Line {played.line} is refused: {played.reply}":
                sys.stdout.write(harmless(with_plain_breaks(reply)) + "\n")
            sys.stdout.flush()
    return accepted
