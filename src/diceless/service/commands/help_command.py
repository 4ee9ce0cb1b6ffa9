"""The `help` command."""

from typing import Annotated

from diceless.kit.commands import Subject, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.people import PUBLIC
from diceless.language.reference import details, overview
from diceless.language.spelling import usage
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.deciding import may_give


def _verbs(service: ServiceState, _: Context) -> list[str]:
    return list(service.grammar.commands)


class Help(ServiceCommand, frozen=True, kw_only=True, tag="help"):
    """List the commands that you can use, or explain one."""

    role = "anyone"
    reads = True
    aliases = ("?",)
    examples = ("help", "help whisper")
    command: Annotated[str, Subject(help="The command to explain", shown="VERB", choices=_verbs)] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        if self.command:
            command = state.grammar.command(self.command)
            yield Reply(
                data={"verb": verb_of(command), "usage": usage(command)}, panels=(details(command, ctx.gm_title),)
            )
            return
        groups = {
            title: [each for each in commands if ctx.me.id == PUBLIC or may_give(ctx.me, each)]
            for title, commands in state.groups.items()
        }
        verbs = [verb_of(command) for commands in groups.values() for command in commands]
        yield Reply(data={"verbs": verbs}, panels=(overview(groups),))
