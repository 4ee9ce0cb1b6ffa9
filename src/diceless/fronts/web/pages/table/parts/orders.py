"""Standing orders for those who click. One is stored as a typed command, but made and shown as a move's own form."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from diceless.kit.commands import Field, fields_of, label_of, verb_of
from diceless.kit.display import Offer, Row
from diceless.kit.errors import Refused
from diceless.kit.images import described
from diceless.language.spelling import is_given, spell
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Result

VERB = "orders"
ANYWHERE = "anywhere"
"""The field of that command which a move's form asks for besides its own."""


class ShownOrder(Struct, frozen=True):
    text: str
    """As it is stored, by which it is named when it is changed or dropped."""
    form: Offer | None
    """The form that would make it again. None if the game no longer has such a move."""
    rows: tuple[Row, ...] = ()
    limit: str = ""
    """Where it is followed, if not everywhere."""


def as_line(view: View, verb: str, values: Mapping[str, Any]) -> str:
    """Give a filled-in form as the typed command that is stored."""
    command = view.grammar.build(verb, values)
    return spell(type(command), asdict(command))


def as_order(view: View, move: CommandFields, replacing: str) -> CommandFields:
    """Give the command that leaves a filled-in move as an order."""
    line = as_line(view, move.verb, {name: value for name, value in move.values.items() if name != ANYWHERE})
    return CommandFields(VERB, {"command": line, "replacing": replacing, ANYWHERE: bool(move.values.get(ANYWHERE))})


def without_syntax(result: Result, saved: bool) -> Result:
    """Leave the typed orders out of an accepted command's reply."""
    said = "Your order is saved. It is followed while you are away, or when your time is up." if saved else ""
    return replace(result, said=said, panels=())


def shown_orders(view: View) -> list[ShownOrder]:
    return [replace(_shown(view, text), limit=limit) for text, limit in view.orders]


def _shown(view: View, text: str) -> ShownOrder:
    with suppress(Refused):
        command = view.grammar.parse(text)
        kind = type(command)
        given = {name: value for name, value in asdict(command).items() if is_given(value)}
        like = (
            each for each in view.order_offers if each.verb == verb_of(kind) and _fixed(each).items() <= given.items()
        )
        offer = next(like, Offer(label_of(kind), verb_of(kind)))
        chosen = [each for each in fields_of(kind) if each.name in given and each.name not in _fixed(offer)]
        form = Offer(offer.label, offer.verb, given, (*offer.ask, *(each.name for each in chosen)))
        return ShownOrder(text, form, tuple(field_row(each, given[each.name]) for each in chosen))
    return ShownOrder(text, None)


def _fixed(offer: Offer) -> dict[str, object]:
    return {name: value for name, value in offer.values.items() if name not in offer.ask}


def field_row(field: Field, value: object) -> Row:
    """Give a field of a typed command as its form would label it."""
    if field.kind == "flag":
        return Row("", field.place.help)
    text = ", ".join(value) if isinstance(value, tuple) else described(str(value))
    return Row(field.place.help, text.capitalize() if field.kind == "word" else text)
