"""Who would read the words in a command. A front end shows that to the writer, and sends it back with the command."""

from diceless.kit.events import OPEN_TABLE, Audience
from diceless.kit.hidden_npcs import ONCE_IT_APPEARS
from diceless.kit.people import Revealed
from diceless.kit.text.names import listed
from diceless.service.cache.cached_table import without_history
from diceless.service.cache.rewording import reworded
from diceless.service.results import Readers
from diceless.table.deciding import AddressedMessage, Decider
from diceless.table.privacy import changed_for_all, unconcealed, unhidden
from diceless.table.table import Table

EVERYONE = Readers("all", "everyone")


def described(table: Table, me: int, audience: Audience) -> Readers:
    seats = table.readers(audience)
    if seats is None:
        return EVERYONE
    setup = table.setup
    present = [setup.seats[seat] for seat in seats if not setup.seats[seat].removed]
    present.sort(key=lambda seat: (seat.id == me, seat.role == "gm"))
    the_gm = f"the {table.game.gm_title}"
    names = listed("you" if seat.id == me else the_gm if seat.role == "gm" else seat.name for seat in present)
    scene = setup.scenes[audience.scene].name if audience.scene else ""
    key = f"{'.'.join(str(seat.id) for seat in sorted(present, key=lambda seat: seat.id))} {scene}"
    if not audience.scene:
        return Readers(key, "only you" if names == "you" else names)
    return Readers(key, f"{names}, {'who were in' if setup.scenes[audience.scene].ended else 'in'} {scene}")


def of_scene(table: Table, me: int, scene: int = OPEN_TABLE) -> Readers:
    return described(table, me, Audience(scene=scene))


def of_decision(decider: Decider, me: int, words_only: bool) -> Readers | None:
    """Give all who would read any of the words that a decided command holds.

    If it holds none, give None with `words_only`, and otherwise all who would be told what its seat is told.
    """
    if later := decider.posted_later:
        readers = described(decider.table, me, later.to)
        return Readers(readers.key, f"{readers.text}, {later.when}") if later.when else readers
    told = [each for each in decider.told if each.typed] or ([] if words_only else _known_to(decider, me))
    if not told:
        return None
    widest = max(told, key=lambda each: (each.readers is None, len(each.readers or ())))
    everyone = {seat for each in told for seat in each.readers or ()}
    covers = widest.readers is None or everyone <= set(widest.readers)
    return described(decider.table, me, widest.message.to if covers else Audience(tuple(everyone)))


def with_sheet_readers(readers: Readers, before: Table, decider: Decider, me: int) -> Readers:
    """Add that everyone sees what a privately told command puts on a sheet. The key stays the same.

    Nothing is said of a command that reveals a secret to its seat, since what it would change may depend on that.
    """
    after, is_gm = decider.table, me == before.gm.id
    reveals = any(event.reveals and not (is_gm and isinstance(event, Revealed)) for event in decider.events)
    if readers == EVERYONE or decider.posted_later or reveals:
        return readers
    if decider.rewordings:
        after = reworded(without_history(after), decider.rewordings)
    if after.undoable is before.undoable:
        return readers
    if not changed_for_all(was := unconcealed(before), now := unconcealed(after)):
        # A player must not learn that their command changes a hidden NPC.
        if not (is_gm and changed_for_all(unhidden(was), unhidden(now))):
            return readers
        if readers == described(after, me, Audience((me,))):
            return Readers(readers.key, f"{readers.text}, {ONCE_IT_APPEARS}")
        return Readers(readers.key, f"{readers.text} (everyone sees the sheet once the NPC appears at the open table)")
    scenes = (after.setup.scenes[each.message.to.scene] for each in decider.told if each.message.to.scene)
    later = any(not scene.ended for scene in scenes) or not changed_for_all(before, after)
    return Readers(readers.key, f"{readers.text} (everyone sees the changed sheet{' once the scene ends' * later})")


def _known_to(decider: Decider, me: int) -> list[AddressedMessage]:
    """Give the messages that a seat gets, and others' copies of them. That there are any more may be a secret."""
    own = {each.message.text for each in decider.told if each.readers is None or me in each.readers}
    return [each for each in decider.told if each.message.text in own]
