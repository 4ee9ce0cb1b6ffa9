"""The host's mail server, as the environment describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parseaddr
from urllib.parse import unquote, urlsplit

from diceless.fronts.network import is_loopback
from diceless.kit.errors import Refused
from diceless.service.accounts.mail import read_address

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_HOW = "Set DICELESS_SMTP to a URL such as smtp://user@mail.example.org:587, or smtps://… for port 465."


@dataclass(frozen=True)
class Smtp:
    host: str
    port: int
    sender: str
    sender_name: str = "Diceless"
    tls: bool = False
    start_tls: bool = False
    user: str | None = None
    password: str | None = field(default=None, repr=False)


def smtp_from(environment: Mapping[str, str]) -> Smtp | None:
    """Read the settings; None if the host has not set up mail. Off this computer, TLS is required unless waived."""
    if not (given := environment.get("DICELESS_SMTP", "").strip()):
        return None
    try:
        url = urlsplit(given)
        port = url.port or _PORTS[url.scheme]
    except (ValueError, KeyError):
        raise Refused(_HOW) from None
    if url.scheme not in _PORTS or not url.hostname:
        raise Refused(_HOW)
    name, address = parseaddr(environment.get("DICELESS_MAIL_FROM", ""))
    try:
        sender = read_address(address)
    except Refused:
        raise Refused("Set DICELESS_MAIL_FROM to the address that mail comes from, such as gm@example.org.") from None
    return Smtp(
        url.hostname,
        port,
        sender,
        " ".join(name.split()) or Smtp.sender_name,
        tls=url.scheme == "smtps",
        start_tls=url.scheme == "smtp" and not is_loopback(url.hostname),
        user=unquote(url.username) if url.username else None,
        password=environment.get("DICELESS_SMTP_PASSWORD") or unquote(url.password or "") or None,
    )
