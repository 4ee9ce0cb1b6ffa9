"""`diceless pack check` and `diceless pack save`."""

from contextlib import closing
from typing import Annotated

from cyclopts import App, Parameter, validators

from diceless.api import open_service
from diceless.cli.files import output
from diceless.cli.options import Db, OptionalFile, Output, Table
from diceless.kit import limits
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.text.files import read_text
from diceless.service.transfer.packs import pack_file

pack = App(name="pack", help="Work with Dharma's packs.")


@pack.command
def save(table: Table, /, *, file: Output = None, db: Db = None) -> None:
    """Write a table's pack as TOML, with what its GM has added."""
    with closing(open_service(db)) as service, output(file, service) as out:
        out.write(pack_file(service.cached(table).table).encode())


@pack.command
def check(
    file: OptionalFile = None,
    /,
    *,
    duels: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=10_000))] = 200,
    seed: int = 0,
    db: Annotated[Db, Parameter(show=False)] = None,
) -> None:
    """Check a Dharma pack for mistakes, and measure its balance.

    Args:
        file: The pack, as a TOML file; by default the one that Diceless ships.
        duels: How many duels of starting characters to solve.
        seed: Draws the characters. The same seed gives the same figures.
    """
    from rich.console import Console
    from rich.progress import Progress

    from diceless.fronts.terminal import rendering
    from diceless.games.dharma.pack.reader import read_pack, shipped_pack
    from diceless.games.dharma.solver import report
    from diceless.games.dharma.solver.measure import measure

    checked = read_pack(read_text(file, limits.PACK)) if file else shipped_pack()
    console, errors = Console(), Console(stderr=True)
    console.print(rendering.panel(report.contents(checked), console.width))
    try:
        with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
            task = bar.add_task("Measuring balance", total=None)
            balance = measure(checked, duels, seed, lambda done, steps: bar.update(task, completed=done, total=steps))
        panels = report.panels(balance)
    except Refused as why:
        panels = [Panel("Balance", (Row("", str(why)),), "not measured")]
    for panel in panels:
        console.print(rendering.panel(panel, console.width))
