"""What could come next in a half-typed command. Whatever is offered can be typed back."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec import Struct

from diceless.kit import limits
from diceless.kit.commands import Command, Field
from diceless.kit.errors import Refused
from diceless.kit.text.folding import QUOTES
from diceless.kit.text.names import fold
from diceless.language.grammar import Grammar
from diceless.language.reference import summary
from diceless.language.spelling import quoted
from diceless.language.tokens import field_spans, is_open, last_item, shape_of, split

Values = Callable[[type[Command[Any]], Field, Mapping[str, str]], Iterable[str]]
"""The values of a field that the seat may know of, given what has been typed for the others."""


class Completion(Struct, frozen=True):
    text: str
    start: int
    """It replaces the line from here to its end."""
    help: str = ""


def complete(grammar: Grammar, line: str, allowed: Iterable[str], values: Values) -> list[Completion]:
    """Complete the end of a line, for a seat that may use the verbs in `allowed`."""
    if len(line) > limits.COMMAND:
        return []
    try:
        verb, head, text = split(line + '"' * is_open(line))
        if any(quote in verb for quote in QUOTES):
            return []
        if not head and text is None:
            verbs = [each for each in allowed if each.startswith(fold(verb))]
            return [Completion(v, len(line) - len(verb), summary(grammar.commands[v])) for v in verbs]
        command = grammar.command(verb)
    except Refused:
        return []
    if text is None:
        return _in_head(command, line, line.index(verb) + len(verb), head, values)
    field = shape_of(command).text
    if not field or field.kind != "list":
        return []
    return _values(command, field, line, len(line) - len(text), values(command, field, {}))


def _in_head(command: type[Command[Any]], line: str, offset: int, head: str, values: Values) -> list[Completion]:
    shape = shape_of(command)
    word = "" if head[-1].isspace() or head[-1] in f"/{QUOTES}" else head.replace("/", " ").split()[-1]
    try:
        found, field = field_spans(shape, head[: len(head) - len(word)])
    except Refused:
        return []
    start = offset + found[field.name][0] if field and field.name in found else len(line) - len(word)
    given = {name: head[first:last].strip() for name, (first, last) in found.items()}
    offered = _values(command, field, line, start, values(command, field, given)) if field else []
    if not field or line[start : len(line) - len(word)].strip() or not (field.required or field.keyword):
        offered += [
            Completion(marker, len(line) - len(word), each.place.help)
            for marker, each in shape.markers.items()
            if each.name not in found and marker.isalpha() and marker.startswith(fold(word)) and head[-1] not in QUOTES
        ]
    return offered


def _values(
    command: type[Command[Any]], field: Field, line: str, start: int, values: Iterable[str]
) -> list[Completion]:
    if field.kind == "list":
        start = last_item(line, start)
    start += len(line[start:]) - len(line[start:].lstrip())
    typed = fold(line[start:]) + " " * (start < len(line) and line[-1].isspace())
    return [Completion(quoted(command, each), start) for each in values if fold(each).startswith(typed)]
