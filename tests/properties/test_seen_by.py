"""What a form or a half-typed line says of its readers is true of the finished command, in random games."""

from collections import Counter

import pytest

from diceless import games
from diceless.fronts.web.pages.table.parts.editing import editables
from diceless.kit.commands import fields_of, verb_of
from diceless.kit.display import Offer
from diceless.service.read.readers import Unsettled
from diceless.service.results import CommandFields
from tests.properties.checks import seats_of
from tests.properties.player import Player, dry_run
from tests.properties.test_random_play import SEEDS
from tests.support import Sitting

MARK = "zzmarked"
UNCHECKED = ("queue", "pause", "undo", "next", "begin")
"""A queued move's words are posted later. The others hold no words of their seat's."""
ROUNDS, COMMANDS_BETWEEN = 12, 25


def forms(player, view):
    """Give a form for each offer, and the bare form of each command, all filled in at random."""
    offers = [offer for prompt in view.own_prompts for offer in prompt.offers]
    offers = player.random.sample(offers, min(len(offers), 12))
    offers += [Offer("", verb_of(each)) for group in view.commands.values() for each in group if not each.reads]
    for offer in offers:
        kind = view.grammar.command(offer.verb)
        typed = player.fill(view, kind, offer.values, offer.ask, 0.25)
        prose = {each.name: MARK for each in fields_of(kind) if each.place.long and each.kind == "text"}
        yield kind, CommandFields(typed.verb, {**typed.values, **prose})


def unfinished(view, kind, typed):
    """Give the command with each required field left out, with all of them left out, and with each list spoilt."""
    required = [each.name for each in fields_of(kind) if each.required]
    for blank in (required, *([name] for name in required)):
        yield CommandFields(typed.verb, {**typed.values, **dict.fromkeys(blank, "")})
    for each in fields_of(kind):
        if each.kind == "list" and each.place.long and each.name in typed.values:
            yield CommandFields(typed.verb, {**typed.values, each.name: "Might ba, ("})
    if required and fields_of(kind)[-1].name in required and fields_of(kind)[-1].place.long:
        line = view.spell(Offer("", typed.verb, {**typed.values, fields_of(kind)[-1].name: "zzlast"}))
        yield line.removesuffix(": zzlast")
        yield line.removesuffix("zzlast")


def seats_in(readers):
    return None if readers.key == "all" else {int(each) for each in readers.key.partition(" ")[0].split(".")}


def true_readers(result, table, writer):
    """Give the seats that were told the marked words, or else whatever the writer was told; None for everyone."""
    marked = [text for _, text in result.news if MARK in text]
    texts = marked or [text for readers, text in result.news if readers is None or writer in readers]
    told = [readers for readers, text in result.news if text in texts]
    return None if None in told else {seat for each in told for seat in each if not table.setup.seats[seat].removed}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", games.NAMES)
def test_every_form_and_line_names_its_true_readers_or_none(game, seed):
    player, named, wrong = Player.at_new_table(game, seed), Counter(), {}
    for round in range(ROUNDS):
        t = player.play(COMMANDS_BETWEEN)
        if round % 4 == 1:
            some = [seat.name for seat in t.view("gm").seats if seat.role == "player"][:1]
            t.submit("gm", CommandFields("scene", {"name": f"Den {round}", "members": some}))
        for seat in seats_of(t)[1:]:
            view = player.view(seat)
            for kind, typed in forms(player, view):
                result, after = dry_run(t, seat, typed)
                if not result.ok or not result.news or typed.verb in UNCHECKED:
                    continue
                truth = true_readers(result, after, seat)
                assert not isinstance(view.readers_of(typed), Unsettled), typed
                for half in (typed, *unfinished(view, kind, typed)):
                    said = view.readers_of(half)
                    named[not isinstance(said, Unsettled)] += 1
                    if not isinstance(said, Unsettled) and seats_in(said) != truth:
                        wrong[typed.verb] = f"{half} said {said.text}, but {view.me.name}: {typed} told {result.news}"
    assert not wrong, "\n".join(wrong.values())
    assert named[True] > 4 * named[False] > 0


def test_a_private_scene_named_after_a_character_does_not_claim_the_words_of_a_new_scene():
    t = Sitting("balance")
    t.play("ann> take Wren\nbo> ooc: hi\ngm> scene Wren with ann")
    assert t.view("gm").readers_of("scene: Meanwhile.").text == "everyone"


