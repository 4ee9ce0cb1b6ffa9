"""Drawing a message as Discord messages, each within the limits. Only awaited or mentioned players are pinged."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from discord import AllowedMentions, ButtonStyle, Embed, Object, ui

from diceless.fronts.chat.transport import ChatMessage
from diceless.fronts.discord import limits, posts
from diceless.fronts.discord.buttons import Buttons, answer_id, move_id
from diceless.fronts.discord.posts import GOES_ON, cut, literal
from diceless.kit.display import Grid, Offer, Panel, Prompt, Row, Section, Track
from diceless.kit.images import Shown, described, names_in, shown_in
from diceless.kit.text.links import labelled
from diceless.kit.text.names import clipped
from diceless.kit.text.plain import INDENT, plain, plain_track
from diceless.kit.text.spoilers import covered
from diceless.service.read.views import View
from diceless.service.results import Entry, Readers

Drawn = dict[str, Any]
"""The keyword arguments of one call of discord.py's `send`, and under "pictures" any that are to be attached.

Under "covered" are the names of those that are in spoilers.
"""

NO_PINGS = AllowedMentions.none()

_HEADING = re.compile(r"^(#{1,6}) +(.+)$")
_QUOTED = ">>> "  # To the end of the message, so that no part of a post can pass for the table's own words.
_CUT_SHORT = "… /recap has the rest."


def _hanging(text: str) -> str:
    """Escape text, and quote each line but the first, so that none can pass for an entry. Discord drops an indent."""
    first, *rest = text.splitlines() or [""]
    return "\n".join(
        [literal(first), *(line.strip() and GOES_ON + literal(line.removeprefix(INDENT)) for line in rest)]
    )


def draw(message: ChatMessage, buttons: Buttons) -> list[Drawn]:
    drawn = _texts([f"-# {literal(message.table)}"] if message.table else [])
    for entry in message.entries:
        drawn += post(entry) if entry.by else _texts([_news(entry)])
    drawn += _texts([literal(message.text)])
    drawn += [each for panel in message.panels for each in _panel(panel)]
    if view := message.view:
        drawn += _offers(view, "", message.offers, False, buttons, message.readers) if message.offers else []
        if message.answers:
            answers = [(answer_id(view, command), label) for label, command in message.answers]
            drawn.append({"view": _ButtonRows(answers, awaited=False)})
        for prompt in message.prompts:
            drawn += _offers(view, prompt.text, prompt.offers, not prompt.optional, buttons)
        drawn += _pings(view, message.pings) if message.pings else []
    return _quiet(_joined(drawn))


def _quiet(drawn: list[Drawn]) -> list[Drawn]:
    """Unless a message says otherwise, it pings nobody and shows no preview of a link."""
    return [{"allowed_mentions": NO_PINGS, "suppress_embeds": "embed" not in each} | each for each in drawn]


def _joined(drawn: list[Drawn]) -> list[Drawn]:
    """Let plain text share a message with what follows it."""
    joined: list[Drawn] = []
    for each in drawn:
        if joined and joined[-1].keys() == {"content"} and _QUOTED not in joined[-1]["content"]:
            content = f"{joined[-1]['content']}\n{each.get('content', '')}".strip()
            if len(content) <= limits.CONTENT:
                joined[-1] = each | {"content": content}
                continue
        joined.append(each)
    return joined


def _texts(lines: Iterable[str]) -> list[Drawn]:
    return [{"content": part} for part in cut("\n".join(lines), limits.CONTENT)]


def _news(entry: Entry) -> str:
    return f"### {literal(entry.text)}" if entry.kind == "scene" else _hanging(entry.text)


def post(entry: Entry, named: bool = True, messages: int | None = None) -> list[Drawn]:
    """Draw a post. It is not `named` if the message itself is sent under its speaker's name.

    An edited post is cut short to the `messages` that it has, since none can be put in among later ones.
    """
    head = ""
    if entry.quote:
        speaker = entry.quote.by and f"{literal(entry.quote.by)}: "
        head = f"-# {speaker}{literal(entry.quote.start + entry.quote.mark)}\n"
    if named:
        head += f"**{literal(entry.by)}**" + (f" in {literal(entry.scene)}" if entry.scene else "") + f"\n{_QUOTED}"
    parts = list(posts.parts(entry.body, limits.CONTENT - len(head) - len(_CUT_SHORT)))
    if messages and len(parts) > messages:
        parts[messages - 1 :] = [parts[messages - 1] + _CUT_SHORT]
    hidden = names_in(entry.body) - names_in(covered(entry.body))
    return _quiet(_with_pictures([{"content": head + part} for part in parts], shown_in(entry.body), hidden))


def mention(entry: Entry, accounts: Sequence[str]) -> list[Drawn]:
    """Draw the line that pings those whom a post mentions."""
    lines = [f"-# {literal(entry.by)} mentions {_tags(accounts)}"] if accounts else []
    return _quiet(_pinging(accounts, lines))


def _user(account: str) -> int:
    return int(account.rpartition(":")[2])


def _tags(accounts: Sequence[str]) -> str:
    return " ".join(f"<@{_user(each)}>" for each in accounts)


def _pinging(accounts: Iterable[str], lines: Iterable[str]) -> list[Drawn]:
    mentions = NO_PINGS.merge(AllowedMentions(users=[Object(user) for user in set(map(_user, accounts))]))
    return [each | {"allowed_mentions": mentions} for each in _texts(lines)]


def _panel(panel: Panel) -> list[Drawn]:
    embeds = _embeds(panel.with_values(described))
    return _with_pictures([{"embed": embed} for embed in embeds], shown_in(plain(panel)))


def _with_pictures(drawn: list[Drawn], pictures: Sequence[Shown], hidden: Collection[str] = ()) -> list[Drawn]:
    if drawn and pictures:
        drawn[-1]["covered"] = hidden
        drawn[-1]["pictures"] = list({each.name: each for each in pictures}.values())[: limits.ATTACHMENTS]
    return drawn


def _row(row: Row, in_field: bool = False) -> str:
    if row.markdown:  # Discord has three sizes of heading, and none in an embed's field.
        line, deepest = labelled(row.value), 0 if in_field else 3
        return _HEADING.sub(lambda found: f"**{found[2]}**" if len(found[1]) > deepest else found[0], line)
    text = row.value + (f" ({row.note})" if row.note else "")
    return f"**{literal(row.label)}:** {_hanging(text)}" if row.label else literal(text)


def _embeds(panel: Panel) -> list[Embed]:
    """Rows before the first section go in the description. A section is a field, and so is what follows one."""
    blocks: list[tuple[str, list[str]]] = [("", [literal(panel.subtitle)] if panel.subtitle else [])]
    for part in panel.parts:
        if isinstance(part, Section):
            blocks.append((part.title, [_row(row, in_field=True) for row in part.rows]))
            continue
        if blocks[-1][0]:
            blocks.append(("", []))
        blocks[-1][1].extend(_lines(part))
    title = clipped(literal(panel.title), limits.EMBED_TITLE)
    goes_on = "" if any(isinstance(part, Row) and part.markdown for part in panel.parts) else GOES_ON
    descriptions = list(cut("\n".join(blocks[0][1]), limits.EMBED_DESCRIPTION, goes_on)) or [""]
    embeds = [Embed(title=title, description=each or None) for each in descriptions]
    for heading, lines in blocks[1:]:
        name = clipped(literal(heading), limits.EMBED_TITLE) or "\u200b"
        for value in cut("\n".join(lines), limits.EMBED_FIELD, goes_on):
            if len(embeds[-1].fields) == limits.ITEMS or len(embeds[-1]) + len(name) + len(value) > limits.EMBED:
                embeds.append(Embed(title=title))
            embeds[-1].add_field(name=name, value=value, inline=False)
    return embeds


def _lines(part: Row | Track | Grid) -> list[str]:
    match part:
        case Row():
            return [_row(part)]
        case Track():
            return [f"`{plain_track(part)}`"]
        case Grid():
            return [f"**{literal(' · '.join(part.head))}**", *(literal(" · ".join(row)) for row in part.rows)]


class _ButtonRows(ui.View):
    def __init__(self, buttons: Iterable[tuple[str, str]], awaited: bool) -> None:
        super().__init__(timeout=None)
        style = ButtonStyle.primary if awaited else ButtonStyle.secondary
        for custom_id, label in buttons:
            self.add_item(ui.Button(label=clipped(label, limits.BUTTON_LABEL), custom_id=custom_id, style=style))

    def is_finished(self) -> bool:
        """A press is read from its id, so the library need not keep this. `stop` does nothing in a thread."""
        return True


def _offers(
    view: View, text: str, offers: Sequence[Offer], awaited: bool, buttons: Buttons, readers: Readers | None = None
) -> list[Drawn]:
    details = [f"-# {literal(each.label)}: {_hanging(each.detail)}" for each in offers if each.detail]
    drawn = _texts([_hanging(text), *details])
    labels = list({buttons.id_for(view, each, readers): each.label for each in offers}.items())
    return drawn + [
        {"view": _ButtonRows(labels[at : at + limits.ITEMS], awaited)} for at in range(0, len(labels), limits.ITEMS)
    ]


def _pings(view: View, pings: Sequence[tuple[Prompt, Sequence[str]]]) -> list[Drawn]:
    tracks = [(panel, part) for panel in view.board for part in panel.parts if isinstance(part, Track)]
    lines = [
        f"{literal(panel.title)} " * (len(tracks) > 1) + _lines(track)[0]
        for panel, track in tracks
        if track.value is not None
    ]
    for prompt, accounts in pings:
        lead = _tags(accounts) or f"Waiting for {literal(view.seat_name(prompt.seat))}:"
        due = view.due(prompt)
        lines.append(f"{lead} {_hanging(prompt.text)}" + (f" Time is up <t:{int(due)}:R>." if due else ""))
    awaited = [account for _, accounts in pings for account in accounts]
    drawn = _pinging(awaited, lines)
    if awaited:
        drawn[-1]["view"] = _ButtonRows([(move_id(view), "Make your move")], awaited=True)
    return drawn
