"""A form starts from present values, and from none that its seat may not know."""

import pytest

from diceless.fronts.web.pages.table.parts.editing import editables
from diceless.kit.commands import verb_of
from tests.support import Sitting

DUEL = (
    "ann> take Nell Okafor\nbo> take Tomas Reyk\ngm> npc Grell: good\n"
    "gm> conflict as Grell against Nell Okafor with Cudgel/Might: rob her\nann> answer with Law/Reason: be spared\n"
)


@pytest.mark.parametrize(
    ("game", "start", "secret", "outsider"),
    [
        ("karma", DUEL, "ann> spend yes", "gm"),
        ("karma", DUEL, "gm> npc Heir hidden: good\ngm> set Grell: Might poor", "ann"),
        ("balance", "ann> create Mira: a\nbo> create Oskar: b\ngm> scene Den with bo\n", "bo> conflict: hide", "ann"),
        ("dharma", "ann> take Sumana\n", "gm> summon Naga Queen hidden", "ann"),
    ],
)
def test_twins_that_differ_in_a_secret_offer_an_outsider_the_same(game, start, secret, outsider):
    seen = []
    for script in start, start + secret:
        t = Sitting(game)
        t.play(script)
        view = t.view(outsider)
        seen.append([editables(view, verb_of(each), {}) for group in view.commands.values() for each in group])
    assert seen[0] == seen[1] and any(seen[0])


def test_the_choice_of_whom_to_rename_marks_a_hidden_npc():
    t = Sitting("karma")
    t.play("gm> npc Grell: good\ngm> npc Heir hidden: good")
    assert [each.name for each in editables(t.view("gm"), "rename", {})] == ["Grell", "Heir (hidden)"]
