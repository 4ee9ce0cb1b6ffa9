"""Each seat's choice of what it gets notices for."""

from typing import Annotated, Literal

from diceless.kit.commands import Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.table.deciding import TableCommand
from diceless.table.setup_events import NoticesChosen
from diceless.table.table import Table


class ChooseNotices(TableCommand, frozen=True, kw_only=True, tag="notices"):
    """Choose when this table sends you a notice: only when you are needed, or also for every story post.

    You are needed when you are awaited, whispered to or mentioned.
    """

    role = "anyone"
    examples = ("notices every-post", "notices when-needed")
    when: Annotated[Literal["when-needed", "every-post"], Subject(help="When to tell you")]

    def decide(self, state: Table, ctx: Context) -> Decision:
        every_post = self.when == "every-post"
        if every_post != (ctx.me.id in state.setup.every_post):
            yield NoticesChosen(ctx.me.id, ctx.now if every_post else None)
        reason = "for every story post, and when" if every_post else "only when"
        yield Reply(f"You now get a notice {reason} you are awaited, whispered to or mentioned.", {"when": self.when})
