"""Which NPCs a seat could give away by naming them, and who reads of them then."""

from diceless.kit.people import Character, Seat

ONCE_IT_APPEARS = "and by everyone once the NPC appears"
"""What follows the present readers of words about a hidden NPC."""


def would_reveal(character: Character, seat: Seat) -> bool:
    """The GM could reveal any hidden NPC. A player could too, outside the scenes that have met it."""
    return character.hidden and (seat.role == "gm" or seat.scene not in character.scenes)
