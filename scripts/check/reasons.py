#!/usr/bin/env python3
"""Counts how often `cinto annotate` names the tactic that lichess.org's puzzles are tagged with.

Cinto is given the position and the mistake, and has to find the punishment itself. The puzzles
have up to four plies. Every second one is kept for tuning.
"""

import csv
import io
import re
import subprocess
from pathlib import Path

import chess.pgn
from setting import engine_parser

THEMES = {
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered (attack|check)",
    "trappedPiece": "trapped piece",
    "hangingPiece": "hanging piece",
    "backRankMate": "back-rank mate",
}


def main() -> None:
    parser = engine_parser(__doc__)
    parser.add_argument("puzzles", type=Path, help="a CSV file with lichess.org's columns")
    parser.add_argument("--count", type=int, default=100, help="of each theme")
    parser.add_argument("--nodes", default="50000")
    parser.add_argument("--tuning", action="store_true", help="use that half, and show the misses")
    parser.add_argument("--themes", nargs="+", choices=THEMES, default=list(THEMES))
    arguments = parser.parse_args()

    with arguments.puzzles.open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if len(row["Moves"].split()) <= 4]
    rows = rows[arguments.tuning :: 2]
    for theme in arguments.themes:
        puzzles = [row for row in rows if theme in row["Themes"].split()][: arguments.count]
        games = "".join(f'[FEN "{it["FEN"]}"]\n\n{it["Moves"].split()[0]} *\n\n' for it in puzzles)
        command = [arguments.engine, "annotate", "-", "--nodes", arguments.nodes, "--threads", "2"]
        run = subprocess.run(command, input=games, stdout=subprocess.PIPE, text=True, check=True)
        annotated, hits = io.StringIO(run.stdout), 0
        for puzzle in puzzles:
            game = chess.pgn.read_game(annotated)
            assert game is not None
            note = " ".join(" ".join(game.variations[0].comments).split())
            is_named = re.search(rf"\b{THEMES[theme]}\b", note) is not None
            hits += is_named
            if arguments.tuning and not is_named:
                moves = map(chess.Move.from_uci, puzzle["Moves"].split())
                print(f"  {puzzle['FEN']}  {game.board().variation_san(moves)}  {note}")
        print(f"{theme}: {hits} of {len(puzzles)}")


if __name__ == "__main__":
    main()
