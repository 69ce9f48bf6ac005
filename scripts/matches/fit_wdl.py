#!/usr/bin/env python3
"""Refits the win-draw-loss model to games that Cinto has played against itself.

The scores in the games are turned back into the search's units with the model that is being
replaced, so the games must come from a build with that model, and each set is fitted only once.
"""

import argparse
import ast
import re
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn
import numpy as np
from numpy.typing import NDArray

MODEL = Path(__file__).parents[2] / "search/nets/wdl.in"
WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
WHITES_RESULT = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}
# fastchess and Cute Chess begin a move's comment with the score in pawns, and the depth.
SCORE = re.compile(r"([-+]?\d+\.\d+)/\d+")
# Beyond this the result is certain, and says nothing about the curve.
MAX_PAWNS = 4
MIN_POSITIONS = 5000

Array = NDArray[np.float64]


def samples(path: Path) -> Iterator[tuple[float, float, int]]:
    """For each move: the share of material as `score.rs` counts it, its score and the result."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while game := chess.pgn.read_game(file):
            result = WHITES_RESULT.get(game.headers["Result"])
            board = game.board()
            for node in game.mainline():
                score = SCORE.match(" ".join(node.comments).strip())
                if result is not None and score and abs(float(score[1])) <= MAX_PAWNS:
                    pieces = board.piece_map().values()
                    material = sum(WORTH.get(piece.piece_type, 0) for piece in pieces)
                    share = min(max(material, 10), 78) / 78
                    yield share, float(score[1]), result if board.turn else -result
                board.push(node.move)


def fit(model: Array, shares: Array, values: Array, wins: Array) -> Array:
    """Maximises the likelihood of the wins by Fisher scoring, from `model`."""
    powers = np.vander(shares, 3)
    for _ in range(200):
        midpoint, spread = model @ powers.T
        logit = (values - midpoint) / spread
        chance = 1 / (1 + np.exp(-logit))
        slopes = np.hstack([powers, powers * logit[:, None]]) / -spread[:, None]
        information = slopes.T @ (slopes * (chance * (1 - chance))[:, None])
        model = model + 0.2 * np.linalg.solve(information, slopes.T @ (wins - chance)).reshape(2, 3)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path, help="PGN with a score after each move")
    parser.add_argument("--check", action="store_true", help="judge the model, and leave it alone")
    arguments = parser.parse_args()
    try:
        rows = [row for path in arguments.games for row in samples(path)]
    except OSError as error:
        parser.error(str(error))
    if len(rows) < MIN_POSITIONS:
        parser.error(f"only {len(rows)} moves have a score; {MIN_POSITIONS} are needed")

    model = np.array(ast.literal_eval(MODEL.read_text()))
    shares, pawns, results = np.array(rows).T
    # A position says as much about the other side's chances.
    shares, values = np.tile(shares, 2), np.concatenate([pawns, -pawns])
    values *= np.polyval(model[0], shares)
    wins = np.concatenate([results > 0, results < 0]).astype(float)
    if not arguments.check:
        model = fit(model, shares, values, wins)
        if not (model @ np.vander(np.linspace(10 / 78, 1), 3).T > 0).all():
            parser.error("these games do not fit the model; play more")
        MODEL.write_text(f"{model.round(1).tolist()}\n")

    midpoint, spread = model @ np.vander(shares, 3).T
    print(f"{len(rows)} positions\ncentipawns  predicted  won")
    for centipawns in range(0, 201, 50):
        near = abs(100 * values / midpoint - centipawns) < 10
        predicted = 1 / (1 + np.exp((midpoint - values)[near] / spread[near]))
        print(f"{centipawns:10}  {predicted.mean():9.1%}  {wins[near].mean():.1%}")


if __name__ == "__main__":
    main()
