"""Who is awaited, for what, and what the GM can do about it."""

from typing import Annotated, Any

import msgspec

from diceless.kit.commands import Command, Number, Subject, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp, Reply
from diceless.kit.display import Offer, Panel, Prompt, Row
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.table.clocks import due_text
from diceless.table.commands.posts import InPublic, InScene, scene_of_post
from diceless.table.commands.questions import Decline
from diceless.table.deciding import TableCommand
from diceless.table.prompts import awaited, prompts_for
from diceless.table.table import Table


def command_of(table: Table, offer: Offer) -> Command[Any]:
    """Give the command that a prompt's complete offer stands for."""
    kinds: tuple[type[Command[Any]], ...] = (Decline, *table.game.commands)
    kind = next(each for each in kinds if verb_of(each) == offer.verb)
    command: Command[Any] = msgspec.convert(offer.values, kind)
    return command


def skip(table: Table, prompt: Prompt, offer: Offer, why: str) -> Decision:
    yield Message(
        Audience(scene=prompt.scene), f"{why}, so play moves on without {table.setup.seats[prompt.seat].name}."
    )
    yield FollowUp(command_of(table, offer), prompt.seat)


def _late(table: Table, ctx: Context) -> list[str]:
    return list(dict.fromkeys(ctx.seats[prompt.seat].name for prompt in awaited(table) if prompt.seat != ctx.me.id))


def _waiting_on(table: Table, ctx: Context, name: str) -> list[Prompt]:
    seat = ctx.seat(name) if name else None
    prompts = [each for each in awaited(table) if (each.seat == seat.id if seat else each.seat != ctx.me.id)]
    if not prompts:
        raise Refused(f"Nothing waits on {seat.name if seat else 'a player'}.", typed="“waiting” shows who is awaited.")
    return prompts


class Waiting(TableCommand, frozen=True, kw_only=True, tag="waiting"):
    """Show who is awaited, for what, and until when."""

    label = "Who is awaited"
    role = "anyone"
    reads = True
    examples = ("waiting",)

    def decide(self, state: Table, ctx: Context) -> Decision:
        prompts = prompts_for(state, ctx)
        needed = [prompt for prompt in prompts if not prompt.optional]
        rows = tuple(Row(ctx.seats[each.seat].name, each.text, due_text(state, ctx, each)) for each in needed)
        data = [{"seat": ctx.seats[each.seat].name, "for": each.text, "conflict": each.conflict} for each in needed]
        offers = tuple(offer for prompt in prompts if prompt.seat == ctx.me.id for offer in prompt.offers)
        yield Reply(
            "", {"waiting": data}, (Panel("Awaited", rows or (Row("", "Nobody: the story is open."),)),), offers
        )


class Nudge(TableCommand, frozen=True, kw_only=True, tag="nudge"):
    """Remind a player, in private, that play waits for them; by default, all who are awaited."""

    label = "Nudge a player"
    role = "gm"
    examples = ("nudge", "nudge bo")
    name: Annotated[str, Subject(help="The player", shown="SEAT", choices=_late)] = ""

    def decide(self, state: Table, ctx: Context) -> Decision:
        for prompt in _waiting_on(state, ctx, self.name):
            news = f"The GM nudges {ctx.seats[prompt.seat].name}: {prompt.text}"
            yield Message(Audience((ctx.me.id,)), news)
            if prompt.seat != ctx.me.id:
                yield Message(Audience((prompt.seat,)), news, "whisper", reminds=prompt.key)  # A whisper is a notice.


class Skip(TableCommand, frozen=True, kw_only=True, tag="skip"):
    """Move on without an awaited player, in a way that spends no point of theirs.

    Without a conflict's number, a question that you have asked them is skipped first.
    """

    label = "Skip a player"
    role = "gm"
    examples = ("skip bo", "skip bo #2")
    name: Annotated[str, Subject(help="The player", shown="SEAT", choices=_late)] = ""
    conflict: Number = None
    scene: InScene = ""
    in_public: InPublic = False

    def decide(self, state: Table, ctx: Context) -> Decision:
        prompts = [each for each in _waiting_on(state, ctx, self.name) if self.conflict in (None, each.conflict)]
        scene = scene_of_post(ctx, self.scene, self.in_public)
        if self.scene or self.in_public:
            prompts = [each for each in prompts if each.scene == scene]
        if len({prompt.seat for prompt in prompts}) == 1 and (asked := [each for each in prompts if each.is_question]):
            prompts = [next((each for each in asked if each.scene == scene), asked[0])]
        if len({(prompt.seat, prompt.conflict) for prompt in prompts}) != 1:
            raise Refused(
                clicked="Choose whom to skip, and in which conflict.",
                typed="Say whom to skip, and in which conflict, as in “skip bo #2”. “waiting” lists them.",
            )
        if prompts[0].skip is None:
            raise Refused(
                "That cannot be skipped.",
                clicked="Act for them, or call the conflict off.",
                typed="Act for them with “as NAME”, or cancel the conflict.",
            )
        yield from skip(state, prompts[0], prompts[0].skip, "The GM skips a turn")
