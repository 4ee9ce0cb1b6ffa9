"""Whatever people type can be edited or erased wherever it shows, and the log is never rewritten."""

import pytest
from sqlalchemy import select

from diceless.service.results import Request
from diceless.store.schema import metadata
from diceless.store.schema.games import log
from tests.support import Sitting

KARMA = "ann> take Nell\nbo> take Tomas\ngm> npc Foe\n"
BALANCE = "ann> take Wren\nbo> take Odile\n"
DHARMA = "ann> take Sumana\ngm> set Sumana add Right Speech\nbo> take Tissa\ngm> npc Foe ignorant: Hatred\n"
DUEL = "ann> challenge raise against Tissa with Look to the Righteous: hm\ngm> number 0 opposing lower\nbo> rest\n"
TYPED = {
    "a goal": ("karma", "ann> conflict against Foe with Law/Might: PLUM\ngm> nudge gm"
        "\ngm> answer with Law/Might: x\ngm> resolve"),
    "an undone goal": ("karma", "ann> conflict with Law/Might: PLUM\nann> undo"),
    "a suggestion": ("karma", "ann> suggest: PLUM\ngm> allow"),
    "a concept": ("karma", "ann> concept: PLUM\ngm> award Nell\nbo> sheet Nell"),
    "a reason": ("karma", "gm> award Nell: PLUM"),
    "stakes": ("balance", "ann> conflict: PLUM\ngm> nudge\nbo> status\ngm> cancel"),
    "a fact": ("balance", "ann> burn 2 dharma stakes row: PLUM\ngm> return fact"),
    "a description": ("balance", "ann> describe: PLUM\nbo> sheet Wren"),
    "a title": ("balance", "gm> scene PLUM"),
    "a private title": ("balance", "gm> scene PLUM with ann\nann> say: hello\ngm> scene close"),
    "a queued post": ("dharma", DUEL + "bo> queue rest: PLUM\nann> rest"),
}  # fmt: skip
START = {"karma": KARMA, "balance": BALANCE, "dharma": DHARMA}


def stored(t, tables=metadata.sorted_tables):
    with t.service.db.reading() as connection:
        return repr([connection.execute(select(table)).all() for table in tables])


def played(game, script, db=":memory:"):
    """Play with idempotency keys, so that the answers are stored too."""
    t = Sitting(game, db=db)
    for number, line in enumerate((START[game] + script).split("\n")):
        result = t.submit(*line.split("> "), key=str(number))
        assert result.ok, result.reply
    return t


def showing(t, seat, text="PLUM"):
    return [each for each in t.entries(seat) if text in each.text]


@pytest.mark.parametrize("what", TYPED)
def test_typed_words_are_edited_and_erased_everywhere(what):
    t = played(*TYPED[what])
    before, first = stored(t, [log]), showing(t, "gm")[0]
    assert "PLUM" not in before
    author = t.view("gm").seat_name(first.words[0].author if first.words else first.author)
    count = len(showing(t, "gm"))
    t.play(f"{author}> edit {showing(t, author)[0].label}: A longer PEAR")
    assert not showing(t, "gm") and len(showing(t, "gm", "PEAR")) >= count
    t.play(f"gm> erase {first.label}")
    assert "PLUM" not in stored(t) and "PEAR" not in stored(t) + repr(t.table.undoable) + repr(t.table.setup)
    assert stored(t, [log]).startswith(before[:-2])


def test_another_process_sees_an_edit(db):
    t = played("balance", "ann> conflict: PLUM", db)
    other = Sitting(None, db=db)
    assert other.play("bo> status").data["stakes"] == "PLUM"
    t.play(f"ann> edit {t.entries('ann')[-1].label}: PEAR")
    assert other.play("bo> status").data["stakes"] == "PEAR"
    t.service.close(), other.service.close()


