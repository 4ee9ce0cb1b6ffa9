"""Adding, changing and removing a prepared scene's further steps, one at a time."""

from typing import Annotated

from msgspec.structs import replace

from diceless.kit.commands import Flag, Keyword, Text, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater, Reply, Rewording
from diceless.kit.errors import Refused
from diceless.kit.events import GM
from diceless.kit.text.names import counted
from diceless.kit.text.sanitising import with_plain_breaks
from diceless.kit.words import Words
from diceless.service.adventures.preparing import ONCE_STARTED, Existing, scene_named
from diceless.service.adventures.steps import check_actor, check_count, check_steps, lines_of, text_of
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.setup_events import ScenePrepared


class EditStep(ServiceCommand, frozen=True, kw_only=True, tag="edit-step"):
    """Add a further step to a prepared scene, or replace or remove one."""

    role = "gm"
    may_be_secret = True
    label = "Edit a further step"
    examples = (
        "edit-step The Crypt: say as Veiled Abbot: Kneel.",
        "edit-step The Crypt step 1: say as Veiled Abbot: Rise.",
        "edit-step The Crypt step 2 remove",
    )
    title: Existing
    step: Annotated[int | None, Keyword(help="Which step, from 1, if not a new one", shown="N")] = None
    was: Annotated[str, Keyword(help="Refuse unless that step starts so", shown="COMMAND", unasked=True)] = ""
    remove: Annotated[bool, Flag(help="Remove it")] = False
    command: Annotated[str, Text(help="A command, as you would type it")] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        before = scene_named(state, ctx, self.title)
        lines, line = lines_of(before.steps.text), self.command.strip()
        if self.remove == bool(line) or (self.remove and self.step is None):
            raise Refused("Give a command, or choose a step to remove.")
        if self.step is not None and not 0 < self.step <= len(lines):
            raise Refused(f"That scene has {counted(len(lines), 'further step')}, so there is no step {self.step}.")
        place = len(lines) if self.step is None else self.step - 1
        if self.was and not with_plain_breaks("".join(lines[place : place + 1])).startswith(self.was):
            raise Refused("That scene's steps have changed meanwhile. Open Prepared scenes again.")
        if line:
            check_steps(text_of([line]), state.grammar, state.table.game)
            check_actor(command := state.grammar.parse(line), ctx)
            yield PostedLater(GM, ONCE_STARTED * (verb_of(type(command)) != "note"))
        lines[place : place + 1] = [line] if line else []
        check_count(lines)
        scene = replace(before, steps=ctx.keep(text_of(lines)))
        yield ScenePrepared(scene, state.table.setup.prepared.scenes.index(before))
        if before.steps:
            yield Rewording(Words(before.steps.id, ""))
        yield Reply(f"Step {place + 1} of “{before.title.text}” is {'removed' if self.remove else 'saved'}.")
