"""The `help` command."""

from typing import Annotated

from diceless.kit.commands import Subject, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.people import PUBLIC
from diceless.language.reference import details, overview
from diceless.language.spelling import usage
from diceless.service.desk import Desk, DeskCommand
from diceless.table.ruling import may_give


def _verbs(desk: Desk, _: Context) -> list[str]:
    return list(desk.grammar.commands)


class Help(DeskCommand, frozen=True, kw_only=True, tag="help"):
    """List the commands that you can use, or explain one."""

    role = "anyone"
    reads = True
    aliases = ("?",)
    examples = ("help", "help whisper")
    command: Annotated[str, Subject(help="The command to explain", shown="VERB", choices=_verbs)] = ""

    def decide(self, state: Desk, at: Context) -> Decision:
        if self.command:
            command = state.grammar.command(self.command)
            yield Reply(data={"verb": verb_of(command), "usage": usage(command)}, panels=(details(command),))
            return
        groups = {
            title: [each for each in commands if at.me.id == PUBLIC or may_give(at.me, each)]
            for title, commands in state.groups.items()
        }
        verbs = [verb_of(command) for commands in groups.values() for command in commands]
        yield Reply(data={"verbs": verbs}, panels=(overview(groups),))
