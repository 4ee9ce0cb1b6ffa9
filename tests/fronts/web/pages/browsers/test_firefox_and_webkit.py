"""A short evening in the two other engines. Set DICELESS_SHOTS to a folder to keep a picture of each screen."""

import os

import pytest

from diceless.service.accounts.access import Access
from tests.fronts.web.pages.browsers.drivers import firefox, webkit
from tests.fronts.web.pages.browsers.user import ENTER, User
from tests.pictures import picture
from tests.proxy import Proxy

PHONE, DESK = (360, 740), (1360, 850)
BOX = "document.querySelector('#composer textarea')"
MAP = "document.querySelector('#story [alt$=map]')"


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_player_joins_and_plays_each_game(engine, table, server, tmp_path):
    def check(name):
        assert me.run("return document.documentElement.scrollWidth <= innerWidth"), name
        assert not me.run("return sessionStorage.errors"), name
        if folder := os.environ.get("DICELESS_SHOTS"):
            me.screenshot(f"{folder}/{engine.__name__}-{name}.png")

    def join(game, script):
        t = table(game, script)
        me.send("Navigate", url=f"{network.url}/join/{Access(t.service).invite(t.name, 'player')}")
        me.type("Your name", f"Di{ENTER}")
        me.seated()
        return t

    with Proxy(server.url) as network, engine(tmp_path) as send:
        me = User(send)
        me.resize(*PHONE)
        t = join("karma", "gm> npc Grell: good, Cudgel good\ngm> write The Mill: Flour.\ngm> share The Mill")
        me.click("Build")
        me.type("The character's name", "Wren")
        me.type("Who they are", "A guide")
        me.type("Outstanding", ENTER.join(("Boxing", "Archery", "Herbs", "Cooking", "Lying")))
        me.sees("Wren is ready to play", "#form output")
        check("builder")
        me.send_form()
        me.click("Got it")
        t.play("gm> conflict as Grell against Wren with Cudgel/Might: take the map")
        me.click("Answer with")
        me.type("What you get", "keep it")
        me.send_form()
        t.play("gm> resolve")
        me.sees("wins")

        me.type("Your post", "I unfold the map, and look for the way that leads down to the river and [[Mil")
        me.sees("The Mill", "#page-names")
        me.type("Your post", ENTER)
        (tmp_path / "map.png").write_bytes(picture(size=(400, 1200)))
        me.choose_file(tmp_path / "map.png", "#composer")
        me.type("Describe the picture", "A map")
        me.send("Refresh")
        me.seated()
        me.wait(f"{BOX}.offsetHeight > 60 && {BOX}.value.includes('[[The Mill]]')")
        check("draft")
        me.click("Send")
        me.wait(f"{MAP}?.naturalWidth && {MAP}.height < innerHeight / 2 && {BOX}.offsetHeight < 50")

        for connection in list(network.connections):
            connection.close()
        t.play("gm> scene Cellar with Di: Casks.\ngm> say: Something stirs.")
        me.sees("Cellar", "#threads [aria-current=true]")
        me.sees("Something stirs.")
        me.type("Your post", f"I hide.{ENTER}")
        me.sees("I hide.")
        assert "I hide." not in str(t.feed("ann"))
        check("private-scene")

        me.click("Notebook", ".panes")
        me.click("New page")
        me.type("Title", "Clues")
        me.type("Text", f"- rope{ENTER}lamp", "#notebook")
        check("editor")
        me.click("Save", "#notebook")
        me.sees("lamp", "#notebook .prose li + li")

        me.resize(*DESK)
        t = join("balance", "gm> scene The Ferry: Mist.")
        me.click("Play Wren")
        me.sees("Wren")
        t.play("gm> conflict: cross before dawn")
        me.click("Burn 2 Dharma")
        me.type("Your fact", "the rope holds")
        check("balance")
        me.send_form()
        me.sees("the rope holds")

        t = join("dharma", "gm> summon Flooded River auto")
        me.click("Play Sumana")
        me.click("Start a challenge")
        me.type("What your character does", "I read the current")
        me.send_form()
        t.play("gm> number 5")
        me.wait("document.querySelector('#card .hand')")
        check("dharma")
        me.click("Rest", "#card")
        me.type("What your character does", "I breathe")
        me.send_form()
        me.sees("rests")
