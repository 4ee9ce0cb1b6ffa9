"""Balance, from a draft by jdrakeh: Dharma buys success, and Karma buys trouble."""

from importlib.resources import files

from diceless.games.balance import events
from diceless.games.balance.character_files import load_character, save_character, save_npc
from diceless.games.balance.commands import characters, conflicts, growth, narration, outcomes
from diceless.games.balance.rules.automatic import deal_missing_pools
from diceless.games.balance.state import State, engaged, with_sheet
from diceless.games.balance.views import cards, sheets
from diceless.games.balance.views.editables import editables
from diceless.games.balance.views.picture import picture, sheet_picture
from diceless.games.balance.views.prompts import prompts
from diceless.kit.commands import Command, declared
from diceless.kit.display import Offer
from diceless.kit.events import Event
from diceless.kit.game import TABLE_TOOLS, Game, HouseRule
from diceless.kit.text.files import ready_characters

HOUSE_RULES = (
    HouseRule(
        "start",
        "The Dharma that a new player starts with. Less of it brings trouble sooner",
        "10",
        {"8": "tense action", "10": "standard", "15": "soap opera", "20": "relaxed talk"},
        range(1, 101),
        featured=True,
    ),
    HouseRule(
        "order",
        "Who may burn first",
        "story",
        {"story": "whoever the story calls on", "table": "in turn, round the table"},
        featured=True,
    ),
    HouseRule(
        "narrate-at",
        "The burn that buys the whole narration",
        "5",
        {"5": "as the author's rule says", "4": "as the author's example plays it"},
    ),
    HouseRule(
        "grow-every",
        "Remind the Referee to award Dharma after this many evenings",
        "off",
        {"off": "no reminder", "1": "every evening", "3": "every third evening", "5": "every fifth evening"},
        range(1, 101),
    ),
)

GAME: Game[State] = Game(
    name="balance",
    title="Balance",
    summary="Spend points to succeed, and earn them back by choosing when to fail: no scores, and a minute to learn.",
    gm_title="Referee",
    files=files(__name__) / "content",
    web=files(__name__) / "web",
    commands=declared(Command, characters, conflicts, outcomes, narration, growth),
    events=declared(Event, events),
    house_rules=HOUSE_RULES,
    first_state=State(),
    sheet=sheets.sheet,
    board=cards.board,
    prompts=prompts,
    picture=picture,
    sheet_picture=sheet_picture,
    editables=editables,
    gm_tools=(Offer("Add an NPC", "npc"), *TABLE_TOOLS),
    orders=(
        Offer("Pass", "pass", detail="keep your points"),
        *(
            Offer(label, "burn", {"points": 1, "pool": pool, "and_waive": True}, ("points", "text", "and_waive"), why)
            for label, pool, why in (("Burn Dharma", "dharma", "to succeed"), ("Burn Karma", "karma", "to fail"))
        ),
        Offer("Leave it to the Referee", "waive", detail="the facts or narration that you bought"),
        Offer("It is a success", "resolve", {"outcome": "success"}, detail="when nobody burns"),
        Offer("It is a failure", "resolve", {"outcome": "failure"}, detail="when nobody burns"),
    ),
    steps=("award", "evening"),
    posted=narration.posted,
    engaged=engaged,
    with_sheet=with_sheet,
    ready=lambda _: ready_characters(__name__),
    about_ready=lambda file: file.get("description", ""),
    save_character=save_character,
    load_character=load_character,
    save_npc=save_npc,
    automatic=deal_missing_pools,
)
