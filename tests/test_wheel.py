"""A built wheel, installed outside the checkout, serves and plays all three games."""

import os
import re
import subprocess
import sys

from diceless import games
from tests.servers import DICELESS, Server


def test_the_wheel_has_all_that_it_needs(wheel_site, tmp_path):
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(wheel_site)}}

    def run(*command, script=""):
        return subprocess.run(
            command, input=script, capture_output=True, encoding="utf-8", check=True, **elsewhere
        ).stdout

    assert run(sys.executable, "-c", "import diceless; print(diceless.__file__)").startswith(str(wheel_site))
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
