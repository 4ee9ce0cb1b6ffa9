"""Keeping what a private scene does to characters from those outside it, until it ends.

A command is decided on the state as its seat knows it. Afterwards, each character that it changed is looked at:

- A player's character is concealed in its player's scene; an NPC in the scene that was told, if the table was not.
- A concealed character that enters a conflict in another private scene is seen there too.
- What a conflict at the open table does to a character is not concealed, unless that character already is.
- A concealed character that changes or enters a conflict in the open is disclosed, unless its player is in a scene.

So a game needs only `Game.with_sheet`, and to tell its news to `Context.told_of` or to a conflict's scene.
"""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.events import GM, OPEN_TABLE, Audience, Message
from diceless.kit.game import Game
from diceless.kit.people import ONLOOKER, Character, NamesakeRenamed, Renamed, Unretired
from diceless.kit.text.names import fold, spare_name, spelling
from diceless.table.table import Table
from diceless.table.undoable import Concealed, Disclosed, UndoableState


def _sheet(game: Game[Any], undoable: UndoableState[Any], character: int, seat: int | None) -> object:
    return game.with_sheet(game.first_state, undoable.state, character, seat)


def _changed(game: Game[Any], before: UndoableState[Any], after: UndoableState[Any], now: Character) -> bool:
    if (was := before.cast.characters.get(now.id)) is None:
        return now.seat is not None  # A new NPC is known where it is made.
    same = (was.name, was.seat, was.retired) == (now.name, now.seat, now.retired)
    return not same or _sheet(game, before, now.id, now.seat) != _sheet(game, after, now.id, now.seat)


def overwrites_unseen(before: Table, after: Table, ctx: Context) -> bool:
    """Has the command changed a sheet of which its seat sees only an older copy?

    If so, it must be decided again on the real sheet, or the private changes would be lost.
    """
    unseen = (each for each in before.undoable.concealed if each.character not in ctx.concealed)
    sheets = (
        [_sheet(before.game, table.undoable, each.character, each.seat) for table in (before, after)] for each in unseen
    )
    return any(old != new for old, new in sheets)


def bring_back(table: Table) -> Decision:
    """Return to play any character that was retired in private, and that an outsider has now drawn into a conflict."""
    for id in dict.fromkeys(each.character for each in table.undoable.concealed):
        if (character := table.undoable.cast.characters[id]).retired and table.game.engaged(table.undoable.state, id):
            yield Unretired(id)
            yield Message(GM, f"{character.name} left the story in a private scene, and is back for this conflict.")


def concealing(
    before: Table, after: Table, ctx: Context, told: Collection[int], of_conflict: bool
) -> Iterator[Concealed | Disclosed]:
    """Give the events to put at the start of a record.

    `told` lists the scenes that its messages go to, and `of_conflict` says whether it changes a conflict.
    """
    running = {scene.id for scene in after.setup.scenes.values() if not scene.ended}
    if not running or after.undoable is before.undoable:
        return
    game, newest = after.game, {each.character: each for each in before.undoable.concealed}
    private = OPEN_TABLE if OPEN_TABLE in told else next((scene for scene in told if scene in running), ctx.me.scene)
    in_the_open = of_conflict and set(told) == {OPEN_TABLE}
    for each in after.undoable.cast.characters.values():
        held, changed = newest.get(each.id), _changed(game, before.undoable, after.undoable, each)
        scene = (each.seat and after.setup.seats[each.seat].scene) or private
        enters = held and each.id in ctx.concealed and _enters(before, after, each)
        openly = in_the_open and changed and not held and game.engaged(before.undoable.state, each.id)
        if enters and OPEN_TABLE in told:
            yield Disclosed(each.id)
        elif (changed or enters) and scene and not openly:
            if not held or (held.scene, held.seat) != (scene, each.seat):
                yield Concealed(scene, each.id, each.seat)
        elif changed and held and OPEN_TABLE in told and not each.hidden:
            yield Disclosed(each.id)


def _enters(before: Table, after: Table, character: Character) -> bool:
    engaged = after.game.engaged
    return engaged(after.undoable.state, character.id) and not engaged(before.undoable.state, character.id)


def changed_for_all(before: Table, after: Table) -> list[str]:
    """Name the characters that look different in the second table, to someone who is in no private scene."""
    old, new = _public_looks(before), _public_looks(after)
    return [name for id, (name, _) in (old | new).items() if old.get(id) != new.get(id)]


def _public_looks(table: Table) -> dict[int, tuple[str, object]]:
    ctx = table.context(ONLOOKER)
    state = table.seen(ctx).state
    return {each.id: (each.name, (ctx.portrait(each), table.game.sheet(state, ctx, each))) for each in ctx.known()}


def unconcealed(table: Table) -> Table:
    """Give the table with its characters as everyone will see them once the private scenes have ended."""
    return replace(table, undoable=replace(table.undoable, concealed=()))


def unhidden(table: Table) -> Table:
    """Give the table as it will be once every hidden NPC has appeared."""
    cast = table.undoable.cast
    characters = {id: replace(each, hidden=False) for id, each in cast.characters.items()}
    return replace(table, undoable=replace(table.undoable, cast=replace(cast, characters=characters)))


def rename_namesakes(table: Table, undoable: bool = False) -> Decision:
    """Rename characters until no two share a name. Hidden ones are renamed first, then concealed ones, then NPCs.

    Names can clash after an undo, or when a seat takes a name that is in use in a private scene. If what made them
    clash is `undoable`, the renaming is undone with it.
    """
    ctx = table.context(table.gm)
    in_play = ctx.known()
    taken, kept = {fold(each.name) for each in in_play}, set()
    for each in sorted(in_play, key=lambda each: (each.hidden, each.id in ctx.concealed, each.seat is None)):
        if spelling(each.name) in kept:
            taken.add(fold(spare := spare_name(each.name, taken)))
            yield Renamed(each.id, spare) if undoable else NamesakeRenamed(each.id, each.name, spare)
            audience = Audience(scene=ctx.concealed[each.id]) if each.id in ctx.concealed else each.known_to
            yield Message(audience, f"The other {each.name} is now {spare}: that name is in use.")
        kept.add(spelling(each.name))
