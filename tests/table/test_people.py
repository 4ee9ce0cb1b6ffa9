"""Portraits, colours, who is in the scene, and passers-by."""

import pytest
from sqlalchemy import select

from diceless.kit import images
from diceless.store.schema.games import words
from tests.properties.player import copy_of
from tests.support import Sitting

ONE, TWO, THREE = (images.markdown(f"{digit * 20}-600x600.jpg", "A face") for digit in "123")


def new_table():
    sitting = Sitting("karma")
    sitting.play("ann> take Nell Okafor\nbo> take Tomas Reyk\ngm> npc Ferryman: good")
    return sitting


@pytest.fixture
def t():
    return new_table()


def face(t, seat, body):
    return next(each.face for each in t.entries(seat) if each.body == body)


def portraits(t, seat):
    view = t.view(seat)
    return {each.name: view.face(each).portrait for each in view.characters if view.face(each).portrait}


def in_scene(t, seat):
    return [each.name for each in t.view(seat).in_scene]


def stored(t):
    with t.service.db.reading() as connection:
        return set(connection.scalars(select(words.c.text)))


def test_players_have_colours_of_their_own_in_and_out_of_character(t):
    t.play("ann> say: A\nann> ooc: B\nbo> say: C\ngm> say: D\ngm> say as Nell: E")
    a, b, c, d, e = (face(t, "bo", each).colour for each in "ABCDE")
    assert a == b == e
    assert len({a, c, d}) == 3


def test_one_players_characters_differ_in_colour():
    t = Sitting("balance")
    t.play("ann> create Ana: a scout\nbo> create Bram: a smith")
    t.play("gm> create Cat for ann: a cat\ngm> create Dog for ann: a dog")
    view = t.view("bo")
    assert len({view.face(each).colour for each in view.characters}) == 4


def test_a_portrait_is_its_players_or_the_gms_to_set_and_the_old_one_is_erased(t):
    t.play(f"ann> say: Hello\nann> portrait: {ONE}\ngm> portrait Ferryman: {TWO}")
    assert portraits(t, "bo") == {"Nell Okafor": ONE, "Ferryman": TWO}
    assert face(t, "bo", "Hello").portrait == ONE
    assert "not yours" in t.refused(f"bo> portrait Nell: {THREE}")
    for bad in ("", ": hello", f": {ONE} {TWO}", ": ![x](https://example.org/a.png)", f" clear: {ONE}"):
        assert "one picture" in t.refused(f"ann> portrait Nell{bad}")
    t.play(f"gm> portrait Nell: {THREE}")
    assert {ONE, THREE} & stored(t) == {THREE}
    t.play("ann> portrait clear")
    assert portraits(t, "bo") == {"Ferryman": TWO}
    assert THREE not in stored(t)
    assert "no portrait" in t.refused("ann> portrait clear")


def test_a_post_keeps_its_speaker_when_the_name_changes_hands(t):
    t.play(f"""
        gm> portrait Ferryman: {ONE}
        gm> say as Ferryman: First
        gm> rename Ferryman to Charon
        gm> say voicing Ferryman: Second
        gm> npc Ferryman: poor
        gm> portrait Ferryman: {TWO}
        gm> say as Ferryman: Third
        gm> retire Charon
    """)
    for sitting in (t, copy_of(t)):
        assert [face(sitting, "ann", each).portrait for each in ("First", "Second", "Third")] == [ONE, "", TWO]


def test_undo_leaves_a_portrait_and_a_new_character_inherits_nothing(t):
    t.play(f"gm> award Nell: luck\nann> portrait: {ONE}\ngm> undo")
    assert portraits(t, "bo") == {"Nell Okafor": ONE}
    t.play(f"gm> portrait Ferryman: {TWO}\ngm> say as Ferryman: Old\ngm> undo\ngm> npc Clerk: poor")
    assert portraits(t, "bo") == {"Nell Okafor": ONE}
    assert "Clerk" not in in_scene(t, "gm")
    t.play(f"gm> portrait Clerk: {THREE}")
    assert face(t, "ann", "Old").portrait == ""


def test_a_seat_without_a_character_borrows_no_portrait_by_its_name(t):
    t.play(f"gm> npc cy hidden: good\ngm> portrait cy: {ONE}\ncy> say: Hello\ngm> reveal cy")
    assert face(t, "ann", "Hello") == t.view("ann").seat_face(t.seat("cy"))


