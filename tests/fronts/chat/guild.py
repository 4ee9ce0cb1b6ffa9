"""The Discord bot in simcord's stand-in for Discord, where every message is checked against the documented limits."""

import re
from contextlib import AsyncExitStack

import discord
import simcord
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from diceless.fronts.discord.bot import PERMISSIONS, DiscordBot
from diceless.game_checks import working_games
from diceless.service.accounts.access import Access
from diceless.service.live import Live
from tests.fronts.chat.discord_rules import Rules, check_dialog, check_message
from tests.fronts.chat.people import until
from tests.support import Sitting


def answers(result):
    messages = [each for each in (result.response, *result.followups) if each]
    return list({each.id: each for each in messages}.values())


def text_of(*messages):
    embeds = [embed for message in messages for embed in message.embeds]
    texts = [message.content for message in messages] + [f"{each.title}\n{each.description}" for each in embeds]
    return "\n".join(texts + [f"{field.name}\n{field.value}" for each in embeds for field in each.fields])


def said(result):
    """Give the answer to an interaction, which must be for its user alone."""
    assert answers(result)
    assert all(each.ephemeral for each in answers(result))
    return text_of(*answers(result))


def buttons_of(result):
    """Give the message that holds each button of an answer, by its label."""
    return {
        each["label"]: message
        for message in answers(result)
        for row in message.components
        for each in row["components"]
    }


async def press(member, result, start):
    label = next((each for each in buttons_of(result) if each.startswith(start)), None)
    assert label, (start, list(buttons_of(result)), said(result))
    return await member.click(buttons_of(result)[label], label=label)


class Guild(AsyncExitStack):
    """A server with one channel and four members. The GM owns the bot, which has what its invitation asks for."""

    def __init__(self, db, hears_talk=False, servers=()):
        super().__init__()
        self._db, self._hears_talk, self._servers, self.links = db, hears_talk, servers, []

    async def __aenter__(self):
        await super().__aenter__()
        self.table = Sitting(None, db=self._db, name="temple")
        self.table.service.games = working_games()
        self.access = Access(self.table.service)
        self.callback(self.table.service.close)
        self._live = await self.enter_async_context(Live(self.table.service))
        self.env = simcord.Env(self._new_bot())
        self.rules = Rules()
        self.enter_context(self.rules.applied())
        self.rules.owner = self.env.create_user("gm")
        await self.env.start()
        self.callback(self.env.raise_errors)
        self.push_async_callback(self.env.shutdown)
        self.callback(self._check_requests)
        self.guild = self.env.create_guild()
        self.channel = self.guild.create_text_channel("temple")
        users = (self.rules.owner, *map(self.env.create_user, ("ann", "bo", "onlooker")))
        self.gm, self.ann, self.bo, self.onlooker = map(self.guild.add_member, users)
        role = next(each for each in self.env.backend.get_guild(self.guild.id).roles.values() if each.managed)
        self.env.backend.edit_role(self.guild.id, role.id, {"permissions": PERMISSIONS.value})
        await self._start_relay()
        self.push_async_callback(self.stop_relay)
        return self

    def forbid(self, *permissions):
        """Deny the bot just these in the channel."""
        denied = discord.Permissions(**dict.fromkeys(permissions, True)).value
        self.env.backend.set_overwrite(self.channel.id, Overwrite(self.bot.user.id, OverwriteType.MEMBER, deny=denied))

    def new_thread(self, kind):
        """Make a thread of the GM's, with nobody else in it."""
        made = self.env.backend.create_thread(self.channel.id, "side", self.gm.id, type=kind.value)
        self.env.backend.add_thread_member(made.id, self.gm.id)
        return next(each for each in self.channel.threads if each.id == made.id)

    def _new_bot(self):
        self.bot = DiscordBot(self._live, self.links.append, self._hears_talk, self._servers)
        return self.bot

    async def _start_relay(self):
        self._relay = AsyncExitStack()
        await self._relay.enter_async_context(self.bot.dispatcher.relay.running())

    async def stop_relay(self):
        await self._relay.aclose()

    async def restart(self):
        await self.stop_relay()
        await self.env.restart_bot(self._new_bot())
        await self._start_relay()

    def _check_requests(self):
        for request in self.env.http_requests:
            if request.method == "POST" and re.search("/messages$|^/webhooks/", request.path):
                check_message(request.json)
            elif request.path.endswith("/callback") and request.json["type"] == 9:
                check_dialog(request.json["data"])

    @property
    def posts(self):
        """The bodies of the messages that the bot and its webhooks have put in the channel."""
        return [body for channel, body, _ in self.rules.posts if channel == self.channel.id]

    def seen_by(self, member):
        return self.channel.history(viewer=member)

    async def slash(self, member, name, /, **options):
        result = await member.slash(self.channel, name, **options)
        await self.settled()
        return result

    async def settled(self):
        """Wait until the channel has been told everything."""

        def told():
            relay = self.bot.dispatcher.relay
            channels = [relay.cursors.channel(each.place) for each in relay.channels.every()]
            return all(each.seen == self.table.service.view(each.table, 0).feed.last for each in channels)

        await until(told)

    async def seated(self, game, *players):
        await self.slash(self.gm, "start", game=game)
        for player in players:
            assert "You sit at temple" in said(await self.slash(player, "join"))

    async def make_move(self, member):
        """Press the button of the newest call, and give the member's own choices."""
        await self.settled()
        call = next(each for each in reversed(self.seen_by(self.onlooker)) if each.components)
        return await member.click(call, label="Make your move")
