import sys
from pathlib import Path

import pytest

from diceless import game_checks, games

WAGER = Path(__file__).parents[2] / "examples" / "wager"


def forget_games():
    for cached in (games._entry_points, games._game_or_fault, game_checks.load_checked):
        cached.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make a package visible to this process, with the files that pip would write. `source` is its one module."""
    site, modules = tmp_path / "site", []
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.syspath_prepend(WAGER / "src")

    def install(package, game, source):
        modules.append(module := package.replace("-", "_"))
        (site / f"{module}.py").write_text(source, encoding="utf-8")
        (info := site / f"{module}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[diceless.games]\n{game} = {module}:GAME\n")
        monkeypatch.syspath_prepend(site)  # This also empties the import system's caches.
        forget_games()

    yield install
    for module in modules:
        sys.modules.pop(module, None)
    forget_games()
