"""A perft engine with a planted fault, which its argument names."""

import sys
import time

import chess

FAULT = sys.argv[1]


def moves(board):
    legal = list(board.legal_moves)
    if FAULT == "en-passant":
        legal += [move for move in board.generate_pseudo_legal_ep() if move not in legal]
    if FAULT == "castling" and board.has_kingside_castling_rights(board.turn):
        king = board.king(board.turn)
        move = chess.Move(king, king + 2)
        is_free = not board.piece_at(king + 1) and not board.piece_at(king + 2)
        ends_are_safe = not board.is_check() and not board.is_attacked_by(not board.turn, king + 2)
        if is_free and ends_are_safe and move not in legal:
            legal.append(move)
    if FAULT == "promotion":
        legal = [move for move in legal if move.promotion != chess.BISHOP]
    if FAULT == "twice":
        legal += [move for move in legal if move.promotion == chess.ROOK]
    return legal


def count_after(board, move, depth):
    board.push(move)
    count = sum(count_after(board, reply, depth - 1) for reply in moves(board)) if depth else 1
    board.pop()
    return count


def perft(board, depth):
    if FAULT == "dies" and not board.pawns:
        sys.exit(3)
    if FAULT == "hangs" and not board.pawns:
        time.sleep(600)
    counts = [(move, count_after(board, move, depth - 1)) for move in moves(board)]
    for move, count in counts:
        print(f"{move}: {count}")
    print(f"\nNodes searched: {sum(n for _, n in counts) + (FAULT == 'total' and depth == 2)}")


board = chess.Board()
for line in sys.stdin:
    match line.split():
        case ["uci"]:
            print("uciok")
        case ["isready"]:
            print("readyok")
        case ["position", "fen", *rest]:
            board = chess.Board(" ".join(rest[:6]))
            for text in rest[7:]:
                board.push_uci(text)
        case ["go", *_] if FAULT == "searches":
            print("bestmove e2e4")
        case ["go", "perft", depth] if FAULT != "silent":
            perft(board, int(depth))
    sys.stdout.flush()
