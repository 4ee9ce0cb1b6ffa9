"""What a reader may not know is in no notice, feed, search or export, and what is erased is nowhere."""

import re
from itertools import product
from pathlib import Path
from random import Random

import pytest

from diceless import games
from diceless.export.formats import STORY_FORMATS
from diceless.service.accounts.mail import DAY
from tests.by_post import atom, exported, story, story_text
from tests.support import Sitting

SECRETS = """
gm> note: xyzzy is @bo's father
gm> edit: xyzzy is @bo's mother
ann> whisper gm: xyzzy, and do not tell @bo
gm> scene Xyzzy Cellar with ann: xyzzy, @bo is outside
ann> say: xyzzy @bo
gm> scene Xyzzy Cellar close
gm> npc Xyzzy Abbot {hidden}
gm> undo
gm> npc Xyzzy Prior {hidden}
ann> note: xyzzy again
"""
HIDDEN = {"karma": "hidden: good", "balance": "hidden: xyzzy", "dharma": "object hidden: Hatred"}
IN_THE_OPEN = """
ann> say: Is that you, @bo? Or @Xyzzy Prior?
ann> whisper bo: Keep watch.
gm> next
gm> next
"""


def all_that_bo_gets(game, office, secrets):
    sitting = Sitting(game, sample=True)
    office.subscribe(sitting, "bo")
    if secrets:
        sitting.play(SECRETS.format(hidden=HIDDEN[game]))
        sitting.play(f"ann> erase {sitting.view('ann').feed.search('again')[0].label}")
    early = office.deliver(sitting)
    sitting.play(IN_THE_OPEN)
    sitting.now += DAY
    [mail] = early + office.deliver(sitting)
    return {
        "mail": (mail["Subject"], re.sub(r"/stop/\w+", "", mail.get_content())),
        "feed": atom(sitting, "bo"),
        "search": [sitting.view("bo").feed.search(words) for words in ("xyzzy", "@bo", "e")],
        "replies": [
            sitting.submit("bo", line).reply for line in ("recap 50", "search: xyzzy", "erase p2", "edit p9: x")
        ],
        "stories": [story(sitting, seat, format) for seat in ("bo", None) for format in STORY_FORMATS],
    }


@pytest.mark.parametrize("game", games.NAMES)
def test_twin_games_that_differ_only_in_secrets_look_the_same_to_an_outsider(game, office):
    plain = all_that_bo_gets(game, office, secrets=False)
    assert "Keep watch." in plain["mail"][1] and "Keep watch." in plain["feed"]
    assert all_that_bo_gets(game, office, secrets=True) == plain


def test_a_sealed_spend_shows_in_no_notice_or_export_of_the_gm(office):
    def gms(spend):
        sitting = Sitting("karma", sample=True)
        office.subscribe(sitting, "gm")
        sitting.play(f"gm> next\nann> answer with Law/Reason {spend}: get aboard")
        [mail] = office.deliver(sitting)
        return mail.get_content().split("-- ")[0], atom(sitting, "gm"), story(sitting, "gm", "html")

    assert gms("spend") == gms("")


def test_only_what_all_can_read_can_be_quoted():
    sitting = Sitting("balance")
    sitting.play("ann> say: In the open.\nbo> zone UTC\nann> whisper bo: Between us.")
    last_public = sitting.view(None).feed.last
    assert "no public entry" in sitting.refused(f"ann> say quote {last_public + 1}: As I said.")
    sitting.refused("bo> say quote p1: As she said.")
    sitting.play("bo> say quote 2: As she said.")
    assert sitting.entries(None)[-1].quote.start == "In the open."
    assert "Between us" not in sitting.play("cy> recap 100").reply


