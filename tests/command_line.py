"""The `diceless` command in the tests' own process, which is far quicker than starting another."""

import os
import sys
from io import BytesIO, TextIOWrapper
from subprocess import CompletedProcess
from unittest.mock import patch

from diceless.cli import main


def diceless(*words, stdin="", **environment):
    """Give what `subprocess.run` would. Tests of signals, pipes, logs or the locale need a real process."""
    streams = {name: TextIOWrapper(BytesIO(), "utf-8", write_through=True) for name in ("stdout", "stderr")}
    argv, typed, status = ["diceless", *map(str, words)], TextIOWrapper(BytesIO(stdin.encode()), "utf-8"), 0
    with patch.multiple(sys, argv=argv, stdin=typed, **streams), patch.dict(os.environ, environment):
        try:
            main()
        except SystemExit as leaving:
            status = leaving.code or 0
    return CompletedProcess(argv, status, *(each.buffer.getvalue().decode() for each in streams.values()))
