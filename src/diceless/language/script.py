"""The lines of a script: `seat> command`."""

from diceless.kit.errors import Refused
from diceless.kit.text.names import clipped


def read_line(line: str) -> tuple[str, str] | None:
    """Give the seat and the command, or None for a blank line or a comment."""
    line = line.lstrip("\ufeff\u200b").strip()
    if not line or line.startswith("#"):
        return None
    seat, arrow, command = line.partition(">")
    if not arrow or not seat.strip() or ":" in seat:
        raise Refused(f"“{clipped(line, 40)}” names no seat. Start each line with one, as in “ann> say: Hello.”")
    return seat.strip(), command.strip()
