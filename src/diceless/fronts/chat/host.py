"""From chat to the table: carrying out what someone said, and answering in the right place.

What a channel is told never depends on what only a seat knows: not its words, and not whether there are any.
"""

import logging
import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from diceless.fronts.chat.lobby import Lobby
from diceless.fronts.chat.medium import Medium, Message, Speaker, Undelivered
from diceless.fronts.chat.verbs import GRAMMAR, ChatCommand
from diceless.kit.commands import Command, fields_of, verb_of
from diceless.kit.display import Panel, Row
from diceless.kit.errors import DicelessError, NotFound, Refused
from diceless.kit.names import fold
from diceless.kit.people import PUBLIC
from diceless.language.grammar import Grammar
from diceless.language.reference import details, summary
from diceless.language.spelling import spell, usage
from diceless.language.words import split
from diceless.service.live import Live
from diceless.service.results import Request, Result, Typed
from diceless.service.views import View

logger = logging.getLogger(__name__)

_CODE = re.compile(r"(?<![a-z0-9])[a-z0-9]{4}(?:-?[a-z0-9]{4}){3}(?![a-z0-9])", re.IGNORECASE)
_CHANNEL_LINES = 8  # A longer answer goes in private.


class Host:
    def __init__(self, live: Live, medium: Medium) -> None:
        self._live, self._medium = live, medium
        self.lobby = Lobby(live, medium)
        self.relay = self.lobby.relay

    async def hear(self, who: Speaker, given: str | Typed, view: View | None = None, prompt: str | None = None) -> bool:
        """Carry out a command, and say whether it was accepted. A button knows its `view` and `prompt`."""
        with suppress(Undelivered):
            async with self.relay.turn(who.account):
                try:
                    if who.overheard and await self._burn_codes(who, str(given)):
                        return False
                    if view is None and await self._own_command(who, given):
                        return True
                    return await self._play(who, given, view or self.lobby.view(who), prompt)
                except DicelessError as why:
                    text = f"{who.name}: {why}" if who.overheard else str(why)
                    await self.lobby.answer(who, Message(text=text))
                except Undelivered:
                    raise
                except Exception:
                    logger.exception("A command failed")
                    await who.reply(Message(text="Something went wrong in the bot. Whoever runs it has the details."))
        return False

    async def overhear(self, who: Speaker, text: str) -> None:
        """Take a channel's ordinary talk. It is stored only from a seat, and only if the channel has been told so."""
        with suppress(Undelivered, DicelessError):
            if await self._burn_codes(who, text):
                return
            if (channel := self.lobby.channels.at(who.place)) and channel.talk:
                async with self.relay.turn(who.account):
                    me = self.lobby.seat(who).me
                    if not me.scene:
                        post = Typed("ooc" if me.role == "spectator" else channel.talk, {"text": text})
                        await self.relay.submit_aloud(who.place, Request(channel.table, me.id, post), text)

    async def _burn_codes(self, who: Speaker, text: str) -> bool:
        if not sum(map(self.lobby.access.burn, _CODE.findall(text))):
            return False
        again = self._medium.cue("link CODE", True)
        text = f"{who.name}: everyone could read that code, so it no longer works. Get another, and use {again}"
        await self._medium.send(who.place, Message(text=text))
        return True

    async def _own_command(self, who: Speaker, given: str | Typed) -> bool:
        """Carry out one of the bot's own commands, if this is one."""
        if code := _code_in(given):
            given = Typed("link", {"code": code})
        verb, rest = (given.verb, "") if isinstance(given, Typed) else split(given)[:2]
        if fold(verb) in ("help", "?"):
            return await self._help(who, str(given.values.get("command", "")) if isinstance(given, Typed) else rest)
        if fold(verb) not in GRAMMAR.commands or self._is_the_games(who, given, fold(verb), rest):
            return False
        command = _read(GRAMMAR, given)
        assert isinstance(command, ChatCommand)
        await command.run(self.lobby, who)
        return True

    def _is_the_games(self, who: Speaker, given: str | Typed, verb: str, rest: str) -> bool:
        """A game may have a verb of the same name, such as `join`. Typed by someone with a seat, it is the game's."""
        with suppress(Refused):
            grammar = self.lobby.seat(who).grammar
            return isinstance(given, str) and verb in grammar.commands and bool(rest.strip() or grammar.parse(given))
        return False

    async def _help(self, who: Speaker, topic: str) -> bool:
        """Help is the same for everyone, so it is given where it was asked for."""
        panels: list[Panel] = []
        own = GRAMMAR.commands.get(fold(topic).lstrip("!/"))
        try:
            view = self.lobby.view(who)
        except Refused:
            rows = tuple(Row(usage(each), summary(each)) for each in map(GRAMMAR.command, ("start", "join", "link")))
            games = Row("Games", ", ".join(self.lobby.service.games))
            panels.append(details(own) if own else Panel("Getting started", (*rows, games)))
        else:
            panels += [details(own)] if own else []
            if not own or verb_of(own) in view.grammar.commands:
                asked = Typed("help", {"command": topic.strip().lstrip("!/")})
                result = await self._live.submit(Request(view.name, PUBLIC if who.overheard else view.me.id, asked))
                if not result.ok:
                    raise Refused(result.reply)
                panels += result.panels
            if not topic.strip():
                panels.append(Panel("In chat", (Row("", self._medium.advice),), ", ".join(GRAMMAR.commands)))
        await self.lobby.answer(who, Message(panels=panels))
        return True

    async def _play(self, who: Speaker, given: str | Typed, view: View, prompt: str | None) -> bool:
        command = _read(view.grammar, given)  # The grammar is the same for all, so its refusals may be read out.
        request = Request(view.name, view.me.id, given, prompt=prompt)
        if view.me.id == PUBLIC:
            if not command.reads:
                raise self.lobby.no_seat()
            result = await self._live.submit(request)
            await (self.lobby.answer(who, _drawn(result)) if _is_short(result) else who.reply(_drawn(result)))
            return result.ok
        self.lobby.chosen[who.account] = view.name
        if who.overheard:
            result, answer = await self._play_aloud(who, request, command, view)
        else:
            result = await self._live.submit(request)
            answer = _drawn(result)
        try:
            if self._medium.has_buttons and not command.reads and not answer.offers:
                after = self.lobby.service.view(view.name, view.me.id)
                prompts = [each for each in after.own_prompts if each.conflict or not each.optional]
                answer = Message(text=answer.text, panels=answer.panels, prompts=prompts)
            await self.relay.tell(
                (who.account, view.name, view.me.id), who.reply, answer, "Done." * (not who.overheard)
            )
        except NotFound:
            await who.reply(Message(text=result.reply))  # They have just left the table.
        return result.ok

    async def _play_aloud(
        self, who: Speaker, request: Request, command: Command[Any], view: View
    ) -> tuple[Result, Message]:
        """Carry out a command that the channel saw, and give what is left to say in private."""
        if command.reads:
            public = await self._live.submit(Request(view.name, PUBLIC, request.command))
            result = await self._live.submit(request)
            if public.ok and _is_short(public):
                await self.lobby.answer(who, _drawn(public))
                return result, _beyond(public, result)
            return result, _drawn(result)
        result = await self.relay.submit_aloud(who.place, request, str(request.command))
        secrets = [each.name for each in fields_of(type(command)) if each.place.secret and getattr(command, each.name)]
        text = result.said
        if again := _way_to_choose_again(view, command, secrets):
            warning = "everyone could read that, so it is no secret. To choose again, in private:"
            await self.lobby.answer(who, Message(text=f"{who.name}: {warning} {self._medium.cue(again, True)}"))
        elif (secrets or command.secret or view.me.scene) and result.ok and _stayed_private(result):
            text += f"\nThe channel could read what you typed. To keep it secret: {self._medium.cue('COMMAND', True)}"
        return result, Message(text=text.strip(), panels=result.panels, offers=result.offers)


