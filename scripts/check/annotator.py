#!/usr/bin/env python3
"""Holds the marks and rating estimates in a file that `cinto annotate` wrote against the truth.

Marks are held against another engine's search, and estimates against the games' Elo tags.
"""

import argparse
import math
import re
import statistics
from pathlib import Path

import chess
import chess.engine
import chess.pgn

MISTAKE, BLUNDER = 10, 15


def read_games(path: Path) -> list[chess.pgn.Game]:
    with path.open(encoding="utf-8", errors="replace") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def losses(game: chess.pgn.Game, judge: chess.engine.SimpleEngine, nodes: int) -> list[float]:
    """The points of winning chance that each move loses."""
    boards = [game.board(), *(node.board() for node in game.mainline())]
    infos = [judge.analyse(board, chess.engine.Limit(nodes=nodes), game=game) for board in boards]
    scores = [info["score"].relative.score(mate_score=100_000) for info in infos]
    chances = [100 / (1 + math.exp(-0.00368 * score)) for score in scores]
    return [
        0 if infos[ply].get("pv", [None])[0] == move else chances[ply] + chances[ply + 1] - 100
        for ply, move in enumerate(game.mainline_moves())
    ]


def share(text: str, hits: list[bool]) -> None:
    print(f"{sum(hits)} of {len(hits)} {text}")


def check_ratings(games: list[chess.pgn.Game]) -> None:
    pairs = []
    for game in games:
        text = " ".join(" ".join(game.comments).split())
        for side, guess in re.findall(r"on (\w+): [^.]*rating of (\d+)", text):
            if (rating := game.headers.get(f"{side}Elo", "")).isdigit():
                pairs.append((int(guess), int(rating)))
    if len(pairs) > 2:
        guesses, ratings = zip(*pairs, strict=True)
        misses = sorted(abs(guess - rating) for guess, rating in pairs)
        print(f"{len(pairs)} ratings: correlation {statistics.correlation(guesses, ratings):.2f},")
        print(f"and four in five are within {misses[len(misses) * 4 // 5]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated", type=Path)
    parser.add_argument("--judge", help="a UCI engine; without it, only ratings are checked")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    arguments = parser.parse_args()

    games = read_games(arguments.annotated)
    check_ratings(games)
    if arguments.judge:
        moves: list[tuple[set[int], float]] = []
        with chess.engine.SimpleEngine.popen_uci(arguments.judge) as judge:
            for game in games:
                marks = [node.nags for node in game.mainline()]
                moves += zip(marks, losses(game, judge, arguments.nodes), strict=True)
        theirs = [bool(marks & {2, 4}) for marks, loss in moves if loss >= BLUNDER]
        share("of the judge's blunders have $2 or $4", theirs)
        ours = [loss >= MISTAKE for marks, loss in moves if 4 in marks]
        share("moves with $4 are mistakes or blunders to the judge", ours)


if __name__ == "__main__":
    main()
