"""Seats, roles, and who plays whom."""

import pytest

from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.service.results import Request


def roles(t):
    return {seat["name"]: seat["role"] for seat in t.play("ann> seats").data["seats"]}


def test_a_seats_name_is_its_own_in_any_case(t):
    assert t.seat("ANN") == t.seat("ann")
    for name in ("Ánn", "GM", "@dee", "a>b"):
        with pytest.raises(Refused):
            t.service.join(t.name, name)


def test_a_table_has_only_so_many_seats(t):
    for number in range(limits.SEATS - 4):
        t.seat(f"guest {number}")
    assert "the most" in t.refused("gm> seat one more")


def test_a_late_seat_reads_the_public_story_alone(t):
    t.play("ann> say: Hello.\ngm> whisper bo: psst")
    assert t.feed("dee") == t.feed(None)
    assert "Wren: Hello." in t.feed("dee")


def test_each_role_has_its_commands(t):
    t.play("gm> seat bo spectator\nbo> ooc: I watch.\nbo> sheet Wren")
    assert "Spectators" in t.refused("bo> say: I act.")
    assert "Only the Referee" in t.refused("ann> award Wren")
    assert "no seat" in t.submit(None, "ooc: hello").reply
    assert t.submit(None, "cast").ok
    assert "award" not in t.play("ann> help").data["verbs"]
    assert not any(prompt.offers for prompt in t.view("bo").prompts)


def test_a_renamed_seat_keeps_its_character_and_feed(t):
    t.play("ann> note: mine\ngm> seat ann called Ann\ngm> seat ann called Annika")
    assert "Note: mine" in t.feed("Annika")
    assert t.play("Annika> sheet").data["name"] == "Wren"
    assert "taken" in t.refused("gm> seat bo called annika")


def test_handover_moves_the_powers_and_not_the_notes(t):
    t.play("gm> note: my plot\ngm> npc Abbot hidden\ngm> handover ann")
    assert roles(t) == {"gm": "player", "ann": "gm", "bo": "player", "cy": "player"}
    assert "Only the Referee" in t.refused("gm> award Sabe")
    assert "Abbot" in t.play("ann> cast").data["characters"]
    assert "Abbot" not in t.play("gm> cast").data["characters"]
    assert not any("my plot" in text for text in t.feed("ann"))
    t.play("ann> handover gm\ngm> award Sabe")


def test_a_whisper_to_the_gm_never_goes_to_the_former_gm_by_mistake(t):
    t.play("gm> handover ann")
    assert "“@ann” or “@gm”" in t.refused("bo> whisper gm: my secret")
    assert set(t.play("bo> whisper @ann: my secret").told) == {"ann", "bo"}


def test_a_table_keeps_its_gm(t):
    for line in ("remove gm", "leave-table forever", "seat gm player"):
        assert "needs its Referee" in t.refused(f"gm> {line}")


def test_a_removed_seat_is_shut_out_and_a_namesake_inherits_nothing(t):
    old = t.seat("ann")
    assert "whole name" in t.refused("gm> remove an")
    t.play("ann> note: mine\ngm> remove ann")
    assert "no longer have a seat" in t.service.submit(Request(t.name, old, "recap")).reply
    assert "Note: mine" not in t.feed("ann")
    assert "not yours" in t.refused("ann> say as Wren: Back.")
    assert t.play("gm> give Wren to ann\nann> say: Back.").reply == "Wren: Back."


def test_leaving_needs_to_be_meant(t):
    assert "cannot be undone" in t.refused("bo> leave-table")
    t.play("bo> leave-table forever")
    assert "bo" not in roles(t)


def test_a_seat_plays_several_characters(t):
    t.play("gm> give Sabe to ann")
    assert t.play("ann> say: One.").reply == "Sabe: One."
    assert t.play("ann> say as wr: Two.").reply == "Wren: Two."
    assert t.play("ann> play Wren\nann> say: Three.").reply == "Wren: Three."
    assert t.play("ann> retire Wren\nann> say: Four.").reply == "Sabe: Four."
    assert t.play("bo> say: Five.").reply == "bo: Five."


def test_only_the_gm_acts_for_others_and_it_shows(t):
    for line in ("say as Sabe: Hi.", "rename Sabe to Fool", "retire Sabe"):
        assert "not yours" in t.refused(f"ann> {line}")
    assert "Only the Referee" in t.refused("ann> away for bo")
    assert t.play("gm> say as Sabe: Hi.").reply == "Sabe (by the GM): Hi."


def test_names_of_characters(t):
    assert "already" in t.refused("ann> rename Wren to SABE")
    assert "game master" in t.refused("ann> rename Wren to gm")
    t.play("ann> rename Wren to WREN\nbo> retire Sabe\nann> rename Wren to Sabe")
    assert t.play("cy> cast").data["characters"] == ["Sabe"]


def test_a_seats_name_wins_over_a_characters_but_a_whisper_asks(t):
    t.play("ann> rename Wren to Bo")
    assert "“@ann” or “@bo”" in t.refused("cy> whisper bo: psst")
    assert "@bo" in [each.text for each in t.view("cy").complete("whisper ")]
    assert t.play("gm> give Bo to bo").reply == "bo now plays Bo."


def test_a_character_in_a_conflict_stays_put(t):
    t.play("ann> conflict: cross")
    assert "in a conflict" in t.refused("ann> retire Wren")
    assert "in a conflict" in t.refused("gm> give Wren to cy")


def test_a_ready_character_is_taken_once(t):
    name = t.play("cy> take").data["ready"][0]
    assert t.play(f"cy> take {name}\ncy> sheet").data["name"] == name
    assert name not in t.play("dee> take").data["ready"]
    assert f"cy has already taken {name}." in t.refused(f"dee> take {name}")
