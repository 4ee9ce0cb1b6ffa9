"""What the GM's page of content and its forms are drawn from."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from diceless.games.dharma.commands.own.entries import COUNTED, WRITERS, OwnRemove, Writing
from diceless.games.dharma.pack.changes import SECTIONS, Changes, Entry, What, entries_of
from diceless.games.dharma.pack.model import OWN_KIND, Kind, Which
from diceless.games.dharma.pack.writer import write_which
from diceless.games.dharma.state import State
from diceless.games.dharma.views.descriptions import in_words
from diceless.games.dharma.views.own_content import EntryCard, card
from diceless.kit import limits
from diceless.kit.commands import fields_of, verb_of
from diceless.kit.context import Context
from diceless.kit.display import Offer
from diceless.kit.editables import Editable
from diceless.kit.errors import Refused

_BY_VERB = {verb_of(each): each for each in WRITERS.values()}
_WORDING = ("name", "text", "line")


def _values(writer: type[Writing], entry: Entry) -> dict[str, Any]:
    """Give the values with which a command would write this entry."""
    held = {each.name: getattr(entry, each.name) for each in fields_of(writer) if not each.place.unasked}
    return {name: _as_sent(value) for name, value in held.items()}


def _as_sent(value: object) -> object:
    if isinstance(value, Which):
        return write_which(value)
    return list(value) if isinstance(value, tuple) else "" if value is None else value


def own_editables(state: State, ctx: Context, verb: str) -> Iterator[Editable]:
    if (writer := _BY_VERB.get(verb)) and ctx.is_gm:
        yield Editable(f"A new {writer.what}", {"replacing": ""})
        for name, entry in entries_of(state.pack, writer.what).items():
            values = _values(writer, entry)
            yield Editable(name, {"replacing": name}, values, resent=tuple(values))


class EntryForm(Struct, frozen=True):
    qualities: dict[Kind, tuple[str, ...]]
    phrases: dict[str, str]
    """For each value of `per`, `closes` and `opens`, how a player would say it."""
    card: EntryCard | None = None
    """None until the fields describe an entry."""
    trial: Offer | None = None
    """The command that says how strong it looks. It holds no wording, so typing a description does not change it."""


def _entry_form(writer: type[Writing], state: State, ctx: Context, given: Mapping[str, Any]) -> EntryForm:
    pack, phrases = state.pack, {words: in_words(each) for words, each in COUNTED.items()}
    form = EntryForm({kind: pack.of_kind(kind) for kind in OWN_KIND.values()}, phrases)
    if not ctx.is_gm:
        return form
    filled = {name: value for name, value in given.items() if value != ""}
    try:
        command = msgspec.convert({"name": "Its name"} | filled, writer, strict=False)
        old, new = command.drafted(pack, command.name)
    except (msgspec.ValidationError, Refused):
        return form
    rules = {name: value for name, value in filled.items() if name not in _WORDING}
    trial = Offer("", verb_of(writer), rules | {"name": "It", "trial": True}) if hasattr(command, "trial") else None
    return msgspec.structs.replace(form, card=card(pack, old, new), trial=trial)


class Listed(Struct, frozen=True):
    card: EntryCard
    state: str
    """"added", "changed" or "removed"; or "" for an entry that is as the table began with it."""
    actions: tuple[Offer, ...]
    held: str
    """Why it cannot be removed or put back now, if so."""


class Shelf(Struct, frozen=True):
    """The entries of one sort."""

    title: str
    verb: str
    add: str
    """The label of the button that adds one."""
    yours: tuple[Listed, ...]
    others: tuple[Listed, ...]
    """The first of those that the GM has not touched."""
    count: int
    """Of all those."""


def _pack_page(state: State, ctx: Context, given: Mapping[str, Any]) -> tuple[Shelf, ...]:
    return tuple(_shelf(state, ctx, what) for what in SECTIONS) if ctx.is_gm else ()


def _refusal(state: State, ctx: Context, command: type[Writing | OwnRemove], offer: Offer) -> str:
    try:
        msgspec.convert(offer.values, command, strict=False).preview(state, ctx)
    except Refused as refusal:
        return str(refusal)
    return ""


def _shelf(state: State, ctx: Context, what: What) -> Shelf:
    pack, writer = state.pack, WRITERS[what]
    verb, changed = verb_of(writer), entries_of(state.changes or Changes(), what)
    now, original = entries_of(pack, what), entries_of(state.copied, what)
    untried = set(islice(changed, limits.LIST, None))  # Each try copies the pack. These get their refusal in the form.

    def listed(name: str) -> Listed:
        entry, was = now.get(name), original.get(name) if name in changed else None
        actions = [Offer(f"Save the {what}", verb, {"replacing": name})] if entry else []
        further: list[tuple[type[Writing | OwnRemove], Offer]] = []
        if entry:
            further.append((OwnRemove, Offer(f"Remove the {what}", "own-remove", {"what": what, "name": name})))
        if was:
            values = _values(writer, was) | {"replacing": name if entry else ""}
            further.append((writer, Offer("Put it back", verb, values)))
        tried = [(offer, "" if name in untried else _refusal(state, ctx, command, offer)) for command, offer in further]
        actions += [offer for offer, why in tried if not why]
        held = " ".join(f"You cannot {offer.label.lower()} now: {why}" for offer, why in tried if why)
        how = "" if name not in changed else "removed" if not entry else "changed" if was else "added"
        return Listed(card(pack, entry, entry or original[name]), how, tuple(actions), held)

    others = [name for name in now if name not in changed]
    add = f"Add {'an' if what == 'opponent' else 'a'} {what}"
    shown = tuple(map(listed, islice(others, limits.LIST)))
    return Shelf(SECTIONS[what].title(), verb, add, tuple(map(listed, changed)), shown, len(others))


PICTURES = {"pack": _pack_page} | {verb: partial(_entry_form, writer) for verb, writer in _BY_VERB.items()}
