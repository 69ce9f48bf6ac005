"""Play with Syzygy tables, judged by python-chess's own reader."""

import random

import chess
import chess.syzygy
import pytest
from chess.engine import Limit


@pytest.fixture
def tables(engine, test_data):
    folder = str(test_data / "syzygy/tables")
    engine.configure({"SyzygyPath": folder})
    with chess.syzygy.open_tablebase(folder) as tables:
        yield tables


def test_every_covered_position_keeps_its_value(engine, tables, test_data):
    covered = 0
    for line in (test_data / "syzygy/endgame.epd").read_text().splitlines():
        board, operations = chess.Board.from_epd(line)
        if tables.get_wdl(board) is None or board.is_game_over():
            continue
        covered += 1
        board.push(engine.play(board, Limit(depth=3)).move)
        assert -tables.probe_wdl(board) == operations["wdl"], line
    assert covered >= 100


def winning_start(tables, letters, rng):
    while True:
        board = chess.Board(None)
        for letter, square in zip(letters, rng.sample(chess.SQUARES, len(letters)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        # A quick capture would make it an easier ending.
        if board.is_valid() and tables.probe_wdl(board) == 2 and tables.probe_dtz(board) > 20:
            return board


def best_defence(tables, board):
    def merit(move):
        board.push(move)
        result = (-tables.probe_wdl(board), board.halfmove_clock > 0, tables.probe_dtz(board))
        board.pop()
        return result

    return max(board.legal_moves, key=merit)


@pytest.mark.parametrize("letters", ["KBNk", "KQkr"])
def test_hard_endings_are_won_against_the_best_defence(engine, tables, letters):
    rng = random.Random(1)
    for _ in range(20):
        board = winning_start(tables, letters, rng)
        while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
            attacking = board.turn == chess.WHITE
            board.push(
                engine.play(board, Limit(depth=3)).move
                if attacking
                else best_defence(tables, board)
            )
        assert board.is_checkmate() and board.turn == chess.BLACK, board.root().fen()
