"""Saving and loading characters, and the ready ones."""

import re

import pytest
import tomli_w

from diceless.games.karma import GAME
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.text.files import read_toml
from tests.games.karma.helpers import ATTRIBUTES, attempt, context, karma_table, sheet
from tests.support import Sitting


def saved(t, seat, name):
    ctx = context(t, seat)
    return GAME.save_character(t.state, ctx, ctx.character(name))


def loaded(text):
    t = Sitting("karma")
    return t, t.service.add_character(t.name, t.seat("cy"), read_toml(text, "The file"))


@pytest.mark.parametrize("setting", ["modern", "fantasy", "historical", "space"])
def test_each_kind_of_setting_has_legal_ready_characters_of_its_own(setting):
    t = Sitting("karma")
    names = t.play(f"gm> rule setting {setting}\nann> take").data["ready"]
    assert len(names) >= 4 and names == [file["name"] for file in GAME.ready(t.state) if file["setting"] == setting]
    for name in names:
        assert "ready to play" in t.play(f"ann> take {name}").reply


def test_a_grown_character_arrives_as_created_and_is_whole_once_the_gm_allows_it():
    t = karma_table()
    t.play("ann> equip: longbow\ngm> set Wren: Archery excellent, Might pathetic, Herbs none, Lying average, karma 8")
    attempt(t, '"Knots, (merit) badges"/Might', "good")
    t.play("ann> train Archery\nann> study Law\ngm> time 3 weeks\ngm> cost Wren: lost an eye, and two teeth")
    there, result = loaded(tomli_w.dumps(saved(t, "ann", "Wren")))
    assert result.ok, result.reply
    assert (sheet(there)["karma"], sheet(there)["traits"]["Archery"]["rank"]) == (5, "Good")
    there.play("gm> allow")
    assert sheet(there) == sheet(t)
    assert "lost an eye, and two teeth" in there.play("gm> sheet Wren").reply
    assert saved(there, "cy", "Wren") == saved(t, "ann", "Wren")


def test_a_character_file_is_checked_and_an_npcs_is_the_gms_alone():
    text = re.search(r"```toml\n(.*?)```", (GAME.files / "rules.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert loaded(text)[1].ok
    with pytest.raises(Refused, match="Lying"):
        loaded(text.replace('Lying = "Poor"', 'Lying = "Amazing"'))
    with pytest.raises(Unreadable, match="skils"):
        GAME.load_character(read_toml(text.replace("skills", "skils"), "The file"))
    with pytest.raises(Refused):
        saved(karma_table(), "ann", "Reeve")


def test_a_name_in_a_character_file_is_not_parsed_as_typed_text():
    file, name = saved(karma_table(), "ann", "Wren"), 'The "old" way (merit)'
    file["skills"][name] = file["skills"].pop("Archery")
    there, _ = loaded(tomli_w.dumps(file))
    assert sheet(there)["traits"][name]["kind"] == "skill"


def test_a_character_file_is_refused_in_the_same_words_as_build():
    file = saved(karma_table(), "ann", "Wren")
    file["attributes"]["Might"], file["skills"]["Lying"], file["skills"]["Archery"] = "Amazing", "Amazing", "Splendid"
    attributes = ATTRIBUTES.replace("Might poor", "Might amazing")
    traits = ", ".join(
        f"{name} {rank}" for kind in ("skills", "knowledges", "merits") for name, rank in file[kind].items()
    )
    with pytest.raises(Refused) as refusal:
        loaded(tomli_w.dumps(file))
    assert str(refusal.value) == Sitting("karma").refused(
        f"cy> build Wren attributes {attributes} traits {traits}: A poacher"
    )


def test_a_rank_in_a_character_file_may_end_in_a_full_stop():
    file = saved(karma_table(), "ann", "Wren")
    file["skills"]["Archery"] = " Good. "
    there, _ = loaded(tomli_w.dumps(file))
    assert sheet(there)["traits"]["Archery"]["rank"] == "Good"
