"""Changing one of a prepared scene's further steps, for a GM who never types a command."""

from contextlib import suppress
from typing import Annotated, Any

from msgspec.structs import asdict, replace

from diceless.kit.commands import Command, Flag, Keyword, Text, fields_of, label_of, npc_names, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater, Reply, Rewording
from diceless.kit.editables import Editable
from diceless.kit.errors import Refused
from diceless.kit.events import GM
from diceless.kit.text.names import counted
from diceless.kit.words import Words
from diceless.language.spelling import is_given, spell
from diceless.service.adventures.preparing import ONCE_STARTED, Existing, by_title, scene_named
from diceless.service.adventures.steps import check_steps, lines_of, with_present_names
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.setup_events import ScenePrepared

_BLANK: dict[str, Any] = {"actor": "", "value": None, "text": ""}


def _parts(command: Command[Any]) -> dict[str, str]:
    """Give the fields of `EditStep` that apply to a step, each with the step's own field."""
    parts = {}
    for field in fields_of(type(command)):
        if isinstance(field.place, Text):
            parts["text"] = field.name
        elif field.keyword == "as" and not getattr(command, "voicing", ""):
            parts["actor"] = field.name
        elif is_given(getattr(command, field.name)) and field.kind == "number" and field.keyword != "#":
            parts.setdefault("value", field.name)
    return parts


def _command(state: ServiceState, ctx: Context, line: str) -> Command[Any]:
    """Read a step, or refuse if it is a sample's for a player."""
    check_steps(line, state.grammar, state.table.game)
    return with_present_names(state.grammar.parse(line), ctx.known())


def editable_steps(state: ServiceState, ctx: Context, title: str) -> list[Editable]:
    """Give those of a scene's steps that have something to change."""
    found, scene = [], by_title(state, ctx).get(title)
    for number, line in enumerate(lines_of(scene.steps.text if scene else ""), 1):
        with suppress(Refused):
            command = _command(state, ctx, line)
            values = {part: getattr(command, field) for part, field in _parts(command).items()}
            if values.get("actor") == "" and not npc_names(state, ctx):
                del values["actor"]
            if values:
                unused = {part: blank for part, blank in _BLANK.items() if part not in values}
                name = f"{title}, {number}: {label_of(type(command))}"
                clears = {"actor": "narrator"} if command.narrated else {}
                found.append(Editable(name, {"title": title, "step": number, **unused}, values, clear_flags=clears))
    return found


class EditStep(ServiceCommand, frozen=True, kw_only=True, tag="edit-step"):
    """Change or remove one of a prepared scene's further steps. What you leave out stays as it is."""

    role = "gm"
    may_be_secret = True
    label = "Edit a further step"
    examples = ("edit-step The Crypt step 1 by Veiled Abbot: Rise.", "edit-step The Crypt step 2 remove")
    title: Existing
    step: Annotated[int, Keyword(help="Which step, from 1", shown="N")]
    actor: Annotated[str, Keyword(word="by", help="Who speaks or acts", shown="NAME", choices=npc_names)] = ""
    narrator: Annotated[bool, Flag(help="No NPC speaks or acts", unasked=True)] = False
    value: Annotated[int | None, Keyword(help="Its number", shown="N")] = None
    remove: Annotated[bool, Flag(help="Remove it", unasked=True)] = False
    text: Annotated[str, Text(help="Its words, as one paragraph")] = ""

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        was = scene_named(state, ctx, self.title)
        lines = lines_of(was.steps.text)
        if not 0 < self.step <= len(lines):
            raise Refused(f"That scene has {counted(len(lines), 'further step')}, so there is no step {self.step}.")
        lines[self.step - 1 : self.step] = [] if self.remove else [self._changed(state, ctx, lines[self.step - 1])]
        scene = replace(was, steps=ctx.keep("\n".join(lines)))
        is_told = not self.remove and verb_of(type(_command(state, ctx, lines[self.step - 1]))) != "note"
        yield PostedLater(GM, ONCE_STARTED * is_told)
        yield ScenePrepared(scene, state.table.setup.prepared.scenes.index(was))
        yield Rewording(Words(was.steps.id, ""))
        yield Reply(f"Step {self.step} of “{was.title.text}” is {'removed' if self.remove else 'changed'}.")

    def _changed(self, state: ServiceState, ctx: Context, line: str) -> str:
        parts = _parts(command := _command(state, ctx, line))
        given = {"actor": self.actor, "value": self.value, "text": " ".join(self.text.split())}
        given = {part: value for part, value in given.items() if is_given(value)}
        if self.narrator:
            if not command.narrated:
                raise Refused("That step needs an NPC.")
            given["actor"] = ""
        if not given:
            raise Refused("Nothing has been changed.", typed="Give new words after a colon, or another part.")
        if given.keys() - parts.keys():
            raise Refused("That step has no such part.", typed="“edit-prepared” replaces the steps.")
        line = spell(type(command), asdict(command) | {parts[part]: value for part, value in given.items()})
        _command(state, ctx, line)
        return line
