"""Walking through a JSON document that is too large to hold, one small value at a time."""

import codecs
import json
import re
from collections.abc import Callable, Iterator

from diceless.kit.errors import Unreadable
from diceless.service.transfer.section import damaged

LONGEST_VALUE = 16_000_000  # characters. The longest record, which copies a pack, is well within it.

_CHUNK = 1 << 20
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_decoder = json.JSONDecoder()


class JsonStream:
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._decode = codecs.getincrementaldecoder("utf-8-sig")().decode
        self._text, self._at, self._lines_before = "", 0, 0

    def _read_more(self) -> bool:
        chunk = self._read(_CHUNK)
        self._lines_before += self._text.count("\n", 0, self._at)
        try:
            self._text, self._at = self._text[self._at :] + self._decode(chunk), 0
        except UnicodeDecodeError:
            raise damaged("it is not UTF-8 text") from None
        return bool(chunk)

    def fault(self, what: str) -> Unreadable:
        line = self._lines_before + self._text.count("\n", 0, self._at) + 1
        return damaged(f"{what}, on line {line}")

    def peek(self) -> str:
        """Give the next character that is no space, or "" at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def _take(self, marks: str) -> str:
        if not (mark := self.peek()):
            raise self.fault("it is cut short")
        if mark not in marks:
            raise self.fault("it is not valid JSON")
        self._at += 1
        return mark

    def value(self) -> str:
        """Give the text of the next value."""
        self.peek()
        while True:
            try:
                end = _decoder.raw_decode(self._text, self._at)[1]
            except (ValueError, RecursionError):
                end = len(self._text)  # It may only be incomplete.
            if end - self._at > LONGEST_VALUE:
                raise self.fault(f"a value is not valid JSON, or is longer than {LONGEST_VALUE:,} characters")
            if end < len(self._text):
                start, self._at = self._at, end
                return self._text[start:end]
            if not self._read_more():
                raise self.fault("it is cut short, or is not valid JSON")

    def items(self, brackets: str = "[]") -> Iterator[None]:
        """Stop before each item of a list, which the caller must read."""
        self._take(brackets[0])
        if self.peek() == brackets[1]:
            self._take(brackets[1])
            return
        yield
        while self._take("," + brackets[1]) == ",":
            yield

    def keys(self) -> Iterator[str]:
        """Give each key of an object, and stop before its value, which the caller must read."""
        for _ in self.items("{}"):
            key = self.value()
            if not key.startswith('"'):
                raise self.fault("it is not valid JSON")
            self._take(":")
            yield json.loads(key)
