"""The command line: settings and wiring. Each subcommand's module is imported only when it is run."""

import gc
import os
import sys
from io import TextIOWrapper

from cyclopts import App, Group

from diceless.kit.errors import DicelessError
from diceless.kit.text.sanitising import harmless
from diceless.version import VERSION

_SUBCOMMANDS = {
    "Play": (
        ("serve", "serve:serve", "Run the web table and the API."),
        ("try", "play:try_game", "Play a game's sample adventure at the prompt."),
        ("play", "play:play", "Play a table at the prompt, or from a script."),
        ("irc", "irc:irc", "Run the IRC bot."),
        ("discord", "discord:discord", "Run the Discord bot."),
    ),
    "Take it with you": (
        ("export", "transfer:export", "Write a campaign, or its story, to a file."),
        ("import", "transfer:import_", "Restore a campaign as a new table."),
        ("adventure", "adventure:adventure", "Start a table from an adventure, or save a table as one."),
        ("character", "character:character", "Export or import a character."),
        ("notebook", "notebook:notebook", "Import or export the notebook, as Markdown files."),
    ),
    "Host": (
        ("tables", "tables:tables", "List the tables."),
        ("link", "keys:link", "Print a one-time link that signs a browser in to a seat."),
        ("token", "keys:token", "Print an API token for a seat."),
        ("archive", "tables:archive", "Make a table read-only."),
        ("unarchive", "tables:unarchive", "Bring an archived table back."),
        ("delete", "tables:delete", "Delete a table for good."),
        ("backup", "database:backup", "Copy an SQLite database safely, also while it is in use."),
        ("move", "database:move", "Copy everything from SQLite to PostgreSQL."),
    ),
    "Look up": (
        ("pack", "pack:pack", "Check a Dharma pack and its balance, or save a table's."),
        ("commands", "reference:commands", "Print every command of every game."),
    ),
}

app = App(
    name="diceless",
    help="Role-playing without dice. With no command, start the table and open a browser.",
    version=VERSION,
)
for _title, _subcommands in _SUBCOMMANDS.items():
    _group = Group.create_ordered(_title)
    for _place, (_name, _where, _help) in enumerate(_subcommands):
        app.command(f"diceless.cli.commands.{_where}", name=_name, help=_help, group=_group, sort_key=_place)


def _db_after_subcommand(words: list[str]) -> list[str]:
    """Let `--db` stand before the subcommand too, as it does in a shell alias."""
    if not words or words[0].partition("=")[0] != "--db":
        return words
    length = 1 if "=" in words[0] else 2
    db, rest = words[:length], words[length:]
    end = rest.index("--") if "--" in rest else len(rest)
    return [*rest[:end], *db, *rest[end:]]


def _serve_by_default(words: list[str]) -> list[str]:
    """Without a subcommand, start the table and open a browser."""
    options_only = not words or (words[0].startswith("--") and not {"--help", "-h", "--version"} & set(words))
    return ["serve", *(["--open"] * ("--open" not in words)), *words] if options_only else words


def main() -> None:
    gc.set_threshold(20_000)  # By default, starting up is spent partly on collecting what is not garbage.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(_serve_by_default(_db_after_subcommand(sys.argv[1:])))
    except DicelessError as error:
        print(harmless(str(error)), file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:  # The reader has gone. What is still buffered must not fail again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
