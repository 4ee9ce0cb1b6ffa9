"""Saving and loading characters, and the ready ones."""

import pytest

from diceless.games.balance import GAME
from diceless.kit.errors import Unreadable
from tests.support import Sitting


def test_every_ready_character_can_be_taken():
    t = Sitting("balance")
    ready = GAME.ready(t.state)
    assert len(ready) >= 6
    for seat, file in enumerate(ready):
        data = t.play(f"p{seat}> take {file['name']}\np{seat}> sheet").data
        assert (data["description"], data["dharma"]) == (file["description"], 10)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ({"name": "Pike"}, "description"),
        ({"name": "Pike", "description": " "}, "empty description"),
        ({"name": "Pike", "description": "Rich", "dharma": 99}, "dharma"),
    ],
)
def test_a_faulty_character_file_is_refused_with_the_cause(file, cause):
    with pytest.raises(Unreadable, match=cause):
        GAME.load_character(file)


def test_a_saved_character_loads_at_another_table(t):
    file = t.view("ann").character_file("Odile")
    other = Sitting("balance")
    assert other.service.add_character(other.name, other.seat("di"), file).ok
    assert other.play("di> sheet").data == t.play("ann> sheet").data
