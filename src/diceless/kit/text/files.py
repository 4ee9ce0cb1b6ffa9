"""Reading the files that people write by hand: scripts, packs and characters."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from diceless.kit.errors import Unreadable
from diceless.kit.text.names import clipped, counted, fold, joined

T = TypeVar("T")

NO_REDIRECTING = "If the command line wrote it, name the file with -o: PowerShell's > alters the text."

_DEEPEST_KEY = 20  # parts; tomllib takes quadratic time over a key's parts

_TYPES = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number with a decimal point",
    "bool": "true or false",
    "array": "a list in square brackets",
    "object": "a table of keys and values",
}

# Strings and comments are matched whole, so that only the punctuation between them is straightened.
# What cannot be TOML (unclosed, stray) takes the rest of the text with it, so that nothing is scanned twice.
_TOML_PIECE = re.compile(
    r'''(?P<kept>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*)'''
    r"|[“”\"]{3}(?P<long>.*?)[“”]{3}|(?P<unclosed>[“”\"]{3}.*)"
    r"|[“”„\"](?P<double>[^\n]*?)[“”\"](?=[^\S\n]*(?:[,\]}=\#\n]|\Z))"
    r"|[‘’](?P<single>[^\n]*?)[‘’](?=[^\S\n]*(?:[,\]}=\#\n]|\Z))"
    r"|(?P<space>[^\S\n])|(?P<minus>[−–])|(?P<word>[A-Za-z]+)|(?P<stray>[“”„‘’\"'\\].*)",
    re.DOTALL,
)


def decode(content: bytes, what: str, advice: str = "") -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        fault = f"{what} is not UTF-8 text (line {line}). Save it as UTF-8, and try again."
        raise Unreadable(joined(fault, advice)) from None


def read_text(path: Path, most: int) -> str:
    """Read a UTF-8 file of at most `most` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > most:
        raise Unreadable(f"{path} is larger than the limit of {most:,} bytes.")
    return decode(content, str(path), NO_REDIRECTING)


def read_toml(text: str, what: str) -> dict[str, Any]:
    """Parse TOML, also with a phone's curly quotes, odd spaces and capitals in its keys."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    punctuation = _TOML_PIECE.sub(lambda _: "", text)  # With a function, other threads can run between the pieces.
    if any(line.count(".") >= _DEEPEST_KEY for line in punctuation.split("\n")):
        raise Unreadable(f"{what} is not valid TOML: a key has over {_DEEPEST_KEY} parts, or text lacks its quotes.")
    try:
        document = tomllib.loads(_TOML_PIECE.sub(_straighten, text))
        if _holds_nul(document):
            raise ValueError("it holds a NUL character, which cannot be stored")
        return document
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise Unreadable(joined(f"{what} is not valid TOML: {cause}.", _line_at(str(cause), text))) from None


def _line_at(fault: str, text: str) -> str:
    """Quote the line that one of tomllib's messages names."""
    place = re.search(r"\(at line (\d+), column \d+\)\Z", fault)
    line = clipped(text.split("\n")[int(place[1]) - 1].replace("\0", "").strip()) if place else ""
    return line and f"That line reads: {line}"


def _holds_nul(value: object) -> bool:
    if isinstance(value, (dict, list)):
        return any(map(_holds_nul, (*value, *value.values()) if isinstance(value, dict) else value))
    return isinstance(value, str) and "\0" in value


@cache
def ready_characters(game: str) -> tuple[dict[str, Any], ...]:
    """Read the `ready.toml` in a game's `content` folder."""
    text = (files(game) / "content" / "ready.toml").read_text("utf-8")
    return tuple(read_toml(text, "The file of ready characters")["character"])


def _straighten(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case "long":
            return f'"""{piece["long"]}"""'
        case "double" | "single" as group:
            return '"' + re.sub(r'(?<!\\)"', r'\\"', piece[group]) + '"'
        case "space":
            return " "
        case "minus":
            return "-"
        case "word" if piece[0].lower() in ("true", "false"):
            return piece[0].lower()
    return piece[0]


def convert(entry: object, kind: type[T], where: str) -> T:
    """Check one TOML table against a struct, whatever the letter case of its keys. `where` names it in an error."""
    if isinstance(entry, dict):
        folded = {fold(key): value for key, value in entry.items()}
        if len(folded) < len(entry):
            raise Unreadable(f"{where} has the same key twice, in different letter case. Keep one.")
        entry = folded
    try:
        return msgspec.convert(entry, kind)
    except msgspec.ValidationError as error:
        fault, _, path = str(error).partition(" - at `$.")
        key = f", key `{re.split(r'[.[`]', path)[0]}`" if path else ""
        raise Unreadable(f"{where}{key}: {_plainly(fault, 'Each item' if '[' in path else 'It')}") from None


def _plainly(fault: str, it: str) -> str:
    """Put one of msgspec's messages in the words of someone who is writing TOML."""
    if found := re.fullmatch(r"Object missing required field `(.*)`", fault):
        return f"The key `{found[1]}` is missing. Add it."
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", fault, re.DOTALL):
        return f"There is no key `{clipped(found[1])}`. Check its spelling, or remove it."
    if found := re.fullmatch(r"Expected `(\w+)[^`]*`, got `(\w+)`", fault):
        return f"{it} must be {_TYPES[found[1]]}, not {_TYPES.get(found[2], 'a date or time')}."
    if found := re.fullmatch(r"Expected `(\w+)` (?:of length )?([<>])= (-?\d+)", fault):
        bound, number = "at most" if found[2] == "<" else "at least", int(found[3])
        if found[1] == "int":
            return f"{it} must be {bound} {number}."
        return f"{it} must hold {bound} {counted(number, 'character' if found[1] == 'str' else 'item')}."
    return f"{fault}."
