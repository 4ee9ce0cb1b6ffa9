"""The options that subcommands share."""

from pathlib import Path

import pytest

from diceless.cli import app


@pytest.mark.parametrize(
    "line",
    [
        "play t --pack",
        "play t --script",
        "pack check",
        "pack save t -o",
        "irc irc://localhost/t --ca-file",
        "serve --backups",
        "import",
        "backup",
        "adventure start t",
        "notebook import t",
    ],
)
def test_a_tilde_that_the_shell_left_is_the_home_folder(line):
    _, given, _ = app.parse_args([*line.split(), "~/file"])
    assert Path.home() / "file" in given.arguments.values()
