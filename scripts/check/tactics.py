#!/usr/bin/env python3
"""Counts the positions of an EPD suite in which each engine finds a `bm` move and no `am` move."""

import argparse
from pathlib import Path

import chess
import chess.engine
from setting import ENGINE, numbered_lines


def solves(engine: chess.engine.SimpleEngine, line: str, seconds: float) -> bool:
    board, operations = chess.Board.from_epd(line)
    best, avoid = (operations.get(name) for name in ("bm", "am"))
    if not isinstance(best or avoid, list):
        raise ValueError("it has neither `bm` nor `am`")
    # A new game, so that no position profits from the one before.
    move = engine.play(board, chess.engine.Limit(time=seconds), game=object()).move
    is_best = not isinstance(best, list) or move in best
    return is_best and not (isinstance(avoid, list) and move in avoid)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("engines", nargs="*", default=[ENGINE, "stockfish"])
    parser.add_argument("--seconds", type=float, default=1.0, help="for each position")
    arguments = parser.parse_args()

    lines = numbered_lines(arguments.suite)
    for program in arguments.engines:
        missed = []
        with chess.engine.SimpleEngine.popen_uci(program) as engine:
            for number, line in lines.items():
                try:
                    if not solves(engine, line, arguments.seconds):
                        missed.append(number)
                except ValueError as cause:
                    parser.error(f"line {number} of {arguments.suite}: {cause}")
        print(f"{program}: {len(lines) - len(missed)} of {len(lines)}; missed lines {missed}")


if __name__ == "__main__":
    main()
