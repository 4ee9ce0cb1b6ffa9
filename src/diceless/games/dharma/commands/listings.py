"""Reading the pack: its qualities, techniques, backgrounds and ready opponents."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Annotated

from msgspec.structs import replace

from diceless.games.dharma.commands import fields
from diceless.games.dharma.pack.model import OWN_KIND, Technique
from diceless.games.dharma.pack.reader import shipped_pack
from diceless.games.dharma.rules.choices import HAND
from diceless.games.dharma.rules.lookup import some
from diceless.games.dharma.state import State
from diceless.games.dharma.views.descriptions import describe, granted
from diceless.games.dharma.views.offers import SUMMON
from diceless.kit import limits
from diceless.kit.commands import Command, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Offer, Panel, Part, Row
from diceless.kit.text.names import find

_ROWS = 300  # in the list of every quality's techniques


def _listing(title: str, parts: Sequence[Part], names: Iterable[str], subtitle: str = "", typed: str = "") -> Reply:
    """Make the reply for a list. Keep `parts` few, since a chat bot sends only two lines a second."""
    found = list(names)
    panel = Panel(title, tuple(parts), subtitle) if found else Panel(title, (Row("", "This table's pack has none."),))
    return Reply(data={"names": found}, panels=(panel,), typed=typed if found else "")


def _names(names: Iterable[str]) -> str:
    return some(list(names), most=limits.LIST)


class Listing(Command[State], frozen=True, kw_only=True):
    role = "anyone"
    reads = True
    listed_under = "list"


def pack_name(state: State) -> str:
    """Give the pack's name, marked if it is not the shipped pack, whose name an edited copy may keep."""
    return state.pack.name if _is_shipped(state) else f"{state.pack.name} (this table's own)"


def _is_shipped(state: State) -> bool:
    """Say so as far as players know."""
    return not (state.changes and state.changes.public) and state.copied == shipped_pack()


class ThePack(Listing, frozen=True, kw_only=True, tag="pack"):
    """Say which pack this table plays with."""

    label = "About the pack"
    examples = ("pack",)

    def decide(self, state: State, ctx: Context) -> Decision:
        pack = state.pack
        rows = Row("Qualities", str(len(pack.qualities))), Row("Techniques", str(len(pack.techniques)))
        data = {"name": pack.name, "shipped": _is_shipped(state)}
        yield Reply(pack.text, data=data, panels=(Panel(f"Pack: {pack_name(state)}", rows),))


class Qualities(Listing, frozen=True, kw_only=True, tag="qualities"):
    """List the attainments and attachments.

    “techniques” shows what each grants.
    """

    examples = ("qualities",)

    def decide(self, state: State, ctx: Context) -> Decision:
        pack = state.pack
        rows = [Row(f"{kind.title()}s", _names(pack.of_kind(kind))) for kind in OWN_KIND.values()]
        yield _listing("Qualities", rows, pack.qualities, typed="“techniques QUALITY” describes one.")


def _entries(state: State, _: Context) -> list[str]:
    return [*state.pack.qualities, *state.pack.techniques]


class Techniques(Listing, frozen=True, kw_only=True, tag="techniques"):
    """List what every technique does. Name a quality or a technique to read about it in full."""

    examples = ("techniques", "techniques Right Speech", "techniques Violence")
    name: Annotated[str, Subject(help="A quality or a technique", choices=_entries)] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        pack = state.pack
        if not self.name:
            shown, count = list(islice(pack.qualities, limits.LIST)), len(pack.qualities)
            cut = f"for {len(shown)} of {count:,} qualities" if count > len(shown) else ""
            yield _listing("Techniques", granted(pack, shown, _ROWS), pack.techniques, cut)
        elif (name := find(self.name, _entries(state, ctx), "quality or technique")) in pack.qualities:
            names, rows = [each.name for each in pack.granted[name]], list(map(_in_full, pack.granted[name][:HAND]))
            rows += [Row("Also", _names(names[HAND:]))] if names[HAND:] else []
            yield _listing(name, rows, names, pack.qualities[name].text)
        else:
            technique = pack.techniques[name]
            yield _listing(
                "Technique", [_in_full(technique)], [name], f"from {some(technique.sources, 'or', limits.LIST)}"
            )


def _in_full(technique: Technique) -> Row:
    return Row(technique.name, f"{describe(technique)} {technique.text}".strip(), "ours" if technique.ours else "")


class Backgrounds(Listing, frozen=True, kw_only=True, tag="backgrounds"):
    """List the backgrounds, with the quality that each gives. Name one to read about it in full."""

    examples = ("backgrounds", "backgrounds Merchant")
    name: Annotated[str, Subject(help="One to read about in full", choices=fields.backgrounds)] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        every = state.pack.backgrounds
        if self.name:
            it = every[find(self.name, every, "background")]
            gives = f"{it.attachment} for the Awake, {it.attainment} for the Ignorant. Gear: {it.gear or 'none'}"
            yield _listing("Background", [Row(it.name, gives, it.text)], [it.name])
            return
        rows = [
            Row(f"For the {nature.title()}", _names(f"{it.name} ({it.gives(nature)})" for it in every.values()))
            for nature in OWN_KIND
        ]
        yield _listing("Backgrounds", rows, every, typed="“backgrounds NAME” describes one.")


class Opponents(Command[State], frozen=True, kw_only=True, tag="opponents"):
    """List the pack's ready opponents.

    “summon” brings one in.
    """

    role = "gm"
    reads = True
    secret = True
    examples = ("opponents", "opponents Mara")
    name: Annotated[str, Subject(help="One to read about in full", choices=fields.opponents)] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        every = state.pack.opponents
        if self.name:
            it = every[find(self.name, every, "ready opponent")]
            holds = f"{it.nature.title()}, for a {'party' if it.party else 'duel'}: {', '.join(it.qualities)}"
            summon = Offer("Summon", "summon", {"opponent": it.name}, SUMMON.ask)
            yield replace(_listing("Ready opponent", [Row(it.name, holds, it.text)], [it.name]), offers=(summon,))
            return
        rows = [
            Row(label, names)
            for label, party in (("For a duel", False), ("For a party", True))
            if (names := _names(each.name for each in every.values() if each.party == party))
        ]
        listing = _listing("Ready opponents", rows, every, typed="“opponents NAME” describes one.")
        yield replace(listing, offers=(SUMMON,) if every else ())
