"""The bot's settings: the server and channels from its URL, and its login."""

import re
import ssl
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from diceless.fronts.network import is_loopback, trusting_tls
from diceless.kit.errors import Refused

_FORM = "Give one such as ircs://irc.example.org/#channel, in quotes if your shell needs them."
_NICK = re.compile(r"[A-Za-z\[\]\\`_^{|}][A-Za-z0-9\[\]\\`_^{|}-]{0,29}")
_CHANNEL = re.compile(r"[#&][^\x00-\x20,:]{1,63}")


class Address(Struct, frozen=True):
    host: str
    port: int
    tls: ssl.SSLContext | None
    channels: tuple[str, ...]


class Login(Struct, frozen=True):
    nick: str
    account: str = ""
    password: str = ""
    """For SASL."""
    server_password: str = ""
    channel_key: str = ""

    def __repr__(self) -> str:
        return f"Login({self.nick})"

    def check(self, address: Address) -> None:
        if not _NICK.fullmatch(self.nick):
            raise Refused("That is not a nick. Use up to 30 letters, digits, - and _, starting with a letter.")
        if not (self.password + self.server_password + self.channel_key).isprintable() or " " in self.channel_key:
            raise Refused("A password holds a line break or control character, or the channel key a space. Remove it.")
        if (self.password or self.server_password) and not address.tls and not is_loopback(address.host):
            raise Refused("Over irc:// the password would cross the network unencrypted. Use ircs://.")


def read_address(url: str, ca_file: Path | None = None) -> Address:
    """Read ircs://host[:port]/#one[,#two]. Its errors never repeat the URL, which may hold a password."""
    try:
        parts = urlsplit(url.strip(), allow_fragments=False)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise Refused(f"That URL's host or port cannot be read. {_FORM}") from None
    if parts.scheme not in ("irc", "ircs") or not host or "#" in host:
        raise Refused(f"That is not an IRC URL. {_FORM}")
    if parts.username or parts.password or parts.query:
        raise Refused("Passwords do not go in the URL. Set DICELESS_IRC_PASSWORD or DICELESS_IRC_CHANNEL_KEY.")
    names = [name.strip() for name in unquote(parts.path[1:]).split(",") if name.strip()]
    channels = tuple(name if name[0] in "#&" else f"#{name}" for name in names)
    if not channels or not all(map(_CHANNEL.fullmatch, channels)):
        raise Refused(f"That URL names no channel that IRC allows. {_FORM}")
    if parts.scheme == "irc":
        return Address(host, port or 6667, None, channels)
    try:
        tls = ssl.create_default_context(cafile=ca_file) if ca_file else trusting_tls()
        return Address(host, port or 6697, tls, channels)
    except OSError:
        raise Refused(f"{ca_file} cannot be read as certificates. Give a PEM file.") from None
