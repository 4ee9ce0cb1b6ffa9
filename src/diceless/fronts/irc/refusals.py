"""Reading a server's reasons for not passing a line on."""

from typing import NamedTuple

from irctokens.line import Line

from diceless.fronts.irc.lines import clean

TRY_AGAIN = "263"
_TOO_FAST = (TRY_AGAIN, "439", "707")
_NO_SUCH_NICK = "401"
_CALLER_ID = "716"
_FILTERED = "936"
_NEEDS_LOGIN = ("415", "477", "486")
_LOG_IN = "Whoever runs me can log me in to services, with DICELESS_IRC_PASSWORD."


class Refusal(NamedTuple):
    code: str
    reason: str

    @property
    def passes(self) -> bool:
        """Is it enough to try again shortly?"""
        return self.code in (*_TOO_FAST, _NO_SUCH_NICK, "NOTICE")

    def explain(self, channel: str, bot: str) -> str:
        """Give the cause and how to mend it: for a channel, or for a person if that is empty."""
        if channel:
            advice = f"A channel operator can type /mode {channel} +v {bot}, or lift the mode or filter."
        elif self.passes or self == UNCONFIRMED:
            advice = "I will keep trying. It helps if a channel operator gives me a voice."
        elif self.code == _CALLER_ID:
            advice = f"Type /accept {bot}, or turn off your user mode +g."
        else:
            advice = "Turn off the user mode that blocks me, which is usually +R."
        where = f"to {channel}" if channel else "to you in private"
        login = f" {_LOG_IN}" if self.code in _NEEDS_LOGIN else ""
        return f"I cannot write {where}: “{self.reason}”. {advice}{login}"


UNCONFIRMED = Refusal("", "the server did not confirm the line")


def refusal_in(line: Line, target: str) -> Refusal | None:
    """Give the refusal that this is, if it can be the server's answer to a line that was just sent to the target."""
    code, about = line.command, [each.casefold() for each in line.params[1:-1]]
    if code == "NOTICE":  # solanum has no numeric for a flood. A person's source has a "!", so none can pose as this.
        refuses = "!" not in (line.source or "") and "throttled due to flooding" in " ".join(line.params)
    elif code == TRY_AGAIN:
        refuses = about == ["privmsg"]
    else:
        is_error = code.isdecimal() and (code[0] in "45" or code in (*_TOO_FAST, _CALLER_ID, _FILTERED))
        refuses = is_error and about[:1] in ([], [target.casefold()])  # Some name the target only in their text.
    return Refusal(code, clean(line.params[-1])) if refuses and line.params else None
