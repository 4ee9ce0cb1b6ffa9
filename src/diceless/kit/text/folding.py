"""Which differences between two texts do not count, when a name is looked up or a word is searched for.

The database holds folded text, so a change here needs a migration that folds it again. For the same reason it rests on
Unicode's own data, which never changes for a letter, and on no transliterator's tables.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

QUOTES = '"“”„'
# Up to 320 characters, and then the marks or Korean vowels and finals that belong to the last.
_PIECES = re.compile(r".{1,320}(?:\W|[\u1160-\u11ff]){0,8}", re.DOTALL)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_PUNCTUATION = str.maketrans("’‘ʼ–—‐‑−", "'''-----", QUOTES)

_TYPED_AS = {
    **{"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ı": "i", "ŋ": "n", "ə": "e", "ǝ": "e", "ɛ": "e", "ɔ": "o"},
    **dict.fromkeys("ʻʾʿ\N{HEBREW PUNCTUATION GERESH}", "'"),
    "\N{HEBREW PUNCTUATION GERSHAYIM}": "",
    "\N{HEBREW PUNCTUATION MAQAF}": "-",
    "\N{ARABIC TATWEEL}": "",
    "\N{ARABIC LETTER ALEF WASLA}": "\N{ARABIC LETTER ALEF}",
    "\N{ARABIC LETTER TEH MARBUTA}": "\N{ARABIC LETTER HEH}",
    "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
    **dict.fromkeys("\N{ARABIC LETTER ALEF MAKSURA}\N{ARABIC LETTER FARSI YEH}", "\N{ARABIC LETTER YEH}"),
}


def _simpler_forms() -> Iterator[tuple[str, str]]:
    for letter in map(chr, range(0xE0, 0x2B0)):  # Such as ø, ł, đ and ħ.
        if plain := re.match(r"LATIN SMALL LETTER (\w) (?:WITH|BAR)", unicodedata.name(letter, "")):
            yield letter, plain[1].lower()
    for mark in map(chr, range(0x590, 0x700)):  # Hebrew's and Arabic's, which most writing leaves out.
        if unicodedata.category(mark) == "Mn":
            yield mark, ""
    for selector in map(chr, (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))):  # Of an emoji's or a kanji's look.
        yield selector, ""


_SIMPLER = str.maketrans(dict(_simpler_forms()) | _TYPED_AS)


def spelling_of(text: str) -> str:
    """Drop case, accents, width, quotes, invisible marks and extra spaces. "Søren" and "Soren" stay apart."""
    text = text.replace("“", "").replace("”", "").replace("’", "'")  # Most prose has nothing else beyond ASCII.
    if not text.isascii():
        text = _BEYOND_ASCII.sub(_unaccented, _normalised("NFKD", text))
    return " ".join(text.replace('"', "").casefold().split())


def fold_text(text: str) -> str:
    """Like `spelling_of`, and give each letter as it is typed on a keyboard that lacks it: "Łódź" is "lodz".

    Marks that make another letter stay, as in Hindi, Thai and Japanese. They are joined to their letter again, so that
    a search for か does not find が.
    """
    text = spelling_of(text)
    return text if text.isascii() else " ".join(_normalised("NFC", text.translate(_SIMPLER)).split())


def _normalised(form: Literal["NFC", "NFKD"], text: str) -> str:
    """In pieces, since sorting one long run of accents would take quadratic time."""
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECES.findall(text))


def _unaccented(found: re.Match[str]) -> str:
    seen = (c for c in found[0] if not ("\u0300" <= c <= "\u036f" or unicodedata.category(c) == "Cf"))
    return "".join(seen).translate(_PUNCTUATION)
