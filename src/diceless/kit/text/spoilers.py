"""`||Spoilers||`: words that a reader uncovers by choice. They are a courtesy, and keep no secret."""

import re

_BARS = r"(?<![|\\])\|\|(?!\|)"
SPOILER = re.compile(rf"{_BARS}(?:(?!\n\n).)+?{_BARS}", re.DOTALL)
COVER = "[spoiler]"


def covered(text: str) -> str:
    return SPOILER.sub(COVER, text) if "||" in text else text
