"""What must hold at every point of every game."""

import re
from collections import defaultdict

import msgspec
from sqlalchemy import delete

from diceless.kit.commands import fields_of
from diceless.kit.errors import Refused
from diceless.kit.people import PUBLIC
from diceless.kit.text.plain import plain
from diceless.kit.words import ERASED
from diceless.service.cache.serialization import dump
from diceless.service.results import CommandFields, message_text
from diceless.store.schema.games import snapshots
from diceless.table.commands.waiting import command_of
from tests.properties.player import copy_of, dry_run


def seats_of(sitting):
    return [PUBLIC, *(seat.id for seat in sitting.table.setup.seats.values() if not seat.removed)]


def look(sitting, seat):
    """Draw all that a seat can see, but for its feed."""
    view = sitting.service.view(sitting.name, seat, fresh=False)
    sheets = [view.sheet(each) for each in view.characters]
    seen = {
        "people": (
            view.me,
            view.seats,
            list(view.threads.values()),
            view.counters,
            view.scene,
            dict(view.rules),
            view.paused,
        ),
        "characters": [(each.name, each.seat) for each in view.characters],
        "faces": (list(map(view.face, view.characters)), view.portraits, [each.name for each in view.in_scene]),
        "prompts": [(each, view.due_text(each), list(map(view.spell, each.offers))) for each in view.prompts],
        "board": list(map(plain, view.board)),
        "picture": (view.picture, list(map(view.sheet_picture, view.characters))),
        "sheets": [(each.text, msgspec.json.encode(each.data), list(map(plain, each.panels))) for each in sheets],
    }
    for commands in view.commands.values():
        for command in commands:
            varying = (field for field in fields_of(command) if field.place.choices)
            seen |= {(command, field.name): view.choices(command, field) for field in varying}
    assert "\\ud800" not in ascii(seen.values()), "a view shows a citation, which is only for telling"
    return seen


def preview(view, typed):
    try:
        return view.preview(typed)
    except Refused as why:
        return str(why)


def offers_work(player, seat):
    """Each complete offer is accepted, as a button and as typed; the others can at least be previewed."""
    sitting, view = player.sitting, player.view(seat)
    ctx = sitting.table.context(view.me)
    if any(each.seat == seat and not ctx.sees(each.scene) for each in sitting.table.undoable.concealed):
        return  # A former GM's own sheet has changed in a private scene, so an offer may rest on the older one.
    for prompt in view.prompts:
        for offer in player.random.sample(prompt.offers, min(len(prompt.offers), 6)):
            typed = CommandFields(offer.verb, offer.values)
            preview(view, typed)
            if all(
                field.name in offer.values for field in fields_of(view.grammar.command(offer.verb)) if field.required
            ):
                result, pressed = dry_run(sitting, seat, typed)
                if not result.ok and (offer.ask or "“next skip”" in result.reply):
                    continue  # What it asks for may be needed just now, or play has left the adventure's path.
                assert result.ok, f"{view.me.name} is offered {view.spell(offer)}, but: {result.reply}"
                line = view.spell(msgspec.structs.replace(offer, ask=()))
                result, spelled = dry_run(sitting, seat, line)
                assert (result.ok, spelled.undoable) == (True, pressed.undoable), f"{line}: {result.reply}"
        if prompt.skip:
            command_of(sitting.table, prompt.skip)
            result, _ = dry_run(sitting, prompt.seat, CommandFields(prompt.skip.verb, prompt.skip.values))
            assert result.ok, f"“{prompt.text}” cannot be skipped with {view.spell(prompt.skip)}: {result.reply}"


def reloads_the_same(sitting):
    live = sitting.table
    for bare in (False, True):
        other = copy_of(sitting)
        if bare:
            with other.service.db.writing() as connection:
                connection.execute(delete(snapshots))
        table = other.table
        assert (table.seq, table.streak, table.setup, table.undoable) == (
            live.seq,
            live.streak,
            live.setup,
            live.undoable,
        )
        assert dump(table.undoable) == dump(live.undoable), "the order of something has changed"
        other.service.close()


class Feeds:
    """What each seat was told, kept apart from the store."""

    def __init__(self, sitting):
        self.sitting = sitting
        self.before = {seat: self._stored(sitting, seat) for seat in seats_of(sitting)}
        self.told = []

    def hear(self, result):
        self.told += result.news

    def check(self):
        for sitting in (self.sitting, copy_of(self.sitting)):  # From memory, and from the database alone.
            for seat in seats_of(sitting):
                told = [text for readers, text in self.told if readers is None or seat in readers]
                expected, stored = self.before.get(seat, self.before[PUBLIC]) + told, self._stored(sitting, seat)
                assert len(stored) == len(expected)
                assert all(text in (None, _without_scene(was)) for text, was in zip(stored, expected, strict=True))

    @staticmethod
    def _stored(sitting, seat):
        """Give the feed's texts, read in pages, with None for an entry that has been edited or erased since."""
        feed, entries = sitting.service.view(sitting.name, seat).feed, []
        while page := feed.after(len(entries), 37):
            entries += page
        assert [each.seq for each in entries] == list(range(1, feed.last + 1))
        revised = (e.edited or e.erased or ERASED in e.body or (e.kind == "page" and not e.words) for e in entries)
        return [
            None if was else _without_scene(message_text(e.kind, e.by, e.body, e.scene))
            for e, was in zip(entries, revised, strict=True)
        ]


def _without_scene(text):
    """A private scene's title may have been edited since."""
    return re.sub(r"^\[.*\] ", "", text)


def cast_is_sound(table):
    names = defaultdict(list)
    for character in table.undoable.cast.characters.values():
        if not character.retired:
            names[character.name.casefold()].append(character)
    assert all(len(each) == 1 for each in names.values()), "two characters have one name"
    assert [seat.id for seat in table.setup.seats.values() if seat.role == "gm"] == [table.gm.id]


def karma_is_sound(before, after, verb):
    state = after.undoable.state
    for character, sheet in state.sheets.items():
        assert sheet.karma is None or sheet.karma >= 0
        assert all(min(each.uses, each.wins, each.losses) >= 0 for each in sheet.traits.values())
        was = before.undoable.state.sheets.get(character)
        if verb == "resolve" and was.karma is not None:
            assert abs(sheet.karma - was.karma) <= 2
    assert all(set(each.sides) <= set(state.sheets) for each in state.conflicts.values())


def balance_is_sound(before, after, verb):
    for seat, pools in after.undoable.state.pools.items():
        assert min(pools.dharma, pools.karma) >= 0
        if (was := before.undoable.state.pools.get(seat)) and verb not in ("set", "undo", "next", "begin"):
            assert pools.dharma + pools.karma - was.dharma - was.karma in ((0, 1) if verb == "award" else (0,))


def dharma_is_sound(before, after, verb):
    state = after.undoable.state
    for sheet in state.sheets.values():
        assert 0 <= sheet.drift <= 2
        assert len(set(sheet.qualities)) == len(sheet.qualities)
    for combat in state.combats.values():
        assert set(combat.position.fighters) <= set(state.sheets)
        assert combat.over or not combat.started or (abs(combat.position.number) < 15 and combat.mover is not None)


SOUND = {"karma": karma_is_sound, "balance": balance_is_sound, "dharma": dharma_is_sound}
