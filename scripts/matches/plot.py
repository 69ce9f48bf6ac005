#!/usr/bin/env python3
"""Draws the table of matches in the manual, which is the one place where their results stand."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[2] / "docs"
# Opponent, book, clock, games, and then those won, drawn and lost.
ROW = re.compile(r"^\| (.+) \| (.+) \| (.+) \| [\d,]+ \| (\d+), (\d+), (\d+) \|", re.MULTILINE)
COLOURS = {"Cinto won": "tab:blue", "Drawn": "lightgrey", "Cinto lost": "tab:orange"}


def main() -> None:
    rows = ROW.findall((DOCS / "strength.md").read_text(encoding="utf-8"))
    figure = Figure(figsize=(8, 1 + len(rows) / 2), layout="constrained")
    axes = figure.subplots()
    for opponent, book, clock, *results in reversed(rows):
        games = sum(map(int, results))
        won, drawn, lost = (100 * int(count) / games for count in results)
        bars = axes.barh(
            f"{opponent}\n{book}, {clock}",
            [won, drawn, lost],
            left=[0, won, won + drawn],
            color=list(COLOURS.values()),
        )
    axes.set(xlabel="Share of the games, in percent", xlim=(0, 100))
    figure.legend(bars, list(COLOURS), loc="outside upper right", ncols=3, frameon=False)
    figure.savefig(DOCS / "images" / "matches.png")


if __name__ == "__main__":
    main()
