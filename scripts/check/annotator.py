#!/usr/bin/env python3
"""Holds the notes in a file that `cinto annotate` wrote against the truth.

Marks are held against the rules of lichess.org on another engine's scores, openings against
lichess.org's list, and estimated ratings against the games' Elo tags.
"""

import argparse
import csv
import io
import math
import re
import shelve
import statistics
from collections.abc import MutableMapping
from pathlib import Path

import chess
import chess.engine
import chess.pgn

INACCURACY, MISTAKE, BLUNDER = 6, 2, 4
MATE = 100_000
# For the side to move, with a mate as nearly MATE; and the best move.
Opinion = tuple[int, chess.Move | None]


def read_games(path: Path) -> list[chess.pgn.Game]:
    with path.open(encoding="utf-8", errors="replace") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def said(node: chess.pgn.GameNode) -> str:
    return " ".join(" ".join(node.comments).split())


def share(text: str, hits: list[bool]) -> None:
    print(f"{sum(hits)} of {len(hits)} {text}")


def glyph(before: int, after: int) -> int | None:
    """Both scores are the mover's."""
    mates = [(score > MATE / 2) - (score < -MATE / 2) for score in (before, after)]
    if mates == [0, 0]:
        loss = 100 / (1 + math.exp(-0.00368 * before)) - 100 / (1 + math.exp(-0.00368 * after))
        limits = [(15, BLUNDER), (10, MISTAKE), (5, INACCURACY)]
        return next((mark for least, mark in limits if loss >= least), None)
    if mates[1] >= mates[0]:
        return None
    lead = after if mates[0] else -before
    return INACCURACY if lead > 999 else MISTAKE if lead > 700 else BLUNDER


def judged(
    game: chess.pgn.Game,
    judge: chess.engine.SimpleEngine,
    nodes: int,
    known: MutableMapping[str, Opinion],
) -> list[int | None]:
    """The glyph that each move deserves."""
    boards = [game.board(), *(node.board() for node in game.mainline())]
    keys = [f"{nodes} {board.fen()}" for board in boards]
    for board, key in reversed(list(zip(boards, keys, strict=True))):
        if key not in known:
            info = judge.analyse(board, chess.engine.Limit(nodes=nodes), game=game)
            known[key] = info["score"].relative.score(mate_score=MATE), info.get("pv", [None])[0]
    opinions = [known[key] for key in keys]
    return [
        None if opinions[ply][1] == move else glyph(opinions[ply][0], -opinions[ply + 1][0])
        for ply, move in enumerate(game.mainline_moves())
    ]


def check_marks(moves: list[tuple[set[int], int | None]]) -> None:
    blunders = [marks for marks, due in moves if due == BLUNDER]
    share("of the judge's blunders have a mark", [bool(it - {1}) for it in blunders])
    share("of them have $2 or $4", [bool(it & {MISTAKE, BLUNDER}) for it in blunders])
    for name, wanted in [("$2 or $4", {MISTAKE, BLUNDER}), ("$6", {INACCURACY})]:
        false = [due is None for marks, due in moves if marks & wanted]
        share(f"moves with {name} get no mark from the judge", false)


def check_reasons(games: list[chess.pgn.Game]) -> None:
    notes = [said(node) for game in games for node in game.mainline()]
    grave = [it for note in notes if (it := re.search(r": (Mistake|Blunder)\. (\w+)", note))]
    share("mistakes and blunders have a reason", [it[2] != "Better" for it in grave])


def check_openings(games: list[chess.pgn.Game], table: Path) -> None:
    families = {}
    with table.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if line := chess.pgn.read_game(io.StringIO(row["pgn"])):
                families[line.end().board().epd()] = row["name"].split(":")[0]
    hits = []
    for game in games:
        board, family = game.board(), None
        for move in game.mainline_moves():
            board.push(move)
            family = families.get(board.epd(), family)
        named = re.search(r"on the opening: \w+ (.*?)(:|\.$|\. (The game|Cinto|\[))", said(game))
        hits.append(family == (named and named[1]))
    share("games have the opening's family that the list gives", hits)


def check_ratings(games: list[chess.pgn.Game]) -> None:
    pairs = []
    for game in games:
        for side, guess in re.findall(r"on (White|Black): [^.]*rating of (\d+)", said(game)):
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
    parser.add_argument("--games", type=int, help="take only the first so many")
    parser.add_argument("--openings", type=Path, help="lichess.org's list, as one TSV file")
    parser.add_argument("--judge", help="a UCI engine")
    parser.add_argument("--nodes", type=int, default=1_000_000, help="the judge's, a position")
    parser.add_argument("--scores", default="judge.scores", help="keeps them for the next run")
    arguments = parser.parse_args()

    games = read_games(arguments.annotated)[: arguments.games]
    check_reasons(games)
    check_ratings(games)
    if arguments.openings:
        check_openings(games, arguments.openings)
    if arguments.judge:
        moves: list[tuple[set[int], int | None]] = []
        with (
            chess.engine.SimpleEngine.popen_uci(arguments.judge) as judge,
            shelve.open(arguments.scores) as known,
        ):
            for game in games:
                marks = [node.nags for node in game.mainline()]
                moves += zip(marks, judged(game, judge, arguments.nodes, known), strict=True)
        check_marks(moves)


if __name__ == "__main__":
    main()
