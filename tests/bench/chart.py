#!/usr/bin/env python3
"""Draw the benchmark's table as bars: chart.py BENCH.tsv CHART.svg TITLE."""

import csv
import math
import sys
from pathlib import Path
from xml.sax.saxutils import escape

LEFT, DECADE, TOP, ROW = 270, 125, 56, 22
TICKS = (1, 3, 10, 30, 100, 300, 1000)
SHOWN = ("radius", "method", "sigma")


def describe(case: str) -> str:
    name, kind, layout, *fields = case.split(":")
    shown = [field.replace("=", " ") for field in fields if field.split("=")[0] in SHOWN]
    return ", ".join([name, f"{kind} {layout}", *shown])


def position(ratio: float) -> float:
    return round(LEFT + DECADE * math.log10(max(ratio, 1.0)), 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def main(table: str, chart: str, title: str) -> None:
    with Path(table).open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if "NPP" in row["target"]]

    bottom = TOP + ROW * len(rows)
    shapes = ['<rect width="100%" height="100%" fill="white"/>', text(12, 22, title)]
    for tick in TICKS:
        shapes.append(f'<path d="M{position(tick)} {TOP}V{bottom}" stroke="#ddd"/>')
        shapes.append(text(position(tick), TOP - 8, f"{tick}\N{MULTIPLICATION SIGN}", "middle"))

    for index, row in enumerate(rows):
        ratio, y = float(row["NPP/ours"]), TOP + ROW * index
        shapes.append(text(LEFT - 8, y + 15, describe(row["case"]), "end"))
        shapes.append(
            f'<path d="M{LEFT} {y + 11}H{position(ratio)}" stroke="#3b7dbf" stroke-width="14"/>'
        )
        shapes.append(text(position(ratio) + 6, y + 15, f"{ratio:.1f}"))

    Path(chart).write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 12}" '
        'font-family="sans-serif" font-size="12">\n' + "\n".join(shapes) + "\n</svg>\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
