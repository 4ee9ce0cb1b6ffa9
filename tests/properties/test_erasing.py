"""After a random game, erasing every entry leaves none of the typed words in what anybody is shown."""

import pytest
from sqlalchemy import select

from diceless import games
from diceless.kit.commands import verb_of
from diceless.service.results import CommandFields
from diceless.store.schema.games import feed, log
from tests.properties import checks
from tests.properties.player import Player, send
from tests.properties.test_random_play import SEEDS

MARK = "zebrawood"


class Writer(Player):
    def value(self, view, command, field):
        typed = super().value(view, command, field)
        in_pack = verb_of(command).startswith("own-")  # A pack is part of the log.
        return f"{MARK} {typed}" if field.place.long and field.kind == "text" and not in_pack else typed

    def entries_written(self):
        feeds = {seat: self.view(seat).feed for seat in checks.seats_of(self.sitting)[1:]}
        return sum(MARK in each.body and each.author == seat for seat in feeds for each in feeds[seat].all_after(0))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", games.NAMES)
def test_every_typed_word_can_be_erased(game, seed):
    writer = Writer.at_new_table(game, seed)
    sitting = writer.play(300)
    for _ in range(10):  # A game that is mostly combat has few words.
        if writer.entries_written() <= 30:
            writer.play(100)
    gm, erased = sitting.table.gm.id, 0
    for seat in checks.seats_of(sitting)[1:]:
        for entry in sitting.service.view(sitting.name, seat).feed.all_after(0):
            if MARK in entry.body:
                erased += send(sitting, seat, f"erase {entry.label}").ok
        send(sitting, seat, "orders clear")  # An order is no entry until it is followed.
    assert erased > 20
    for seat in sitting.table.setup.seats.values():
        if seat.removed:
            assert send(sitting, gm, CommandFields("erase-unseen", {"name": seat.name})).ok
    with sitting.service.db.reading() as connection:
        assert [record for record in connection.scalars(select(log.c.record)) if MARK in record] == []
        assert [body for body in connection.scalars(select(feed.c.body)) if MARK in body] == []
    assert MARK not in repr([checks.look(sitting, seat) for seat in checks.seats_of(sitting)])
