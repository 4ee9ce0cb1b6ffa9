"""A small pack and a table on it, so that tuning the shipped pack breaks no test of the rules."""

from tests.support import Sitting

PACK = """
name = "Temple"
attainments = ["Patience", "Candour", "Insight", "Vigour", "Calm"]
attachments = ["Anger", "Spite", "Craving", "Torpor", "Vanity"]
backgrounds = [{ name = "Potter", attainment = "Vigour", attachment = "Craving", gear = "A clay bowl" }]
techniques = [
    { name = "Wait", from = ["Patience", "Calm"], push = 1 },
    { name = "Speak Up", from = ["Candour"], push = 2, order = 1 },
    { name = "See Through", from = ["Insight"], each = 1, per = "target attachments" },
    { name = "Rally", from = ["Vigour"], push = 1, opens = "own quality" },
    { name = "Strike", from = ["Anger"], push = -3, kills = true, line = "swings a club." },
    { name = "Jeer", from = ["Spite"], push = -1, closes = "target attainment" },
    { name = "Clutch", from = ["Craving"], push = -2 },
    { name = "Doze", from = ["Torpor"], push = 0 },
]
opponents = [
    { name = "Imp", nature = "ignorant", qualities = ["Torpor"], rung = 1, strength = "novice", text = "It yawns." },
    { name = "Fiend", nature = "ignorant", qualities = ["Anger", "Craving"], rung = 2, strength = "master" },
]
monks = [
    { name = "Pema", nature = "awake", background = "Potter", qualities = ["Patience", "Candour", "Insight", "Anger"] },
]
"""

MIRA = "create Mira awake background Potter: Patience, Candour, Insight, Anger"
ODO = "create Odo ignorant background Potter: Anger, Spite, Torpor, Candour"
DUEL = "ann> challenge raise against Ogre with Wait: I stand still\n"
PAIR = "ann> challenge raise against Ogre beside Odo with Wait: we stand still\nbo> agree\n"
ATTACK = "ann> challenge lower against Sage with Strike: I lose my temper\n"


class DharmaTable(Sitting):
    """Mira and Odo hold five qualities each, the Ogre three, the Sage two and the Door one."""

    def __init__(self, with_cast=True, **options):
        super().__init__("dharma", pack=PACK, **options)
        if with_cast:
            self.play(f"""
                ann> {MIRA}
                bo> {ODO}
                gm> npc Ogre ignorant: Anger, Spite, Craving
                gm> npc Sage awake: Candour, Calm
                gm> npc Door object: Torpor
            """)

    def status(self, *keys, of=""):
        return _picked(self.play(f"gm> status {of}").data, keys)

    def sheet(self, name, *keys):
        return _picked(self.play(f"gm> sheet {name}").data, keys)

    def offers(self, seat):
        return {offer.label: offer for prompt in self.view(seat).prompts for offer in prompt.offers}


def _picked(data, keys):
    return data[keys[0]] if len(keys) == 1 else tuple(data[key] for key in keys)


def cards_of(combat):
    return [card for each in combat.hand.qualities for card in each.cards]
