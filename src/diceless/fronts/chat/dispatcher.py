"""Routing what someone said: to one of the bot's own commands, to their table, or to the stored channel talk."""

import logging
import re
from contextlib import suppress
from itertools import cycle
from typing import Any

from msgspec.structs import replace

from diceless.fronts.chat.bot_commands import GRAMMAR, ChatCommand
from diceless.fronts.chat.context import ChatContext
from diceless.fronts.chat.table_commands import CommandRunner, read
from diceless.fronts.chat.transport import ChatMessage, Speaker, Transport, Undelivered
from diceless.kit.commands import Command, verb_of
from diceless.kit.display import Panel, Row, Section
from diceless.kit.errors import DicelessError, Refused
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import fold
from diceless.language.reference import details, summary
from diceless.language.spelling import usage
from diceless.language.tokens import split
from diceless.service.live import Live
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Request

logger = logging.getLogger(__name__)

_CODE = re.compile(r"(?<![a-z0-9])[a-z0-9]{4}(?:-?[a-z0-9]{4}){3}(?![a-z0-9])", re.IGNORECASE)


class Dispatcher:
    def __init__(self, live: Live, transport: Transport) -> None:
        self._live, self._transport = live, transport
        self.chat = ChatContext(live, transport)
        self.relay = self.chat.relay

    async def handle_command(
        self,
        who: Speaker,
        given: str | CommandFields,
        view: View | None = None,
        prompt: str | None = None,
        shown: str | None = None,
    ) -> bool:
        """Carry out a command, and say whether it was accepted.

        A button also passes what it was drawn from: the seat's `view`, the `Prompt.version` as `prompt`, and as `shown`
        the `Readers.key` of the audience that it named. The command is refused if either is out of date.
        """
        with suppress(Undelivered):
            async with self.relay.lock(who.account):
                try:
                    if who.in_channel and await self._revoke_codes(who, str(given)):
                        return False
                    if view is None and await self._own_command(who, given):
                        return True
                    return await CommandRunner(self.chat, who, view or self.chat.view(who)).run(given, prompt, shown)
                except DicelessError as why:
                    text = f"{who.name}: {why}" if who.in_channel else str(why)
                    await self.chat.answer(who, ChatMessage(text=text))
                except Undelivered:
                    raise
                except Exception:
                    logger.exception("A command failed")
                    await who.reply(
                        ChatMessage(text="Something went wrong in the bot. Whoever runs it has the details.")
                    )
        return False

    async def handle_talk(self, who: Speaker, text: str) -> None:
        """Store a line of ordinary talk as a post, if the speaker has a seat and the GM has turned on “record”."""
        with suppress(Undelivered, DicelessError):
            if await self._revoke_codes(who, text):
                return
            if (channel := self.chat.channels.at(who.place)) and channel.talk:
                async with self.relay.lock(who.account):
                    view = self.chat.seat(who)
                    if not view.me.scene:
                        post = CommandFields("ooc" if view.me.role == "spectator" else channel.talk, {"text": text})
                        request = Request(channel.table, view.me.id, post, readers=view.readers.key)
                        await self.relay.submit_from_channel(who.place, request, text)

    async def _revoke_codes(self, who: Speaker, text: str) -> bool:
        """Revoke any seat codes in a line that the channel has read, and say whether there were any."""
        if not sum(map(self.chat.access.cancel_code, _CODE.findall(text))):
            return False
        again = self._transport.as_typed("link CODE", True)
        text = f"{who.name}: everyone could read that code, so it no longer works. Get another, and use {again}"
        await self._transport.send(who.place, ChatMessage(text=text))
        return True

    async def _own_command(self, who: Speaker, given: str | CommandFields) -> bool:
        """Carry out one of the bot's own commands, if this is one."""
        if code := _code_in(given):
            given = CommandFields("link", {"code": code})
        verb, rest = (given.verb, "") if isinstance(given, CommandFields) else split(given)[:2]
        if fold(verb) in ("help", "?"):
            return await self._help(
                who, str(given.values.get("command", "")) if isinstance(given, CommandFields) else rest
            )
        if fold(verb) not in GRAMMAR.commands or self._is_game_verb(who, given, fold(verb), rest):
            return False
        command = read(GRAMMAR, given)
        assert isinstance(command, ChatCommand)
        await command.run(self.chat, who)
        return True

    def _is_game_verb(self, who: Speaker, given: str | CommandFields, verb: str, rest: str) -> bool:
        """Is a verb that the bot and the game share, such as `join`, the game's? Yes, if a seated person typed it."""
        with suppress(Refused):
            grammar = self.chat.seat(who).grammar
            return isinstance(given, str) and verb in grammar.commands and bool(rest.strip() or grammar.parse(given))
        return False

    async def _help(self, who: Speaker, topic: str) -> bool:
        """Answer “help” where it was asked, which is safe since help holds no secrets."""
        panels: list[Panel] = []
        own = GRAMMAR.commands.get(fold(topic).lstrip("!/"))
        try:
            view = self.chat.view(who)
        except Refused:
            rows = tuple(Row(usage(each), summary(each)) for each in map(GRAMMAR.command, ("start", "join", "link")))
            games = Row("Games", ", ".join(self.chat.service.games))
            panels.append(self._details(own) if own else Panel("Getting started", (*rows, games)))
        else:
            panels += [self._details(own)] if own else []
            if not own or verb_of(own) in view.grammar.commands:
                asked = CommandFields("help", {"command": topic.strip().lstrip("!/")})
                result = await self._live.submit(Request(view.name, PUBLIC if who.in_channel else view.me.id, asked))
                if not result.ok:
                    raise Refused(result.reply)
                panels += result.panels
            if not topic.strip():
                panels.append(Panel("In chat", (Row("", self._transport.usage_hint),), ", ".join(GRAMMAR.commands)))
        await self.chat.answer(who, ChatMessage(panels=panels))
        return True

    def _details(self, command: type[Command[Any]]) -> Panel:
        """Give the help of a bot command, with an installed game's name for each `{game}` in its examples."""
        panel, games = details(command), cycle(self.chat.service.games)
        examples = tuple(Row("", each.format(game=next(games))) for each in command.examples)
        return replace(panel, parts=(*panel.parts[:-1], Section("Examples", examples)))


def _code_in(given: str | CommandFields) -> str:
    """Find a code that was pasted after `link`, or with its dashes alone, also as the end of a web link."""
    words = (given if isinstance(given, str) else f"{given.verb} {given.values.get('code', '')}").split()
    found = _CODE.fullmatch(words[-1].rpartition("/")[2]) if words else None
    is_meant = fold(words[0]).lstrip("!/") == "link" if len(words) == 2 else len(words) == 1 and "-" in words[0]
    return found[0] if found and is_meant else ""
