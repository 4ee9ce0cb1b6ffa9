"""Where a table may be opened: in a server that the bot's owner is in or has named, and where it can write."""

from collections.abc import Collection
from contextlib import suppress

import discord

from diceless.fronts.discord.deliveries import LOCKED, NO_ACCESS, NO_PERMISSION, cannot_post
from diceless.kit.errors import Refused

ANY = "any"


def write_obstacle(channel: object, may: discord.Permissions) -> str:
    if not may.view_channel:
        return NO_ACCESS
    if not isinstance(channel, discord.Thread):
        return "" if may.send_messages else NO_PERMISSION
    if channel.locked and not may.manage_threads:
        return LOCKED
    return "" if may.send_messages_in_threads else NO_PERMISSION


async def vet_channel(interaction: discord.Interaction, allowed: Collection[str], verb: str) -> None:
    """Refuse `start` or `host` where it may not be given. `host` needs a GM's code, so it is welcome in any server."""
    server = str(interaction.guild_id)
    if verb == "start" and not {ANY, server} & set(allowed) and not await _has_an_owner(interaction):
        raise Refused(
            "This bot opens tables only in servers that its owner is in. "
            f"Its owner can join this one, or start the bot with --server {server}."
        )
    channel = interaction.channel
    if obstacle := write_obstacle(channel, interaction.app_permissions):
        raise Refused(cannot_post(obstacle))
    if isinstance(channel, discord.Thread) and channel.is_private():  # No permission says who is a member of one.
        try:
            await interaction.client.fetch_channel(channel.id)
        except discord.Forbidden:
            raise Refused(cannot_post(NO_ACCESS)) from None


async def _has_an_owner(interaction: discord.Interaction) -> bool:
    """Is the application's owner, or one of its team, in the server? Asking about one member needs no intent."""
    application, guild = interaction.client.application, interaction.guild
    assert application and guild
    owners = [application.owner.id]
    if application.team:
        accepted = discord.TeamMembershipState.accepted
        owners = [each.id for each in application.team.members if each.membership_state is accepted]
    if interaction.user.id in owners:
        return True
    for owner in owners:
        with suppress(discord.NotFound, discord.Forbidden):
            await guild.fetch_member(owner)
            return True
    return False
