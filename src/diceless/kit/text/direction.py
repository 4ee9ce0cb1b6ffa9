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
    texts = [[line.strip(_FRAME) for line in text.splitlines() if has_right_to_left(line)] for text in quoted]
    whole = {line for lines in texts for line in lines}
    ends = {line for lines in texts for line in lines[:1] + lines[-1:]}  # Only these share a line with other words.
    pieces = [rf"{re.escape(line)}(?!\w)" for line in sorted(ends, key=len, reverse=True)]
    pattern = re.compile("|".join([*pieces, _IN_QUOTES, _PHRASE]))

    def set_apart(line: str) -> str:
        if (bare := line.strip(_FRAME)) in whole:
            return line.replace(bare, f"\u2068{bare}\u2069", 1)
        return pattern.sub("\u2068\\g<0>\u2069", line)

    return "\n".join(map(set_apart, sentence.split("\n")))
