import json
import os
import subprocess
import sys
import threading
import time
from io import StringIO

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.plain_text import PlainTextOutput

from diceless.cli import app
from tests import command_line

PATIENCE = 20  # seconds


class Program:
    """The real command, with one database."""

    def __init__(self, db):
        self.db = db
        self.call = [sys.executable, "-c", "from diceless.cli import main; main()"]
        self.env = os.environ | {"DICELESS_DB": str(db)}

    def __call__(self, *arguments, stdin=""):
        return command_line.diceless(*arguments, stdin=stdin, DICELESS_DB=str(self.db))

    def answers(self, script, game="balance"):
        done = self("play", "t", "--game", game, "--json", stdin=script)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def start(self, *arguments, **env):
        """Run it in a process of its own."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([*self.call, *arguments], env=self.env | env, **pipes)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "diceless.db"


@pytest.fixture
def diceless(db):
    return Program(db)


class Display(StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True


class Terminal:
    """The real command at a prompt, in a thread, with keys from a pipe."""

    def __init__(self, keys, patch, db):
        self.keys, self.patch, self.db = keys, patch, db
        self.error = self.thread = None

    def start(self, *arguments):
        self.printed, self.editor = Display(), Display()
        self.patch.setattr(sys, "stdin", Display())
        self.patch.setattr(sys, "stdout", self.printed)
        self.thread = threading.Thread(target=self._run, args=[[*arguments, "--db", str(self.db)]], daemon=True)
        self.thread.start()
        return self

    def _run(self, arguments):
        try:
            with create_app_session(self.keys, PlainTextOutput(self.editor)):
                app(arguments, result_action="return_value")
        except BaseException as error:
            self.error = error

    def type(self, *lines):
        self.keys.send_text("".join(f"{line}\r" for line in lines))
        return self

    def wait_for(self, words, where=None):
        end = time.monotonic() + PATIENCE
        while words not in (shown := (where or self.printed).getvalue()):
            assert time.monotonic() < end and not self.error, f"{words!r} never came: {self.error!r}\n{shown}"
            time.sleep(0.01)

    def finish(self, keys="\x04"):
        """Leave, and give what has been printed since the screen was last cleared, on one line."""
        self.keys.send_text(keys)
        self.thread.join(PATIENCE)
        assert not self.thread.is_alive()
        if self.error:
            raise self.error
        return " ".join(self.printed.getvalue().split("\x1b[3J")[-1].split())


@pytest.fixture
def terminal(monkeypatch, db):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("LINES", "40")
    monkeypatch.setattr("rich.console.Console._detect_color_system", lambda _: None)
    with create_pipe_input() as keys:
        yield Terminal(keys, monkeypatch, db)
