"""What a command that corrects something would replace, so that its form can start from the present values."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from diceless.kit.text.sanitising import with_plain_breaks


class Editable(Struct, frozen=True):
    """One thing that a command can correct, such as a sheet or a goal."""

    name: str
    picks: dict[str, Any]
    """The values by which the command names this thing."""
    values: dict[str, Any] = {}
    """What the other fields hold now."""
    resent: tuple[str, ...] = ()
    """Fields that the command needs even if they are unchanged. Other fields that are left out stay as they are."""
    keep_flags: dict[str, str] = {}
    """For a field that is reset by being left out, the flag that leaves it alone."""
    clear_flags: dict[str, str] = {}
    """For a field that stays as it is when it is empty, the flag that empties it."""

    def fits(self, values: Mapping[str, Any]) -> bool:
        return all(values.get(name, picked) == picked for name, picked in self.picks.items())

    def overwritten(self, started: Mapping[str, Any], sent: Mapping[str, Any]) -> dict[str, Any]:
        """Give the present value of each field that was changed one way in a form, and another way meanwhile."""
        return {
            name: now
            for name, now in self.values.items()
            if name in started
            and name in sent
            and not isinstance(now, (list, tuple))  # The changes to a list are merged.
            and len({_plain(now), _plain(started[name]), _plain(sent[name])}) == 3
        }

    def changes(self, started: Mapping[str, Any], sent: Mapping[str, Any]) -> dict[str, Any]:
        """Give the values for a command that changes only what was changed in a form, whatever has happened since."""
        values = {name: value for name, value in sent.items() if name not in started}
        for name, was in started.items():
            value, now = sent.get(name, was), self.values.get(name, was)
            if _plain(value) != _plain(was):
                values[name] = _merged(was, value, now)
            elif name in self.resent:
                values[name] = now
            elif name in self.keep_flags:
                values[self.keep_flags[name]] = True
        emptied = (flag for name, flag in self.clear_flags.items() if name in values and not _plain(values[name]))
        return values | dict.fromkeys(emptied, True)


def _plain(value: object) -> object:
    """Give a value as a form would send it back."""
    if isinstance(value, (list, tuple)):
        return sorted(map(str, value))
    return with_plain_breaks(str(value)).strip()


def _merged(was: object, value: object, now: object) -> object:
    """For a list, add and remove the same items in the list as it is now."""
    if not (isinstance(was, list) and isinstance(value, list) and isinstance(now, list)):
        return value
    kept = [each for each in now if each in value or each not in was]
    return kept + [each for each in value if each not in was and each not in kept]
