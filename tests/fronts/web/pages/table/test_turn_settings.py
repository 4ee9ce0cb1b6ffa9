"""The forms for standing orders and deadlines start from what is set now."""

import re
from datetime import date, timedelta
from pathlib import Path

import pytest
from msgspec import to_builtins
from playwright.sync_api import expect

from diceless.fronts.web.pages.table.parts.editing import editables
from diceless.fronts.web.pages.table.parts.orders import shown_orders
from diceless.games.dharma.commands.combat.turns import Use
from diceless.kit.commands import fields_of
from tests.fronts.web.pages.browsing import PHONE
from tests.support import Sitting
from tests.table.test_clocks import AWAITING_ANN
from tests.table.test_words import stored


def orders(t):
    return t.play("ann> orders").data["orders"]


def test_standing_orders_are_made_changed_and_dropped_by_clicking(table, sit):
    t = table("balance", "ann> take Wren\nann> orders: pass\nann> orders: burn 1 karma")
    ann = sit(t, "ann", **PHONE)
    dialog = ann.page.locator("#dialog")
    ann.act("Standing orders")
    ann.click("Burn Dharma", dialog)
    ann.write("How many", "2")
    ann.page.keyboard.press("Enter")
    expect(ann.form.get_by_role("switch")).to_be_focused()
    assert "new conflict" not in ann.form.text_content()
    ann.write("Your facts", 'She says "no": twice')
    ann.send()
    expect(ann.reply).to_contain_text("Your order is saved")
    assert "burn" not in ann.reply.inner_text()
    ann.act("Standing orders")
    ann.click("Change", dialog.locator("li", has_text="Burn Dharma"))
    expect(ann.prose).to_have_value('She says "no": twice')
    ann.write("How many", "3")
    ann.send()
    ann.act("Standing orders")
    ann.click("Drop", dialog)
    expect(dialog.locator("li")).to_have_count(2)
    assert orders(t) == ["burn 1 karma", 'burn 3 dharma and-waive: She says "no": twice']
    assert not re.search(r"burn \d", dialog.inner_text())
    ann.click("I am away", dialog)
    expect(dialog).to_contain_text("You are away")
    assert ann.faults() == []
    t.play("bo> create Odo: A cook\ngm> conflict: cross")
    expect(ann.card).to_contain_text("Wren is away, but may still burn")
    assert ann.card.locator(".prices").first.evaluate("(row) => row.offsetWidth") > 300
    t.play("bo> pass")
    ann.reads("Wren burns 3 Dharma")


CAST = {"karma": "ann> take Nell", "balance": "ann> take Wren", "dharma": "ann> take Tissa"}


@pytest.mark.parametrize("game", CAST)
def test_every_order_on_offer_has_a_form_and_reads_back(game, table, visitor):
    t = table(game, CAST[game])
    for seat in ("ann", "gm"):
        client, view = visitor(t, seat), t.view(seat)
        assert view.order_offers and "Away and standing orders" in client.get(f"/t/{t.name}").text
        for offer in view.order_offers:
            asked = to_builtins(offer) | {"order": ""}
            assert "Save the order" in client.post(f"/t/{t.name}/form", json=asked).json()["form"]
            command = view.grammar.command(offer.verb)
            blanks = {
                each.name: (view.choices(command, each) or ["win: or; lose"])[0]
                for each in view.asks(offer)
                if each.name not in offer.values and (each.required or each.place.needed)
            }
            sent = {"verb": offer.verb, "values": offer.values | blanks, "order": ""}
            assert client.post(f"/t/{t.name}/do", json=sent).json()["ok"]
            stored_line = t.play(f"{seat}> orders").data["orders"][-1]
            assert view.grammar.parse(stored_line) == view.grammar.build(offer.verb, sent["values"])
        assert [each.form.label for each in shown_orders(t.view(seat))] == [each.label for each in view.order_offers]


@pytest.mark.parametrize("game", CAST)
def test_the_orders_in_the_docs_are_accepted(game):
    page = (Path(__file__).parents[5] / "docs" / "by-post.md").read_text(encoding="utf-8")
    row = re.search(rf"^\| {game.title()} \|.*`orders:.*", page, re.MULTILINE)[0]
    t = Sitting(game)
    t.play("\n".join([CAST[game], *(f"ann> {line}" for line in re.findall("`(.*?)`", row))]))
    assert len(orders(t)) == row.count("`") / 2


