"""An order's words reach only the readers that they were written for, and its player is told why it did not play."""

import pytest

from diceless import games
from diceless.table.setup_events import OrdersLeftWithoutScene
from tests.support import Sitting
from tests.table.test_clocks import AWAITING_ANN, HOUR

WORDED = {
    "karma": "answer with Athletics/Finesse: PLUM",
    "balance": "burn 2 dharma: PLUM",
    "dharma": "rest: PLUM",
}


def in_the_cellar(game):
    """Ann is awaited at the open table, from inside a private scene."""
    t = Sitting(game)
    t.play(f"{AWAITING_ANN[game]}\nbo> ooc: hello\ngm> seat bo spectator\ngm> scene Cellar with ann")
    return t


def heard(t, seat):
    return "\n".join(t.feed(seat))


@pytest.mark.parametrize("game", games.NAMES)
@pytest.mark.parametrize("then", ["", "gm> scene Cellar close\n", "ann> orders replacing 1: {}\n"])
def test_private_words_are_not_played_at_the_open_table(game, then):
    t = in_the_cellar(game)
    assert "in Cellar" in t.view("ann").readers_of(f"orders: {WORDED[game]}").text
    t.play(f"ann> orders: {WORDED[game]}\n{then.format(WORDED[game])}ann> away")
    assert "PLUM" not in heard(t, "bo")
    assert t.view("ann").awaited and "An order holds private words" in heard(t, "ann")


@pytest.mark.parametrize("game", games.NAMES)
def test_the_writer_can_let_everyone_read_them(game):
    t = in_the_cellar(game)
    t.play(f"ann> orders anywhere: {WORDED[game]}\nann> away")
    assert "PLUM" in heard(t, "bo")


def test_an_order_without_words_is_followed_anywhere():
    t = in_the_cellar("balance")
    t.play("ann> orders: pass\nann> away")
    assert not t.view("ann").awaited


def test_it_is_followed_in_its_scene_but_not_before_a_newcomer():
    t = Sitting("balance")
    t.play("ann> take Wren\nbo> take Odile\ngm> scene Cellar with ann\nann> orders: burn 2 dharma: PLUM")
    t.play("gm> scene Cellar with bo\nann> away\ngm> conflict for Wren: row")
    assert "PLUM" not in heard(t, "bo") and "someone has joined Cellar" in t.play("ann> orders").reply
    t.play("gm> cancel\nann> orders replacing 1: burn 2 dharma: PLUM\ngm> conflict for Wren: row")
    assert "PLUM" in heard(t, "bo")


def test_an_order_cannot_carry_its_words_to_another_conflict():
    t = in_the_cellar("balance")
    t.play("gm> conflict for Wren: hide\nann> orders: burn 2 dharma #1: PLUM\nann> away")
    assert "PLUM" not in heard(t, "bo")


def test_changing_an_order_does_not_widen_its_readers():
    t = in_the_cellar("balance")
    t.play("ann> orders: burn 2 dharma: PLUM\ngm> scene Cellar close")
    assert "which has ended" in t.refused("ann> orders replacing 1: burn 3 dharma: PLUM")


def test_an_order_stored_without_its_scene_is_for_the_one_that_its_seat_was_in():
    t = in_the_cellar("balance")
    before, ann = t.table.setup, t.seat("ann")
    t.play("ann> orders: burn 2 dharma: PLUM")
    [order] = t.table.setup.orders[ann]
    assert OrdersLeftWithoutScene(ann, (order.words,)).apply(before).orders == {ann: (order,)}


def test_a_missed_deadline_says_why_no_order_was_played():
    t = Sitting("balance")
    t.play(f"{AWAITING_ANN['balance']}\ngm> deadline: 1 hour\nann> orders: burn 99 dharma")
    why = t.refused("ann> burn 99 dharma").partition(".")[0]
    t.wait(HOUR)
    assert why in heard(t, "ann") and why not in heard(t, "gm")
    assert not t.view("ann").awaited


def test_a_choice_that_an_order_leaves_open_is_made_for_it():
    t = Sitting("dharma")
    t.play(f"{AWAITING_ANN['dharma']}\ngm> deadline: 1 hour\ngm> npc Ogre ignorant: Sloth, Fear")
    t.play("gm> cancel\ngm> challenge lower against Ogre with Highest Seat as Mara: no\ngm> number 9")
    assert "leaves you a choice" in t.refused("gm> use Great Yawn: yawns")
    t.play("gm> orders: use Great Yawn: yawns")
    t.wait(HOUR)
    assert "Ogre uses Great Yawn" in heard(t, "ann")


@pytest.mark.parametrize(("change", "why"), [("close", "Cellar, which has ended"), ("with bo", "has joined Cellar")])
def test_its_player_is_told_once_when_an_order_stops_being_followed(change, why):
    t = Sitting("balance")
    t.play("ann> take Wren\nbo> take Odile\ngm> scene Cellar with ann\nann> orders: pass")
    t.play(f"ann> orders: burn 2 dharma: PLUM\ngm> scene Cellar {change}\ngm> scene Attic with bo")
    [told] = (each for each in t.feed("ann") if "standing order" in each)
    assert "standing order 2" in told and why in told
    assert "standing order" not in heard(t, "bo") + heard(t, "gm")


@pytest.mark.parametrize("when", ["2 days", "in 2 days", "off"])
def test_a_new_deadline_does_not_try_the_orders_again(when):
    t = in_the_cellar("balance")
    t.play(f"ann> orders: {WORDED['balance']}\nann> away\ngm> deadline: {when}")
    t.wait(1)
    assert heard(t, "ann").count("no standing order fits") == 1


@pytest.mark.parametrize(
    ("game", "before", "order", "back"),
    [
        ("karma", "", WORDED["karma"], "send-back Nell"),
        ("balance", "ann> burn 2 dharma", "fact: PLUM", "return fact"),
        ("dharma", "", "use Alms Round: PLUM", "veto Sumana"),
    ],
)
def test_a_move_that_is_sent_back_waits_for_its_player(game, before, order, back):
    t = Sitting(game)
    t.play(f"{AWAITING_ANN[game]}\n{before}\nann> orders: {order}\nann> away\ngm> {back}")
    t.wait(HOUR)
    assert heard(t, "gm").count("standing orders are followed") == 1 and t.view("ann").awaited


def test_a_player_is_told_that_their_orders_hold_for_a_new_character():
    t = Sitting("balance")
    t.play("ann> take Wren\nann> orders: pass\nbo> take Odile\nann> create Mira: A pilot\ngm> npc Foe")
    [told] = (each for each in t.feed("ann") if "standing orders" in each)
    assert "Mira" in told and "standing orders" not in heard(t, "bo") + heard(t, "gm")


@pytest.mark.parametrize(
    ("order", "why"),
    [
        ("use Alms Rond Trip: I beg", "no technique"),
        ("use Alms Round", "Say how Alms Round is done"),
    ],
)
def test_a_technique_that_could_not_be_played_is_refused_when_it_is_ordered(order, why):
    t = Sitting("dharma")
    t.play("ann> take Sumana")
    assert why in t.refused(f"ann> orders: {order}")
    assert t.play("ann> orders: use alms: I beg").data["orders"] == ["use alms: I beg"]
