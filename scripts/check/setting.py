"""What the checks share: the engine's flag, suites of positions, and random endings."""

import argparse
import random
from pathlib import Path

import chess

ENGINE = "target/release/cinto"


def engine_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--engine", default=ENGINE)
    return parser


def numbered_lines(suite: Path) -> dict[int, str]:
    lines = suite.read_text("utf-8-sig").splitlines()
    return {number: line for number, line in enumerate(lines, 1) if line.strip()}


def scatter(men: str, rng: random.Random) -> chess.Board:
    """These men on random squares, which need not make a legal position."""
    board = chess.Board.empty()
    for symbol, square in zip(men, rng.sample(chess.SQUARES, len(men)), strict=True):
        board.set_piece_at(square, chess.Piece.from_symbol(symbol))
    return board
