"""The stated limits on what people may send."""

COMMAND = 20_000  # characters in a command, and so in a post
NAME = 80  # characters in a name
LIST = 100  # items in a list
DIGITS = 9  # in a number
PACK = 1_000_000  # bytes in a pack
SEATS = 100  # at a table
CHARACTERS = 500  # at a table that a seat can see
SCENES = 2_000  # at a table
OPEN_CONFLICTS = 50  # at a table that a seat can see
FINISHED_CONFLICTS = 20  # that `status` can still show; older ones live on in the story
