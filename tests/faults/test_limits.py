"""Input far past each limit is refused by a process that has little memory and little time."""

import subprocess
import sys

import pytest

from tests.servers import DICELESS, Client, Server
from tests.support import Sitting

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory")

CAPPED = ["prlimit", f"--data={300 * 2**20}", "--cpu=20"]
HUGE = 400 * 2**20
PLAY = ["play", "new", "--game", "dharma"]
PACK, CHARACTER = [*PLAY, "--pack", "file"], ["character", "import", "table", "file", "--as", "gm"]


@pytest.mark.parametrize(
    ("arguments", "start", "size", "cause"),
    [
        ([*PLAY, "--script", "file"], "gm> say: ", HUGE, "20,000"),
        ([*PLAY, "--script", "file"], "gm> npc " + "n" * 19_000 + " ignorant: Hatred", 0, "80"),
        ([*PLAY, "--script", "file"], "gm> npc Mob ignorant: " + "a," * 9000, 0, "100"),
        (PACK, "", HUGE, "1,000,000"),
        (PACK, "a = " + "[" * 900_000, 0, "nested too deeply"),
        (CHARACTER, "", HUGE, "100,000"),
        (["import", "file"], "", HUGE, "not a Diceless campaign"),
        (["import", "file"], '{"format": "', HUGE, "longer than"),
        (["import", "file"], "[" * 5_000_000, 0, "export"),
    ],
    ids=["post", "name", "list", "pack", "nested pack", "character", "export", "endless value", "nested export"],
)
def test_a_file_past_a_limit(tmp_path, arguments, start, size, cause):
    Sitting("karma", db=tmp_path / "a.db")
    with (tmp_path / "file").open("w") as file:
        file.write(start)
        file.truncate(size or len(start))
    command = [*CAPPED, DICELESS, *arguments, "--db", "a.db"]
    done = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, encoding="utf-8")
    assert done.returncode in (1, 2)
    assert cause in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_a_body_without_end_is_cut_short(tmp_path):
    t = Sitting("karma", db=tmp_path / "a.db")
    with Server(tmp_path / "a.db") as server:
        gm = Client(server, t, "gm")
        subprocess.run([*CAPPED, "--pid", str(server.process.pid)], check=True)
        body = (b" " * 2**20 for _ in range(HUGE // 2**20))
        assert server.http.post(f"{gm.path}/commands", content=body, headers=gm.headers).status_code == 413
        assert gm.send("say: Still here.").status_code == 200
