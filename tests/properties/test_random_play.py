"""Thousands of random commands in each game. DICELESS_SEEDS=40 plays that many games of each, for a long run."""

import json
import os
from itertools import chain

import pytest
from msgspec.structs import asdict, replace

from diceless import games
from diceless.kit.display import Offer
from diceless.service.cache.serialization import dump
from diceless.service.write.pending import SNAPSHOT_EVERY
from diceless.store.games import log
from tests.properties import checks
from tests.properties.player import Player, copy_of, send, settle

SEEDS = range(1, 1 + int(os.environ.get("DICELESS_SEEDS", 1)))
COMMANDS = 1000


def play_and_check(player, commands):
    sitting, feeds = player.sitting, checks.Feeds(player.sitting)
    sound = checks.SOUND[sitting.table.game.name]
    for number in range(commands):
        seat, typed = player.move()
        view, before = player.view(seat), sitting.table
        checks.preview(view, typed)
        line = view.spell(Offer("", typed.verb, dict(typed.values)))
        view.complete(line[: player.random.randint(0, len(line))])
        result = player.send(seat, typed)
        after = sitting.table
        if not result.ok or view.grammar.command(typed.verb).reads:
            assert (after.seq, after.setup, after.undoable) == (before.seq, before.setup, before.undoable), line
            assert result.reply and not result.news, line
        sound(before, after, typed.verb)
        checks.cast_is_sound(after)
        for each in (result, *settle(sitting)):
            feeds.hear(each)
        if sitting.table.seq > before.seq:
            seats = checks.seats_of(sitting)
            for seat in seats if number % 50 == 0 else [seats[number % len(seats)]]:
                checks.look(sitting, seat)
                checks.offers_work(player, seat)
    feeds.check()
    checks.reloads_the_same(sitting)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", games.NAMES)
def test_random_play_keeps_every_promise(game, seed):
    player = Player.at_new_table(game, seed)
    play_and_check(player, COMMANDS)
    assert player.accepted.total() > COMMANDS * 0.4
    assert len(+player.accepted) > 0.75 * len(player.view(0).grammar.commands)


def _rules_only(play):
    """Leave out what undo is meant to leave in place: seals, coins, narrations, queued moves, scenes' ends, people."""

    def without(value):
        if isinstance(value, dict):
            return {
                key: without(each)
                for key, each in value.items()
                if key not in ("seals", "coin", "plans", "rethinking", "concealed", "in_scene", "portraits", "page")
                and key not in ("outcomes", "to_narrate")
            }
        return [without(each) for each in value] if isinstance(value, (list, tuple)) else value

    state = {name: part for name, part in asdict(play.state).items() if name != "pack"}
    return without(json.loads(dump(replace(play, state=state))))


@pytest.mark.parametrize("seed", SEEDS[::2])
@pytest.mark.parametrize("game", games.NAMES)
def test_undo_restores_each_state_back_across_snapshots_after_reopening(game, seed):
    player = Player.at_new_table(game, seed)
    sitting, earlier = player.sitting, []
    while sitting.table.seq < SNAPSHOT_EVERY + 50:
        seat, typed = player.move()
        if typed.verb in ("undo", "say", "ask", "next", "begin"):  # Speaking as a hidden NPC reveals it for good.
            continue
        before = sitting.table
        for _ in chain([player.send(seat, typed)], sitting.service.advance(sitting.name)):
            after = sitting.table
            if after.seq > before.seq and not after.streak and _is_action(sitting, after.seq):
                earlier.append(before.undoable)
            before = after
    sitting = copy_of(sitting)
    assert sitting.table.history_after
    for number, play in enumerate(reversed(earlier)):
        assert send(sitting, sitting.table.gm.id, "undo").ok
        assert _rules_only(sitting.table.undoable) == _rules_only(play)
        if number % 40 == 39:
            sitting = copy_of(sitting)
    checks.reloads_the_same(sitting)


def _is_action(sitting, seq):
    return '"action":' in log.since(sitting.service.db, sitting.service.listing(sitting.name).id, seq)[0][1]
