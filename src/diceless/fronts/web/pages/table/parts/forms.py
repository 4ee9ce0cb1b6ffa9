"""The form for a command, worked out from the fields that it declares and from the one thing that it is about."""

import json
from dataclasses import dataclass, replace
from typing import Any

from msgspec import Struct

from diceless.fronts.web.pages.table.parts.editing import editables, is_plain
from diceless.fronts.web.pages.table.parts.hidden_npcs import hidden_names
from diceless.fronts.web.pages.table.parts.orders import ANYWHERE
from diceless.kit.commands import Command, Field, Subject, fields_of, help_of, verb_of
from diceless.kit.editables import Editable
from diceless.kit.errors import Refused
from diceless.kit.text.names import fold
from diceless.service.adventures.steps import counters_made
from diceless.service.commands.standing_orders import Orders, worded_fields
from diceless.service.read.views import View

_SELDOM_NEEDED = ("as", "for", "#")
"""The keywords that all games share, whose defaults are nearly always right."""


class FormRequest(Struct, frozen=True):
    """An offer as its button sends it back, with what has been chosen in its form."""

    verb: str
    label: str = ""
    values: dict[str, Any] = {}
    ask: tuple[str, ...] = ()
    detail: str = ""
    bare: bool = False
    """Show the command's whole form, as the list of all commands does, and not only the fields in `ask`."""
    picks: dict[str, Any] = {}
    """Which thing to correct, where the offer leaves that open."""
    chosen: dict[str, Any] = {}
    """Answers on which the rest of the form depends."""
    order: str | None = None
    """The move is to be left as a standing order, in place of the one with this text, or with "" as a new one."""
    step: dict[str, Any] = {}
    """The move is to be a further step of a prepared scene. These fields of `edit-step` say which."""

    @property
    def changes_step(self) -> bool:
        return "step" in self.step

    @property
    def for_later(self) -> bool:
        return self.order is not None or bool(self.step)


@dataclass(frozen=True)
class Control:
    field: Field
    choices: list[str]
    value: Any
    hidden: list[str]
    """The choices that are hidden NPCs."""
    present: bool
    """The value is what the field holds now, and it cannot be unset."""
    pictures: bool | str = False
    zone: str = ""
    """The seat's time zone, in which a picked date is read."""
    conflicts: dict[int, str] | None = None
    """The conflicts to choose from, where some show no number that could be typed."""


@dataclass(frozen=True)
class Form:
    asked: FormRequest
    command: type[Command[Any]]
    candidates: list[Editable]
    """The things that the command could correct."""
    target: Editable | None
    """The one of the candidates that is meant."""
    fixed: dict[str, Any]
    """The values that the form sends without asking."""
    given: dict[str, Any]
    """The fixed values, and those that the fields start from."""
    main: list[Control]
    more: list[Control]
    """Optional fields, behind "More options"."""
    picture: object = None
    """What the game's `form_pictures` gave for this command."""
    several_conflicts: bool = False
    anywhere: Control | None = None
    """For a standing order whose words would be private, the switch that lifts that."""

    @property
    def help(self) -> str:
        return help_of(self.command).partition("\n")[0]

    @property
    def undecided(self) -> bool:
        """The form must first ask which candidate is meant."""
        return bool(self.candidates) and not self.target

    @property
    def previews(self) -> bool:
        return self.command.preview is not Command.preview and not (self.undecided or self.asked.for_later)

    @property
    def has_readers(self) -> bool:
        """Might it tell everyone, or does it ask for words to post or a choice that decides who learns a secret?"""
        if self.asked.step:  # Its readers are whoever is in the scene when that starts.
            return False
        if self.command.tells_everyone:
            return True
        telling = (*worded_fields(self.command), *self.command.brings_in)
        asks = any(each.field.name in telling for each in self.main + self.more)
        return not self.command.reads and (asks or (self.command.may_be_secret and bool(self.main)))

    @property
    def started(self) -> dict[str, Any]:
        """Give the target's present values, which the form starts from."""
        return (
            {name: value for name, value in self.target.values.items() if name not in self.fixed} if self.target else {}
        )

    @property
    def key(self) -> str:
        """Give the key under which the browser stores the form's draft."""
        about = self.target.picks if self.target else self.fixed
        order = {} if self.asked.order is None else {"~order": self.asked.order}
        step = {"~step": self.asked.step} if self.asked.step else {}
        return json.dumps([verb_of(self.command), about | order | step], sort_keys=True)

    @property
    def about(self) -> str:
        """Name what the form is about, as far as its label does not."""
        if self.target:
            return self.target.name
        if self.asked.for_later:
            return f"a step of {self.asked.step.get('title')}" if self.asked.step else "a standing order"
        fields = (each for each in fields_of(self.command) if each.keyword != "#" or self.several_conflicts)
        named = (_named(each, self.fixed.get(each.name), self.asked.label) for each in fields)
        return ", ".join(filter(None, named))

    def only(self, *names: str) -> list[Control]:
        """Give the main controls for these fields, in this order."""
        return [each for name in names for each in self.main if each.field.name == name]


