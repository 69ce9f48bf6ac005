#!/usr/bin/env python3
"""Checks every mate that an engine claims on a suite whose lines end in `bm #N;`."""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import chess
import chess.engine
from setting import engine_parser, numbered_lines

DEFENCE = chess.engine.Limit(nodes=20_000)


def judge(board: chess.Board, info: chess.engine.InfoDict, record: int) -> str:
    claimed = info["score"].relative.mate()
    if claimed is None:
        return "not found"
    if (claimed > 0) != (record > 0):
        return "WRONG SIGN"
    end = board.copy()
    for move in info.get("pv", []):
        end.push(move)
    plies = 2 * claimed - 1 if claimed > 0 else -2 * claimed
    if not end.is_checkmate() or len(end.move_stack) != plies:
        return "INCOMPLETE LINE"
    if abs(claimed) < abs(record):
        return "SHORTER THAN THE RECORD"
    return "shortest" if claimed == record else "longer"


def is_delivered(
    board: chess.Board, sides: list[chess.engine.SimpleEngine], seconds: float, game: int
) -> bool:
    """The first side plays on a clock, and the second defends."""
    board, attacker = board.copy(), board.turn
    while not board.is_game_over(claim_draw=True):
        if board.turn == attacker:
            started = time.monotonic()
            limit = chess.engine.Limit(white_clock=seconds, black_clock=seconds)
            move = sides[0].play(board, limit, game=game).move
            seconds = max(0.01, seconds - (time.monotonic() - started))
        else:
            move = sides[1].play(board, DEFENCE, game=game).move
        assert move
        board.push(move)
    return board.is_checkmate() and board.turn != attacker


def main() -> None:
    parser = engine_parser(__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument(
        "--clock", type=float, help="then play out each mate with so many seconds, for its winner"
    )
    arguments = parser.parse_args()

    verdicts: Counter[str] = Counter()
    faults = 0
    start = chess.engine.SimpleEngine.popen_uci
    with start(arguments.engine) as engine, start(arguments.engine) as defender:
        for number, line in numbered_lines(arguments.suite).items():
            case = re.match(r"(.*)\sbm\s+#(-?\d+)", line, re.IGNORECASE)
            if not case:
                parser.error(f"line {number} has no 'bm #N'")
            board = chess.Board(case[1])
            limit = chess.engine.Limit(nodes=arguments.nodes)
            with engine.analysis(board, limit, game=number) as analysis:
                found = [judge(board, info, int(case[2])) for info in analysis if "score" in info]
            verdicts[found[-1]] += 1
            if arguments.clock and found[-1] != "not found" and int(case[2]) > 0:
                delivered = is_delivered(board, [engine, defender], arguments.clock, number)
                found.append("delivered" if delivered else "NOT DELIVERED")
                verdicts[found[-1]] += 1
            for fault in filter(str.isupper, set(found)):
                faults += 1
                print(f"line {number}: {fault}: {line}")
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
