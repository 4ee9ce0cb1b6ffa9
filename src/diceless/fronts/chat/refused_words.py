"""Keeping the prose of a typed command that was refused, so that its writer need not type it again."""

from contextlib import suppress

from diceless.kit.errors import Refused
from diceless.language.tokens import split

AGAIN = "ditto"
_SHORTEST = 30  # characters


class RefusedWords:
    """It holds each seated account's last refused prose at each table, in memory."""

    def __init__(self) -> None:
        self._words: dict[tuple[str, str], str] = {}

    def keep(self, account: str, table: str, line: str) -> str:
        """Keep the text after a line's colon. Give the sentence that says so, or "" if there is little to keep."""
        if len(words := _words_of(line)) < _SHORTEST:
            return ""
        self._words[account, table] = words
        return f"Your words are kept: end your next try with “: {AGAIN}” to use them."

    def restore(self, account: str, table: str, line: str) -> str:
        """Give a line with the kept words in place of “ditto”."""
        words = self._words.get((account, table))
        return line.rstrip()[: -len(AGAIN)] + words if words and _words_of(line).lower() == AGAIN else line

    def accepted(self, account: str, table: str, line: str) -> None:
        """Forget the kept words once their writer has posted those or others."""
        if _words_of(line):
            self._words.pop((account, table), None)


def _words_of(line: str) -> str:
    with suppress(Refused):
        return (split(line)[2] or "").strip()
    return line.partition(":")[2].strip()
