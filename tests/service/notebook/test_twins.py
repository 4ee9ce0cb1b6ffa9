"""Two tables that differ only in what Ann may not know of the notebook look the same to her."""

import io
import random

import pytest

from diceless.kit.text.links import Link
from diceless.service.notebook.files.exporting import export_pages
from diceless.service.results import CommandFields
from tests.support import Sitting

TITLES = ["Mill", "Ferry", "Lair", "Monk"]
KNOWN = ["Road", "Clues"]


def secret_move(dice):
    """Something that Ann is not meant to learn."""
    title, other, word = dice.choice(TITLES), dice.choice(TITLES + KNOWN), dice.choice(["heron", "key", "[[Road]]"])
    seat = dice.choice(["gm", "bo"])
    return dice.choice(
        [
            f"{seat}> write {title} in-folder {word[:1]}: {word} [[{other}]]",
            f"{seat}> write {title}: {word}",
            f"{seat}> share {title} with cy for-editing",
            f"{seat}> move-page {title} to-title {dice.choice(TITLES)}",
            f"{seat}> delete-page {title}",
            f"{seat}> pin {other}",
            f"gm> pin {title} for-everyone",
            f"gm> secret {other}: {word} [[Clues]]",
            f"gm> move-page Road in-folder {word[:1]}",
            f"gm> map-pin {title} on-map Road at-place 1, 2",
            f"gm> npc {title} hidden: x",
            f"gm> bio {title}: {word}",
        ]
    )


def seen(table):
    lines = ["pages", "search: heron", "search: key", "search: m", "read Mi", "read Fery", "read Clues at-version 2"]
    lines += [f"{verb} {title}" for verb in ("read", "unpin", "restore-page to-version 9") for title in TITLES + KNOWN]
    replies = [(each.reply, each.data) for each in (table.submit("ann", line) for line in lines)]
    views = [table.view("ann"), table.service.view_as("table", 1, table.seat("ann"))]
    books = [
        (
            its.pinned(),
            its.complete(""),
            its.linked(
                [Link(title, labelled) for title in (*TITLES, *KNOWN, "Draft") for labelled in (False, True)], 1
            ),
            its.changed_since(0),
            [(its.backlinks(page), its.map_pins(page), its.history(page), its.text(page)) for page in its.pages()],
        )
        for its in (view.notebook for view in views)
    ]
    export_pages(table.service, "table", table.seat("ann"), zipped := io.BytesIO())
    readers = [views[0].readers_of(CommandFields("write", {"title": title, "text": "x"})) for title in TITLES + KNOWN]
    return replies, books, readers, table.feed("ann"), views[0].complete("read "), zipped.getvalue()


@pytest.mark.parametrize("seed", range(4))
def test_the_notebook_keeps_its_secrets(seed):
    dice, twins = random.Random(seed), [Sitting("balance"), Sitting("balance")]
    for table in twins:
        table.play("ann> ooc: a\nbo> ooc: b\ncy> ooc: c")
    twins[0].play("gm> write Draft: heron\ngm> write Draft: key\ngm> move-page Draft to-title Clues")
    open_moves = [
        "gm> write Road: To the [[Mill]], the [[Lair]] and [[Clues]].",
        "gm> write Clues: none\ngm> share Road\ngm> share Clues with ann for-editing",
        "ann> write Clues from-version 1: one [[Road]]",
        "ann> write Mill: her own",
    ]
    accepted = 0
    for moves in open_moves:
        for _ in range(25):
            accepted += twins[0].submit(*secret_move(dice).split("> ", 1)).ok
        assert len({table.play(moves).reply for table in twins}) == 1
        assert seen(twins[0]) == seen(twins[1])
    assert accepted > 40
