"""Answering slash commands, buttons and dialogs. Every answer is for its user's eyes only, and begins at once."""

from typing import Any, cast

from discord import HTTPException, Interaction, InteractionType, Thread, app_commands

from diceless.fronts.chat.dispatcher import Dispatcher
from diceless.fronts.chat.transport import ChatMessage, Speaker, Undelivered
from diceless.fronts.discord import buttons, dialogs, slash
from diceless.fronts.discord.rendering import draw
from diceless.fronts.discord.suggestions import suggest
from diceless.kit.commands import Command, fields_of, verb_of
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.errors import DicelessError, Refused
from diceless.kit.text.names import listed
from diceless.service.read.views import View
from diceless.service.results import CommandFields

_CANNOT_WRITE = "I cannot write in this channel. Give me View Channel and Send Messages here, and try again."
_MOVED_ON = "The table has moved on since that was offered, so nothing was done."


def _prose(command: type[Command[Any]], values: dict[str, Any]) -> list[str]:
    return [str(values[each.name]) for each in fields_of(command) if each.place.long and values.get(each.name)]


class InteractionHandler:
    """Answers one slash command, autocomplete request, button press or dialog."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        slash_commands: slash.SlashCommands,
        offered: buttons.Buttons,
        interaction: Interaction,
    ) -> None:
        self._dispatcher, self._chat, self._slash_commands, self._buttons = (
            dispatcher,
            dispatcher.chat,
            slash_commands,
            offered,
        )
        self._interaction, self._data = interaction, cast(dict[str, Any], interaction.data)
        self._answered = False
        network = dispatcher.chat.transport.network
        self._who = Speaker(
            account=f"{network}user:{interaction.user.id}",
            name=interaction.user.display_name,
            reply=self._reply,
            moderates=self._moderates,
            place=f"{network}channel:{interaction.channel_id}" if interaction.guild_id else "",
            place_name=getattr(interaction.channel, "name", None) or "",
        )

    async def answer(self) -> None:
        try:
            match self._interaction.type:
                case InteractionType.autocomplete:
                    await self._autocomplete()
                case InteractionType.application_command:
                    await self._slash()
                case InteractionType.component | InteractionType.modal_submit:
                    await self._press()
        except DicelessError as why:
            await self._reply(ChatMessage(text=str(why)))

    async def _moderates(self) -> bool:
        return self._interaction.permissions.manage_channels

    async def _acknowledge(self) -> None:
        """Tell Discord that an answer is coming. It waits 3 seconds for this, and then 15 minutes for the answer."""
        if not self._interaction.response.is_done():
            await self._interaction.response.defer(ephemeral=True, thinking=True)

    async def _reply(self, message: ChatMessage) -> None:
        try:
            await self._acknowledge()
            for drawn in draw(message, self._buttons):
                message.check()
                await self._interaction.followup.send(**drawn, ephemeral=True)
                self._answered = True
        except (HTTPException, OSError) as error:
            raise Undelivered(str(error)) from None

    async def _run(
        self,
        given: str | CommandFields,
        prose: list[str],
        view: View | None,
        prompt: str | None = None,
        shown: str | None = None,
    ) -> None:
        await self._acknowledge()
        accepted = await self._dispatcher.handle_command(self._who, given, view, prompt, shown)
        if not self._answered:
            await self._reply(ChatMessage(text=_CANNOT_WRITE))
        if not accepted:
            await self._return_text(prose)

    async def _run_offer(self, view: View, verb: str, values: dict[str, Any], prompt: str | None) -> None:
        typed, custom_id = CommandFields(verb, values), self._data["custom_id"]
        await self._run(
            typed, _prose(view.grammar.command(verb), values), view, prompt, buttons.shown(custom_id, view, typed)
        )

    async def _return_text(self, prose: list[str]) -> None:
        """Show a refused command's text to its writer, since Discord discards what was typed."""
        if prose:
            await self._reply(ChatMessage(panels=[Panel("What you wrote", tuple(Row("", each) for each in prose))]))

    async def _autocomplete(self) -> None:
        name, options = slash.read(self._data)
        option = next(each for each in options if each.get("focused"))
        found = suggest(
            self._chat, self._who, self._slash_commands.slashes.get(name), option["name"], str(option["value"])
        )
        await self._interaction.response.autocomplete([app_commands.Choice(name=each, value=each) for each in found])

    async def _slash(self) -> None:
        name, options = slash.read(self._data)
        if name == slash.FREE_TEXT:
            await self._run(options[0]["value"], [options[0]["value"]] * (":" in options[0]["value"]), None)
            return
        if (used := self._slash_commands.slashes.get(name)) is None:
            raise Refused("That command is out of date. Reload Discord, and try again.")
        if name in ("start", "host") and self._who.place and not self._may_write():
            raise Refused(_CANNOT_WRITE)
        values = {field.name: each["value"] for each in options if (field := used.field(each["name"]))}
        view = self._chat.view(self._who) if used.game else None
        if view and view.game.name != used.game:
            under = slash.FREE_TEXT if view.game.name in self._slash_commands.left_out else view.game.name
            raise Refused(f"This table plays {view.game.title}. Its commands are under /{under}.")
        verb = verb_of(used.command)
        if any(each.required and each.name not in values for each in fields_of(used.command)):
            view, offer = self._chat.seat(self._who), Offer(verb.capitalize(), verb, values)
            await self._ask(view, offer)
        else:
            await self._run(CommandFields(verb, values), _prose(used.command, values), view)

    def _may_write(self) -> bool:
        may = self._interaction.app_permissions
        in_thread = isinstance(self._interaction.channel, Thread)
        return may.view_channel and (may.send_messages_in_threads if in_thread else may.send_messages)

    async def _ask(self, view: View, offer: Offer) -> bool:
        """Open a dialog for the fields that an offer leaves open, and say whether there were any."""
        readers = view.readers_of(CommandFields(offer.verb, offer.values))
        named = readers if dialogs.names_readers(view, offer) else None
        if modal := dialogs.dialog(view, offer, self._buttons.id_for(view, offer, named), readers):
            await self._interaction.response.send_modal(modal)
        return modal is not None

    async def _press(self) -> None:
        custom_id, is_dialog = self._data["custom_id"], self._interaction.type is InteractionType.modal_submit
        if (view := buttons.table_of(custom_id, self._chat.seats(self._who.account))) is None:
            raise self._chat.no_seat()
        if answer := buttons.answer_in(custom_id):
            self._chat.chosen[self._who.account] = view.name
            await self._run(answer, [], None)
            return
        if (found := self._buttons.find(view, custom_id)) is None:
            lead = "" if view.awaited else "Nothing is awaited from you just now."
            text = lead if custom_id.startswith(buttons.MOVE) else _MOVED_ON
            await self._reply(ChatMessage(text=text, prompts=view.awaited or view.own_prompts, view=view))
            await self._return_text(dialogs.written(self._data) if is_dialog else [])
            return
        offer, prompt = found
        if is_dialog:
            values = dialogs.filled(view, offer, self._data)
            if rest := dialogs.left_over(view, offer):
                more = Offer(f"Add {listed(rest, 'or')}", offer.verb, values, rest)
                offers = (more, Offer("Send it as it is", offer.verb, values))
                readers = view.readers_of(CommandFields(offer.verb, values))
                text = f"That is not sent yet: there are more choices. It will be read by {readers.text}."
                await self._reply(ChatMessage(text=text, offers=offers, readers=readers, view=view))
            else:
                await self._run_offer(view, offer.verb, values, prompt)
        elif not await self._ask(view, offer):
            await self._run_offer(view, offer.verb, offer.values, prompt)
