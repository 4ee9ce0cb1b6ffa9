"""Dialogs for what an offer leaves open: prose, choices and sealed flags. Only their user sees them."""

from typing import Any, NamedTuple

from discord import SelectOption, TextStyle, ui

from diceless.fronts.discord import limits
from diceless.fronts.discord.slash import option_name
from diceless.kit.commands import Field, Text, fields_of
from diceless.kit.display import Offer
from diceless.kit.text.names import clipped
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Readers

_FLAGS = "-flags"


def _asked(view: View, offer: Offer) -> tuple[list[Field], list[Field], list[Field]]:
    """Give the fields that get a part each, the flags that share one, and the fields for which there is no room."""
    asked = view.asks(offer)
    flags = [each for each in asked if each.kind == "flag"]
    others = sorted((each for each in asked if each not in flags), key=lambda f: (not f.required, f.place.long))
    room = limits.DIALOG_PARTS - bool(flags)
    return [each for each in asked if each in others[:room]], flags, others[room:]


def left_over(view: View, offer: Offer) -> tuple[str, ...]:
    """Give the fields that need a second dialog. Optional prose alone is not worth one."""
    rest = _asked(view, offer)[2]
    return tuple(each.name for each in rest) if any(each.required or not each.place.long for each in rest) else ()


class Dialog(NamedTuple):
    view: View
    offer: Offer
    parts: list[ui.Label[Any]]
    readers: Readers | None
    """Its readers, if it names them, as it does above any text."""

    def modal(self, custom_id: str) -> ui.Modal:
        modal = ui.Modal(title=clipped(self.offer.label, limits.DIALOG_LABEL), custom_id=custom_id)
        for part in self.parts:
            modal.add_item(part)
        modal.stop()  # The answer is read from the interaction, so the library need not keep the dialog.
        return modal


def dialog_for(view: View, offer: Offer) -> Dialog | None:
    """Give the dialog for what an offer leaves open, if there is anything. It may wait for the database."""
    fields, flags, _ = _asked(view, offer)
    if not fields and not flags:
        return None
    readers = view.readers_of(CommandFields(offer.verb, offer.values))
    parts: list[ui.Label[Any]] = []
    for field in fields:
        label = clipped(option_name(field), limits.DIALOG_LABEL).capitalize()
        read_by = f"Read by {readers.text}. " * isinstance(field.place, Text)
        about = clipped(read_by + field.place.help, limits.DESCRIPTION)
        parts.append(ui.Label(text=label, description=about, component=_part(view, offer, field)))
    if flags:
        parts.append(ui.Label(text="Options", component=_flags(offer, flags)))
    return Dialog(view, offer, parts, readers if any(isinstance(each.place, Text) for each in fields) else None)


def _flags(offer: Offer, flags: list[Field]) -> ui.Item[Any]:
    options = [
        SelectOption(
            label=each.name.capitalize(),
            value=each.name,
            description=clipped(each.place.help, limits.DESCRIPTION),
            default=bool(offer.values.get(each.name)),
        )
        for each in flags
    ]
    return ui.Select(custom_id=_FLAGS, options=options, min_values=0, max_values=len(options), required=False)


def _part(view: View, offer: Offer, field: Field) -> ui.Item[Any]:
    choices = view.choices(view.grammar.command(offer.verb), field, offer.values)
    fit = 0 < len(choices) <= limits.ITEMS and max(map(len, choices)) <= limits.DESCRIPTION
    if fit and not field.place.open:
        return ui.Select(
            custom_id=field.name,
            options=[SelectOption(label=each, default=each == offer.values.get(field.name)) for each in choices],
            min_values=int(field.required),
            max_values=len(choices) if field.kind == "list" else 1,
            required=field.required,
        )
    return ui.TextInput(
        custom_id=field.name,
        style=TextStyle.paragraph if field.place.long else TextStyle.short,
        placeholder=clipped(", ".join(choices) or field.place.shown, limits.DESCRIPTION) or None,
        required=field.required or field.place.needed,
    )


def written(data: dict[str, Any]) -> list[str]:
    """Give what was typed into a dialog."""
    return [part["component"]["value"] for part in data["components"] if part["component"].get("value")]


def filled(view: View, offer: Offer, data: dict[str, Any]) -> dict[str, Any]:
    """Give the offer's values, overridden by what was entered in its dialog. `data` is Discord's submission."""
    fields = {each.name: each for each in fields_of(view.grammar.command(offer.verb))}
    values = dict(offer.values)
    for part in (each["component"] for each in data["components"]):
        name, chosen = part["custom_id"], part.get("values") or []
        if name == _FLAGS:
            values |= {each: each in chosen for each in offer.ask if fields[each].kind == "flag"}
        elif value := part.get("value") or (chosen if fields[name].kind == "list" else "".join(chosen)):
            values[name] = value
    return values
