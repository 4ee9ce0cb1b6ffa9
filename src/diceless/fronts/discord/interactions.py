"""Answering slash commands, buttons and dialogs. Every answer is for its user's eyes only, and begins at once."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from discord import HTTPException, Interaction, InteractionType, app_commands

from diceless import blocking
from diceless.blocking import WouldBlock
from diceless.fronts.chat.context import Answer
from diceless.fronts.chat.dispatcher import BROKEN
from diceless.fronts.chat.transport import ChatMessage, Speaker, Undelivered
from diceless.fronts.discord import buttons, dialogs, servers, slash
from diceless.fronts.discord.attachments import send_drawn
from diceless.fronts.discord.deliveries import Receipt
from diceless.fronts.discord.mentions import Mentions, names_in
from diceless.fronts.discord.rendering import draw
from diceless.fronts.discord.suggestions import suggest
from diceless.kit.commands import Command, fields_of, verb_of
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import DicelessError, Refused
from diceless.kit.text.names import listed
from diceless.service.results import CommandFields

if TYPE_CHECKING:
    from diceless.fronts.discord.bot import DiscordBot

logger = logging.getLogger(__name__)

LOOK_UP_SECONDS = 1.5
"""How long the bot looks something up before it responds anyway. Discord gives up on an interaction after 3."""

_MOVED_ON = "The table has moved on since that was offered, so nothing was done."
_TOO_SLOW = "The table was too slow to answer for the dialog to open. Press this to open it."


_Meaning = Answer | dialogs.Dialog | ChatMessage
"""A command to run in its turn, a dialog to open, or a message to show."""


def _prose(command: type[Command[Any]], values: dict[str, Any]) -> list[str]:
    return [str(values[each.name]) for each in fields_of(command) if each.place.long and values.get(each.name)]


class InteractionHandler:
    """Answers one slash command, autocomplete request, button press or dialog."""

    def __init__(self, bot: "DiscordBot", interaction: Interaction) -> None:
        self._dispatcher, self._chat, self._buttons = bot.dispatcher, bot.dispatcher.chat, bot.buttons
        self._slash_commands, self._receipt = bot.slash_commands, Receipt(bot.deliveries)
        self._interaction, self._data = interaction, cast(dict[str, Any], interaction.data)
        self._mentions = Mentions(bot, self._chat, interaction.user, names_in(self._data.get("resolved", {})))
        self._prose: list[str] = []
        """What its user wrote at length."""
        self._who: Speaker = Speaker(
            account=f"{bot.network}user:{interaction.user.id}",
            name=interaction.user.display_name,
            reply=self._reply,
            moderates=self._moderates,
            spell_out=lambda given, table: self._mentions.spell_out(self._who, given, table),
            vet_channel=partial(servers.vet_channel, interaction, bot.servers),
            place=f"{bot.network}channel:{interaction.channel_id}" if interaction.guild_id else "",
            place_name=getattr(interaction.channel, "name", None) or "",
        )

    async def answer(self) -> None:
        if self._interaction.type is InteractionType.autocomplete:
            await self._autocomplete()
            return
        # It joins the line behind its user's earlier commands at once, but Discord's first response cannot wait there.
        responding = asyncio.create_task(self._respond())
        async with self._chat.relay.lock(self._who.account):
            if command := await responding:
                await command()
        if command:
            await self._receipt.report(self._who)

    async def _respond(self) -> Answer | None:
        """Give Discord its first response in time, and give the command that is to be run, if there is one."""
        try:
            meaning = await self._meaning()
            if callable(meaning):
                await self._acknowledge()
                return meaning
            if isinstance(meaning, dialogs.Dialog):
                await self._open(meaning)
                return None
            await self._reply(meaning)
        except Undelivered:
            raise
        except (Exception, WouldBlock) as error:
            if not isinstance(error, DicelessError):
                logger.exception("An interaction failed")
            await self._reply(ChatMessage(text=str(error) if isinstance(error, DicelessError) else BROKEN))
        await self._return_text()
        return None

    async def _meaning(self) -> _Meaning:
        """Find out what is asked. A dialog can only be the first response, so it acknowledges only if this is slow."""
        is_slash = self._interaction.type is InteractionType.application_command
        looking = asyncio.create_task(asyncio.to_thread(self._slash if is_slash else self._press))
        try:
            async with asyncio.timeout(LOOK_UP_SECONDS):
                await asyncio.wait([looking])
        except TimeoutError:
            await self._acknowledge()
        return await looking

    async def _moderates(self) -> bool:
        return self._interaction.permissions.manage_channels

    async def _acknowledge(self) -> None:
        """Tell Discord that an answer is coming. It waits 3 seconds for this, and then 15 minutes for the answer."""
        if not self._interaction.response.is_done():
            await self._interaction.response.defer(ephemeral=True, thinking=True)

    async def _reply(self, message: ChatMessage) -> None:
        self._receipt.saw(message)
        try:
            await self._acknowledge()
            for drawn in await blocking.run(draw, message, self._buttons):
                if message.check:
                    await message.check()
                await send_drawn(partial(self._interaction.followup.send, ephemeral=True), drawn, lambda: message.view)
        except (HTTPException, OSError) as error:
            raise Undelivered(str(error)) from None

    async def _open(self, dialog: dialogs.Dialog) -> None:
        if self._interaction.response.is_done():
            await self._reply(ChatMessage(text=_TOO_SLOW, offers=(dialog.offer,), view=dialog.view))
        else:
            custom_id = self._buttons.id_for(dialog.view, dialog.offer, dialog.readers)
            await self._interaction.response.send_modal(dialog.modal(custom_id))

    async def _run(
        self, given: str | CommandFields, table: str = "", prompt: str | None = None, shown: str | None = None
    ) -> None:
        if not await self._dispatcher.run_command(self._who, given, table, prompt, shown):
            await self._return_text()

    async def _run_own(self, line: str, table: str) -> None:
        """Run one of the bot's own commands, for the table that its button was drawn for."""
        self._chat.chosen[self._who.account] = table
        await self._run(line)

    async def _return_text(self) -> None:
        """Show a refused command's text to its writer, since Discord discards what was typed."""
        if self._prose:
            rows = tuple(Row("", each) for each in self._prose)
            await self._reply(ChatMessage(panels=[Panel("What you wrote", rows)]))

    async def _autocomplete(self) -> None:
        name, options = slash.read(self._data)
        option, used = next(each for each in options if each.get("focused")), self._slash_commands.slashes.get(name)
        field, typed, found = option["name"], str(option["value"]), list[str]()
        with suppress(TimeoutError):
            async with asyncio.timeout(LOOK_UP_SECONDS):
                found = await asyncio.to_thread(suggest, self._chat, self._who, used, field, typed)
        await self._interaction.response.autocomplete([app_commands.Choice(name=each, value=each) for each in found])

    # What is asked. These run in a thread.

    def _slash(self) -> _Meaning:
        name, options = slash.read(self._data)
        if name == slash.FREE_TEXT:
            line = options[0]["value"]
            self._prose = [line] * (":" in line)
            return partial(self._run, line)
        if (used := self._slash_commands.slashes.get(name)) is None:
            raise Refused("That command is out of date. Reload Discord, and try again.")
        values = {field.name: each["value"] for each in options if (field := used.field(each["name"]))}
        self._prose = _prose(used.command, values)
        view = self._chat.view(self._who) if used.game else None
        if view and view.game.name != used.game:
            under = slash.FREE_TEXT if view.game.name in self._slash_commands.left_out else view.game.name
            raise Refused(f"This table plays {view.game.title}. Its commands are under /{under}.")
        verb = verb_of(used.command)
        if any(each.required and each.name not in values for each in fields_of(used.command)):
            offer = Offer(verb.capitalize(), verb, self._mentions.in_names(self._who, used.command, values))
            if dialog := dialogs.dialog_for(self._chat.seat(self._who), offer):
                return dialog
        return partial(self._run, CommandFields(verb, values), view.name if view else "")

    def _press(self) -> _Meaning:
        custom_id, is_dialog = self._data["custom_id"], self._interaction.type is InteractionType.modal_submit
        self._prose = dialogs.written(self._data) if is_dialog else []
        account = self._who.account
        table = buttons.table_of(custom_id, self._chat.access.tables_of(account))
        if table is None or (view := self._chat.seat_at(account, table)) is None:
            raise self._chat.no_seat()
        if line := buttons.answer_in(custom_id):
            return partial(self._run_own, line, table)
        if (found := self._buttons.find(view, custom_id)) is None:
            lead = "" if view.awaited else "Nothing is awaited from you just now."
            text = lead if custom_id.startswith(buttons.MOVE) else _MOVED_ON
            return ChatMessage(text=text, prompts=view.awaited or view.own_prompts, view=view)
        offer, prompt = found
        if not is_dialog and (dialog := dialogs.dialog_for(view, offer)):
            return dialog
        values = dialogs.filled(view, offer, self._data) if is_dialog else offer.values
        typed = CommandFields(offer.verb, values)
        if is_dialog and (rest := dialogs.left_over(view, offer)):
            self._prose = []  # The buttons hold it.
            more = Offer(f"Add {listed(rest, 'or')}", offer.verb, values, rest)
            offers, readers = (more, Offer("Send it as it is", offer.verb, values)), view.readers_of(typed)
            text = f"That is not sent yet: there are more choices. It will be read by {readers.text}."
            return ChatMessage(text=text, offers=offers, readers=readers, view=view)
        self._prose = _prose(view.grammar.command(offer.verb), values)
        return partial(self._run, typed, table, prompt, buttons.shown(custom_id, view, typed))
