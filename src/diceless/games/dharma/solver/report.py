"""What `diceless pack check` says of a pack: what it holds, whether it meets each target, and the charts."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean, median

from msgspec import Struct

from diceless.games.dharma.pack.model import OWN_KIND, Pack
from diceless.games.dharma.rules.lookup import some
from diceless.games.dharma.rules.moves import END
from diceless.games.dharma.solver.measure import Balance, Tally
from diceless.kit.display import Grid, Panel, Row
from diceless.kit.text.names import counted, listed

_BAR = 30  # characters in the longest bar


class Target(Struct, frozen=True):
    name: str
    wanted: str
    found: str
    met: bool


def contents(pack: Pack) -> Panel:
    counts = (
        *(counted(len(pack.of_kind(kind)), kind) for kind in OWN_KIND.values()),
        counted(len(pack.techniques), "technique"),
        counted(len(pack.backgrounds), "background"),
        counted(len(pack.opponents), "ready opponent"),
        counted(len(pack.monks), "ready monk"),
    )
    rows = [Row("", f"It holds {listed(counts)}.")]
    if idle := [name for name, techniques in pack.granted.items() if not techniques]:
        rows.append(Row("No technique comes from", some(idle)))
    return Panel(pack.name, tuple(rows), "a valid pack")


def targets(balance: Balance) -> list[Target]:
    least, head_start = median(balance.least), median(balance.head_starts)
    close = fmean(abs(number) <= 7 for number in balance.least)
    worth, strongest = balance.strongest
    idle = some(balance.never_best)
    found = [
        Target("Median least winning number", "-2 to 2", f"{least:g}", abs(least) <= 2),
        Target("Duels with it from -7 to 7", "80% or more", f"{close:.0%}", close >= 0.8),
        Target("Head start for the biggest push", "5 or more", f"{head_start:g}", head_start >= 5),
        Target("Never the only best move", "none", idle or "none", not idle),
        Target("Strongest quality", "+3 or less", f"{worth:+.1f} ({strongest})", worth <= 3),
    ]
    plays = balance.ordinary, balance.adepts
    found += _endings("Duels", list(plays))
    for name, shares in (
        ("Duels that the starter wins", [each.starter_wins for each in plays]),
        ("Duels that the raising side wins", [each.awake_win for each in plays]),
    ):
        found.append(Target(name, "60% or less", "{:.0%} ordinary, {:.0%} adepts".format(*shares), max(shares) <= 0.6))
    return found + (_party_targets(balance) if balance.parties else [])


def _endings(what: str, tallies: list[Tally]) -> list[Target]:
    """Hold the worst of these tallies to the targets for how fights end."""
    outright, rounds = min(each.outright for each in tallies), max(each.rounds for each in tallies)
    return [
        Target(f"{what} that end outright", "75% or more", f"{outright:.0%} at least", outright >= 0.75),
        Target(f"{what}' median rounds", "5 or fewer", f"{rounds:g} at most", rounds <= 5),
    ]


def _party_targets(balance: Balance) -> list[Target]:
    parties = balance.parties
    (least, hardest), (most, easiest) = (
        pick((party.ordinary.awake_win, name) for name, party in parties.items()) for pick in (min, max)
    )
    push, opener = max((party.opening, name) for name, party in parties.items())
    return [
        *_endings("Party fights", [each for party in parties.values() for each in (party.ordinary, party.adepts)]),
        Target("Monks beat the easiest opponent", "80% or more", f"{most:.0%} ({easiest})", most >= 0.8),
        Target("Monks beat the hardest opponent", "30% or less", f"{least:.0%} ({hardest})", least <= 0.3),
        Target("An opponent's first push", f"under {END}", f"{push} at most ({opener})", push < END),
    ]


def panels(balance: Balance) -> list[Panel]:
    checked = targets(balance)
    verdicts = tuple((each.name, each.wanted, each.found, "met" if each.met else "MISSED") for each in checked)
    met = f"{sum(each.met for each in checked)} of {len(checked)} met, over {counted(len(balance.least), 'duel')}"
    met += ": the pack is too large for more" * balance.cut_short
    shown = [
        _chart("Least number from which the raising side wins", f"{END} means none", balance.least),
        _chart("Head start that the biggest push needs", "points more than best play", balance.head_starts),
        _worth(balance),
    ]
    fights = {"A duel": (balance.ordinary, balance.adepts)}
    fights |= {f"Three monks, {name}": (each.ordinary, each.adepts) for name, each in balance.parties.items()}
    rows = tuple(
        (
            name,
            f"{a.outright:.0%}, {b.outright:.0%}",
            f"{a.rounds:g}, {b.rounds:g}",
            f"{a.awake_win:.0%}, {b.awake_win:.0%}",
        )
        for name, (a, b) in fights.items()
    )
    grid = Grid(("Fight", "Outright", "Median rounds", "The Awake win"), rows)
    shown.append(Panel("Fights from 0", (grid,), "in ordinary play, and between adepts"))
    return [*shown, Panel("Balance targets", (Grid(("Target", "Wanted", "Found", "Verdict"), verdicts),), met)]


def _chart(title: str, subtitle: str, numbers: Iterable[int]) -> Panel:
    counts = Counter(numbers)
    most = max(counts.values())
    rows = tuple(
        (str(number), str(counts[number]), "█" * -(-counts[number] * _BAR // most))
        for number in range(min(counts), max(counts) + 1)
    )
    return Panel(title, (Grid(("Points", "Count", ""), rows),), subtitle)


def _worth(balance: Balance) -> Panel:
    names = dict.fromkeys(name for each in balance.worth.values() for name in each)
    rows = tuple(
        (name, *(f"{each[name]:+z.1f}" if name in each else "not drawn" for each in balance.worth.values()))
        for name in names
    )
    head = ("Quality", *(f"To the {nature.title()}" for nature in balance.worth))
    return Panel("Worth of each quality", (Grid(head, rows),), "points above the average of its kind")
