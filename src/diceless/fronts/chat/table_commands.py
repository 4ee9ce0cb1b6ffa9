"""Carrying out a table's command from chat, and answering in the right place.

Neither the wording of an answer in a channel, nor whether there is one, may depend on a seat's secrets.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from diceless.fronts.chat.audience_guard import UNKNOWN
from diceless.fronts.chat.context import ChatContext
from diceless.fronts.chat.refused_words import Typed
from diceless.fronts.chat.transport import ChatMessage, Speaker
from diceless.kit.commands import Command, Text, fields_of
from diceless.kit.errors import NotFound, Refused, Unavailable
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import clipped
from diceless.language.spelling import spell
from diceless.service.accounts.channels import Held
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Readers, Request, Result, read_command

_CHANNEL_LINES = 8  # A longer answer goes in private.


def start_of(view: View, given: str | CommandFields) -> str:
    """Quote the first words of a command."""
    command = read_command(view.grammar, given)
    texts = (getattr(command, each.name) for each in fields_of(type(command)) if isinstance(each.place, Text))
    words = next((text for text in texts if text and isinstance(text, str)), None)
    return f"“{clipped(words or (given if isinstance(given, str) else given.verb), 60)}”"


class CommandRunner:
    """Runs one command for one speaker. The caller holds `Relay.lock` for the speaker's account."""

    def __init__(self, chat: ChatContext, who: Speaker, view: View) -> None:
        self._chat, self._who, self._view = chat, who, view
        self._live, self._guard, self._as_typed = chat.live, chat.relay.guard, chat.as_typed

    async def run(
        self, given: str | CommandFields, prompt: str | None, shown: str | None, end_turn: Callable[[], None]
    ) -> bool:
        """Run a command, and say whether it was accepted. `shown` is the key of the readers that a dialog named.

        The caller holds the channel's lock too, and `end_turn` lets go of it before anything is sent.
        """
        chat, who, view = self._chat, self._who, self._view
        typed = str(given)
        if isinstance(given, str):
            given = chat.refused_words.restore(who.account, view.name, self._typed(given))
        try:
            command = read_command(view.grammar, given)
        except Refused as why:  # A parsing error holds no secret, so the channel may see it.
            raise why.within(typed=self._keep_words(given)) from None
        request = Request(view.name, view.me.id, given, prompt=prompt)
        if view.me.id != PUBLIC:
            chat.chosen[who.account] = view.name
        if command.reads:
            end_turn()
            return await self._read(request)
        if view.me.id == PUBLIC:
            raise chat.no_seat()
        request = replace(request, readers=shown or await asyncio.to_thread(self._expected, given, command))
        if who.in_channel:
            result = await chat.relay.submit_from_channel(who.place, request, typed)
        else:
            result = await self._live.submit(request)
        end_turn()
        answer = await self._warn_of_secrets(command, result) if who.in_channel else _as_message(result)
        if result.held:
            answer = await asyncio.to_thread(self._ask, request, result.held)
        elif not result.ok:
            answer = replace(answer, text=f"{answer.text} {self._keep_words(given)}".strip())
        elif isinstance(given, str):
            chat.refused_words.accepted(who.account, view.name, self._typed(given))
        if result.ok and not who.place:
            self._guard.set_topic(who.account, view.name)
        await self._answer(result, answer, knows_readers=shown == view.readers.key)
        return result.ok

    def _keep_words(self, given: str | CommandFields) -> str:
        if not isinstance(given, str) or self._view.me.id == PUBLIC:
            return ""
        return self._chat.refused_words.keep(self._who.account, self._view.name, self._typed(given))

    def _typed(self, line: str) -> Typed:
        return Typed(line, self._view.grammar, self._who.in_channel, self._view.me.scene)

    async def send(self, held: Held) -> None:
        """Submit a held command, for the readers that its writer agreed to. If it is refused, it stays held."""
        who, view = self._who, self._view
        if self._guard.held_after(view, held, who.at):
            text = f"{start_of(view, held.command)} is still held: you said to send it before I asked. Answer again."
            await who.reply(ChatMessage(text=text))
            return
        request = Request(view.name, view.me.id, held.command, prompt=held.prompt, readers=held.readers)
        result = await self._live.submit(request)
        if result.held:
            answer = await asyncio.to_thread(self._ask, request, result.held, held)
        elif result.ok:
            answer = _as_message(result)
            self._guard.set_topic(who.account, view.name)
            with suppress(Unavailable):
                await asyncio.to_thread(self._guard.release, view, held)
                await asyncio.to_thread(self._guard.remember_gm, view)
        else:
            answer = ChatMessage(text=f"{result.said} Your words are still held, as number {held.number}.")
        await self._answer(result, answer, knows_readers=held.readers == view.readers.key)

    async def _read(self, request: Request) -> bool:
        """Run a command that changes nothing. Of a short answer, a channel that saw the command gets the public's."""
        chat, who = self._chat, self._who
        if request.seat == PUBLIC:
            result = await self._live.submit(request)
            await (chat.answer(who, _as_message(result)) if _is_short(result) else who.reply(_as_message(result)))
            return result.ok
        public = await self._live.submit(Request(request.table, PUBLIC, request.command)) if who.in_channel else None
        result = await self._live.submit(request)
        answer = _as_message(result)
        if public and public.ok and _is_short(public):
            await chat.answer(who, _as_message(public))
            answer = _private_part(public, result)
        try:
            await self._tell(answer)
        except NotFound:
            await who.reply(ChatMessage(text="You no longer have that seat."))
        return result.ok

    def _expected(self, given: str | CommandFields, command: Command[Any]) -> str:
        """Give the key of the readers that the speaker expects: `UNKNOWN` if in doubt, so that the words are held."""
        who, readers = self._who, self._view.readers_of(given)
        doubtful = self._guard.in_doubt(who.account, not who.place, self._view, command, readers)
        return UNKNOWN if doubtful else readers.key

    async def _tell(self, answer: ChatMessage) -> None:
        who, view = self._who, self._view
        await self._chat.relay.tell(
            (who.account, view.name, view.me.id), who.reply, answer, "Done." * (not who.in_channel)
        )

    async def _answer(self, result: Result, answer: ChatMessage, knows_readers: bool) -> None:
        """Answer a command that may have changed the table."""
        try:
            if not result.held:
                answer = await asyncio.to_thread(self._follow_up, result, answer, knows_readers)
            await self._tell(answer)
        except NotFound:  # They have just left the table, or been signed out.
            await self._who.reply(ChatMessage(text=result.reply))
        except Unavailable:  # The command has been dealt with, so they must not be told to try it again.
            await self._who.reply(replace(answer, text=answer.text or "Done.", view=self._view))

    def _follow_up(self, result: Result, answer: ChatMessage, knows_readers: bool) -> ChatMessage:
        """Note what the speaker now knows of their readers, and give the answer with the buttons for what is next."""
        account, view = self._who.account, self._view
        if result.ok and knows_readers:
            self._guard.knows_readers(account, view)
        after = self._chat.service.view(view.name, view.me.id, fresh=False)
        moved = (after.readers, after.gm.id) != (view.readers, view.gm.id)
        if result.ok and moved and view.me.role == "gm":  # Nobody else can move the GM.
            self._guard.knows_readers(account, after)
            self._guard.remember_gm(after)
        if self._chat.transport.has_buttons and not answer.offers:
            return replace(answer, prompts=[each for each in after.own_prompts if each.conflict or not each.optional])
        return answer

    def _ask(self, request: Request, readers: Readers, instead_of: Held | None = None) -> ChatMessage:
        """Hold a command, and give the message that asks whether to send it to these readers."""
        view = self._view
        try:
            held = self._guard.hold(view, request, readers, instead_of)
        except Refused as why:
            return ChatMessage(text=str(why))
        text = f"Not sent yet: {start_of(view, held.command)} would be read by {readers.text}."
        text += f" The {view.game.gm_title} is now {view.gm.name}." * self._guard.gm_is_new(view)
        if self._chat.transport.has_buttons:
            answers = ((f"Send to {readers.text}", f"send {held.number}"), ("Discard", f"discard {held.number}"))
            return ChatMessage(text=text, answers=answers)
        which = f" {held.number}" if len(self._guard.held(view)) > 1 else ""
        return ChatMessage(text=f"{text} Answer “send{which}” to post it, or “discard{which}”.")

    async def _warn_of_secrets(self, command: Command[Any], result: Result) -> ChatMessage:
        """Warn the speaker if the channel saw a secret in this command, and give what is left to say in private."""
        chat, who, view = self._chat, self._who, self._view
        secrets = [each.name for each in fields_of(type(command)) if each.place.secret and getattr(command, each.name)]
        text = result.said
        if again := _way_to_choose_again(view, command, secrets):
            warning = "everyone could read that, so it is no secret. To choose again, in private:"
            await chat.answer(who, ChatMessage(text=f"{who.name}: {warning} {self._as_typed(again, True)}"))
        elif (secrets or command.secret or command.may_be_secret or view.me.scene) and _stayed_private(result):
            text += f"\nThe channel could read what you typed. To keep it secret: {self._as_typed('COMMAND', True)}"
        return ChatMessage(text=text.strip(), panels=result.panels, offers=result.offers)


