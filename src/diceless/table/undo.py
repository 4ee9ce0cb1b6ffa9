"""Who may take back what."""

from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Tell
from diceless.kit.names import fold, spare_name
from diceless.kit.people import Cast, GaveWay
from diceless.table.history import Action, Step, Undone, steps
from diceless.table.ruling import TableCommand
from diceless.table.table import Table


class Undo(TableCommand, frozen=True, kw_only=True, tag="undo"):
    """Take back the newest rules action; repeat to go further. Posts stay.

    The GM may undo any action. A player may undo only their own, and not one that revealed a secret or a coin.
    Moves that made themselves go together with the action that set them off.
    """

    examples = ("undo",)

    def preview(self, state: Table, at: Context) -> str:
        return "\n".join(f"This takes back: {action.gist}" for _, action in _undoable(state, at))

    def decide(self, state: Table, at: Context) -> Decision:
        taken = _undoable(state, at)
        undone = Undone(tuple(step.seq for step, _ in taken))
        try:
            cast = state.after(undone).play.cast
        except LookupError:  # An action that this player has not seen rests on the one being undone.
            raise Refused("That action can no longer be undone by a player. Ask the GM.") from None
        yield undone
        for _, action in taken:
            audience = EVERYONE if action.readers is None else Audience((at.me.id, *action.readers))
            yield Tell(audience, f"{'The GM' if at.is_gm else at.me.name} takes back: {action.gist}", "revision")
        yield from _part_namesakes(cast)


def _part_namesakes(cast: Cast) -> Decision:
    """A name that undo brings back may have gone to an NPC meanwhile, unseen by the player. That NPC gives it up."""
    in_play = [each for each in cast.characters.values() if not each.retired]
    taken, kept = {fold(each.name) for each in in_play}, set()
    for character in sorted(in_play, key=lambda each: (each.hidden, each.seat is None)):
        if fold(character.name) in kept:
            taken.add(fold(spare := spare_name(character.name, taken)))
            yield GaveWay(character.id, character.name, spare)
            yield Tell(character.known_to, f"The other {character.name} is now {spare}: that name is back in use.")
        kept.add(fold(character.name))


def _undoable(table: Table, at: Context) -> list[tuple[Step, Action]]:
    taken = _newest(table, at)
    if not at.is_gm:
        if taken[-1][0].record.seat != at.me.id:
            raise Refused("The newest action is not yours. Ask the GM to undo it.")
        if any(event.reveals for step, _ in taken for event in step.record.events):
            raise Refused("That action revealed a secret or a coin, so only the GM can undo it.")
    return taken


def _newest(table: Table, at: Context) -> list[tuple[Step, Action]]:
    """Give the newest action that the seat knows of, last, after the automatic moves that followed it."""
    taken = []
    for step in steps(table.past, table.whole):
        action = step.record.action
        if action and (at.is_gm or action.readers is None or at.me.id in action.readers):
            taken.append((step, action))
            if not step.record.automatic:
                return taken
    raise Refused("There is nothing to undo.")
