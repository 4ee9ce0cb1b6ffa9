"""Play a face-off of an installed Wager on simcord, and print what the channel saw."""

import asyncio
import sys

from tests.fronts.chat.guild import Guild, press, said, text_of


async def play(db):
    async with Guild(db) as guild:
        gm, ann = guild.gm, guild.ann
        await guild.slash(gm, "start", game="wager", sample=True)
        for player in (ann, guild.bo):
            await guild.slash(player, "join")
        await guild.slash(gm, "next")
        asked = await press(ann, await guild.make_move(ann), "Stake")
        assert "Ida stakes 7" in said(await ann.submit_modal(asked, {"points": "7"}))
        await guild.slash(guild.bo, "wager stake", points=3)
        assert "stakes 7" not in text_of(*guild.seen_by(gm))
        await guild.slash(gm, "wager-gm showdown")
        return text_of(*guild.seen_by(guild.onlooker))


if __name__ == "__main__":
    sys.stdout.buffer.write(asyncio.run(play(sys.argv[1])).encode())
