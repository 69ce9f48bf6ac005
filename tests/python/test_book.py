"""Polyglot books, against python-chess's own reader."""

import struct
import subprocess

import chess
import chess.pgn
import chess.polyglot
from chess.engine import Limit


def drawn_moves(engine, board, wanted):
    """Tries seeds until the moves that are wanted have all come, and a few times in any case."""
    moves = set()
    for seed in range(1, 20_000):
        moves.add(engine.play(board, Limit(depth=1), options={"Seed": seed}).move)
        if seed >= 3 and moves >= wanted:
            break
    return moves


def test_the_moves_of_a_thousand_positions(engine, program, test_data, tmp_path):
    games, path = test_data / "games/lichess_rated.pgn", tmp_path / "book.bin"
    command = [program("polyglot"), "make-book", "-pgn", games, "-bin", path, "-uniform"]
    subprocess.run([*command, "-max-ply", "24"], check=True, capture_output=True)
    engine.configure({"OwnBook": True, "BookFile": str(path)})
    seen, castlings = set(), 0
    with chess.polyglot.open_reader(path) as book, games.open() as file:
        while len(seen) < 1000:
            board = chess.Board()
            for move in chess.pgn.read_game(file).mainline_moves():
                wanted = {entry.move for entry in book.find_all(board)}
                if wanted and board.epd() not in seen:
                    seen.add(board.epd())
                    castlings += any(map(board.is_castling, wanted))
                    assert drawn_moves(engine, board, wanted) == wanted, board.fen()
                board.push(move)
    assert castlings > 10


def test_a_promotion_and_a_pinned_pawns_en_passant_square(engine, tmp_path):
    board = chess.Board("7k/1P1p4/8/K3P2r/8/8/8/8 b - - 0 1")
    board.push_san("d5")
    move = chess.Move.from_uci("b7b8n")
    bits = move.to_square | move.from_square << 6 | 1 << 12
    path = tmp_path / "book.bin"
    path.write_bytes(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), bits, 1, 0))
    engine.configure({"OwnBook": True, "BookFile": str(path)})
    assert engine.play(board, Limit(depth=3)).move == move


def test_a_fens_en_passant_square_counts_though_the_pawn_is_pinned(binary, tmp_path):
    fen = "8/8/8/8/k2pP2R/8/8/4K3 b - e3 0 1"
    key = chess.polyglot.zobrist_hash(chess.Board(fen))
    path = tmp_path / "book.bin"
    path.write_bytes(struct.pack(">QHHI", key, chess.A5 | chess.A4 << 6, 1, 0))
    options = ["setoption name OwnBook value true", f"setoption name BookFile value {path}"]
    for position, is_in_book in [(fen, True), (fen.replace("e3", "-"), False)]:
        command = [binary, *options, f"position fen {position}", "go depth 1"]
        assert (b"book move" in subprocess.check_output(command)) == is_in_book
