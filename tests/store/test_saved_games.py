"""Every saved game in `fixtures` opens whole, and can be played on and undone.

`python -m tests.store.test_saved_games` adds those of the current release. Never remake the ones of an earlier release.
"""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from diceless import games
from diceless.store.bulk import back_up
from diceless.version import VERSION
from tests.properties.player import Player
from tests.support import Sitting

FIXTURES = Path(__file__).parents[1] / "fixtures"


def digest(entries):
    return sha256(json.dumps([[each.by, each.body, each.struck] for each in entries]).encode()).hexdigest()


def known(sitting):
    """Give what the people at the table know of it."""
    gm = sitting.service.view(sitting.name, sitting.table.gm.id)
    return {
        "feeds": {seat.name: digest(sitting.entries(seat.name)) for seat in gm.seats},
        "sheets": {each.name: gm.sheet(each).data for each in gm.characters},
        "awaited": [[gm.seat_name(each.seat), each.conflict] for each in gm.prompts if not each.optional],
        "rules": dict(gm.rules),
    }


def holds(found, saved):
    """A later version may add keys."""
    if isinstance(saved, dict):
        return all(key in found and holds(found[key], value) for key, value in saved.items())
    return found == saved


def test_there_is_one_of_each_game():
    assert {file.name.split("-")[0] for file in FIXTURES.glob("*.db")} >= set(games.NAMES)


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("*.db")), ids=lambda file: file.stem)
def test_a_saved_game_opens(file, tmp_path):
    sitting = Sitting(None, db=shutil.copy(file, tmp_path))
    saved = json.loads(file.with_suffix(".json").read_text(encoding="utf-8"))
    assert saved["awaited"], "It was saved in the middle of a conflict"
    assert holds(json.loads(json.dumps(known(sitting))), saved)
    before = sitting.table.undoable
    sitting.play(f"{sitting.table.gm.name}> undo")
    assert sitting.table.undoable != before


def save(game):
    player = Player.at_new_table(game, 1)
    player.play(300)
    while not known(player.sitting)["awaited"]:
        player.play(1)
    file = FIXTURES / f"{game}-{VERSION}.db"
    back_up(player.sitting.service.db, file)
    file.with_suffix(".json").write_text(
        json.dumps(known(player.sitting), ensure_ascii=False, indent=1) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    for name in games.NAMES:
        save(name)
