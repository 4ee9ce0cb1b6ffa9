"""Panels as plain text, for scripts, the API and chat.

What people type never starts a line, so that it cannot pass for somebody else's entry: it is indented.
"""

from diceless.kit.display import Grid, Panel, Row, Section, Track

SHADES = {-2: "▁", -1: "▂", 0: "▄", 1: "▆", 2: "█"}
INDENT = "  "


def hanging(text: str) -> str:
    """Indent each line but the first, after a line break of any kind. Empty lines stay empty."""
    lines = text.splitlines(keepends=True)
    return "".join(lines[:1] + [INDENT + line if line.strip() else line for line in lines[1:]])


def plain_track(track: Track) -> str:
    numbers = range(track.low, track.high + 1)
    line = [SHADES[shade] for shade in track.shades] or ["┼" if number == 0 else "─" for number in numbers]
    marked = "".join("●" if number == track.value else mark for number, mark in zip(numbers, line, strict=True))
    return f"{track.low} {marked} {track.high}" + ("" if track.value is None else f"  ({track.value})")


def plain_row(row: Row) -> str:
    return (f"{row.label}: " if row.label else "") + row.value + (f" ({row.note})" if row.note else "")


def plain(panel: Panel) -> str:
    return "\n".join(plain_lines(panel))


def plain_lines(panel: Panel) -> list[str]:
    """Draw a panel compactly, for scripts, the API and chat: a line for each part, with the lines that continue it."""
    lines = [f"{panel.title} — {panel.subtitle}" if panel.subtitle else panel.title]
    for part in panel.parts:
        match part:
            case Row():
                lines.append(INDENT * (not part.label) + plain_row(part))
            case Section():
                lines.append(f"{part.title} — {'; '.join(map(plain_row, part.rows))}")
            case Track():
                lines.append(plain_track(part))
            case Grid():
                lines += [" | ".join(cells) for cells in (part.head, *part.rows)]
    return [hanging(line) for line in lines]
