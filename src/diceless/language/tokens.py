"""Splitting a typed line into its verb, the span of each field's value, and the text after the colon."""

import re
from functools import cache
from typing import Any

from msgspec import Struct

from diceless.kit.commands import Command, Field, Flag, Keyword, Subject, Text, fields_of
from diceless.kit.errors import Refused
from diceless.kit.text.folding import QUOTES
from diceless.kit.text.names import clipped, fold, match

QUOTED = f"[{QUOTES}][^{QUOTES}]*[{QUOTES}]"
_HEAD = re.compile(f"(?:[^:：{QUOTES}]++|{QUOTED})*+")
_VERB = re.compile(r"[\s\ufeff\u200b]*[!/]?([^\s#]*)")
_WORD = re.compile(f"{QUOTED}|[/#]|[^\\s/#{QUOTES}]+")
_ITEM = re.compile(f"(?:{QUOTED}|[^,，\\n])+")

Spans = dict[str, tuple[int, int]]
"""Where each field's value starts and ends, by the field's name."""


class Shape(Struct, frozen=True):
    """A command's fields, arranged for reading a line."""

    subjects: tuple[Field, ...]
    markers: dict[str, Field]
    """The keyword and flag fields, by the word that introduces each."""
    before_slash: Field | None
    text: Field | None


@cache
def shape_of(command: type[Command[Any]]) -> Shape:
    fields = fields_of(command)
    markers = {field.keyword: field for field in fields if isinstance(field.place, Keyword)}
    markers |= {word: field for field in fields if isinstance(field.place, Flag) for word in flag_words(field)}
    return Shape(
        tuple(field for field in fields if isinstance(field.place, Subject)),
        markers,
        fields[fields.index(markers["/"]) - 1] if "/" in markers else None,
        next((field for field in fields if isinstance(field.place, Text)), None),
    )


def flag_words(field: Field) -> tuple[str, ...]:
    return field.words or (field.name.replace("_", "-"),)


def _head_end(line: str) -> int:
    return _HEAD.match(line).end()  # type: ignore[union-attr]  # It matches the empty string, as _VERB does.


def is_open(line: str) -> bool:
    """Does a half-typed line end inside a quoted name?"""
    return line.startswith(tuple(QUOTES), _head_end(line))


def split(line: str) -> tuple[str, str, str | None]:
    """Give the verb, the rest up to the first colon outside quotes, and the text after that colon."""
    end = _head_end(line)
    if end < len(line) and line[end] in QUOTES:
        raise Refused("A double quote is opened and never closed. Close it, or put a colon before your text.")
    verb: re.Match[str] = _VERB.match(line, 0, end)  # type: ignore[assignment]
    return verb[1], line[verb.end() : end], line[end + 1 :] if end < len(line) else None


def items(value: str) -> list[str]:
    return [piece.strip() for piece in _ITEM.findall(value) if piece.strip()]


def last_item(line: str, start: int) -> int:
    """Give where the last item starts, in a half-typed list that runs from `start` to the end of the line."""
    marks = re.compile(f"{QUOTED}?|,").finditer(line, start)
    return max((mark.end() for mark in marks if mark[0] == ","), default=start)


def field_spans(shape: Shape, head: str) -> tuple[Spans, Field | None]:
    """Give the start and end of each field's value in `head`, and the field that one more word would belong to."""
    found: Spans = {}
    subjects = list(shape.subjects)
    current: Field | None = None
    for word in _WORD.finditer(head):
        marker = shape.markers.get(fold(word[0]).rstrip(",")) if word[0][0] not in QUOTES else None
        if word[0] == "/" and current is not shape.before_slash:
            marker = None
        if marker and current and current.keyword and fold(word[0]).rstrip(",") in current.words:
            marker = None  # In “opposing raise”, the flag's word is the keyword's value.
        if marker:
            if marker.name in found:
                raise Refused(f"“{word[0]}” is given twice. If it is part of a name, put the name in double quotes.")
            flag = isinstance(marker.place, Flag)
            found[marker.name] = word.span() if flag else (word.end(), word.end())
            current = None if flag else marker
            continue
        if current is None:
            if not subjects:
                raise Refused(_stray(shape, word[0]))
            # A number and its unit may come in either order.
            named = (each for each in subjects if subjects[0].kind == "number" and fold(word[0]) in each.words)
            subjects.remove(current := next(named, subjects[0]))
        found[current.name] = (found.get(current.name, word.span())[0], word.end())
        if _is_one_word(shape, current):
            current = None
    if late := _late_subjects(shape, head, found, subjects):
        found |= late
        subjects = [each for each in subjects if each.name not in late]
        current = None if current and current.name in late else current
    return found, current or (subjects[0] if subjects else None)


def _late_subjects(shape: Shape, head: str, found: Spans, missing: list[Field]) -> Spans:
    """Find required subjects at the end of a keyword's value, as in “challenge as Mara lower”.

    Give their spans, and what is left of that value's.
    """
    required = [each for each in missing if each.required]
    ways = []
    for field in shape.markers.values() if required else ():
        if field.name not in found or not field.keyword:
            continue
        words = list(_WORD.finditer(head, *found[field.name]))
        for wanted in (missing, required):
            kept, last = words[: -len(wanted)], words[-len(wanted) :]
            if not kept or (field.kind == "list" and kept[-1][0].endswith(",")):
                continue
            if all(_stands_out(subject, word[0]) for subject, word in zip(wanted, last, strict=True)):
                spans = {subject.name: word.span() for subject, word in zip(wanted, last, strict=True)}
                ways.append(spans | {field.name: (kept[0].start(), kept[-1].end())})
                break
    if len(ways) > 1:
        raise Refused(f"The {required[0].name} could be in two places. Put it straight after the verb.")
    return ways[0] if ways else {}


def _stands_out(subject: Field, word: str) -> bool:
    """Does a word stand out as this subject? A name does only in quotes, since it could be part of the one before."""
    if word[0] in QUOTES:
        return subject.kind in ("text", "list")
    bare = fold(word).rstrip(",.")
    return bare.lstrip("+-").isdecimal() if subject.kind == "number" else bare in subject.words


def _is_one_word(shape: Shape, field: Field) -> bool:
    return (field.kind in ("number", "word") and field is not shape.before_slash) or field in shape.subjects[:-1]


def _stray(shape: Shape, word: str) -> str:
    if word.isdecimal() and "#" in shape.markers:
        return f"A conflict's number starts with #, as in “#{clipped(word)}”."
    try:
        meant = match(word, shape.markers, "option")
    except Refused as near:
        return str(near)
    if meant and len(word) > 2:
        return f"There is no option “{clipped(word)}”. Did you mean {meant}?"
    advice = "Put a colon before your text, and" if shape.text else "Put"
    return f"“{clipped(word)}” does not belong there. {advice} double quotes round a name that holds a keyword."
