"""From a command back to text: usage lines, and offers as they can be typed."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from diceless.kit.commands import Command, Field, Flag, Text, fields_of, verb_of
from diceless.kit.text.folding import QUOTES
from diceless.kit.text.names import fold, is_quoted
from diceless.language.tokens import flag_words, shape_of

_NO_QUOTES = str.maketrans("", "", QUOTES)


def placeholder(field: Field) -> str:
    if isinstance(field.place, Flag):
        return "|".join(flag_words(field))
    if field.kind == "word" and len(field.words) <= 3 and not field.place.shown:
        return "|".join(field.words)
    shown = field.place.shown or (field.name if isinstance(field.place, Text) else field.name.upper())
    return f"{shown}, ..." if field.kind == "list" else shown


def in_quotes(name: str) -> str:
    return f'"{name.translate(_NO_QUOTES)}"'


def quoted(command: type[Command[Any]], name: str) -> str:
    """Put quotes round a name if it could not be typed back without them."""
    markers = shape_of(command).markers
    risky = any(word in markers for word in re.findall(r"[/#]|[^\s/#]+", fold(name))) or re.search(
        f"[,，:：{QUOTES}]", name
    )
    return in_quotes(name) if risky and not is_quoted(name) else name


@cache
def usage(command: type[Command[Any]]) -> str:
    fields = fields_of(command)
    return _line(command, [(field, placeholder(field), not field.required) for field in fields])


def spell(command: type[Command[Any]], values: Mapping[str, Any], ask: tuple[str, ...] = ()) -> str:
    """Write a command with these values, and with placeholders for the required and asked-for fields that are left."""
    parts = []
    for field in fields_of(command):
        value = values.get(field.name)
        if is_given(value):
            parts.append((field, _spelled(command, field, value), False))
        elif field.required or field.name in ask:
            parts.append((field, placeholder(field), not (field.required or field.place.needed)))
    return _line(command, parts)


def unfinished(command: type[Command[Any]], values: Mapping[str, Any], ask: tuple[str, ...]) -> tuple[str, str] | None:
    """Write a partly filled command as the text before and after its next blank. None if no blank is left."""
    shape, fields = shape_of(command), {field.name: field for field in fields_of(command)}
    given = {name: _spelled(command, fields[name], value) for name, value in values.items() if is_given(value)}
    left = [each for each in fields.values() if each.required] + [fields[name] for name in ask]
    if not (left := [each for each in left if each.name not in given]):
        return None
    blank = min(left, key=lambda each: (not each.required, each.kind == "flag", each is shape.text))
    last = (blank, shape.before_slash, shape.markers.get("/"))
    order = sorted(fields.values(), key=lambda each: each in last and each not in shape.subjects)
    parts = [(each, given.get(each.name, "\0"), False) for each in order if each.name in given or each is blank]
    before, _, after = _line(command, parts).partition("\0")
    return before, after


def is_given(value: Any) -> bool:
    return value is not None and value is not False and value not in ("", (), [])


def _spelled(command: type[Command[Any]], field: Field, value: Any) -> str:
    if field.kind == "flag":
        return flag_words(field)[0]
    if field.kind == "list":
        return ", ".join(each if field.place.quotes else quoted(command, each) for each in value)
    return quoted(command, value) if field.kind == "text" and not isinstance(field.place, Text) else str(value)


def _line(command: type[Command[Any]], parts: list[tuple[Field, str, bool]]) -> str:
    """Join the parts, subjects first and text last. Optional ones go in brackets."""
    subjects = shape_of(command).subjects
    line = verb_of(command)
    for field, value, optional in sorted(parts, key=lambda p: (p[0] not in subjects, isinstance(p[0].place, Text))):
        if isinstance(field.place, Text):
            line += f" [: {value}]" if optional else f": {value}"
        elif field.keyword == "/":
            line = f"{line[:-1]}/{value}]" if line.endswith("]") else f"{line}/{value}"
        else:
            piece = f"#{value}" if field.keyword == "#" else f"{field.keyword} {value}".lstrip()
            line += f" [{piece}]" if optional else f" {piece}"
    return line
