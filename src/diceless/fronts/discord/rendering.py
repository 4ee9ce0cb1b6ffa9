"""Drawing a message as Discord messages, each within the limits. Only the awaited players are ever pinged."""

from collections.abc import Iterable, Sequence
from typing import Any

from discord import AllowedMentions, ButtonStyle, Embed, Object, ui

from diceless.fronts.chat.transport import ChatMessage
from diceless.fronts.discord import limits, posts
from diceless.fronts.discord.buttons import Buttons, answer_id, move_id
from diceless.fronts.discord.posts import GOES_ON, cut, escaped
from diceless.kit.display import Grid, Offer, Panel, Prompt, Row, Section, Track
from diceless.kit.images import Shown, described, shown_in
from diceless.kit.text.names import clipped
from diceless.kit.text.plain import INDENT, plain, plain_track
from diceless.service.read.views import View
from diceless.service.results import Entry, Readers

Drawn = dict[str, Any]
"""The keyword arguments of one call of discord.py's `send`, and under "pictures" any that are to be attached."""

_QUOTED = ">>> "  # To the end of the message, so that no part of a post can pass for the table's own words.


def _hanging(text: str) -> str:
    """Escape text, and quote each line but the first, so that none can pass for an entry. Discord drops an indent."""
    first, *rest = text.splitlines() or [""]
    return "\n".join(
        [escaped(first), *(line.strip() and GOES_ON + escaped(line.removeprefix(INDENT)) for line in rest)]
    )


def draw(message: ChatMessage, buttons: Buttons) -> list[Drawn]:
    drawn = _texts([f"-# {escaped(message.table)}"] if message.table else [])
    for entry in message.entries:
        drawn += _post(entry) if entry.by else _texts([_news(entry)])
    drawn += _texts([escaped(message.text)])
    drawn += [each for panel in message.panels for each in _panel(panel)]
    if view := message.view:
        drawn += _offers(view, "", message.offers, False, buttons, message.readers) if message.offers else []
        if message.answers:
            answers = [(answer_id(view, command), label) for label, command in message.answers]
            drawn.append({"view": _view(answers, awaited=False)})
        for prompt in message.prompts:
            drawn += _offers(view, prompt.text, prompt.offers, not prompt.optional, buttons)
        drawn += _pings(view, message.pings) if message.pings else []
    return [
        {"allowed_mentions": AllowedMentions.none(), "suppress_embeds": "embed" not in each} | each
        for each in _joined(drawn)
    ]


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
    return f"### {escaped(entry.text)}" if entry.kind == "scene" else _hanging(entry.text)


def _post(entry: Entry) -> list[Drawn]:
    head = f"**{escaped(entry.by)}**" + (f" in {escaped(entry.scene)}" if entry.scene else "")
    if entry.quote:
        speaker = entry.quote.by and f"{escaped(entry.quote.by)}: "
        head = f"-# {speaker}{escaped(entry.quote.start)}\n{head}"
    parts = posts.parts(entry.body, limits.CONTENT - len(head) - len(_QUOTED) - 1)
    return _with_pictures([{"content": f"{head}\n{_QUOTED}{part}"} for part in parts], shown_in(entry.body))


def _panel(panel: Panel) -> list[Drawn]:
    embeds = _embeds(panel.with_values(described))
    return _with_pictures([{"embed": embed} for embed in embeds], shown_in(plain(panel)))


def _with_pictures(drawn: list[Drawn], pictures: Sequence[Shown]) -> list[Drawn]:
    if drawn and pictures:
        drawn[-1]["pictures"] = list({each.name: each for each in pictures}.values())[: limits.ATTACHMENTS]
    return drawn


def _row(row: Row) -> str:
    text = row.value + (f" ({row.note})" if row.note else "")
    return f"**{escaped(row.label)}:** {_hanging(text)}" if row.label else escaped(text)


def _embeds(panel: Panel) -> list[Embed]:
    """Rows before the first section go in the description. A section is a field, and so is what follows one."""
    blocks: list[tuple[str, list[str]]] = [("", [escaped(panel.subtitle)] if panel.subtitle else [])]
    for part in panel.parts:
        if isinstance(part, Section):
            blocks.append((part.title, [*map(_row, part.rows)]))
            continue
        if blocks[-1][0]:
            blocks.append(("", []))
        blocks[-1][1].extend(_lines(part))
    title = clipped(escaped(panel.title), limits.EMBED_TITLE)
    descriptions = list(cut("\n".join(blocks[0][1]), limits.EMBED_DESCRIPTION)) or [""]
    embeds = [Embed(title=title, description=each or None) for each in descriptions]
    for heading, lines in blocks[1:]:
        name = clipped(escaped(heading), limits.EMBED_TITLE) or "\u200b"
        for value in cut("\n".join(lines), limits.EMBED_FIELD):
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
            return [f"**{escaped(' · '.join(part.head))}**", *(escaped(" · ".join(row)) for row in part.rows)]


def _view(buttons: Iterable[tuple[str, str]], awaited: bool) -> ui.View:
    view = ui.View(timeout=None)
    style = ButtonStyle.primary if awaited else ButtonStyle.secondary
    for custom_id, label in buttons:
        view.add_item(ui.Button(label=clipped(label, limits.BUTTON_LABEL), custom_id=custom_id, style=style))
    view.stop()  # A press is read from its id, so the library need not keep the view.
    return view


def _offers(
    view: View, text: str, offers: Sequence[Offer], awaited: bool, buttons: Buttons, readers: Readers | None = None
) -> list[Drawn]:
    details = [f"-# {escaped(each.label)}: {_hanging(each.detail)}" for each in offers if each.detail]
    drawn = _texts([_hanging(text), *details])
    labels = list({buttons.id_for(view, each, readers): each.label for each in offers}.items())
    return drawn + [
        {"view": _view(labels[at : at + limits.ITEMS], awaited)} for at in range(0, len(labels), limits.ITEMS)
    ]


def _pings(view: View, pings: Sequence[tuple[Prompt, Sequence[str]]]) -> list[Drawn]:
    tracks = [(panel, part) for panel in view.board for part in panel.parts if isinstance(part, Track)]
    lines = [
        f"{escaped(panel.title)} " * (len(tracks) > 1) + _lines(track)[0]
        for panel, track in tracks
        if track.value is not None
    ]
    awaited = set()
    for prompt, accounts in pings:
        users = [int(account.rpartition(":")[2]) for account in accounts]
        awaited |= set(users)
        lead = " ".join(f"<@{user}>" for user in users) or f"Waiting for {escaped(view.seat_name(prompt.seat))}:"
        due = view.due(prompt)
        lines.append(f"{lead} {_hanging(prompt.text)}" + (f" Time is up <t:{int(due)}:R>." if due else ""))
    mentions = AllowedMentions.none().merge(AllowedMentions(users=[Object(user) for user in awaited]))
    drawn = [each | {"allowed_mentions": mentions} for each in _texts(lines)]
    if awaited:
        drawn[-1]["view"] = _view([(move_id(view), "Make your move")], awaited=True)
    return drawn
