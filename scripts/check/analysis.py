#!/usr/bin/env python3
"""Holds an engine's analysis of random endings, made without tables, against Syzygy's verdicts."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
from setting import engine_parser, scatter

# A draw must read below the first, and a win at least the second, in centipawns.
LEVEL, WON = 50, 100
# So many positions show a table's usual result, and so many are tried to find another.
SURVEY, PATIENCE = 40, 2000


def scattered(
    name: str, tables: chess.syzygy.Tablebase, rng: random.Random
) -> Iterator[tuple[chess.Board, int]]:
    """With White's result. Wins that the fifty-move rule spoils are left out."""
    white, black = name.split("v")
    while True:
        board = scatter(white + black.lower(), rng)
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid() and any(board.legal_moves):
            result = tables.probe_wdl(board)
            if abs(result) != 1:
                yield board, result if board.turn == chess.WHITE else -result


def endings(folder: Path, tables: chess.syzygy.Tablebase, seed: int) -> Iterator[chess.Board]:
    """Pairs from one table: any position, and one that does not have the table's usual result."""
    rng = random.Random(seed)
    names = sorted(path.stem for path in folder.glob("*.rtbw"))
    while names:
        name = rng.choice(names)
        source = scattered(name, tables, rng)
        sample = list(islice(source, SURVEY))
        [(usual, _)] = Counter(result for _, result in sample).most_common(1)
        rare = next((board for board, result in islice(source, PATIENCE) if result != usual), None)
        if rare:
            yield from (sample[0][0], rare)
        else:
            names.remove(name)


def fault(board: chess.Board, info: chess.engine.InfoDict, tables: chess.syzygy.Tablebase) -> str:
    result, score = tables.probe_wdl(board), info["score"].relative.score(mate_score=100_000)
    after = board.copy()
    after.push(info["pv"][0])
    if -tables.probe_wdl(after) < result:
        return f"{info['pv'][0]} throws the result away"
    if result == 0 and abs(score) >= LEVEL:
        return f"a draw is scored {score}"
    if result != 0 and score * result // 2 < WON:
        return f"a {'win' if result > 0 else 'loss'} is scored {score}"
    return ""


def main() -> None:
    parser = engine_parser(__doc__)
    parser.add_argument("tables", type=Path, help="a folder of Syzygy tables")
    parser.add_argument("--positions", type=int, default=200)
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--depth", type=int, default=16, help="to which each draw is also searched")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    wrong, costs = 0, []
    with (
        chess.syzygy.open_tablebase(str(arguments.tables)) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
    ):
        for board in islice(endings(arguments.tables, tables, arguments.seed), arguments.positions):
            info = engine.analyse(board, chess.engine.Limit(nodes=arguments.nodes), game=object())
            if cause := fault(board, info, tables):
                wrong += 1
                print(f"{board.fen()}: {cause}")
            if tables.probe_wdl(board) == 0:
                limit = chess.engine.Limit(depth=arguments.depth, nodes=10_000_000)
                costs.append((engine.analyse(board, limit, game=object())["nodes"], board.fen()))
    print(f"{wrong} of {arguments.positions} wrong")
    nodes, fen = max(costs, default=(0, "-"))
    print(
        f"of {len(costs)} draws, the slowest took {nodes} nodes to depth {arguments.depth}: {fen}"
    )


if __name__ == "__main__":
    main()
