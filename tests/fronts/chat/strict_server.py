"""A stand-in for solanum: as much of IRC as the bot needs, with the limits of solanum's reference configuration.

Its clock runs `speed` times as fast as ours.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field

from irctokens import tokenise

FLOOD_COUNT, TARGETS, TARGET_SECONDS = 10, 10, 60


@dataclass
class Flood:
    """The lines that a channel or person has had lately. Once it is full, it takes none until it has drained."""

    count: float = 0
    at: float = 0
    shut: bool = False

    def takes(self, now):
        self.count, self.at = max(0, self.count - (now - self.at)), now
        self.shut &= self.count > 0
        if not self.shut:
            self.shut = self.count >= FLOOD_COUNT
            self.count += 2 if self.shut else 1
        return not self.shut


@dataclass(eq=False)
class Client:
    writer: asyncio.StreamWriter
    signed_on: int
    nick: str = "*"
    user: str = ""
    echo: bool = False
    targets: set = field(default_factory=set)
    free_targets: float = TARGETS
    targets_at: float = 0

    def send(self, line):
        if not self.writer.is_closing():
            self.writer.write(f"{line}\r\n".encode())

    def reply(self, code, rest):
        self.send(f":irc.test {code} {self.nick} {rest}")

    def may_address(self, target, now):
        self.free_targets = min(TARGETS, self.free_targets + (now - self.targets_at) / TARGET_SECONDS)
        self.targets_at = now
        if target not in self.targets and self.free_targets >= 1:
            self.targets.add(target)
            self.free_targets -= 1
        return target in self.targets


class StrictServer:
    """`refuses` maps a target, or a line's last word, to the numeric that the bot gets for it: "" for silence.

    `refused` lists the code of every refusal so far.
    """

    def __init__(self, speed, echo=True):
        self._speed, self._echo, self._began = speed, echo, time.monotonic()
        self.clients, self.channels, self.floods, self.voiced = {}, {}, {}, set()
        self.refuses, self.refused = {}, []
        self._connections, self.whois_at = 0, -1

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()

    @property
    def now(self):
        return (time.monotonic() - self._began) * self._speed

    async def _serve(self, reader, writer):
        self._connections += 1
        client = Client(writer, self._connections)
        with suppress(OSError):
            while (data := await reader.readline()) and (line := tokenise(data)).command != "QUIT":
                if handle := getattr(self, f"_on_{line.command.lower()}", None):
                    handle(client, *line.params)
        writer.close()
        self.clients.pop(client.nick, None)
        for members in self.channels.values():
            members.discard(client)
        self._tell(self.clients.values(), client, "QUIT :Gone")

    def _tell(self, readers, source, line):
        for reader in readers:
            reader.send(f":{source.nick}!{source.user}@host {line}")

    def _on_cap(self, client, verb, names=""):
        client.echo |= verb == "REQ"
        if verb != "END":
            client.reply("CAP", f"ACK :{names}" if verb == "REQ" else "LS :" + "echo-message" * self._echo)
        else:
            client.reply("001", ":Welcome")

    def _on_nick(self, client, nick):
        client.nick, self.clients[nick] = nick, client

    def _on_user(self, client, user, *_):
        client.user = user
        if user != "diceless":  # The bot is welcomed once it has chosen its capabilities.
            client.reply("001", ":Welcome")

    def _on_ping(self, client, token):
        client.send(f":irc.test PONG irc.test :{token}")

    def _on_join(self, client, channel):
        self.channels.setdefault(channel, set()).add(client)
        self._tell(self.channels[channel], client, f"JOIN {channel}")
        self._on_names(client, channel)

    def _on_names(self, client, channel):
        names = ("+" * (each in self.voiced) + each.nick for each in self.channels[channel])
        client.reply("353", f"= {channel} :{' '.join(names)}")

    def _on_mode(self, client, channel, change, nick):
        (self.voiced.add if change == "+v" else self.voiced.discard)(self.clients[nick])
        self._tell(self.channels[channel], client, f"MODE {channel} {change} {nick}")

    def _on_whois(self, client, _, nick):
        if self.now < self.whois_at + 1:
            self._refuse(client, "263", "WHOIS")
        elif other := self.clients.get(nick):
            self.whois_at = self.now
            client.reply("311", f"{nick} {other.user} host * :Someone")
            client.reply("317", f"{nick} 0 {other.signed_on} :seconds idle, signon time")
        client.reply("318", f"{nick} :End of WHOIS")

    def _on_privmsg(self, client, target, text):
        codes = [code for key, code in self.refuses.items() if key in (target, text.split()[-1])]
        if codes and client.user == "diceless":
            self._refuse(client, codes[0], target)
        elif target not in self.channels | self.clients:
            self._refuse(client, "401", target)
        elif client not in self.voiced and not client.may_address(target, self.now):
            self._refuse(client, "707", target)
        elif client not in self.voiced and not self.floods.setdefault(target, Flood()).takes(self.now):
            self.refused.append("NOTICE")
            client.reply("NOTICE", f":*** Message to {target} throttled due to flooding")
        else:
            readers = self.channels[target] - {client} if target in self.channels else {self.clients[target]}
            self._tell([*readers, *[client] * client.echo], client, f"PRIVMSG {target} :{text}")

    def _refuse(self, client, code, about):
        self.refused.append(code)
        if code:
            client.reply(code, f"{about} :Refused with {code}")
