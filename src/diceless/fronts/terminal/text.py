"""Keeping what people wrote from acting on a terminal."""

import re

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Show each control character, but for tabs and line breaks, as a mark that does nothing."""
    return _CONTROL.sub("\ufffd", text)


def escaped(json: str) -> str:
    """Spell out the control characters that JSON allows as they are, so that a line of it stays one line."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", json)
