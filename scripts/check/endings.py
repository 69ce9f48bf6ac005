#!/usr/bin/env python3
"""Counts how often an engine wins a won ending, from seeded starts, against the best defence.

The defence is that of the Syzygy tables, which the engine does not get.
"""

import argparse
import os
import random
import time
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
from setting import engine_parser, scatter

# A start is a win that takes at least this many plies to a capture or mate.
LEAST_PLIES = 9


def draw_start(ending: str, rng: random.Random, tables: chess.syzygy.Tablebase) -> chess.Board:
    ours, _, theirs = ending.partition("V")
    for _ in range(100_000):
        board = scatter(f"Kk{ours}{theirs.lower()}", rng)
        if board.is_valid() and LEAST_PLIES <= tables.probe_dtz(board) < 100:
            return board
    raise SystemExit(f"error: {ending} has no long win")


def defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    """A draw if there is one, and otherwise the longest way to the next capture or pawn move."""

    def merit(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), 0 if board.is_zeroing(move) else tables.probe_dtz(after)

    return max(board.legal_moves, key=merit)


def wins(
    board: chess.Board,
    engine: chess.engine.SimpleEngine,
    tables: chess.syzygy.Tablebase,
    arguments: argparse.Namespace,
) -> bool:
    left, increment = map(float, arguments.clock.split("+"))
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        if board.turn == chess.BLACK:
            board.push(defence(board, tables))
            continue
        clock = chess.engine.Limit(white_clock=left, black_clock=left, white_inc=increment)
        limit = chess.engine.Limit(nodes=arguments.nodes) if arguments.nodes else clock
        started = time.monotonic()
        move = engine.play(board, limit, game=id(board)).move
        left -= time.monotonic() - started
        if not move or (left < 0 and not arguments.nodes):
            return False
        left += increment
        board.push(move)
    return board.is_checkmate() and board.turn == chess.BLACK


def main() -> None:
    parser = engine_parser(__doc__)
    parser.add_argument("endings", nargs="+", help="the men beside the kings: Q, BN or QvR")
    public = Path(os.environ.get("CINTO_TEST_DATA", "."), "syzygy", "tables")
    parser.add_argument("--tables", type=Path, default=public, help=f"a folder [default: {public}]")
    parser.add_argument("--elo", type=int, help="limit the engine to this rating")
    parser.add_argument("--clock", default="4+0.04", help="seconds and increment")
    parser.add_argument("--nodes", type=int, help="for each move, instead of a clock")
    parser.add_argument("--games", type=int, default=20)
    arguments = parser.parse_args()
    if not arguments.tables.is_dir():
        parser.error(f"{arguments.tables} is not a folder; give --tables or set CINTO_TEST_DATA")

    with (
        chess.syzygy.open_tablebase(str(arguments.tables)) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
    ):
        if arguments.elo:
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": arguments.elo, "Seed": 1})
        for ending in map(str.upper, arguments.endings):
            rng = random.Random(ending)
            boards = [draw_start(ending, rng, tables) for _ in range(arguments.games)]
            won = [board for board in boards if wins(board, engine, tables, arguments)]
            longest = max((board.fullmove_number for board in won), default=0)
            print(f"{ending}: {len(won)} of {len(boards)} won, the longest in {longest} moves")
            for board in boards:
                if not board.is_checkmate():
                    moves = " ".join(map(chess.Move.uci, board.move_stack))
                    print(f"  not won: position fen {board.root().fen()} moves {moves}")


if __name__ == "__main__":
    main()
