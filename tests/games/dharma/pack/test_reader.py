"""Reading packs, and what the shipped one holds."""

from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack, Technique, Which
from diceless.games.dharma.pack.reader import read_pack, shipped_pack
from diceless.games.dharma.views.descriptions import describe
from diceless.kit.errors import Refused, Unreadable
from tests.games.dharma.solver.packs import SMALL, SMALL_TEXT

MONK = '[[monks]]\nname = "Ila"\nnature = "awake"\nbackground = "Cook"\nqualities = ["Calm", "Care", "Rage"]'
OGRE = '[[opponents]]\nname = "Ogre"\nnature = "hungry"\nqualities = ["Rage"]'


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('["Rage"], push', '["Rag"], push', ["Technique 5", "Strike", "`from`", "Did you mean Rage"]),
        ("push = -3", 'push = "lots"', ["Strike", "`push`", "a whole number, not text"]),
        ("push = -3", "push = -3000", ["Strike", "`push`", "at least -1000"]),
        ("push = -3", "psuh = -3", ["Strike", "`psuh`", "Did you mean push"]),
        ("each = -1, ", "", ["Brood", "`each`"]),
        ("own closed qualities", "my qualities", ["Brood", "`per`", "own or target"]),
        ('"own attainment"', '"own open attainment"', ["Soothe", "`opens`"]),
        ('name = "Leap"', 'name = "STEP"', ["Technique 2", "`name`", "twice"]),
        ('name = "Leap", ', "", ["Technique 2", "The key `name` is missing"]),
        ('["Rage"], push', '"Rage", push', ["Strike", "`from`", "a list in square brackets"]),
        ('["Rage"], push', "[], push", ["Strike", "`from`", "at least 1 item"]),
        ('["Rage"], push', "[2027-01-01], push", ["Strike", "`from`", "Each item must be text"]),
        ("each = -1", "each = 1.5", ["Brood", "`each`", "a whole number, not a number with"]),
        ('name = "Leap"', f'name = "{"x" * 81}"', ["Technique 2", "80"]),
        ('["Rage", "Spite"', '["Calm", "Rage", "Spite"', ["`attachments`", "Calm", "twice"]),
        ('attainment = "Care"', 'attainment = "Rage"', ["Background 1", "Cook", "`attainment`"]),
        ('ladle"}]', f'ladle"}}]\n{MONK}', ["Monk 1", "Ila", "`qualities`", "3 attainments"]),
        ('ladle"}]', f'ladle"}}]\n{OGRE}', ["Opponent 1", "Ogre", "`nature`", "object"]),
        ('ladle"}]', 'ladle"}]\n[descriptions]\nClam = "Still."', ["`descriptions`", "Did you mean Calm"]),
        ("techniques = [", "techniques = [3,", ["Technique 1", "a table of keys"]),
        ('name = "Small"', "name = Small", ["not valid TOML", "line 2", "reads: name = Small"]),
        ('name = "Small"', '```toml\nname = "Small"', ["reads: ```toml"]),
        ('name = "Small"', "#" * 1_000_000, ["1,000,000 bytes"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_names_its_entry_and_key(old, new, words):
    with pytest.raises(Unreadable) as caught:
        read_pack(SMALL_TEXT.replace(old, new))
    assert [word for word in words if word not in str(caught.value)] == []


def test_a_pack_typed_on_a_phone_reads_like_a_clean_one():
    typed = SMALL_TEXT.replace('"Small"', "“Small”").replace('from = ["Rage"]', "From\u00a0= [“RAGE”]")
    assert read_pack("\ufeff" + typed.replace("own closed", "Own  Closed").replace("\n", "\r\n")) == SMALL


def test_a_pack_round_trips_through_json():
    assert msgspec.json.decode(msgspec.json.encode(shipped_pack()), type=Pack) == shipped_pack()


@pytest.mark.parametrize(
    ("chosen", "bonus", "why"),
    [
        (["Calm", "Care", "Wit", "Want"], None, "already gives Want"),
        (["Calm", "Calm", "Wit", "Rage"], None, "twice"),
        (["Calm", "Care", "Wit", "Rage"], "attachment", "3 attainments and 2 attachments"),
    ],
)
def test_the_creation_rules_refuse(chosen, bonus, why):
    with pytest.raises(Refused, match=why):
        SMALL.starting_qualities("awake", "Cook", chosen, bonus)


def test_the_shipped_pack_is_complete():
    pack = shipped_pack()
    assert [len(pack.of_kind(kind)) for kind in ("attainment", "attachment")] == [9, 9]
    assert {len(each) for each in pack.granted.values()} == {3}
    assert len({describe(each) for each in pack.techniques.values()}) == 54
    assert len(pack.backgrounds) >= 12 and len(pack.opponents) >= 20 and len(pack.monks) == 6
    assert [each.rung for each in pack.ladder] == list(range(1, 10))
    for entries in (pack.qualities, pack.techniques, pack.backgrounds, pack.opponents, pack.monks):
        assert all(each.text for each in entries.values())
    assert all(each.line for each in pack.techniques.values())
    assert all(each.gear for each in pack.backgrounds.values())


def test_the_authors_three_techniques_are_unchanged_and_the_rest_are_marked():
    theirs = [replace(each, text="", line="") for each in shipped_pack().techniques.values() if not each.ours]
    assert theirs == [
        Technique("Look to the Righteous", ("Right Speech",), push=2, order=1),
        Technique("Skillful Means", ("Right Mindfulness",), each=1, per=Which("target", "attachment")),
        Technique("Violence", ("Hatred",), push=-3, kills=True),
    ]


def test_the_example_in_the_docs_is_a_valid_pack():
    page = (Path(__file__).parents[4] / "docs" / "packs.md").read_text("utf-8")
    assert list(read_pack(page.split("```toml")[1].split("```")[0]).monks) == ["Pema"]
