"""The form for a command, worked out from the fields that it declares."""

from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from diceless.kit.commands import Command, Field, fields_of, help_of
from diceless.service.views import View

_ASIDE = ("as", "for", "#")
"""Keywords that are seldom needed, since their defaults are nearly always right."""


class Way(Struct, frozen=True):
    """One of several ways to take up an offer."""

    label: str
    values: dict[str, Any]
    detail: str = ""


class Asked(Struct, frozen=True):
    """An offer as its button sends it back."""

    verb: str
    label: str = ""
    values: dict[str, Any] = {}
    ask: tuple[str, ...] = ()
    detail: str = ""
    ways: tuple[Way, ...] = ()
    bare: bool = False
    """It comes from the list of all commands, so no field has been picked out."""


@dataclass(frozen=True)
class Control:
    field: Field
    choices: list[str]
    value: Any


@dataclass(frozen=True)
class Form:
    asked: Asked
    help: str
    previews: bool
    main: list[Control]
    more: list[Control]
    """Optional fields, behind "More options"."""

    def only(self, *names: str) -> list[Control]:
        """Give those of these fields that it asks for, in this order."""
        return [each for name in names for each in self.main if each.field.name == name]


def form_for(view: View, asked: Asked) -> Form:
    command = view.grammar.command(asked.verb)
    settled = {*asked.values, *(name for way in asked.ways for name in way.values)} - {*asked.ask}
    given = (asked.ways[0].values if asked.ways else {}) | asked.values
    main, more = [], []
    for field in fields_of(command):
        if field.name in settled or (field.keyword == "for" and field.place.shown == "SEAT" and view.me.role != "gm"):
            continue
        control = Control(field, view.choices(command, field, given), asked.values.get(field.name, ""))
        if field.required or field.name in asked.ask or (asked.bare and field.keyword not in _ASIDE):
            main.append(control)
        elif (field.keyword != "as" and not field.place.narrowed) or len(control.choices) > 1:
            more.append(control)
    main.sort(key=_place)
    return Form(asked, help_of(command).partition("\n")[0], command.preview is not Command.preview, main, more)


def _place(control: Control) -> int:
    """Who acts and with whom come first, and the switches and optional prose last."""
    field = control.field
    if field.keyword == "as":
        return 0
    if field.keyword in ("against", "beside"):
        return 1
    return 4 if field.place.long and not field.required else 3 if field.kind == "flag" else 2
