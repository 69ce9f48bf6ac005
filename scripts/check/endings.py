#!/usr/bin/env python3
"""Counts how often an engine mates a bare king, from seeded starts, against another's defence."""

import random
import time

import chess
import chess.engine
from setting import engine_parser, scatter

# The defender's look at a start, to see that no piece is lost at once.
GLANCE = chess.engine.Limit(depth=8)


def draw_start(pieces: str, rng: random.Random, judge: chess.engine.SimpleEngine) -> chess.Board:
    while True:
        men = "Kk" + pieces
        board = scatter(men, rng)
        if board.is_valid() and not board.is_game_over():
            line = board.copy()
            for move in judge.analyse(board, GLANCE).get("pv", [])[:6]:
                line.push(move)
            if len(line.piece_map()) == len(men):
                return board


def mates(board: chess.Board, sides: list[chess.engine.SimpleEngine], clock: str) -> bool:
    base, increment = map(float, clock.split("+"))
    clocks = [base, base]
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        side, started = len(board.move_stack) % 2, time.monotonic()
        limit = chess.engine.Limit(
            white_clock=clocks[0], black_clock=clocks[1], white_inc=increment, black_inc=increment
        )
        move = sides[side].play(board, limit, game=id(board)).move
        clocks[side] -= time.monotonic() - started
        if clocks[0] < 0 or not move:
            return False
        clocks[side] += increment
        board.push(move)
    return board.is_checkmate()


def main() -> None:
    parser = engine_parser(__doc__)
    parser.add_argument("endings", nargs="+", help="the pieces beside the king, such as Q or BN")
    parser.add_argument("--defender", default="stockfish")
    parser.add_argument("--elo", type=int, help="limit the engine to this rating")
    parser.add_argument("--clock", default="4+0.04", help="seconds and increment")
    parser.add_argument("--games", type=int, default=20)
    arguments = parser.parse_args()

    start = chess.engine.SimpleEngine.popen_uci
    with start(arguments.engine) as engine, start(arguments.defender) as defender:
        if arguments.elo:
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": arguments.elo, "Seed": 1})
        for pieces in map(str.upper, arguments.endings):
            rng = random.Random(pieces)
            boards = [draw_start(pieces, rng, defender) for _ in range(arguments.games)]
            won = [board for board in boards if mates(board, [engine, defender], arguments.clock)]
            longest = max((board.fullmove_number for board in won), default=0)
            print(f"K{pieces}vK: {len(won)} of {len(boards)} won, the longest in {longest} moves")
            for board in boards:
                if not board.is_checkmate():
                    moves = " ".join(map(chess.Move.uci, board.move_stack))
                    print(f"  not won: position fen {board.root().fen()} moves {moves}")


if __name__ == "__main__":
    main()
