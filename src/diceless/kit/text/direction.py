"""Text that runs from right to left, alone or inside the table's English sentences."""

import re
from collections.abc import Iterable
from unicodedata import bidirectional

RIGHT_TO_LEFT = "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
"""The blocks of Unicode that hold such scripts, for a character class."""
_ANY = re.compile(f"[{RIGHT_TO_LEFT}]")
_PHRASE = f"[{RIGHT_TO_LEFT}]+(?:,?[ '’\u200c-][{RIGHT_TO_LEFT}]+)*"
_IN_QUOTES = "(?<=“)[^“”\n]+(?=”)"
_LEFT_TO_RIGHT = re.compile("[a-zA-Z]")
_FRAME = " :“”"  # What a sentence puts round the text that it quotes.
_STRONG = {"L": "ltr", "R": "rtl", "AL": "rtl"}


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(_ANY.search(text))


def direction(text: str) -> str:
    """Give "ltr" or "rtl", by the first letter, or "" if there is none."""
    return next(filter(None, map(_STRONG.get, map(bidirectional, text))), "")


def isolated(sentence: str, quoted: Iterable[str] = ()) -> str:
    """Set each right-to-left name or quoted text apart with invisible marks, so that it moves nothing beside it."""
    if not has_right_to_left(sentence):
        return sentence
    if not _LEFT_TO_RIGHT.search(sentence):  # It is all somebody's own words.
        quoted = [sentence]
    lines = {line.strip(_FRAME) for text in quoted for line in text.splitlines() if has_right_to_left(line)}
    pieces = [rf"{re.escape(line)}(?!\w)" for line in sorted(lines, key=len, reverse=True)]
    return re.sub("|".join([*pieces, _IN_QUOTES, _PHRASE]), "\u2068\\g<0>\u2069", sentence)
