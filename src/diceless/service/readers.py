"""Who would read the words in a command. A front end shows that to the writer, and sends it back with the command."""

from diceless.kit.events import OPEN_TABLE, Audience
from diceless.kit.names import listed
from diceless.service.results import Readers
from diceless.table.ruling import Ruling
from diceless.table.table import Table

EVERYONE = Readers("all", "everyone")


def described(table: Table, me: int, audience: Audience) -> Readers:
    seats = table.readers(audience)
    if seats is None:
        return EVERYONE
    company = table.company
    present = [company.seats[seat] for seat in seats if not company.seats[seat].removed]
    present.sort(key=lambda seat: (seat.id == me, seat.role == "gm"))
    names = listed("you" if seat.id == me else "the GM" if seat.role == "gm" else seat.name for seat in present)
    scene = company.scenes[audience.scene].name if audience.scene else ""
    key = f"{'.'.join(str(seat.id) for seat in sorted(present, key=lambda seat: seat.id))} {scene}"
    return Readers(key, "only you" if names == "you" and not scene else f"{names}, in {scene}" if scene else names)


def of_scene(table: Table, me: int, scene: int = OPEN_TABLE) -> Readers:
    return described(table, me, Audience(scene=scene))


def of_ruling(ruling: Ruling, me: int, words_only: bool) -> Readers | None:
    """Give the widest audience of the typed words. Without any, and unless `words_only`, of whatever is told."""
    if ruling.posted_later:
        return described(ruling.table, me, ruling.posted_later)
    told = [each for each in ruling.told if each.typed] or ([] if words_only else ruling.told)
    if not told:
        return None
    widest = max(told, key=lambda each: (each.readers is None, len(each.readers or ())))
    return described(ruling.table, me, widest.tell.to)
