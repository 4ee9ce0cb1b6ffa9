"""What the three games do in the same way."""

from importlib.resources import files

import pytest

from diceless import games
from tests.support import Sitting

CREATE = {
    "karma": "create {}: A stranger",
    "balance": "create {}: A stranger",
    "dharma": "create {} awake background Merchant: Right Speech, Right Mindfulness, Right View, Hatred",
}


@pytest.mark.parametrize("game", games.NAMES)
def test_a_player_needs_no_quotes_for_a_name_that_holds_for(game):
    t = Sitting(game)
    t.play(f"ann> {CREATE[game].format('Gun for Hire')}")
    assert t.play("ann> sheet").data["name"] == "Gun for Hire"
    assert "Only the GM" in t.refused(f"bo> {CREATE[game].format('Pike for ann')}")


@pytest.mark.parametrize("game", games.NAMES)
def test_apostrophes_are_straight(game):
    sources = [each for each in files(f"diceless.games.{game}").iterdir() if each.is_file()]
    assert sources and [each.name for each in sources if "’" in each.read_text("utf-8")] == []
