"""A table's pack as a file, with whatever its GM has changed."""

from diceless.kit.errors import Refused
from diceless.table.table import Table


def pack_file(table: Table) -> str:
    """Give the TOML text. It holds the GM's secrets."""
    if table.game.write_pack is None:
        raise Refused(f"{table.game.title} has no packs.")
    return table.game.write_pack(table.undoable.state)
