"""Keeping the control characters that people type from acting on a terminal, a chat line or a file."""

import re

_UNPRINTABLE = "\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"
_IN_FILES = re.compile(f"[{_UNPRINTABLE}]")
_IN_LINES = re.compile(f"[{_UNPRINTABLE}\u2028\u2029\u202a-\u202e\u2066-\u2069]")
"""The unprintable characters, and those that break a line or reverse its direction, by which text could be forged."""
_LINE_BREAK = re.compile("\r\n?|[\v\x1c-\x1e\x85\u2028]")


def with_plain_breaks(text: str) -> str:
    """Give text with a newline for each kind of line break that word processors use, and two for a new paragraph."""
    return _LINE_BREAK.sub("\n", text).replace("\f", "\n\n").replace("\u2029", "\n\n")


def printable(text: str) -> str:
    """Drop the control characters, but for tabs and line breaks: they would break XML, or command a terminal."""
    return text if text.isprintable() else _IN_FILES.sub("", with_plain_breaks(text))


def harmless(text: str, mark: str = "\ufffd") -> str:
    """Show each control character, but for tabs and line breaks, as a mark that does nothing."""
    return _IN_LINES.sub(mark, text)


def escaped(json: str) -> str:
    """Spell out the control characters that JSON allows as they are, so that a line of it stays one line."""
    return _IN_LINES.sub(lambda found: f"\\u{ord(found[0]):04x}", json)