def test_the_readers_of_a_new_name_do_not_show_that_a_hidden_npc_has_it():
    t = Sitting("balance")
    t.play(
        "ann> take Wren\nbo> take Odile\ncy> ooc: hi\ngm> scene Den with ann\n"
        "gm> scene Attic with bo, cy\ngm> npc Ghost"
    )
    assert t.view("ann").readers_of("rename Wren to Ghost") == t.view("ann").readers_of("rename Wren to Lark")


@pytest.mark.parametrize(
    ("line", "readers"),
    [
        ("npc Clerk: goo", "everyone (the ranks by only you)"),
        ("npc Clerk hidden", "only you, and by everyone once the NPC appears (the ranks by only you)"),
        ("note", "only you"),
        ("whisper bo", "bo and you"),
        ('whisper "Nell', "ann and you"),
        ("scene with bo", "bo and you, in Unnamed"),
        ("whisper", "readers not yet known"),
        ("scene Den with", "readers not yet known"),
        ("award", "readers not yet known"),
        ("w", "readers not yet known"),
    ],
)
def test_a_line_as_far_as_it_is_typed(line, readers):
    t = Sitting("karma")
    t.play("ann> take Nell\nbo> take Tomas\ngm> npc Heir hidden: good, karma 3")
    assert t.view("gm").readers_of(line).text == readers


LATER = "only you, and by everyone once the NPC appears"
PREPARED = "only you, and by the players once you start the scene"


@pytest.mark.parametrize(
    ("game", "script", "line", "readers"),
    [
        ("balance", "", "npc Mira hidden: The murderer", LATER),
        ("balance", "gm> npc Mira hidden", "describe Mira: The murderer", LATER),
        ("balance", "gm> npc Mira hidden: A cook", "edit p1.1: The murderer", LATER),
        ("balance", "gm> npc Mira hidden", "bio Mira: The murderer", LATER),
        ("balance", "gm> npc Mira hidden", "portrait Mira: ![](/images/0123456789abcdef0123-600x600.jpg)", LATER),
        ("balance", "gm> npc Mira hidden", "note: Mira did it", "only you"),
        (
            "balance",
            "ann> take Wren\ngm> scene Den with ann",
            "npc Mira: The murderer",
            "ann and you, in Den (everyone sees the sheet once the NPC appears at the open table)",
        ),
        ("karma", "gm> rule ranks open", "npc Mira hidden: good", LATER),
        ("karma", "gm> npc Mira hidden", "set Mira: Poison good", "only you"),
        ("dharma", "", "npc Mira ignorant hidden: Hatred", LATER),
        ("dharma", "", "summon Mara hidden", LATER),
        ("balance", "", "prepare Crypt: Drip.", f"{PREPARED} (the notes by only you)"),
        (
            "balance",
            "gm> prepare Crypt",
            "edit-prepared Crypt named Vault: Drip.",
            f"{PREPARED} (the notes by only you)",
        ),
        ("balance", 'gm> prepare Crypt steps "say: Drip."', "edit-step Crypt step 1: say: Drop.", PREPARED),
        ("balance", 'gm> prepare Crypt steps "note: Drip."', "edit-step Crypt step 1: note: Drop.", "only you"),
    ],
)
def test_words_that_will_reach_more_readers_say_so(game, script, line, readers):
    t = Sitting(game)
    t.play(f"gm> ooc: Hello\n{script}")
    assert t.view("gm").readers_of(line).text == readers


def test_a_hidden_npcs_page_names_its_later_readers():
    t = Sitting("balance")
    t.play("gm> npc Mira hidden\ngm> bio Mira: The murderer")
    notebook = t.view("gm").notebook
    assert notebook.seen_by(notebook.find("Mira").page).text == LATER


@pytest.mark.parametrize("game", ["karma", "balance"])
def test_a_correction_that_is_yet_to_be_made_names_the_readers_of_its_words(game):
    player, checked = Player.at_new_table(game, 1), 0
    for _ in range(ROUNDS):
        t = player.play(COMMANDS_BETWEEN)
        for view in map(player.view, seats_of(t)[1:]):
            for verb, kind in view.grammar.commands.items():
                prose = [each.name for each in fields_of(kind) if each.place.long and each.kind == "text"]
                for target in editables(view, verb, {}):
                    opened = target.picks | target.values
                    reworded = opened | {name: MARK for name in prose if name in target.values}
                    result, after = dry_run(t, view.me.id, CommandFields(verb, reworded))
                    if result.ok and any(MARK in text for _, text in result.news):
                        said = view.readers_of(CommandFields(verb, opened), target.values)
                        assert seats_in(said) == true_readers(result, after, view.me.id), (verb, opened, said)
                        checked += 1
    assert checked
