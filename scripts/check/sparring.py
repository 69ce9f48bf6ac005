#!/usr/bin/env python3
"""Holds Cinto's limited strength against people's moves, and against limited Stockfish's.

It takes positions after move five from every tenth game, which the trainer keeps back. Stockfish
judges each move at depth 7.
"""

import math
import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine
import chess.pgn
from matplotlib.figure import Figure
from setting import engine_parser

BANDS = {"under 1300": 0, "to 1600": 1300, "to 1900": 1600, "above": 1900}
PLAYERS = ["People", "Cinto", "Stockfish"]
FIRST_MOVE = 6
JUDGE = chess.engine.Limit(depth=7)
# Limited Stockfish picks its move at a depth that its rating sets, and this covers them all.
THINKING = chess.engine.Limit(depth=20, time=0.05)
BLUNDER = 20


@dataclass
class Case:
    board: chess.Board
    rating: int
    played: chess.Move


@dataclass
class Choice:
    rating: int
    is_the_persons: bool
    loss: float


def read_cases(path: Path, every: int) -> Iterator[Case]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while game := chess.pgn.read_game(file):
            board = game.board()
            for move in game.mainline_moves():
                rating = game.headers.get("WhiteElo" if board.turn else "BlackElo", "")
                if rating.isdigit() and board.fullmove_number >= FIRST_MOVE:
                    yield Case(board.copy(stack=12), int(rating), move)
                board.push(move)
            for _ in range(every - 1):
                chess.pgn.skip_game(file)


def choose(engine: chess.engine.SimpleEngine, case: Case, limit: chess.engine.Limit) -> chess.Move:
    option = engine.options["UCI_Elo"]
    rating = min(max(case.rating, option.min or 0), option.max or 0)
    move = engine.play(case.board, limit, options={"UCI_Elo": rating}).move
    assert move
    return move


def losses(judge: chess.engine.SimpleEngine, case: Case, moves: list[chess.Move]) -> list[float]:
    """In points of winning chances, by Lichess's curve."""

    def chances(move: chess.Move) -> float:
        score = judge.analyse(case.board, JUDGE, root_moves=[move])["score"].relative
        return 100 / (1 + math.exp(-0.00368208 * score.score(mate_score=10_000)))

    best = judge.play(case.board, JUDGE).move
    assert best
    worth = {move: chances(move) for move in dict.fromkeys([best, *moves])}
    return [max(0.0, worth[best] - worth[move]) for move in moves]


def mean(values: list[float]) -> tuple[float, float]:
    """With its 95% margin."""
    return statistics.fmean(values), 1.96 * statistics.pstdev(values) / math.sqrt(len(values))


def measure(choices: list[Choice]) -> list[tuple[float, float]]:
    return [
        mean([100.0 * choice.is_the_persons for choice in choices]),
        mean([choice.loss for choice in choices]),
        mean([100.0 * (choice.loss >= BLUNDER) for choice in choices]),
    ]


def by_band(choices: list[Choice]) -> dict[str, list[Choice]]:
    bands: dict[str, list[Choice]] = {name: [] for name in BANDS}
    for choice in choices:
        bands[[name for name, low in BANDS.items() if low <= choice.rating][-1]].append(choice)
    return {name: band for name, band in bands.items() if band}


def plot(results: dict[str, list[Choice]], path: Path) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    titles = ["Points of winning chances lost a move", "Moves that lose 20 points or more, %"]
    for column, title in enumerate(titles, 1):
        axes = figure.add_subplot(1, 2, column, title=title, xlabel="Lichess rating")
        for player, choices in results.items():
            bands = by_band(choices)
            means, margins = zip(*(measure(band)[column] for band in bands.values()), strict=True)
            axes.errorbar(list(bands), means, margins, marker="o", capsize=3, label=player)
        axes.set_ylim(bottom=0)
        axes.legend()
    figure.savefig(path)


def main() -> None:
    parser = engine_parser(__doc__)
    parser.add_argument("games", type=Path, help="a PGN file with ratings")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--positions", type=int, default=12_000, help="at most this many")
    parser.add_argument("--every", type=int, default=10, help="1 for a file not trained on")
    parser.add_argument("--plot", type=Path, help="a picture to write")
    arguments = parser.parse_args()

    cases = list(read_cases(arguments.games, arguments.every))
    if not cases:
        parser.error(f"{arguments.games} has no rated move after move five")
    cases = random.Random(1).sample(cases, min(len(cases), arguments.positions))
    results: dict[str, list[Choice]] = {player: [] for player in PLAYERS}
    start = chess.engine.SimpleEngine.popen_uci
    with start(arguments.engine) as cinto, start(arguments.stockfish) as rival:
        cinto.configure({"UCI_LimitStrength": True, "Seed": 1})
        rival.configure({"UCI_LimitStrength": True})
        with start(arguments.stockfish) as judge:
            for case in cases:
                ours = choose(cinto, case, chess.engine.Limit(time=60))
                moves = [case.played, ours, choose(rival, case, THINKING)]
                judged = zip(PLAYERS, moves, losses(judge, case, moves), strict=True)
                for player, move, loss in judged:
                    results[player].append(Choice(case.rating, move == case.played, loss))

    print("| Ratings | Player | Positions | The person's move, % | Loss a move | Blunders, % |")
    for player, choices in results.items():
        for name, band in {"all": choices, **by_band(choices)}.items():
            cells = " | ".join(f"{value:.2f} ± {margin:.2f}" for value, margin in measure(band))
            print(f"| {name} | {player} | {len(band)} | {cells} |")
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
