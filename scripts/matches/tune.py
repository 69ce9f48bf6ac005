#!/usr/bin/env python3
"""Tunes search parameters by SPSA, in games that fastchess plays at fixed nodes.

Each pair of games is between two settings that lie a random step to either side of the current one,
which then moves towards the winner. Run the same command again to go on after an interruption.
"""

import argparse
import csv
import json
import math
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

LOG_VERSION = 1
FIELDS = ("name", "type", "start", "least", "most", "step", "rate")
# A few thousand games can only tell settings apart that are several steps apart.
REACH = 3
FIRST_RATE = 0.012
PAIRS_TO_HALVE_RATE = 4000
# Near an even score, the Elo for one more win than loss in each pair of games.
ELO_PER_LEAD = 400 / math.log(10)


class Parameter(NamedTuple):
    name: str
    start: float
    least: int
    most: int
    step: float

    def clamp(self, value: float) -> float:
        return min(max(value, self.least), self.most)


class Trial(NamedTuple):
    """A pair of games: the side of each parameter for the first player, and its lead in wins."""

    signs: list[int]
    lead: int


class Tuner:
    def __init__(self, parameters: list[Parameter]) -> None:
        self.parameters = parameters
        self.trials: list[Trial] = []
        self.path = [[parameter.start for parameter in parameters]]

    def setting(self, signs: list[int], rng: random.Random) -> dict[str, int]:
        """Values are rounded at random, so that their fractions count on average."""
        return {
            p.name: math.floor(p.clamp(value + sign * REACH * p.step) + rng.random())
            for p, value, sign in zip(self.parameters, self.path[-1], signs, strict=True)
        }

    def learn(self, trial: Trial) -> None:
        rate = FIRST_RATE / (1 + len(self.trials) / PAIRS_TO_HALVE_RATE)
        moves = zip(self.parameters, self.path[-1], trial.signs, strict=True)
        self.path.append(
            [p.clamp(at + rate * trial.lead * sign * REACH * p.step) for p, at, sign in moves]
        )
        self.trials.append(trial)

    def tuned(self, index: int) -> float:
        """The mean over the last third of the run, which has less noise than its end."""
        return statistics.fmean(values[index] for values in self.path[len(self.path) * 2 // 3 :])

    def effect(self, index: int) -> tuple[float, float]:
        """The Elo of the higher value over the lower, and its 95% margin."""
        leads = [trial.lead * trial.signs[index] * ELO_PER_LEAD for trial in self.trials]
        return statistics.fmean(leads), 1.96 * statistics.stdev(leads) / math.sqrt(len(leads))


def read_lines(path: Path) -> list[str]:
    lines = [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    if not lines:
        raise ValueError(f"{path} is empty")
    return lines


def read_parameters(path: Path) -> list[Parameter]:
    parameters = []
    for row in csv.reader(read_lines(path)):
        try:
            if len(row) != len(FIELDS):
                raise ValueError(f"expected {', '.join(FIELDS)}")
            name, _, start, least, most, step, _ = (field.strip() for field in row)
            parameters.append(
                Parameter(name.lower(), float(start), int(least), int(most), float(step))
            )
        except ValueError as cause:
            raise ValueError(f"{path}: `{','.join(row)}`: {cause}") from cause
    return parameters


def resume(log: Path, parameters: list[Parameter], nodes: int) -> Tuner:
    header = json.dumps({"version": LOG_VERSION, "nodes": nodes, "parameters": parameters})
    if not log.exists():
        log.write_text(header + "\n", encoding="utf-8")
    lines = read_lines(log)
    if lines[:1] != [header]:
        raise ValueError(f"{log} is not the log of a run with these parameters and nodes")
    tuner = Tuner(parameters)
    for line in lines[1:]:
        tuner.learn(Trial(*json.loads(line)))
    return tuner


def play_pair(engine: Path, settings: list[dict[str, int]], opening: str, nodes: int) -> int:
    """The first setting's wins less its losses, with both colours of the opening."""
    command = ["fastchess"]
    for number, setting in enumerate(settings):
        command += ["-engine", f"name={number}"]
        command += [f"option.{name}={value}" for name, value in setting.items()]
    command += ["-each", f"cmd={engine.resolve()}", f"nodes={nodes}", "option.Hash=4"]
    # With a depth, as with a clock, no nodes go to the mate search.
    command += ["plies=99"]
    command += ["-openings", "file=opening.epd", "format=epd", "-repeat", "-rounds", "1"]
    command += ["-resign", "movecount=3", "score=300", "twosided=true"]
    command += ["-draw", "movenumber=25", "movecount=6", "score=10"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "opening.epd").write_text(opening + "\n", encoding="utf-8")
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    score = re.search(r"Games: 2, Wins: (\d), Losses: (\d)", run.stdout)
    # An option that the engine lacks is only a warning to fastchess.
    if run.returncode or not score or "have option" in run.stdout:
        raise ValueError(f"fastchess did not play the pair as asked:\n{run.stdout}{run.stderr}")
    return int(score[1]) - int(score[2])


def tune(tuner: Tuner, arguments: argparse.Namespace) -> None:
    openings, rng, lock = read_lines(arguments.book), random.Random(), threading.Lock()

    def try_pair(_: int) -> None:
        signs = [rng.choice([-1, 1]) for _ in tuner.parameters]
        settings = [tuner.setting([side * sign for sign in signs], rng) for side in (1, -1)]
        lead = play_pair(arguments.engine, settings, rng.choice(openings), arguments.nodes)
        with lock, arguments.log.open("a", encoding="utf-8") as log:
            tuner.learn(Trial(signs, lead))
            log.write(json.dumps([signs, lead]) + "\n")

    with ThreadPoolExecutor(arguments.concurrency) as pool:
        list(pool.map(try_pair, range(len(tuner.trials), arguments.games // 2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="a build with the `tune` feature")
    parser.add_argument("parameters", type=Path, help="the lines of `cinto spsa` to be tuned")
    parser.add_argument("--book", type=Path, required=True, help="an EPD file of openings")
    parser.add_argument("--log", type=Path, required=True, help="where the results are kept")
    parser.add_argument("--games", type=int, default=20_000, help="in all, with those of the log")
    parser.add_argument("--nodes", type=int, default=8000, help="for each move")
    # fastchess idles for a third of the time, and at fixed nodes sharing a core changes no game.
    parser.add_argument("--concurrency", type=int, default=2 * (os.cpu_count() or 1))
    arguments = parser.parse_args()
    if arguments.games < 4:
        parser.error("a margin needs four games or more")
    if not shutil.which("fastchess"):
        parser.error("fastchess is not on PATH")
    try:
        tuner = resume(arguments.log, read_parameters(arguments.parameters), arguments.nodes)
        tune(tuner, arguments)
    except (OSError, ValueError) as cause:
        parser.error(str(cause))

    print(f"{2 * len(tuner.trials)} games: start, tuned, and Elo of the higher over the lower")
    for index, parameter in enumerate(tuner.parameters):
        elo, margin = tuner.effect(index)
        values = f"{parameter.start:8g} {tuner.tuned(index):8.1f}"
        print(f"{parameter.name:32} {values} {elo:+6.1f} ± {margin:.1f}")


if __name__ == "__main__":
    main()
