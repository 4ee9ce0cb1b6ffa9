"""Panels as plain text, for scripts, the API and chat."""

from diceless.kit.display import Grid, Panel, Row, Section, Track

SHADES = {-2: "▁", -1: "▂", 0: "▄", 1: "▆", 2: "█"}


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
    """Draw a panel compactly, for scripts, the API and chat: a line for each part, with any breaks that it holds."""
    lines = [f"{panel.title} — {panel.subtitle}" if panel.subtitle else panel.title]
    for part in panel.parts:
        match part:
            case Row():
                lines.append(plain_row(part))
            case Section():
                lines.append(f"{part.title} — {'; '.join(map(plain_row, part.rows))}")
            case Track():
                lines.append(plain_track(part))
            case Grid():
                lines += [" | ".join(cells) for cells in (part.head, *part.rows)]
    return lines