def _as_message(result: Result) -> ChatMessage:
    return ChatMessage(text=result.said, panels=result.panels, offers=result.offers)


def _private_part(public: Result, result: Result) -> ChatMessage:
    """Give the part of a seat's answer that the public's lacks."""
    known = {(panel.title, part) for panel in public.panels for part in panel.parts}
    panels = [
        replace(panel, parts=tuple(part for part in panel.parts if (panel.title, part) not in known))
        for panel in result.panels
        if panel not in public.panels
    ]
    heads = {(panel.title, panel.subtitle) for panel in public.panels}
    panels = [panel for panel in panels if panel.parts or (panel.title, panel.subtitle) not in heads]
    return ChatMessage(text=result.said * (result.said != public.said), panels=panels, offers=result.offers)


def _is_short(result: Result) -> bool:
    return result.reply.count("\n") < _CHANNEL_LINES and len(result.reply) < _CHANNEL_LINES * 200


def _stayed_private(result: Result) -> bool:
    return result.ok and all(readers is not None for readers, _ in result.news)


def _way_to_choose_again(view: View, command: Command[Any], secrets: list[str]) -> str:
    """Give the command by which a secret choice can be made again, or "" if there is none.

    That is the command itself if it is secret, or else a secret command with the name of one of the `secrets` fields.
    """
    kinds = [type(command)] if secrets else []
    kinds += [view.grammar.commands[name] for name in secrets if name in view.grammar.commands]
    return next((spell(kind, {}) for kind in kinds if kind.secret or kind.may_be_secret), "")