def test_a_command_saved_with_an_erasure_does_not_bring_the_words_back():
    t = played("balance", "ann> conflict: PLUM")
    erase = f"erase {t.entries('ann')[-1].label}"
    assert all(each.ok for each in t.service.submit_all(Request(t.name, 1, line) for line in (erase, "cancel")))
    assert "PLUM" not in stored(t)


def test_each_changes_only_their_own_words():
    t = played(
        "karma", "ann> conflict against Tomas with Law/Might: PLUM\nbo> answer with Law/Might: PLUM\ngm> resolve"
    )
    result = next(each for each in t.entries("ann") if len(each.words) == 2)
    theirs = next(each for each in result.words if each.author != t.seat("ann"))
    assert "author" in t.refused(f"ann> edit {theirs.label}: x") and "author" in t.refused(f"ann> erase {theirs.label}")
    t.play(f"ann> erase {result.label}")
    assert t.view("bo").feed.entry(result.label).body.count("PLUM") == 1
    assert t.view("bo").feed.source(theirs.label) == "PLUM"


def test_an_entry_with_several_texts_asks_which_to_edit():
    t = played("balance", "ann> burn 3 dharma stakes row: one; two")
    label = t.entries("ann")[-1].label
    assert f"{label}.1 (one) or {label}.2" in t.refused(f"ann> edit {label}: three")
    t.play(f"ann> edit {label}.2: three")
    assert t.play("bo> status").data["stated"] == ["one", "three"]


def test_an_edit_in_private_never_reaches_the_same_words_in_public():
    t = played("dharma", "cy> take Bhadda\n" + DUEL + "bo> queue rest: I wait\nann> rest\ngm> scene Den with cy")
    t.play(
        "gm> challenge lower against Bhadda with Violence as Foe: bash\ngm> number 5\ncy> rest\ncy> queue rest: I wait"
    )
    t.play("gm> rest as Foe\ncy> edit: PLUM\ngm> undo\ngm> undo\ngm> undo\ngm> undo\ngm> undo\nann> rest")
    assert [each.body for each in t.entries("ann") if each.by == "Tissa"] == ["I wait", "I wait"]


def test_an_erased_post_takes_its_standing_order_with_it():
    t = played("balance", "ann> orders: burn 5 dharma: PLUM\nann> away\ngm> conflict for Wren: row")
    t.play(f"gm> erase {showing(t, 'gm')[0].label}\ngm> conflict for Wren: row again")
    assert "PLUM" not in stored(t)
    assert any("order of yours is dropped" in each for each in t.feed("ann"))


def test_nobody_chooses_again_after_seeing_a_queued_move_or_a_standing_order():
    t = played("dharma", DUEL + "bo> queue rest\nann> rest")
    assert "secret" in t.refused("ann> undo")
    t = played("balance", "bo> orders: burn 1 dharma\nbo> away\nann> conflict for Wren, Odile: row\nann> pass")
    assert "secret" in t.refused("ann> undo")


def test_an_undo_gives_the_turn_back_to_a_player_who_has_queued_the_next():
    t = played("dharma", DUEL + "bo> queue rest: later")
    t.play("gm> undo")
    assert t.play("gm> status").data["turn"] == "Tissa"
    t.play("bo> rest: now\nann> rest")
    assert [each.body for each in t.entries("gm") if each.by == "Tissa"] == ["now", "later"]


def test_an_undone_move_is_quoted_as_undone_and_with_the_games_word_for_its_gm():
    t = Sitting("balance")
    t.play("ann> take Wren\nann> conflict: cross\ngm> burn 2 dharma as Wren: The gate is rusty")
    assert "(by the Referee)" in t.view("gm").preview("undo")
    t.play(f"gm> undo\ngm> erase {t.view('gm').feed.search('rusty')[0].label}")
    feed = t.view("ann").feed
    quoted = feed.after(feed.last - 1)[0].titled("Referee").text.splitlines()[0]
    assert quoted.startswith("> Wren (by the Referee) burns") and quoted.endswith("[undone]")
