"""The command line: settings and wiring. Each subcommand's module is imported only when it is run."""

import gc
import os
import sys
from io import TextIOWrapper

from cyclopts import App

from diceless.fronts.terminal.text import harmless
from diceless.kit.errors import DicelessError
from diceless.kit.version import VERSION

app = App(name="diceless", help="Role-playing without dice.", version=VERSION)
app.command("diceless.cli.play:play")
app.command("diceless.cli.play:try_game", name="try")
app.command("diceless.cli.tables:tables")
app.command("diceless.cli.tables:archive")
app.command("diceless.cli.tables:unarchive")
app.command("diceless.cli.tables:delete")
app.command("diceless.cli.serve:serve")
app.command("diceless.cli.token:token")
app.command("diceless.cli.irc:irc")
app.command("diceless.cli.discord:discord")
app.command("diceless.cli.transfer:export")
app.command("diceless.cli.transfer:import_", name="import")
app.command("diceless.cli.character:character")
app.command("diceless.cli.upkeep:backup")
app.command("diceless.cli.upkeep:move")


def main() -> None:
    gc.set_threshold(20_000)  # By default, starting up is spent partly on collecting what is not garbage.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except DicelessError as error:
        print(harmless(str(error)), file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:  # The reader has gone. What is still buffered must not fail again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
