"""Drawing a message as IRC lines, and cleaning what comes in."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from diceless.fronts.chat.transport import ChatMessage
from diceless.kit.commands import fields_of
from diceless.kit.display import Offer, Prompt
from diceless.kit.text.links import labelled
from diceless.kit.text.names import listed
from diceless.kit.text.plain import plain_lines
from diceless.kit.text.sanitising import harmless
from diceless.service.read.views import View
from diceless.service.results import Entry

MOST_LINES = 40
"""The longest answer. The feed's entries are never cut short."""
_SPELLED_LENGTH = 140
_FORMATTING = re.compile(r"\x03(?:\d{1,2}(?:,\d{1,2})?)?|\x04(?:[0-9a-fA-F]{6}(?:,[0-9a-fA-F]{6})?)?")
_GOES_ON = "… "
_IN_PANEL = "| "
_INVISIBLE = "\u200b"
_IN_NICK = r"[A-Za-z0-9\[\]\\`_^{|}-]"
_SPLIT_NICK = re.compile(f"(?<={_IN_NICK}){_INVISIBLE}(?={_IN_NICK})")
_TO_COPY = r"(?<!\w)(?:![a-z]|/msg )[^“”·|]*|`[^`]*`|(?<!\S)(?:[^\s/]*/\S+|www\.\S+|[^\s@]+@\S+)"
"""A command up to the end of its line, quotation or cell; a piece of code; an address or a path."""

NickOf = Callable[[str], str | None]


def clean(text: str) -> str:
    """Give one line, without colours or control characters."""
    parts = (harmless(_FORMATTING.sub("", part).replace("\t", " "), "").strip() for part in text.splitlines())
    return " / ".join(filter(None, parts))


def as_typed(text: str) -> str:
    """Clean what someone sent. A name that they copied from one of the bot's lines is made whole again."""
    return _SPLIT_NICK.sub("", clean(text))


def quieted(text: str, nicks: Collection[str]) -> str:
    """Put an invisible character into each of these nicks, so that no client highlights it.

    An @mention is left alone, and so is whatever someone may want to copy.
    """
    lowered = text.lower()
    if not (found := sorted((nick for nick in nicks if nick[1:] and nick.lower() in lowered), key=len, reverse=True)):
        return text
    pattern = rf"{_TO_COPY}|(?<![^\W_])(?<!@)(?P<nick>{'|'.join(map(re.escape, found))})(?![^\W_])"
    return re.sub(pattern, lambda it: it[0][0] + _INVISIBLE + it[0][1:] if it["nick"] else it[0], text, flags=re.I)


def cut(line: str, most: int) -> Iterator[str]:
    """Cut a line into parts of at most this many bytes: at a space if one is near, and never inside a character.

    No part starts like a command, since another bot in the channel might obey it.
    """
    data = ((_INVISIBLE if line.startswith(("!", ".")) else "") + line).encode(errors="replace")
    while len(data) > most:
        head = data[:most].decode(errors="ignore").encode()
        space = head.rfind(b" ", most // 2)
        head = head[:space] if space > 0 else head
        yield head.decode()
        data = _GOES_ON.encode() + data[len(head) :].lstrip(b" ")
    if data:
        yield data.decode()


def draw(message: ChatMessage, nick_of: NickOf, quiet: Collection[str] = ()) -> list[str]:
    """Give a message's lines. An entry gets one, and a panel's are marked, so that no text can pose as another's.

    In entries and panels, the `quiet` nicks are kept from highlighting their owners.
    """
    answer = [line for line in message.text.split("\n") if line]
    for title, *parts in map(plain_lines, message.panels):
        answer += [quieted(line, quiet) for line in (title, *(_IN_PANEL + part.strip() for part in parts))]
    if len(answer) > MOST_LINES:
        answer[MOST_LINES:] = [f"That leaves out {len(answer) - MOST_LINES} lines. Ask for less, or use the web page."]
    lines = [_entry(entry, message, nick_of, quiet) for entry in message.entries] + answer
    if view := message.view:
        if message.offers:
            lines.append(f"Type: {_choices(view, message.offers)}")
        for prompt in message.prompts:
            lead = prompt.text if prompt.optional or prompt.scene else f"{prompt.brief or prompt.text} Your move."
            lines.append(f"{lead} Type: {_choices(view, prompt.offers)}" if prompt.offers else prompt.text)
        awaited = [(_awaited(view, *each, nick_of, quiet), each[0]) for each in message.pings]
        if awaited and message.entries:  # Those have just said what is going on.
            waiting = f"Waiting for {listed(dict.fromkeys(who for who, _ in awaited))}."
            lines.append(waiting if message.entries[-1].by else f"{lines.pop()} {waiting}")
        else:
            lines += [f"Waiting for {who}: {quieted(prompt.text, quiet)}" for who, prompt in awaited]
    return [clean(f"[{message.table}] {line}" if message.table else line) for line in lines]


def _entry(entry: Entry, message: ChatMessage, nick_of: NickOf, quiet: Collection[str]) -> str:
    """Give an entry's line. It ends with the nick of anyone whom it mentions by another name."""
    text = quieted(clean(labelled(entry.text)), quiet)
    nicks = filter(None, map(nick_of, message.mentions.get(entry.seq, ())))
    unnamed = [nick for nick in nicks if not re.search(rf"@{re.escape(nick)}(?!\w)", text, re.I)]
    return f"{text} (for {listed(unnamed)})" if unnamed else text


def _awaited(view: View, prompt: Prompt, accounts: Sequence[str], nick_of: NickOf, quiet: Collection[str]) -> str:
    who = ", ".join(filter(None, map(nick_of, accounts))) or quieted(view.seat_name(prompt.seat), quiet)
    return f"{who} ({due})" if (due := view.due_text(prompt)) else who


def _choices(view: View, offers: Sequence[Offer]) -> str:
    """List the offers as they are typed. Of a verb with many, one is typed out and the others are named."""
    shown: list[str] = []
    for verb in dict.fromkeys(offer.verb for offer in offers):
        spelled = {view.spell(view.shortest(offer)): offer for offer in offers if offer.verb == verb}
        first, *others = spelled
        if len(" ".join(spelled)) <= _SPELLED_LENGTH or not others:
            shown += spelled
        else:
            shown.append(f"{first} (or with {', '.join(_differences(view, list(spelled.values()))[1:])})")
    return " · ".join(shown)


def _differences(view: View, offers: Sequence[Offer]) -> list[str]:
    """For each offer of one verb, give the values that set it apart, or its label if that starts with them."""
    fields = fields_of(view.grammar.command(offers[0].verb))
    varied = [each.name for each in fields if len({str(offer.values.get(each.name)) for offer in offers}) > 1]
    names = [each.name for each in fields if each.required and each.name in varied] or varied[:1]
    typed = (" ".join(str(offer.values[name]) for name in names if name in offer.values) for offer in offers)
    return [each.label if each.label.startswith(words) else words for each, words in zip(offers, typed, strict=True)]
