"""A built wheel, installed outside the checkout, serves and plays all three games."""

import os
import re
import subprocess
import sys
from pathlib import Path

from diceless import games
from tests.servers import DICELESS, Server

ROOT = Path(__file__).parent.parent


def pip_install(site, *what):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target", site, *what], check=True)


def install_wheel(folder):
    """Build Diceless, install it in a folder of its own, and give that folder."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    pip_install(folder / "site", *folder.glob("*.whl"))
    return folder / "site"


def test_the_wheel_has_all_that_it_needs(tmp_path):
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(install_wheel(tmp_path))}}

    def run(*command, script=""):
        return subprocess.run(
            command, input=script, capture_output=True, encoding="utf-8", check=True, **elsewhere
        ).stdout

    assert run(sys.executable, "-c", "import diceless; print(diceless.__file__)").startswith(str(tmp_path))
    with Server(tmp_path / "a.db", **elsewhere) as server:
        server.http.get(server.host_link)
        for game in games.NAMES:
            played = run(
                DICELESS, "play", game, "--game", game, "--sample", "--db", "a.db", script="gm> next\ngm> status"
            )
            assert "#1" in played
            run(DICELESS, "export", game, "--format", "epub", "-o", f"{game}.epub", "--db", "a.db")
            page = server.http.post(f"/try/{game}", follow_redirects=True).raise_for_status()
            assets = re.findall(r'"(/static/[^"]+)"', page.text)
            assert assets
            assert all(server.http.get(asset).status_code == 200 for asset in assets)
