"""Keeping the prose of a typed command that was refused, so that its writer need not type it again."""

from contextlib import suppress
from typing import Any, NamedTuple

from diceless.kit.commands import Command
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE
from diceless.language.grammar import Grammar
from diceless.language.tokens import split

AGAIN = "ditto"
_SHORTEST = 30  # characters


class Typed(NamedTuple):
    line: str
    grammar: Grammar
    in_channel: bool
    scene: int = OPEN_TABLE
    """Where its writer's seat is."""

    @property
    def words(self) -> str:
        with suppress(Refused):
            return (split(self.line)[2] or "").strip()
        return self.line.partition(":")[2].strip()

    @property
    def kind(self) -> type[Command[Any]] | None:
        with suppress(Refused):
            return self.grammar.command(split(self.line.strip().partition(" ")[0])[0])
        return None


class RefusedWords:
    """It holds each seated account's last refused prose at each table, in memory."""

    def __init__(self) -> None:
        self._refused: dict[tuple[str, str], Typed] = {}

    def keep(self, account: str, table: str, typed: Typed) -> str:
        """Keep the text after a line's colon. Give the sentence that says so, or "" if there is little to keep."""
        if len(typed.words) < _SHORTEST:
            return ""
        self._refused[account, table] = typed
        return f"Your words are kept: end your next try with “: {AGAIN}” to use them."

    def restore(self, account: str, table: str, typed: Typed) -> str:
        """Give a line with the kept words in place of “ditto”."""
        refused = self._refused.get((account, table))
        if refused and typed.words.lower() == AGAIN and _is_another_try(typed, refused):
            return typed.line.rstrip()[: -len(AGAIN)] + refused.words
        return typed.line

    def accepted(self, account: str, table: str, typed: Typed) -> None:
        """Forget the kept words once their writer has posted those or others."""
        if typed.words:
            self._refused.pop((account, table), None)


def _is_another_try(typed: Typed, refused: Typed) -> bool:
    """People also say “ditto” to agree. So words that may be secret come back only with their own verb."""
    if refused.scene not in (OPEN_TABLE, typed.scene):
        return False
    if refused.in_channel or typed.kind is refused.kind:
        return True
    return not (typed.in_channel or (refused.kind and (refused.kind.secret or refused.kind.may_be_secret)))
