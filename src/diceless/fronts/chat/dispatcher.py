"""Routing what someone said: to one of the bot's own commands, to their table, or to the stored channel talk.

A message waits for its speaker's earlier ones, and then for its channel's. It holds the channel's turn only until it is
carried out, so nobody waits while another's answer is sent.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from itertools import cycle
from typing import Any

from msgspec.structs import replace

from diceless.blocking import WouldBlock
from diceless.fronts.chat.commands import GRAMMAR, ChatCommand
from diceless.fronts.chat.context import ChatContext
from diceless.fronts.chat.exposed_codes import CODE
from diceless.fronts.chat.table_commands import CommandRunner
from diceless.fronts.chat.transport import ChatMessage, Speaker, Transport, Undelivered
from diceless.kit.commands import Command, verb_of
from diceless.kit.display import Panel, Row, Section
from diceless.kit.errors import DicelessError, Refused, Unavailable
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import clipped, fold
from diceless.language.reference import details, summary
from diceless.language.spelling import usage
from diceless.language.tokens import split
from diceless.service.live import Live
from diceless.service.results import CommandFields, Request, read_command

logger = logging.getLogger(__name__)

BROKEN = "Something went wrong in the bot. Whoever runs it has the details."


class Dispatcher:
    def __init__(self, live: Live, transport: Transport) -> None:
        self._live, self._transport = live, transport
        self.chat = ChatContext(live, transport)
        self.relay = self.chat.relay

    async def handle_command(self, who: Speaker, given: str) -> bool:
        """Carry out a typed command in its turn, and say whether it was accepted."""
        cancelled = self.chat.exposed_codes.cancel_in(given if who.in_channel else "")
        with suppress(Undelivered):
            async with self.relay.lock(who.account):
                return not await self._held_a_code(who, cancelled) and await self.run_command(who, given)
        return False

    async def run_command(
        self,
        who: Speaker,
        given: str | CommandFields,
        table: str = "",
        prompt: str | None = None,
        shown: str | None = None,
    ) -> bool:
        """Like `handle_command`, for a caller that holds the account's `Relay.lock`.

        A button also passes what it was drawn from: its `table`, the `Prompt.version` as `prompt`, and as `shown`
        the `Readers.key` of the audience that it named. The command is refused if either is out of date.
        """
        with suppress(Undelivered):
            try:
                if who.unidentified:
                    raise who.unidentified
                async with self._channel_turn(who) as end_turn:
                    if who.spell_out:
                        given = await who.spell_out(given, table)
                    if not table and await self._own_command(who, given, end_turn):
                        return True
                    view = await asyncio.to_thread(self.chat.view, who, table)
                    return await CommandRunner(self.chat, who, view).run(given, prompt, shown, end_turn)
            except DicelessError as why:
                text = str(why)
                if isinstance(why, Unavailable):  # By now they may have sent several more.
                    text = f"{_quoted(given if isinstance(given, str) else given.verb)} did not go through. {why}"
                await self.chat.answer(who, ChatMessage(text=f"{who.name}: {text}" if who.in_channel else text))
            except Undelivered:
                raise
            except (Exception, WouldBlock):
                logger.exception("A command failed")
                await who.reply(ChatMessage(text=BROKEN))
        return False

    async def handle_talk(self, who: Speaker, text: str) -> None:
        """Store a line of ordinary talk as a post, if the speaker has a seat and the GM has turned on “record”."""
        cancelled = self.chat.exposed_codes.cancel_in(text)
        with suppress(Undelivered, DicelessError):
            async with self.relay.lock(who.account):
                if await self._held_a_code(who, cancelled):
                    return
                try:
                    async with self._channel_turn(who):
                        if request := await asyncio.to_thread(self._talk_as_post, who, text):
                            post = request.command
                            post = await who.spell_out(post, request.table) if who.spell_out else post
                            assert isinstance(post, CommandFields)
                            request = replace(request, command=post)
                            await self.relay.submit_from_channel(who.place, request, post.values["text"])
                except DicelessError as why:
                    if who.place in self.relay.recording:
                        what = _quoted(text) if text else "Your paste"
                        await who.reply(ChatMessage(text=f"{what} was not stored with the table. {why}"))

    def _talk_as_post(self, who: Speaker, text: str) -> Request | None:
        if who.unidentified:
            raise who.unidentified
        channel = self.chat.channels.at(who.place)
        view = self.chat.seat_at(who.account, channel.table) if channel and channel.talk else None
        if channel is None or view is None or view.me.scene:
            return None
        post = CommandFields("ooc" if view.me.role == "spectator" else channel.talk, {"text": text})
        return Request(channel.table, view.me.id, post, readers=view.readers.key)

    @asynccontextmanager
    async def _channel_turn(self, who: Speaker) -> AsyncIterator[Callable[[], None]]:
        """Hold the lock of the speaker's channel, if they are in one. It gives a function that lets go early."""
        with ExitStack() as turn:
            if who.place:
                await (lock := self.relay.lock(who.place)).acquire()
                turn.callback(lock.release)
            yield turn.close

    async def _held_a_code(self, who: Speaker, cancelled: Awaitable[list[bool]]) -> bool:
        """Say whether a line held any seat codes, which are now cancelled. If so, tell the channel."""
        if not any(await cancelled):
            return False
        again = self._transport.as_typed("link CODE", True)
        text = f"{who.name}: everyone could read that code, so it no longer works. Get another, and use {again}"
        await self._transport.send(who.place, ChatMessage(text=text))
        return True

    async def _own_command(self, who: Speaker, given: str | CommandFields, end_turn: Callable[[], None]) -> bool:
        """Carry out one of the bot's own commands, if this is one."""
        if code := _code_in(given):
            given = CommandFields("link", {"code": code})
        verb, rest = (given.verb, "") if isinstance(given, CommandFields) else split(given)[:2]
        verb = fold(verb)
        if verb in ("help", "?"):
            end_turn()
            await self._help(who, rest if isinstance(given, str) else str(given.values.get("command", "")))
            return True
        if verb not in GRAMMAR.commands or await asyncio.to_thread(self._is_game_verb, who, given, verb, rest):
            return False
        command = read_command(GRAMMAR, given)
        assert isinstance(command, ChatCommand)
        if command.takes_channel and who.place and who.vet_channel:
            await who.vet_channel(verb_of(type(command)))
        try:
            answer = await asyncio.to_thread(command.run, self.chat, who)
            end_turn()
            await answer()
        finally:
            self.relay.refresh_readers()  # It may have changed the channels or the seats.
        return True

    def _is_game_verb(self, who: Speaker, given: str | CommandFields, verb: str, rest: str) -> bool:
        """Is a verb that the bot and the game share, such as `join`, the game's? Yes, if a seated person typed it."""
        with suppress(Refused):
            grammar = self.chat.seat(who).grammar
            return isinstance(given, str) and verb in grammar.commands and bool(rest.strip() or grammar.parse(given))
        return False

    async def _help(self, who: Speaker, topic: str) -> None:
        """Answer “help” where it was asked, which is safe since help holds no secrets."""
        panels: list[Panel] = []
        own = GRAMMAR.commands.get(fold(topic).lstrip("!/"))
        try:
            view = await asyncio.to_thread(self.chat.view, who)
        except Refused:
            rows = tuple(Row(usage(each), summary(each)) for each in map(GRAMMAR.command, ("start", "join", "link")))
            games = Row("Games", ", ".join(self.chat.service.games))
            panels.append(self._details(own) if own else Panel("Getting started", (*rows, games)))
        else:
            panels += [self._details(own, view.game.gm_title)] if own else []
            if not own or verb_of(own) in view.grammar.commands:
                asked = CommandFields("help", {"command": topic.strip().lstrip("!/")})
                result = await self._live.submit(Request(view.name, PUBLIC if who.in_channel else view.me.id, asked))
                if not result.ok:
                    raise Refused(result.reply)
                panels += result.panels
            if not topic.strip():
                panels.append(Panel("In chat", (Row("", self._transport.usage_hint),), ", ".join(GRAMMAR.commands)))
        await self.chat.answer(who, ChatMessage(panels=panels))

    def _details(self, command: type[Command[Any]], gm_title: str = "GM") -> Panel:
        """Give the help of a bot command, with an installed game's name for each `{game}` in its examples."""
        panel, games = details(command, gm_title), cycle(self.chat.service.games)
        examples = tuple(Row("", each.format(game=next(games))) for each in command.examples)
        return replace(panel, parts=(*panel.parts[:-1], Section("Examples", examples)))


def _quoted(text: str) -> str:
    return f"“{clipped(text, 60)}”"


def _code_in(given: str | CommandFields) -> str:
    """Find a code that was pasted after `link`, or with its dashes alone, also as the end of a web link."""
    words = (given if isinstance(given, str) else f"{given.verb} {given.values.get('code', '')}").split()
    found = CODE.fullmatch(words[-1].rpartition("/")[2]) if words else None
    is_meant = fold(words[0]).lstrip("!/") == "link" if len(words) == 2 else len(words) == 1 and "-" in words[0]
    return found[0] if found and is_meant else ""
