"""A bar chart of the rows that are timed beside tvm-ffi, on a logarithmic scale."""

import math
from xml.sax.saxutils import escape

from report import Row, misses, ratio, times

WIDTH = 860
LINE = 17
EVEN = 430  # Where a ratio of one lies.
PER_DECADE = 170
SMALL_AND_HUGE = (" of 100", " of 10M")


def x_of(value: float) -> float:
    return EVEN + PER_DECADE * math.log10(value)


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def chart(rows: list[Row]) -> str:
    shapes = []
    y = 52
    section = None
    for row in rows:
        value = ratio(row)
        if value is None or not row["peer_name"].startswith("tvm-ffi") or not row.get("target"):
            continue
        if row["row"].endswith(SMALL_AND_HUGE):
            continue
        if row["section"] != section:
            section = row["section"]
            y += LINE + 8
            shapes.append(text(10, y, row["section"], 'font-weight="bold"'))
        y += LINE
        left, right = sorted((EVEN, x_of(value)))
        colour = "#d9822b" if misses(row) else "#2f6fb3"
        shapes += [
            text(EVEN - 40, y, row["row"], 'text-anchor="end"'),
            f'<path d="M{left:.0f} {y - 4}H{right:.0f}" stroke="{colour}" stroke-width="12"/>',
            f'<path d="M{x_of(row["target"]):.0f} {y - 12}v16" stroke="#111" stroke-width="1.5"/>',
            text(max(right, x_of(row["target"])) + 5, y, times(value)),
        ]
    grid = [
        f'<path d="M{x_of(tick):.0f} 58V{y + 8}" stroke="#ddd"/>'
        + text(x_of(tick), 52, times(tick), 'text-anchor="middle" fill="#555"')
        for tick in (1, 2, 5, 10, 20, 50, 100)
    ]
    title = "Times faster or smaller than tvm-ffi. A tick marks the target, and orange a miss."
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 20}"'
            f' width="{WIDTH}" font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            text(10, 24, title, 'font-size="14"'),
            *grid,
            *shapes,
            "</svg>\n",
        ]
    )