@pytest.mark.parametrize("post", ["say", "whisper bo", "scene The Ford", "away"])
def test_an_erased_post_is_gone_from_the_files_the_search_and_the_exports(tmp_path, post):
    sitting = Sitting("balance", db=tmp_path / "diceless.db")
    sitting.play("bo> zone UTC")
    assert sitting.submit("gm", f"{post}: @bo plügh {'plugh ' * 2000}", key="once").ok
    label = sitting.view("gm").feed.search("plugh")[0].label
    if label.isdecimal():
        sitting.play(f"bo> say quote {label}: Really?")
        assert sitting.submit("bo", f"ooc quote {label}: Truly?", key="twice").ok
    assert sitting.submit("gm", f"edit {label}: @bo plugh, shorter", key="thrice").ok
    for _ in range(250):  # Past a snapshot.
        sitting.submit("bo", "ooc: filler")
    assert sitting.submit("gm", "recap 200", key="again").ok
    assert b"plugh" in b"".join(file.read_bytes() for file in tmp_path.iterdir())
    sitting.play(f"gm> erase {label}")
    assert not [file.name for file in tmp_path.iterdir() if b"plugh" in file.read_bytes()]
    assert sitting.view("gm").feed.search("plugh") == []
    texts = [story_text(sitting, "gm", format) for format in STORY_FORMATS]
    assert not any("plugh" in text for text in (*texts, exported(sitting).decode(), atom(sitting, "bo")))
    sitting.service.close()


def test_search_gives_each_entry_its_place_in_the_seats_own_feed():
    sitting = Sitting("balance", sample=True)
    for seat, verb in Random(1).choices(list(product(("ann", "bo"), ("say", "note", "whisper cy"))), k=60):
        sitting.play(f"{seat}> {verb}: needle\n{seat}> {verb}: hay")
    for seat in ("ann", "cy", None):
        held = [each for each in sitting.entries(seat) if each.body == "needle"]
        assert sitting.view(seat).feed.search("needle", 100) == held[::-1]


def test_a_post_that_was_queued_is_erased_from_the_log_too(db, monkeypatch):
    monkeypatch.setattr("diceless.service.write.pending.SNAPSHOT_EVERY", 1)
    sitting = Sitting("dharma", db=db)
    sitting.play("""
        ann> create Asha awake background Merchant: Right Speech, Right Mindfulness, Right View, Hatred
        gm> npc Keeper ignorant: Hatred, Scorn, Greed, Right View
        ann> challenge raise against Keeper with Look to the Righteous: she asks
        gm> number 0
        ann> queue rest: a "plugh" of 100%
        gm> rest
    """)
    label = sitting.view("ann").feed.search("plugh")[0].label
    again = Sitting(None, db=db)
    again.play("ann> ooc: Here too.")
    sitting.play(f"ann> edit {label}: plugh again\nann> erase {label}\nann> ooc: Gone.")
    again.play("ann> ooc: Gone here too.")
    assert b"plugh" not in exported(sitting)
    if isinstance(db, Path):
        assert not [file.name for file in db.parent.iterdir() if b"plugh" in file.read_bytes()]
    sitting.play("gm> undo\ngm> rest")
    assert again.view("ann").feed.search("plugh") == []
    sitting.service.close(), again.service.close()


def test_revising_a_queued_post_leaves_the_same_words_of_a_move_that_still_waits(tmp_path):
    sitting = Sitting("dharma", db=tmp_path / "a.db")
    sitting.play("""
        ann> create Asha awake background Merchant: Right Speech, Right Mindfulness, Right View, Hatred
        gm> npc Keeper ignorant: Hatred, Scorn, Greed, Right View
        ann> challenge raise against Keeper with Look to the Righteous: she asks
        gm> number 0
        ann> queue rest: I wait.
        ann> queue rest: I wait.
        gm> rest
        ann> edit: I count my breaths.
    """)
    again = Sitting(None, db=tmp_path / "a.db")
    again.play("gm> rest")
    assert [entry.body for entry in again.entries("gm") if entry.by == "Asha"][-2:] == [
        "I count my breaths.",
        "I wait.",
    ]
