"""The command line: settings and wiring. Each subcommand's module is imported only when it is run."""

import sys

from cyclopts import App

from diceless.kit.errors import DicelessError
from diceless.kit.version import VERSION

app = App(name="diceless", help="Role-playing without dice.", version=VERSION)
# One line for each subcommand, such as: app.command("diceless.cli.play:play")


def main() -> None:
    try:
        app()
    except DicelessError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
