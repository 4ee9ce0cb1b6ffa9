"""Ways to finish a half-written command, so that it can be tried."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, product
from typing import Any

from diceless.kit.commands import Command, Field, Text, fields_of, verb_of
from diceless.kit.context import Context
from diceless.language.grammar import Grammar
from diceless.language.tokens import field_spans, is_open, shape_of, split
from diceless.service.commands.base import ServiceState, state_for
from diceless.service.results import CommandFields

Values = dict[str, Any]

_PROSE, _NAME = "Words to come", "Unnamed"
_MOST_WAYS = 12
"""How many combinations are tried of the fields that name nobody."""


def read_line(grammar: Grammar, line: str) -> tuple[CommandFields, list[str]]:
    """Give a line's fields as far as they are typed, and the names of those that it has begun."""
    verb, head, text = split(line + '"' * is_open(line))
    shape = shape_of(kind := grammar.command(verb))
    spans, _ = field_spans(shape, head)
    values: Values = {name: head[start:end].strip().rstrip(",") for name, (start, end) in spans.items()}
    values |= {each.name: True for each in fields_of(kind) if each.kind == "flag" and each.name in spans}
    if shape.text and text is not None:
        values[shape.text.name] = text
    return CommandFields(verb_of(kind), values), list(values)


class Unfinished:
    """A command's values so far. The fields in `begun` will get a value, as the required ones will.

    Those in `started` have one already, which a form leaves out of the command while it is unchanged.
    """

    def __init__(
        self, state: ServiceState, ctx: Context, typed: CommandFields, begun: Collection[str], started: Collection[str]
    ) -> None:
        self._state, self._ctx = state, ctx
        self.kind = state.grammar.command(typed.verb)
        self.values = {name: value for name, value in typed.values.items() if not _blank(value)}
        self._wanted = [
            each
            for each in fields_of(self.kind)
            if each.required
            or (each.place.needed and each.name not in started)
            or each.name in begun
            or (each.name == "name" and each.place.open and "members" in self.values)  # A new private scene's.
        ]

    def starts(self) -> Iterator[Values]:
        """Give the values as they are; then, if that differs, without those that may be a mistake and name nobody."""
        yield self.values
        doubtful = {each.name for each in fields_of(self.kind) if each.name in self.values and self._is_detail(each)}
        if doubtful:
            yield {name: value for name, value in self.values.items() if name not in doubtful}

    def endings(self, start: Values) -> Iterator[Iterator[Values]]:
        """For each way to make the open choices that could change its readers, give some ways to fill in the rest."""
        fields = dict.fromkeys((*self._wanted, *(each for each in fields_of(self.kind) if each.name in self.values)))
        blank = [each for each in fields if each.name not in start]
        deciding = [each for each in blank if self._names_people(each) or self._picks_readers(each)]
        rest = {each.name: self._stand_ins(each) for each in blank if each not in deciding}
        for named in _combinations({each.name: self._choices(each) for each in deciding}):
            yield (start | named | others for others in islice(_combinations(rest), _MOST_WAYS))

    def _choices(self, field: Field) -> list[str]:
        if not field.place.choices:
            return list(field.words)
        return list(field.place.choices(state_for(self.kind, self._state, self._ctx), self._ctx))

    def _names_people(self, field: Field) -> bool:
        names = {name for name, _ in self._ctx.addresses()}
        return not field.place.open and any(each.removeprefix("@") in names for each in self._choices(field))

    def _picks_readers(self, field: Field) -> bool:
        """Might the field pick between things that have different readers, such as two counters?"""
        if field.words:
            return field.place.secret or field.required
        return self.kind.may_be_secret and field.required and bool(field.place.choices) and not field.place.open

    def _is_detail(self, field: Field) -> bool:
        """Does the field say what is done, as against who does it, to whom or where?"""
        if field.kind == "flag" or field.keyword == "#" or _is_prose(field):
            return False
        if not field.words and self._picks_readers(field):
            return False
        return (field.kind != "text" or field.required) and not self._names_people(field)

    def _stand_ins(self, field: Field) -> list[Any]:
        if _is_prose(field):
            return [_PROSE, *_examples(self._state.grammar, self.kind)[field.name][:1]]  # If not just any words do.
        if field.name == "name" and (field.place.open or not field.place.choices):
            return [_NAME] if field.required else ["", _NAME]
        if field.keyword == "#" or (
            field.kind == "text" and (isinstance(field.place, Text) or not field.place.choices)
        ):
            return [_NAME] if field.place.shown == "NAME" else []  # An entry's number, say, cannot be guessed.
        examples = _examples(self._state.grammar, self.kind)[field.name]
        return [*examples[:1], *self._choices(field), *examples[1:]]


def _blank(value: object) -> bool:
    return value is None or value in ([], ()) or (isinstance(value, str) and not value.strip())


def _is_prose(field: Field) -> bool:
    return field.kind == "text" and field.place.long


def _combinations(choices: Mapping[str, Sequence[Any]]) -> Iterator[Values]:
    return (dict(zip(choices, each, strict=True)) for each in product(*choices.values()))


@cache
def _examples(grammar: Grammar, kind: type[Command[Any]]) -> dict[str, list[Any]]:
    """Give each field's values in the command's examples."""
    parsed = [grammar.parse(each) for each in kind.examples]
    return {field.name: [value for each in parsed if (value := getattr(each, field.name))] for field in fields_of(kind)}
