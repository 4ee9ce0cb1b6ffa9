"""Reading the pack: its qualities, techniques, backgrounds and ready opponents."""

from typing import Annotated

from diceless.games.dharma import fields
from diceless.games.dharma.pack import OWN_KIND, Technique
from diceless.games.dharma.state import State
from diceless.games.dharma.words import describe
from diceless.kit.commands import Command, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.names import find, listed


def _shown(panels: list[Panel], offers: tuple[Offer, ...] = ()) -> Reply:
    names = [part.label for panel in panels for part in panel.parts if isinstance(part, Row) and part.label]
    return Reply(data={"names": names}, panels=tuple(panels), offers=offers)


def _titled(title: str, rows: list[Row]) -> Panel:
    return Panel(title, tuple(rows or [Row("", "This table's pack has none.")]))


class Listing(Command[State], frozen=True, kw_only=True):
    role = "anyone"
    reads = True


class Qualities(Listing, frozen=True, kw_only=True, tag="qualities"):
    """List the attainments and attachments, with the techniques that each grants."""

    examples = ("qualities",)

    def decide(self, state: State, at: Context) -> Decision:
        pack = state.pack

        def row(name: str) -> Row:
            return Row(
                name, listed(each.name for each in pack.granted[name]) or "no technique", pack.qualities[name].text
            )

        yield _shown([_titled(f"{kind.title()}s", list(map(row, pack.of_kind(kind)))) for kind in OWN_KIND.values()])


def _entries(state: State, _: Context) -> list[str]:
    return [*state.pack.qualities, *state.pack.techniques]


class Techniques(Listing, frozen=True, kw_only=True, tag="techniques"):
    """List what every technique does. Name a quality or a technique to read about it in full."""

    examples = ("techniques", "techniques Right Speech", "techniques Violence")
    name: Annotated[str, Subject(help="A quality or a technique", choices=_entries)] = ""

    def decide(self, state: State, at: Context) -> Decision:
        pack = state.pack
        if not self.name:
            rows = [Row(each.name, describe(each), listed(each.sources, "or")) for each in pack.techniques.values()]
            yield _shown([Panel("Techniques", tuple(rows))])
        elif (name := find(self.name, _entries(state, at), "quality or technique")) in pack.qualities:
            yield _shown([Panel(name, tuple(map(_in_full, pack.granted[name])), pack.qualities[name].text)])
        else:
            technique = pack.techniques[name]
            yield _shown([Panel("Technique", (_in_full(technique),), f"from {listed(technique.sources, 'or')}")])


def _in_full(technique: Technique) -> Row:
    return Row(technique.name, f"{describe(technique)} {technique.text}".strip(), "ours" if technique.ours else "")


class Backgrounds(Listing, frozen=True, kw_only=True, tag="backgrounds"):
    """List the backgrounds, with the quality and the gear that each gives."""

    examples = ("backgrounds", "backgrounds Merchant")
    name: Annotated[str, Subject(help="One to read about in full", choices=fields.backgrounds)] = ""

    def decide(self, state: State, at: Context) -> Decision:
        every = state.pack.backgrounds
        rows = [
            Row(
                each.name,
                f"{each.attachment} for the Awake, {each.attainment} for the Ignorant. Gear: {each.gear or 'none'}",
                each.text if self.name else "",
            )
            for each in ([every[find(self.name, every, "background")]] if self.name else every.values())
        ]
        yield _shown([_titled("Backgrounds", rows)])


class Opponents(Command[State], frozen=True, kw_only=True, tag="opponents"):
    """List the pack's ready opponents. “summon” brings one in."""

    role = "gm"
    reads = True
    secret = True
    examples = ("opponents", "opponents Mara")
    name: Annotated[str, Subject(help="One to read about in full", choices=fields.opponents)] = ""

    def decide(self, state: State, at: Context) -> Decision:
        every = state.pack.opponents
        chosen = [every[find(self.name, every, "ready opponent")]] if self.name else list(every.values())
        rows = [
            Row(
                each.name,
                f"{each.nature.title()}, for a {'party' if each.party else 'duel'}: {', '.join(each.qualities)}",
                each.text if self.name else "",
            )
            for each in chosen
        ]
        summon = Offer("Summon", "summon", {"opponent": chosen[0].name} if self.name else {}, ("auto", "hidden"))
        yield _shown([_titled("Ready opponents", rows)], (summon,) if chosen else ())
