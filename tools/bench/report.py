"""Markdown tables of benchmark rows.

A row beside a peer has a section, a unit and a target, which is the least wanted ratio of the
peer's figure to ours. Any other row is a cell, with a table and a column.
"""

from collections.abc import Iterable, Sequence
from typing import Any

Row = dict[str, Any]

CAPTIONS = {
    "Interfaces": "Nanoseconds for one operation by name, from construct to builder, and per node "
    "for the rest. The graph is a tree of 10,000 TIR nodes, and the Paddle and TVM files are real "
    "models. The CLI's column is the whole command, with its start-up and loading.",
    "Shapes": "Nanoseconds per node, from C++, on the IR's own types. The last column is the peak "
    "memory per node over the whole row, which holds two graphs and a text at once.",
    "Threads": "Nanoseconds per node on one shared Let chain of 1M nodes.",
    "Data": "Gigabytes of content a second, in memory.",
    "Other": "Single measurements.",
}


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ratio(row: Row) -> float | None:
    return row["peer"] / row["ours"] if row.get("peer") else None


def misses(row: Row) -> bool:
    achieved = ratio(row)
    return achieved is not None and achieved < (row.get("target") or 0)


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    cells = [header, *lines]
    widths = [max(3, *(len(line[i]) for line in cells)) for i in range(len(header))]
    cells.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in cells)


def times(value: float | None) -> str:
    return f"{figure(value)}x" if value else ""


def peer_table(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        verdict = " **missed**" if misses(row) else ""
        return [
            row["row"],
            row["unit"],
            figure(row["ours"]),
            figure(row.get("peer")),
            row["peer_name"] if row.get("peer") else "",
            times(ratio(row)),
            times(row.get("target") if row.get("peer") else None) + verdict,
        ]

    return markdown(["Row", "Unit", "Ours", "Peer", "The peer", "Ratio", "Target"], map(line, rows))


def cell_table(rows: list[Row]) -> str:
    columns = list(dict.fromkeys(row["column"] for row in rows))
    cells = {(row["row"], row["column"]): row["ours"] for row in rows}
    lines = (
        [name, *(figure(cells.get((name, column))) for column in columns)]
        for name in dict.fromkeys(row["row"] for row in rows)
    )
    return f"{CAPTIONS[rows[0]['table']]}\n\n{markdown(['', *columns], lines)}"


def tables(rows: list[Row]) -> str:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.get("table") or row["section"], []).append(row)
    return "\n".join(
        f"## {title}\n\n{(cell_table if 'table' in group[0] else peer_table)(group)}"
        for title, group in groups.items()
    )
