"""Balance's conflicts as Evennia commands. It is copied into an Evennia game folder, and runs there."""

from evennia import CmdSet, Command, DefaultAccount, create_object

OTHER = {"dharma": "karma", "karma": "dharma"}


class Move(Command):
    key = "conflict"
    aliases = ("burn", "narrate")

    def func(self):
        room, player = self.caller.location, self.caller
        pool, _, text = self.args.strip().partition(":")
        if self.cmdstring == "conflict":
            room.db.conflict = {"stakes": text}
        elif self.cmdstring == "burn":
            pools = dict(player.db.pools)
            player.db.pools = {pool: pools[pool] - 2, OTHER[pool]: pools[OTHER[pool]] + 2}
            room.db.conflict = {"stakes": room.db.conflict["stakes"], "pool": pool, "facts": [text]}
        else:
            room.db.conflict = None
        room.msg_contents(f"@@ {player.key} {self.cmdstring}{text}")


class Moves(CmdSet):
    def at_cmdset_creation(self):
        self.add(Move)


def seat_everyone(tables, seats):
    for table in range(tables):
        room = create_object("typeclasses.rooms.Room", key=f"table{table}")
        for seat in seats:
            account, errors = DefaultAccount.create(username=f"{seat}x{table}", password="benchmark-only")
            assert not errors, errors
            character = account.characters.all()[0]
            character.location = character.home = character.db.prelogout_location = room
            character.db.pools = {"dharma": 10, "karma": 0}
            character.cmdset.add(Moves, persistent=True)
