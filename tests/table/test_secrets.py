"""Posts, whispers, notes, private scenes and hidden NPCs: who is told, and who is not."""

import pytest

from tests.support import Sitting

ALL = {"gm", "ann", "bo", "cy"}


def hearers(t, script):
    return set(t.play(script).told)


def knowers(t, name):
    return {seat for seat in ALL if name in t.play(f"{seat}> cast").data["characters"]}


@pytest.mark.parametrize(
    ("line", "text", "seats"),
    [
        ("ann> say: Hi.", "Wren: Hi.", ALL),
        ("gm> say: Rain.", "GM: Rain.", ALL),
        ("ann> ooc: Hi.", "ann (ooc): Hi.", ALL),
        ("ann> whisper bo: Hi.", "ann whispers to bo: Hi.", {"ann", "bo"}),
        ("ann> whisper Sabe: Hi.", "ann whispers to bo: Hi.", {"ann", "bo"}),
        ("ann> whisper GM: Hi.", "ann whispers to gm: Hi.", {"ann", "gm"}),
        ("ann> note: Hi.", "Note: Hi.", {"ann"}),
        ("gm> scene The Ferry", "Scene: The Ferry", ALL),
    ],
)
def test_a_post_reaches_its_audience(t, line, text, seats):
    assert t.play(line).told == {seat: [text] for seat in seats}
    assert {seat for seat in ALL if text in t.feed(seat)} == seats
    assert (text in t.feed(None)) == (seats == ALL)


def test_a_whisper_to_an_npc_tells_the_gm_which(t):
    assert t.play("gm> npc Ferryman\nann> whisper ferryman: Hi.").told["gm"] == ["ann whispers to Ferryman (gm): Hi."]


def test_the_gm_whispers_as_an_npc_unless_it_is_hidden(t):
    told = t.play("gm> npc Ferryman\ngm> npc Shade hidden\ngm> whisper ann as fer: Run.").told
    assert told == {seat: ["Ferryman (gm) whispers to ann: Run."] for seat in ("gm", "ann")}
    assert "hidden" in t.refused("gm> whisper ann as Shade: Run.")


def test_a_private_scene_holds_its_posts_and_conflicts(t):
    assert hearers(t, "gm> scene The Cellar with ann: It is dark.") == {"gm", "ann"}
    for line in ("ann> say: Hush.", "gm> say: Drip.", "ann> ooc: Eek.", "ann> conflict: hide"):
        assert hearers(t, line) == {"gm", "ann"}
    assert hearers(t, "bo> say: Anyone?") == ALL
    assert "no conflict" in t.refused("bo> status #1")
    assert t.play("bo> scenes").data["scenes"] == ["The open table"]
    assert t.play("bo> waiting").data["waiting"] == []
    assert not any(seat.scene for seat in t.view("bo").seats)


def test_the_gm_goes_between_scenes_and_closes_one(t):
    t.play("gm> scene The Cellar with ann")
    assert hearers(t, "gm> scene\ngm> say: Upstairs.") == ALL
    assert hearers(t, "gm> scene cellar: Downstairs.") == {"gm", "ann"}
    assert hearers(t, "gm> scene close") == {"gm", "ann"}
    assert hearers(t, "ann> say: I am back.") == ALL


def test_a_latecomer_does_not_read_what_was_said_before(t):
    t.play("gm> scene The Cellar with ann\nann> say: Before.\ngm> scene the cellar with bo\nann> say: After.")
    assert [text for text in t.feed("bo") if "] Wren:" in text] == ["[The Cellar] Wren: After."]


@pytest.mark.parametrize("name", ["Room 1", "Room 13"])
def test_a_like_name_lets_nobody_into_another_private_scene(t, name):
    assert hearers(t, f"gm> scene Room 12 with ann\ngm> scene {name} with bo: For bo.") == {"gm", "bo"}
    assert hearers(t, "ann> say: Alone.") == {"gm", "ann"}


def test_a_slip_in_a_private_scenes_name_posts_nothing_in_public(t):
    t.play("gm> scene The Cellar with ann")
    assert "double quotes" in t.refused("gm> scene The Collar: The abbot did it.")
    assert hearers(t, 'gm> scene "The Collar": A tavern.') == ALL


def test_the_gm_stands_in_for_a_player_who_is_outside_their_characters_scene():
    t = Sitting("karma", sample=True)
    t.play("gm> seat ann spectator\ngm> scene Hold with bo\nbo> conflict against Nell with Brawl/Might: win")
    t.play("gm> seat ann player")
    assert [each["seat"] for each in t.play("gm> waiting").data["waiting"]] == ["gm"]
    assert "Nothing waits on ann" in t.refused("gm> nudge ann")


