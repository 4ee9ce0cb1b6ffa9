"""From a typed line, or from named values, to a checked command."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from diceless.kit import limits
from diceless.kit.commands import Command, Field, Flag, Text, fields_of, verb_of
from diceless.kit.errors import Refused
from diceless.kit.text.names import clipped, find, fold, match, sentence, unquote
from diceless.kit.text.sanitising import with_plain_breaks
from diceless.language.spelling import placeholder, usage
from diceless.language.tokens import field_spans, items, shape_of, split

_NUMBER = re.compile(rf"[-+]?\d{{1,{limits.DIGITS}}}")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Grammar:
    """The commands of one game's table."""

    def __init__(self, commands: Iterable[type[Command[Any]]]) -> None:
        self.commands = {verb_of(command): command for command in commands}
        self._spellings = {alias: each for each in self.commands.values() for alias in each.aliases} | self.commands

    def command(self, verb: str) -> type[Command[Any]]:
        if found := self._spellings.get(verb):
            return found
        if not fold(verb):
            raise Refused("A command starts with a verb. To post, type “say: …”; “help” lists the verbs.")
        if name := match(verb, self._spellings, "command"):
            return self._spellings[name]
        raise Refused(f"There is no command “{clipped(verb)}”. To post, type “say: …”; “help” lists the verbs.")

    def parse(self, line: str) -> Command[Any]:
        _check_text(line)
        verb, head, text = split(line)
        command = self.command(verb)
        try:
            return _complete(command, _read(command, head, text))
        except Refused as refusal:
            raise refusal.within(typed=f"The form is: {usage(command)}") from None

    def build(self, verb: str, values: Mapping[str, Any], partly: bool = False) -> Command[Any]:
        """Make a command from a form's or a program's values. `partly` lets required text be empty, for a preview."""
        command = self.command(verb)
        fields = {field.name: field for field in fields_of(command)}
        blanks = {"text": "", "list": ()} if partly else {}
        given = {name: blanks[field.kind] for name, field in fields.items() if field.required and field.kind in blanks}
        for name, value in values.items():
            if name not in fields:
                raise Refused(f"“{verb_of(command)}” has no field “{clipped(name)}”. It has: {', '.join(fields)}.")
            if value not in ("", None, [], ()):
                given[name] = _typed(fields[name], value)
        texts = [each for value in given.values() for each in (value if isinstance(value, (list, tuple)) else [value])]
        longest = max((field.place.longest for field in fields.values()), default=limits.COMMAND)
        _check_text("".join(text for text in texts if isinstance(text, str)), longest)
        if not partly:
            _complete(command, given)
        try:
            built: Command[Any] = msgspec.convert(given, command, strict=False)
        except msgspec.ValidationError as error:
            raise Refused(
                typed=f"That is not a valid “{verb_of(command)}”: {error}.", clicked="The form is not filled in yet."
            ) from None
        return built


def _check_text(text: str, longest: int = limits.COMMAND) -> None:
    if len(text) > longest:
        raise Refused(f"That has {len(text):,} characters, and the limit is {longest:,}. Send it in parts.")
    if _UNSTORABLE.search(text):
        raise Refused("That holds a NUL or a broken character, which cannot be stored. Remove it, and send it again.")


def _read(command: type[Command[Any]], head: str, text: str | None) -> dict[str, Any]:
    shape = shape_of(command)
    values = {}
    if text and shape.text is None and head[-1:].isdecimal() and text[0].isdecimal():
        head, text = f"{head}:{text}", None  # The colon is part of a number, as in “zone UTC+5:30”.
    if found := field_spans(shape, head)[0]:
        for field in fields_of(command):
            if field.name in found:
                start, end = found[field.name]
                if not (typed := head[start:end].strip().rstrip(",")):
                    raise Refused(f"“{field.keyword}” needs {placeholder(field)} after it.")
                values[field.name] = _value(field, typed)
    if text and not text.isspace():
        if shape.text is None:
            raise Refused(f"“{verb_of(command)}” takes no text after a colon. Post that with “say: …”.")
        values[shape.text.name] = _value(shape.text, text)
    return values


def _typed(field: Field, value: Any) -> Any:
    """Convert a field's value from a form or a program, where it may be text or may already have its type."""
    if isinstance(value, str) and field.kind != "flag":
        return _value(field, value)
    if isinstance(value, (int, float)) and field.kind == "number" and not abs(value) < 10**limits.DIGITS:
        raise Refused(f"The {field.name} is not a whole number of up to {limits.DIGITS} digits.")
    if isinstance(value, (list, tuple)) and all(isinstance(each, str) for each in value):
        return _list(field, [each.strip() for each in value if each.strip()])
    return value


def _value(field: Field, typed: str) -> Any:
    place = field.place
    typed = with_plain_breaks(typed).strip()
    match field.kind:
        case "flag":
            return True
        case "number":
            if not _NUMBER.fullmatch(number := fold(typed).rstrip(",.")):
                raise Refused(f"“{clipped(typed)}” is not a whole number of up to {limits.DIGITS} digits.")
            return int(number)
        case "word":
            return typed if typed in field.words else find(typed.rstrip(",."), field.words, field.name)
        case "list":
            return _list(field, items(typed))
    return typed if place.quotes or isinstance(place, Text) else unquote(typed)


def _list(field: Field, values: list[str]) -> tuple[str, ...]:
    if len(values) > limits.LIST:
        raise Refused(f"That list has {len(values):,} items, and the limit is {limits.LIST}.")
    return tuple(values if field.place.quotes else map(unquote, values))


def _complete(command: type[Command[Any]], values: dict[str, Any]) -> Command[Any]:
    for field in fields_of(command):
        if field.required and values.get(field.name, "") in ("", ()):
            what, asked = placeholder(field), field.place.help.rstrip(".")
            if isinstance(field.place, Text):
                what = f"its {field.name}, after a colon"
            elif not isinstance(field.place, Flag):
                what = f"{field.keyword} {what}".strip()
            raise Refused(
                typed=f"“{verb_of(command)}” needs {what} ({asked}).", clicked=f"This is still blank: {sentence(asked)}"
            )
    return command(**values)
