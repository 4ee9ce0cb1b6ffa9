"""Putting names in place of the codes, such as <@1234>, that Discord sends for mentions, emoji and times."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import discord

from diceless.fronts.chat.commands import GRAMMAR
from diceless.fronts.chat.context import ChatContext
from diceless.fronts.chat.transport import Speaker
from diceless.kit.commands import Command, Field, Text, fields_of
from diceless.kit.errors import Refused
from diceless.kit.people import Seat
from diceless.kit.text.names import fold
from diceless.language.spelling import in_quotes
from diceless.language.tokens import QUOTED, split
from diceless.service.read.views import View
from diceless.service.results import CommandFields

_CODE = re.compile(
    r"<(?:@!?(?P<user>\d{1,20})|@&(?P<role>\d{1,20})|#(?P<channel>\d{1,20})|a?:(?P<emoji>\w{1,32}):\d{1,20}"
    r"|t:(?P<time>-?\d{1,11})(?::[A-Za-z])?|(?P<command>/[-\w ]{1,98}):\d{1,20})>",
)
_BETWEEN_PEOPLE = re.compile(r"(<@!?\d+>)\s*(?=<@)")
_QUOTED = re.compile(f"({QUOTED})")
_MOST_LOOKED_UP = 10  # people in one command who have no seat, and whom Discord did not name with it


def names_in(resolved: Mapping[str, Any]) -> dict[int, str]:
    """Give the names that came with an interaction, by id."""
    names = {id: user.get("global_name") or user["username"] for id, user in resolved.get("users", {}).items()}
    for kind, key in (("members", "nick"), ("roles", "name"), ("channels", "name")):
        names |= {id: each[key] for id, each in resolved.get(kind, {}).items() if each.get(key)}
    return {int(id): name for id, name in names.items()}


def _is_prose(field: Field) -> bool:
    return field.place.long or isinstance(field.place, Text)


class Mentions:
    """For one command. Someone who has a seat goes by its name, and nobody else's name can be taken for a seat's."""

    def __init__(
        self, client: discord.Client, chat: ChatContext, writer: discord.User | discord.Member, names: dict[int, str]
    ) -> None:
        self._client, self._chat, self._writer, self._names = client, chat, writer, names
        self._guild = writer.guild if isinstance(writer, discord.Member) else None
        self._view: View | None = None
        self._seats: dict[int, Seat] = {}

    async def spell_out(self, who: Speaker, given: str | CommandFields, table: str) -> str | CommandFields:
        found = list(_CODE.finditer(given if isinstance(given, str) else str(given.values)))
        if not found:
            return given
        await asyncio.to_thread(self._find_seats, who, table)
        unnamed = {int(each["user"]) for each in found if each["user"]} - self._seats.keys() - self._names.keys()
        for id in sorted(unnamed)[:_MOST_LOOKED_UP]:
            with suppress(discord.HTTPException, OSError):
                user = await (self._guild.fetch_member(id) if self._guild else self._client.fetch_user(id))
                self._names[id] = user.display_name
        if isinstance(given, str):
            return self._line(given)
        is_own = not table and given.verb in GRAMMAR.commands
        command = (self._view.grammar if self._view and not is_own else GRAMMAR).commands.get(given.verb)
        if command is None:  # There is no table, which the speaker is about to be told.
            return given
        return CommandFields(given.verb, await asyncio.to_thread(self._values, command, given.values, True))

    def in_names(self, who: Speaker, command: type[Command[Any]], values: Mapping[str, Any]) -> dict[str, Any]:
        """Spell out all values but prose, so that a dialog can say who will read it. It waits for the database."""
        self._find_seats(who, "")
        return self._values(command, values, False)

    def _find_seats(self, who: Speaker, table: str) -> None:
        with suppress(Refused):
            self._view = view = self._chat.view(who, table)
            seats, prefix = {each.id: each for each in view.seats}, f"{self._chat.transport.network}user:"
            self._seats = {
                int(member.account.removeprefix(prefix)): seats[member.seat]
                for member in self._chat.access.members(view.name)
                if member.account.startswith(prefix) and member.seat in seats
            }

    def _values(self, command: type[Command[Any]], values: Mapping[str, Any], prose_too: bool) -> dict[str, Any]:
        spelled = dict(values)
        for field in fields_of(command):
            if not (isinstance(value := values.get(field.name), str) and _CODE.search(value)):
                continue
            if not _is_prose(field):
                spelled[field.name] = self._field(command, field, value)
            elif prose_too:
                spelled[field.name] = _CODE.sub(self._in_prose, value)
        return spelled

    def _field(self, command: type[Command[Any]], field: Field, value: str) -> str:
        choices = self._view.choices(command, field) if self._view else []
        if field.kind == "list":
            return _CODE.sub(lambda code: in_quotes(self._as_name(code, choices)), _BETWEEN_PEOPLE.sub(r"\1, ", value))
        return _CODE.sub(lambda code: self._as_name(code, choices), value)

    def _line(self, line: str) -> str:
        masked = _CODE.sub(lambda code: "x" * len(code[0]), line)  # Some codes hold a colon.
        end = len(line) - len(split(masked)[2] or "")
        head = _QUOTED.split(_BETWEEN_PEOPLE.sub(r"\1, ", line[:end]))
        for at, piece in enumerate(head):
            head[at] = _CODE.sub(self._in_typed_quotes if at % 2 else self._as_word, piece)
        return "".join(head) + _CODE.sub(self._in_prose, line[end:])

    def _in_typed_quotes(self, code: re.Match[str]) -> str:
        return in_quotes(self._in_prose(code))[1:-1]

    def _as_word(self, code: re.Match[str]) -> str:
        return code["emoji"] or in_quotes(self._as_name(code, []))

    def _as_name(self, code: re.Match[str], choices: list[str]) -> str:
        """Give a code as the value of a field. Where that takes a character, a player stands for their only one."""
        if code["role"]:
            raise Refused("A role does not say who is meant. Mention each person, or give their name at the table.")
        if not code["user"]:
            return code["emoji"] or self._in_prose(code).removeprefix("#")
        if (seat := self._seats.get(int(code["user"]))) is None or self._view is None:
            name = self._names.get(int(code["user"]), "Someone whom you mention")
            raise Refused(f"{name} has no seat here on Discord, so nothing was done. Type the name that you mean.")
        characters = self._view.characters
        played = [each.name for each in characters if each.seat == seat.id and each.name in choices]
        if len(played) == 1 and not {seat.name, f"@{seat.name}"} & set(choices):
            return played[0]
        return "@" * any(fold(each.name) == fold(seat.name) and each.seat != seat.id for each in characters) + seat.name

    def _in_prose(self, code: re.Match[str]) -> str:
        if code["user"]:
            seat = self._seats.get(int(code["user"]))
            return f"@{seat.name}" if seat else self._names.get(int(code["user"]), "someone").replace("@", "")
        if code["role"]:
            role = self._guild and self._guild.get_role(int(code["role"]))
            return "@" + (role.name if role else self._names.get(int(code["role"]), "unknown-role")).removeprefix("@")
        if code["channel"]:
            return "#" + (self._names.get(int(code["channel"])) or self._channel_name(int(code["channel"])))
        if code["time"]:
            with suppress(ValueError, OverflowError, OSError):
                return f"{datetime.fromtimestamp(int(code['time']), UTC):%Y-%m-%d %H:%M} UTC"
        return f":{code['emoji']}:" if code["emoji"] else code["command"] or code[0]

    def _channel_name(self, id: int) -> str:
        """Name a channel only if the writer can see it, since anyone can type an id."""
        channel = self._guild.get_channel_or_thread(id) if self._guild else None
        if channel is None or channel.type is discord.ChannelType.private_thread:
            return "unknown-channel"
        assert isinstance(self._writer, discord.Member)
        return channel.name if channel.permissions_for(self._writer).view_channel else "unknown-channel"