def form_for(view: View, asked: FormRequest) -> Form:
    command = view.grammar.command(asked.verb)
    fixed = {name: value for name, value in asked.values.items() if name not in asked.ask}
    candidates = [] if asked.for_later else editables(view, verb_of(command), fixed)
    meant = [each for each in candidates if each.fits(asked.picks)]
    target = meant[0] if len(meant) == 1 or (meant and not asked.bare) else None
    if candidates and not target:
        return Form(asked, command, candidates, None, fixed, fixed, [], [])
    hidden, present = hidden_names(view), target.values if target else {}
    fixed |= target.picks if target else {}
    starts = {name: value for name, value in asked.values.items() if asked.step or value not in hidden} | present
    given = starts | asked.chosen | fixed
    main, more = [], []
    npc_acts = bool(asked.step) and any(each.keyword == "as" for each in fields_of(command))
    npcs = [each.name for each in view.characters if each.seat is None]
    if npc_acts and len(npcs) == 1 and not command.narrated:
        given = {"actor": npcs[0]} | given
    for field in fields_of(command):
        if field.name in fixed or field.place.unasked or (field.place.gm_only and view.me.role != "gm"):
            continue
        if asked.for_later and field.keyword in ("#", "quote") and field.name not in asked.ask:
            continue
        choices = view.choices(command, field, given, for_order=asked.order is not None)
        if is_actor := npc_acts and field.keyword == "as":
            choices = npcs
            if not (choices or command.narrated):
                raise Refused("That step is an NPC's move, so make an NPC first.")
        if asked.step and (verb_of(command), field.name) == ("tick", "name"):  # Its counter may be still to come.
            steps = (line for scene in view.prepared_scenes() for line in scene.steps)
            choices = list(dict.fromkeys((*choices, *counters_made(steps, view.grammar))))
        if field.kind == "list" and field.place.choices and not (choices or field.place.open or field.required):
            continue
        secret = [each for each in hidden if each in choices]
        value = asked.chosen.get(field.name, starts.get(field.name, ""))
        pictures = not (asked.step or is_plain(verb_of(command), fixed)) and field.place.pictures
        stays_set = present.get(field.name, "") != "" and not (target and field.name in target.clear_flags)
        control = Control(field, choices, value, secret, stays_set, pictures, view.zone or "")
        if field.keyword == "#":
            control = replace(control, conflicts=_lettered_conflicts(view))
        wanted = field.name in asked.ask or (
            asked.bare and (field.keyword not in _SELDOM_NEEDED or field.name in present)
        )
        if field.required or wanted or (is_actor and choices):
            main.append(control)
        elif (field.keyword != "as" and not field.place.narrowed) or len(choices) > 1:
            more.append(control)
    main.sort(key=_order)
    picture = view.form_picture(verb_of(command), given, for_step=npc_acts)
    several = len({each.conflict for each in view.prompts if each.conflict}) > 1
    return Form(asked, command, candidates, target, fixed, given, main, more, picture, several, _anywhere(view, asked))


def _lettered_conflicts(view: View) -> dict[int, str] | None:
    conflicts = view.conflicts
    return conflicts if any(view.lettered(each) != each for each in conflicts.values()) else None


def _anywhere(view: View, asked: FormRequest) -> Control | None:
    if asked.order is None or view.order_readers(asked.order) == view.order_readers(asked.order, anywhere=True):
        return None
    field = next(each for each in fields_of(Orders) if each.name == ANYWHERE)
    return Control(field, [], False, [], False) if worded_fields(view.grammar.command(asked.verb)) else None


def _order(control: Control) -> float:
    """Give a control's sort key: who acts and against whom come first, and checkboxes and optional prose last."""
    field = control.field
    if field.keyword == "as":
        return 0
    if field.place.early:
        return 1.5 if field.place.long else 1
    return 4 if field.place.long and not field.required else 3 if field.kind == "flag" else 2


def _named(field: Field, value: Any, label: str) -> str:
    """Say whom or which conflict a field picks out."""
    if field.keyword == "#":
        return f"#{value}" if value else ""
    if not (isinstance(value, str) and field.place.choices) or field.place.unasked:
        return ""
    name = value.removeprefix("@")
    return "" if fold(name) in fold(label) else name if isinstance(field.place, Subject) else f"{field.keyword} {name}"