def test_an_order_that_could_never_be_followed_is_refused_at_once():
    assert "buys no facts" in Sitting("balance").refused("ann> orders: burn 1 dharma: the fog thickens")
    assert "cannot open another" in Sitting("balance").refused("ann> orders: burn 1 dharma stakes row")


def test_an_order_from_another_game_is_refused_with_one_that_would_do():
    assert "“orders: answer with" in Sitting("karma").refused("ann> orders: pass")


def test_an_order_is_named_by_its_number_and_leaves_no_words_behind():
    t = Sitting("balance")
    t.play("ann> take Wren\nann> orders: narrate: PLUM\nann> orders: pass")
    assert "no such order" in t.refused("ann> orders replacing 3: waive")
    t.refused("ann> orders replacing 1")
    assert t.play("ann> orders replacing 1: waive").data["orders"] == ["waive", "pass"]
    assert "PLUM" not in stored(t)


def test_the_deadline_starts_from_the_present_one(table, sit):
    t = table("balance", "ann> take Wren\ngm> deadline: 36 hours")
    gm = sit(t, "gm", **PHONE)
    gm.act("Set a deadline")
    expect(gm.form.locator("[name=when]")).to_have_value("36 hours")
    gm.click("1 week", gm.form)
    gm.send()
    assert t.table.setup.time_limit == 7 * 86400


@pytest.mark.parametrize("when", ["off", "90 minutes", "1 day", "2 weeks", "2027-07-10 20:00 Europe/Lisbon"])
def test_each_kind_of_deadline_is_shown_as_it_can_be_typed(when):
    t = Sitting("balance")
    t.play(f"ann> take Wren\ngm> zone Lisbon\ngm> deadline: 3 days\nann> conflict: cross\ngm> deadline: {when}")
    assert [each.values for each in editables(t.view("gm"), "deadline", {})] == [{"when": when}]


def test_a_deadline_is_picked_in_the_browsers_zone(table, sit):
    t = table("balance", "ann> take Wren\ngm> conflict: cross")
    day = date.today() + timedelta(days=9)
    gm = sit(t, "gm", **PHONE, timezone_id="Etc/GMT+2")
    gm.act("Set a deadline")
    expect(gm.form).to_contain_text("UTC-2 time")
    gm.form.get_by_label("Day", exact=True).fill(str(day))
    expect(gm.form.locator("output")).to_contain_text(f"23:59 on {day:%A} {day.day}")
    gm.form.get_by_label("Time", exact=True).fill("20:00")
    assert gm.faults() == []
    gm.send()
    expect(gm.reply).to_contain_text(f"20:00 on {day:%A} {day.day}")
    assert f"22:00 on {day.day} {day:%B}, UTC time" in t.play("ann> waiting").reply
    gm.act("Set a deadline")
    expect(gm.form.get_by_label("Day", exact=True)).to_have_value(str(day))
    gm.click("2 days", gm.form)
    expect(gm.form.get_by_label("Time", exact=True)).to_have_value("")


def test_an_order_written_in_a_private_scene_says_who_will_read_it(table, sit):
    t = table("dharma", f"{AWAITING_ANN['dharma'].replace('number 9', 'number 4')}\nbo> ooc: hello")
    used = t.view("ann").choices(Use, fields_of(Use)[0])
    t.play(f"ann> use {used[0]}: first\ngm> rest\ngm> scene Cellar with ann")
    assert t.view("ann").awaited
    ann = sit(t, "ann", **PHONE)
    dialog, readers = ann.page.locator("#dialog"), ann.form.locator(".readers")
    ann.act("Standing orders")
    ann.click("Use a technique", dialog)
    expect(ann.form.locator("[name=technique]")).to_contain_text(used[0])  # Though it is closed now.
    ann.form.locator("[name=technique]").select_option(used[-1])
    ann.write("What your character does", "PLUM")
    expect(readers).to_contain_text("Seen by the GM and you, in Cellar")
    ann.send()
    ann.act("Standing orders")
    expect(dialog).to_contain_text("followed only in Cellar")
    t.play("ann> away\nann> back")
    assert "PLUM" not in "".join(t.feed("bo"))
    ann.click("Change", dialog)
    expect(readers).to_contain_text("in Cellar")
    ann.form.get_by_label("Follow it in any scene").check()
    expect(readers).to_contain_text("everyone")
    ann.send()
    t.play("ann> away")
    assert "PLUM" in "".join(t.feed("bo"))
    assert ann.faults() == []
