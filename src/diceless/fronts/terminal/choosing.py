"""Asking which table to play, and which game."""

from collections.abc import Sequence

from prompt_toolkit import prompt
from prompt_toolkit.completion import WordCompleter

from diceless.fronts.terminal.prompt import plain_console
from diceless.fronts.terminal.rendering import columns, text
from diceless.kit.errors import Refused
from diceless.kit.text.names import find
from diceless.service.service import Service
from diceless.service.transfer.open_or_create import did_you_mean


def choose_table(service: Service) -> str:
    tables = {each.name: each.game for each in service.tables() if not each.archived}
    if not tables:
        plain_console().print(text("You have no table yet. “diceless try GAME” plays a sample adventure.", "dim"))
    return _ask(tables, "Pick a table, or name a new one: " if tables else "Name your new table: ")


def choose_game(service: Service, names: Sequence[str], table: str | None = None) -> str:
    """Ask which of these games to play. `table` is the new table that it is for, if any."""
    console = plain_console()
    if table:
        console.print(text(f"There is no table called {table} yet.{did_you_mean(service, table)} Ctrl-C leaves."))
    games = {name: service.game(name).summary for name in names}
    while True:
        try:
            return find(_ask(games, "Which game? "), games, "game")
        except Refused as why:
            console.print(text(str(why), "red"))


def _ask(options: dict[str, str], question: str) -> str:
    """Give the option whose number is typed, or else what is typed."""
    numbered = {str(number): name for number, name in enumerate(options, 1)}
    rows = [
        (text(number, "bold yellow"), text(name, "green"), text(options[name])) for number, name in numbered.items()
    ]
    plain_console().print(columns(rows))
    answer = ""
    while not answer:
        try:
            answer = prompt(question, completer=WordCompleter(list(options), ignore_case=True, sentence=True)).strip()
        except EOFError:
            raise KeyboardInterrupt from None
    return numbered.get(answer, answer)
