"""Draws the first table that compare.py has printed, as SVG.

Usage: python bench/chart.py docs/performance.md > docs/images/speed.svg
"""

import math
import sys
from itertools import dropwhile, takewhile
from pathlib import Path
from xml.sax.saxutils import escape

from tables import figure

LEFT, DECADE, TOP, LINE = 200, 100, 50, 19
DECADES = range(-1, 5)
OURS, THEIRS, RULE, INK = "#1467c8", "#8b939e", "#e3e6ea", "#24292f"


def first_table(text: str) -> list[dict[str, str]]:
    from_table = dropwhile(lambda line: not line.startswith("|"), text.splitlines())
    lines = takewhile(lambda line: line.startswith("|"), from_table)
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def number(cell: str) -> float:
    return float(cell.replace(",", ""))


def x_of(ms: float) -> float:
    return round(LEFT + DECADE * (math.log10(ms) - DECADES[0]), 1)


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK) -> str:
    return f'<text x="{x:g}" y="{y + 4}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def stroke(path: str, colour: str, width: int = 1) -> str:
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="4.5" fill="{colour}"/>'


def tick(x: float, y: float) -> str:
    return stroke(f"M{x} {y - 6}v12", INK)


def marks_of(row: dict[str, str], y: int) -> list[str]:
    """The peers' columns lie between the goal and the ratio."""
    columns = list(row)
    peers = columns[columns.index("Goal") + 1 : columns.index("Ratio")]
    peer_ms, peer = min((number(row[name]), name) for name in peers if row[name])
    ours, theirs = x_of(number(row["Lamina"])), x_of(peer_ms)
    return [
        text(LEFT - 10, y, row["Row"], "end"),
        stroke(f"M{ours} {y}H{theirs}", "#c3c9d1", 2),
        tick(x_of(number(row["Must"])), y),
        dot(theirs, y, THEIRS),
        dot(ours, y, OURS),
        text(ours - 9, y, row["Lamina"], "end", OURS),
        text(max(theirs, x_of(number(row["Must"]))) + 9, y, f"{peer} {figure(peer_ms)}", colour="#5b636e"),
    ]


def chart(rows: list[dict[str, str]]) -> str:
    width, bottom = LEFT + DECADE * len(DECADES) - 40, TOP + LINE * len(rows)
    marks = [dot(LEFT + 5, 16, OURS), text(LEFT + 15, 16, "Lamina"), dot(LEFT + 85, 16, THEIRS)]
    marks += [text(LEFT + 95, 16, "The best peer"), tick(LEFT + 200, 16), text(LEFT + 208, 16, "Must")]
    for ms in (10.0**power for power in DECADES):
        marks.append(stroke(f"M{x_of(ms)} {TOP - 14}V{bottom - 5}", RULE))
        marks.append(text(x_of(ms), bottom + 6, f"{figure(ms)} ms", "middle"))
    for place, row in enumerate(rows):
        marks += marks_of(row, TOP + LINE * place)
    size = f'width="{width}" height="{bottom + 22}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *marks, "</svg>"])


if __name__ == "__main__":
    table = first_table(Path(sys.argv[1]).read_text(encoding="utf-8"))
    print(chart([row for row in table if row["Must"] and row["Ratio"]]))
