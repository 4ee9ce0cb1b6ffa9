"""The errors that people are meant to read. Each message names the cause and what to do instead."""


class DicelessError(Exception):
    """Something that a front end shows as a sentence, never as a traceback."""


class Refused(DicelessError):
    """A command or request that is malformed, ambiguous or against the rules. It changed nothing."""


class NotFound(Refused):
    """There is no such table or seat."""


class Unreadable(DicelessError):
    """A script, pack, export, stored table or database that cannot be understood."""


class Unavailable(DicelessError):
    """The database cannot be reached or written just now. Trying again later is safe."""
