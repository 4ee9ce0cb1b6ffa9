"""Registering with a server: capabilities, SASL and a free nick."""

import base64
import secrets

from diceless.fronts.irc.address import Login
from diceless.fronts.irc.connection import Connection
from diceless.kit.errors import Refused

_WANTED = {"account-tag", "account-notify", "extended-join", "chghost", "batch", "echo-message"}
_NICK_TAKEN = ("433", "436", "437")
_SASL_FAILED = ("902", "904", "905", "906")
_SASL_CHUNK = 400
_NO_SASL = "The server offers no SASL login. Unset DICELESS_IRC_PASSWORD to go on without one."


async def register(connection: Connection, login: Login) -> tuple[str, set[str]]:
    """Give the nick that the bot got, and the capabilities. A server that knows no CAP just welcomes it."""
    connection.write("CAP", "LS", "302")
    if login.server_password:
        connection.write("PASS", login.server_password)
    connection.write("NICK", login.nick)
    connection.write("USER", "diceless", "0", "*", "Diceless: role-playing without dice")
    offered: set[str] = set()
    granted: set[str] = set()
    logged_in = False
    while True:
        line = await connection.read()
        match line.command, line.params:
            case "CAP", [_, "LS", *more, names]:
                offered |= {name.partition("=")[0] for name in names.split()}
                if not more:
                    _request(connection, login, offered)
            case "CAP", [_, "ACK" | "NAK" as answer, names]:
                granted = set(names.split()) if answer == "ACK" else set()
                connection.write(*(("AUTHENTICATE", "PLAIN") if "sasl" in granted else ("CAP", "END")))
            case "AUTHENTICATE", ["+"]:
                _authenticate(connection, login)
            case "903", _:
                logged_in = True
                connection.write("CAP", "END")
            case failure, _ if failure in _SASL_FAILED:
                account = login.account or login.nick
                raise Refused(f"The login as {account} was refused. Check --account and DICELESS_IRC_PASSWORD.")
            case taken, _ if taken in _NICK_TAKEN:
                connection.write("NICK", f"{login.nick[:6]}{secrets.randbelow(900) + 100}")
            case "432", _:
                raise Refused(f"The server does not allow the nick {login.nick}. Choose another with --nick.")
            case "464", _:
                raise Refused("The server wants a password, or another one. Set DICELESS_IRC_SERVER_PASSWORD.")
            case "ERROR", [*_, why]:
                raise ConnectionError(why)
            case "001", [nick, *_]:
                if login.password and not logged_in:
                    raise Refused(_NO_SASL)
                return nick, granted


def _request(connection: Connection, login: Login, offered: set[str]) -> None:
    if login.password and "sasl" not in offered:
        raise Refused(_NO_SASL)
    if wanted := offered & (_WANTED | {"sasl"} if login.password else _WANTED):
        connection.write("CAP", "REQ", " ".join(sorted(wanted)))
    else:
        connection.write("CAP", "END")


def _authenticate(connection: Connection, login: Login) -> None:
    proof = base64.b64encode(f"\0{login.account or login.nick}\0{login.password}".encode()).decode()
    for start in range(0, len(proof) + 1, _SASL_CHUNK):  # A last chunk that is full is followed by an empty one.
        connection.write("AUTHENTICATE", proof[start : start + _SASL_CHUNK] or "+")
