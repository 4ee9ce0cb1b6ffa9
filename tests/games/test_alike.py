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
    assert f"Only the {t.table.game.gm_title}" in t.refused(f"bo> {CREATE[game].format('Pike for ann')}")


@pytest.mark.parametrize("game", games.NAMES)
def test_apostrophes_are_straight(game):
    sources = [
        each for each in files(f"diceless.games.{game}").rglob("*") if each.suffix in (".py", ".md", ".txt", ".toml")
    ]
    assert sources and [each.name for each in sources if "’" in each.read_text("utf-8")] == []


@pytest.mark.parametrize("game", CREATE)
def test_an_event_for_a_conflict_that_is_gone_changes_nothing(game):
    rules = games.load(game)
    ending = next(each for each in rules.events if each.__struct_config__.tag in ("cancelled.1", "withdrawn.1"))
    assert ending(7).apply(rules.first_state) == rules.first_state