def test_view_as_names_the_player_who_is_awaited_in_a_private_scene(t):
    t.play("gm> scene Cellar with ann\ngm> conflict as Ferryman against Nell Okafor with Rowing/Might: leave her")
    assert [each.seat for each in t.service.view_as(t.name, 1, t.seat("ann")).prompts] == [t.seat("ann")]


def test_a_portrait_set_in_private_shows_when_the_scene_ends(t):
    t.play(f"ann> portrait: {ONE}\ngm> scene Cellar with ann\nann> portrait: {TWO}\ngm> portrait Ferryman: {THREE}")
    assert portraits(t, "ann") == portraits(t, "gm") == {"Nell Okafor": TWO, "Ferryman": THREE}
    assert portraits(t, "bo") == {"Nell Okafor": ONE}
    assert t.service.view_as(t.name, 1, t.seat("bo")).portraits == [ONE]
    t.play("gm> scene Cellar close")
    assert portraits(t, "bo") == portraits(t, "ann")
    assert ONE not in stored(t)


@pytest.mark.parametrize(
    "secret",
    [
        f"gm> npc Guard hidden: good\ngm> portrait Guard: {TWO}\ngm> bring Guard\ngm> rename Guard to Duke",
        f"gm> npc Juno Vale hidden: good\ngm> portrait Juno Vale: {TWO}",
        f"gm> scene Cellar with ann\nann> portrait: {TWO}\ngm> say as Ferryman: Hush\ngm> enter",
        "gm> scene Cellar with ann\nann> portrait clear\nann> rename Nell to Wolf\ngm> enter",
    ],
    ids=["hidden", "namesake", "private", "removed"],
)
def test_twins_show_an_outsider_the_same_people(secret):
    def seen(script):
        t = new_table()
        t.play(f"ann> portrait: {ONE}\nann> say: Hello\ngm> say voicing Guard: Halt\n{script}")
        t.play("gm> npc Clerk: poor\ngm> say as Clerk: Next\ncy> take Juno Vale\ncy> say: Here")
        view = t.view("bo")
        return t.entries("bo"), view.portraits, in_scene(t, "bo"), list(map(view.face, view.characters))

    assert seen(secret) == seen("")


def test_npcs_come_into_a_scene_by_speaking_fighting_or_being_brought(t):
    t.play("gm> npc Clerk: poor\ngm> npc Dog: poor\ngm> npc Spy hidden: good\ngm> say as Clerk: Yes?")
    t.play("gm> bring Dog, Spy\nann> conflict against Ferryman with Law/Reason: cross")
    assert in_scene(t, "gm") == ["Nell Okafor", "Tomas Reyk", "Ferryman", "Spy", "Dog", "Clerk"]
    t.play("gm> undo\ngm> bring Dog offstage")
    assert in_scene(t, "bo") == ["Nell Okafor", "Tomas Reyk", "Clerk"]
    t.play("gm> scene Cellar with ann\ngm> say as Dog: Woof")
    assert in_scene(t, "ann") == ["Nell Okafor", "Dog"]
    t.play("gm> scene Cellar close\ngm> scene The Quay")
    assert in_scene(t, "gm") == ["Nell Okafor", "Tomas Reyk"]
    assert "no NPC" in t.refused("gm> bring Nell")


def test_a_summoned_opponent_and_a_practice_one_are_in_the_scene():
    t = Sitting("dharma")
    t.play("ann> take Tissa\ngm> summon Mara\ngm> summon Naga Queen hidden")
    assert in_scene(t, "gm") == ["Tissa", "Mara"]
    t.play("gm> scene The Yard\nann> ladder")
    assert in_scene(t, "ann") == ["Tissa", t.state.pack.ladder[0].name]


def test_a_passer_by_is_no_npc_and_poses_as_nobody(t):
    assert t.play("gm> say voicing Nell's mother: Supper!").reply == "Nell's mother: Supper!"
    assert len(t.view("gm").characters) == 3
    assert "Did you mean Ferryman" in t.refused("gm> say as Feryman: Two coins.")
    assert "Only the GM" in t.refused("ann> say voicing A guard: Go in.")
    assert "an NPC" in t.refused("gm> say voicing ferryman: Two coins.")
    for name in ("Nell Okafor", "NÉLL", "ann", "@ann", "ann (ooc)", "ann whispers to bo", "GM", '"[Cellar] A voice"'):
        assert "pass for" in t.refused(f"gm> say voicing {name}: I confess.")


@pytest.mark.parametrize("line", ["retire Nell", "leave-table"])
def test_a_player_is_told_to_save_what_they_are_about_to_give_up(t, line):
    assert "Downloads" in t.view("ann").preview(line)