def _read(grammar: Grammar, given: str | Typed) -> Command[Any]:
    return grammar.parse(given) if isinstance(given, str) else grammar.build(given.verb, given.values)


def _code_in(given: str | Typed) -> str:
    """Find a code that was pasted after `link`, or with its dashes alone, also as the end of a web link."""
    words = (given if isinstance(given, str) else f"{given.verb} {given.values.get('code', '')}").split()
    found = _CODE.fullmatch(words[-1].rpartition("/")[2]) if words else None
    is_meant = fold(words[0]).lstrip("!/") == "link" if len(words) == 2 else len(words) == 1 and "-" in words[0]
    return found[0] if found and is_meant else ""


def _drawn(result: Result) -> Message:
    return Message(text=result.said, panels=result.panels, offers=result.offers)


def _beyond(public: Result, result: Result) -> Message:
    """Give the part of a seat's answer that the public's lacks."""
    known = {(panel.title, part) for panel in public.panels for part in panel.parts}
    panels = [
        replace(panel, parts=tuple(part for part in panel.parts if (panel.title, part) not in known))
        for panel in result.panels
        if panel not in public.panels
    ]
    heads = {(panel.title, panel.subtitle) for panel in public.panels}
    panels = [panel for panel in panels if panel.parts or (panel.title, panel.subtitle) not in heads]
    return Message(text=result.said * (result.said != public.said), panels=panels, offers=result.offers)


def _is_short(result: Result) -> bool:
    return result.reply.count("\n") < _CHANNEL_LINES and len(result.reply) < _CHANNEL_LINES * 200


def _stayed_private(result: Result) -> bool:
    return all(readers is not None for readers, _ in result.news)


def _way_to_choose_again(view: View, command: Command[Any], secrets: list[str]) -> str:
    """A sealed choice is a secret field of a secret command, or a secret field that is named after such a command."""
    kinds = [type(command)] if secrets else []
    kinds += [view.grammar.commands[name] for name in secrets if name in view.grammar.commands]
    return next((spell(kind, {}) for kind in kinds if kind.secret), "")
