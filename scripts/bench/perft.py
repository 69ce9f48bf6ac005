#!/usr/bin/env python3
"""Times `cinto perft` on one thread, without a table, against the peers that are to be had.

That is mindchess if it is on PATH. Otherwise it is cozy-chess, and Stockfish if it is on PATH.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).parents[2]
POSITIONS = {
    "start": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 7),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 6),
    "pins": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 8),
    "promotions": ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 6),
    "checks": ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 6),
    "middlegame": ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 6),
    "rooks": ("8/1p3pk1/p3r1p1/7p/3R3P/1P4P1/P4PK1/8 w - - 0 35", 7),
    "minor pieces": ("8/4kp2/p3b1p1/3p3p/3N1P1P/1P2K1P1/P7/8 w - - 0 40", 8),
}

# The arguments and the input that count a position to a depth.
Invocation = Callable[[str, int], tuple[list[str], str]]


def peers() -> dict[str, Invocation]:
    if shutil.which("mindchess"):
        return {"mindchess": lambda fen, depth: (["mindchess", "perft", fen, str(depth)], "")}
    build = ["cargo", "build", "--release", "-p", "cinto-movegen", "--example", "cozy_perft"]
    subprocess.run(build, cwd=ROOT, check=True)
    cozy = str(ROOT / "target/release/examples/cozy_perft")
    found: dict[str, Invocation] = {"cozy-chess": lambda fen, depth: ([cozy, fen, str(depth)], "")}
    if shutil.which("stockfish"):
        found["Stockfish"] = lambda fen, depth: (
            ["stockfish"],
            f"position fen {fen}\ngo perft {depth}\n",
        )
    return found


def run(arguments: list[str], text: str = "") -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run(
        arguments, input=text, capture_output=True, text=True, check=True
    ).stdout
    return time.perf_counter() - start, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--engine", help="time this build instead of a plain release build")
    arguments = parser.parse_args()
    if not arguments.engine:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    cinto = arguments.engine or str(ROOT / "target/release/cinto")

    for peer, invoke in peers().items():
        print(f"{'million nodes a second':24}{'Cinto':>8}{peer:>12}{'ratio':>8}")
        ratios = []
        for name, (fen, depth) in POSITIONS.items():
            turns = [
                (run([cinto, "perft", str(depth), fen]), run(*invoke(fen, depth)))
                for _ in range(arguments.rounds)
            ]
            (ours, output), (theirs, their_output) = map(min, zip(*turns, strict=True))
            nodes = int(output.split()[-1])
            if str(nodes) not in their_output:
                sys.exit(f"{peer} does not count {nodes} for {fen}")
            ratios.append(theirs / ours)
            print(
                f"{name:24}{nodes / ours / 1e6:8.0f}{nodes / theirs / 1e6:12.0f}{ratios[-1]:8.2f}"
            )
        print(f"{'geometric mean':44}{geometric_mean(ratios):8.2f}")


if __name__ == "__main__":
    main()
