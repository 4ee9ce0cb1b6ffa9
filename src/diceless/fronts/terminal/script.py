"""Printing a script's answers."""

import sys
from collections.abc import Iterable

import msgspec

from diceless.fronts.terminal.text import escaped, harmless
from diceless.service.results import Result
from diceless.service.scripts import Line, play_lines
from diceless.service.service import Service


def run_script(service: Service, table: str, script: Iterable[list[Line]], json: bool) -> bool:
    """Print each answer once it is saved, and say whether every line was accepted."""
    accepted, worded = True, _json if json else _plain
    for lines in script:
        for number, result in play_lines(service, table, lines):
            accepted &= result.ok
            if answer := worded(number, result):
                sys.stdout.write(answer + "\n")
                sys.stdout.flush()
    return accepted


def _json(number: int, result: Result) -> str:
    answer = {"line": number, "ok": result.ok, "reply": result.reply, "data": result.data, "told": result.told}
    return escaped(msgspec.json.encode(answer).decode())


def _plain(number: int, result: Result) -> str:
    return harmless(result.reply if result.ok else f"Line {number} is refused: {result.reply}")
