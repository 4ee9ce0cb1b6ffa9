"""What is put on a sheet in a private scene is seen by everyone once that ends, and its writer is told so."""

import pytest

from tests.support import Sitting

LATER = "(everyone sees the changed sheet once the scene ends)"


def crypt(game, name):
    t = Sitting(game)
    t.play(f"ann> take {name}\nbo> ooc: hi\ngm> scene Crypt with ann")
    return t


@pytest.mark.parametrize(
    ("game", "name", "seat", "line"),
    [
        ("karma", "Nell", "gm", "cost Nell: a bite"),
        ("karma", "Nell", "gm", "cost Nell"),
        ("karma", "Nell", "ann", "equip: a stolen ring"),
        ("karma", "Nell", "ann", "concept: a spy"),
        ("karma", "Nell", "ann", "describe carrying a ring"),
        ("balance", "Wren", "ann", "describe Wren: a spy"),
        ("balance", "Wren", "ann", "create Lark: a spy"),
        ("dharma", "Sumana", "ann", "rename Sumana to Spy"),
    ],
)
def test_words_for_a_sheet_name_their_later_readers(game, name, seat, line):
    t = crypt(game, name)
    readers = t.view(seat).readers_of(line)
    assert (readers.key, readers.text) == (t.view(seat).readers.key, f"{t.view(seat).readers.text} {LATER}")


def test_words_that_stay_private_do_not():
    t = crypt("karma", "Nell")
    t.play("gm> npc Ghoul: good\nann> conflict with Law/Might spend: get out")
    for line in ("say: Hush.", "concept as Ghoul: a spy", "resolve difficulty good: She is out."):
        assert "everyone" not in t.view("gm").readers_of(line).text


def test_held_words_name_them_too():
    assert LATER in crypt("karma", "Nell").submit("gm", "cost Nell: a bite", readers="all").held.text


def test_so_does_an_edit_of_those_words_during_the_scene_and_after_it():
    t = crypt("karma", "Nell")
    t.play("gm> cost Nell: a bite")
    edit = f"edit {t.entries('gm')[-1].label}: a curse"
    assert t.view("gm").readers_of(edit).text == f"ann and you {LATER}"
    t.play("gm> scene close")
    assert t.view("gm").readers_of(edit).text == "ann and you (everyone sees the changed sheet)"


def test_ending_a_scene_says_what_it_uncovers_and_what_it_drops():
    t = crypt("karma", "Nell")
    t.play("gm> npc Ghoul: good\ngm> concept as Ghoul: a spy")
    assert t.view("gm").preview("scene close").endswith("What was said in it stays private.")
    t.play("ann> equip: a stolen ring")
    assert "everyone will see the changed sheet of Nell Okafor." in t.view("gm").preview("scene close")
    t.play("ann> conflict with Law/Might: get out\ngm> resolve difficulty average")
    assert "Tell the table what happens." in t.view("gm").preview("scene close")