@pytest.mark.parametrize("where", ["", "gm> scene Deck with ann"])
@pytest.mark.parametrize(
    ("game", "npc", "taken", "challenge"),
    [
        ("karma", "npc Mara", "Nell", "conflict against Mara with Brawl/Might: win"),
        ("dharma", "summon Mara", "Kala", "challenge raise against Mara with I Have Stopped: win"),
    ],
)
def test_an_npc_retired_in_private_is_back_when_an_outsider_challenges_them(game, npc, taken, challenge, where):
    t = Sitting(game)
    t.play(f"ann> take {taken}\nbo> ooc: Here.\ngm> {npc}\ngm> scene Hold with bo\ngm> retire Mara\n{where}")
    assert "is back" not in t.play(f"ann> {challenge}").reply
    assert "is back" in str(t.entries("gm")[-3:])
    t.play("gm> say as Mara: Come, then.")


@pytest.mark.parametrize("change", ["retire Guard", "rename Guard to Spy"])
def test_a_name_that_outsiders_still_see_is_free_only_inside_the_scene(t, change):
    t.play(f"gm> npc Guard\ngm> scene Hold with bo\ngm> {change}\ngm> npc Guard\ngm> undo\ngm> scene")
    assert "still know a Guard" in t.refused("gm> npc Guard")
    t.play("gm> scene Hold close\ngm> npc Guard")


def test_a_hidden_npc_is_the_gms_alone(t):
    for line in ("npc Abbot hidden", "rename Abbot to Prior", "describe Prior: stern", "retire Prior", "undo"):
        assert hearers(t, f"gm> {line}") == {"gm"}
    assert knowers(t, "Prior") == {"gm"}


@pytest.mark.parametrize("entrance", ["reveal Abbot", "say as Abbot: Halt.", "conflict for Abbot, Wren: duel"])
def test_a_hidden_npc_enters_play(t, entrance):
    t.play(f"gm> npc Abbot hidden\ngm> {entrance}")
    assert knowers(t, "Abbot") == ALL


def test_a_hidden_npc_is_known_only_to_the_private_scenes_that_met_it(t):
    t.play("gm> npc Abbot hidden\ngm> scene Crypt with ann\ngm> say as Abbot: Trust nobody.")
    assert knowers(t, "Abbot") == {"gm", "ann"}
    t.play("gm> scene Tower with bo\ngm> say as Abbot: Watch Wren.")
    assert knowers(t, "Abbot") == {"gm", "ann", "bo"}
    told = t.play("gm> scene\ngm> rename Abbot to Prior").told
    assert told == {seat: ["Abbot is now called Prior."] for seat in ("gm", "ann", "bo")}


def test_a_hidden_npc_gives_up_its_name_rather_than_be_found_out(t):
    told = t.play("gm> npc Abbot hidden\ncy> create Abbot: a monk").told
    assert "Abbot 2" in told["gm"][0]
    assert told["cy"] == told["gm"][1:]


def test_a_ladder_opponent_takes_its_name_from_a_hidden_npc():
    t = Sitting("dharma", sample=True)
    first, hero = t.state.pack.ladder[0].name, t.play("ann> sheet").data["name"]
    assert (first, True) in [(each.name, each.hidden) for each in t.view("gm").characters]
    told = t.play(f"gm> ladder as {hero}").told
    assert f"{first} 2" in told["gm"][0]
    assert f"{first} 2" not in " ".join(told["ann"])


@pytest.mark.parametrize("changed_in_private", [False, True])
def test_a_burn_at_the_open_table_shows_on_a_sheet_that_the_private_scene_has_not_changed(changed_in_private):
    t = Sitting("balance")
    t.play("ann> create Wren: a pilot\nbo> create Jo: a cook\ngm> conflict for Jo: cross\ngm> scene Cellar with bo")
    if changed_in_private:
        t.play("bo> describe: a werewolf")
    t.play("bo> burn 2 dharma #1")
    seen = t.play("ann> sheet Jo").data
    assert (seen["karma"], "werewolf" in str(seen)) == (0 if changed_in_private else 2, False)


def test_a_character_made_in_one_private_scene_is_known_in_another_where_it_has_a_conflict():
    t = Sitting("balance")
    t.play("bo> take Wren\ncy> ooc: Here.\nann> ooc: Here.\ngm> scene Attic with ann\nann> create Jo: a cook")
    t.play("gm> scene Cellar with ann, bo\nann> conflict: hide")
    assert t.play("bo> sheet Jo").data["name"] == "Jo"
    assert "no character" in t.refused("cy> sheet Jo")


def test_a_ready_character_that_outsiders_still_see_is_not_offered_in_another_scene():
    t = Sitting("balance")
    t.play("ann> take Wren\nbo> ooc: Here.\ngm> scene Attic with ann, bo\nann> retire Wren\ngm> scene Cellar with bo")
    offered = [offer.label for prompt in t.view("bo").prompts for offer in prompt.offers if offer.verb == "take"]
    assert offered and not any("Wren" in each for each in offered)
