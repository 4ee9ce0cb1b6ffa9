"""Help for players, and the command reference of the docs."""

from collections.abc import Iterable, Mapping
from typing import Any

from diceless.kit.commands import Command, fields_of, help_of, verb_of
from diceless.kit.display import Panel, Row, Section
from diceless.kit.text.names import titled
from diceless.language.spelling import placeholder, usage

_WHO = {"gm": "GM", "player": "Players", "anyone": "Anyone"}

Groups = Mapping[str, Iterable[type[Command[Any]]]]


def summary(command: type[Command[Any]]) -> str:
    return help_of(command).split("\n")[0]


def overview(groups: Groups) -> Panel:
    rows = [Row(title, ", ".join(map(verb_of, commands))) for title, commands in groups.items() if commands]
    return Panel("Commands", (*rows, Row("", "“help VERB” explains one. “waiting” shows what to do next.")))


def details(command: type[Command[Any]], gm_title: str = "GM") -> Panel:
    gms = f"for the {gm_title}"
    fields = [
        Row(field.keyword or placeholder(field), titled(field.place.help, gm_title), gms * field.place.gm_only)
        for field in fields_of(command)
    ]
    parts: list[Row | Section] = [Row("", titled(" ".join(help_of(command).split()), gm_title))]
    if fields:
        parts.append(Section("Parts", tuple(fields)))
    parts.append(Section("Examples", tuple(Row("", example) for example in command.examples)))
    return Panel(usage(command), tuple(parts), gms * (command.role == "gm"))


def markdown(groups: Groups) -> str:
    """Give a table of commands for each group."""
    lines = []
    for title, commands in groups.items():
        lines += [f"## {title}", "", "| Command | Who | What it does | Example |", "|---|---|---|---|"]
        for command in commands:
            cells = (f"`{usage(command)}`", _WHO[command.role], help_of(command), f"`{command.examples[0]}`")
            lines.append("| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |")
        lines.append("")
    return "\n".join(lines)
