#!/usr/bin/env python3
"""Measures how promptly the engine answers, and how much memory it holds. Needs Linux."""

import argparse
import random
import re
import subprocess
import time
from pathlib import Path
from statistics import median, quantiles


class Engine:
    def __init__(self, path: str) -> None:
        self.process = subprocess.Popen(path, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, text: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(f"{text}\n".encode())
        self.process.stdin.flush()

    def milliseconds(self, text: str, answer: str) -> float:
        assert self.process.stdout
        start = time.perf_counter()
        self.send(text)
        next(line for line in self.process.stdout if line.startswith(answer.encode()))
        return 1000 * (time.perf_counter() - start)

    def close(self) -> float:
        """Returns the most memory that was resident, in MiB."""
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        self.process.communicate(b"quit\n")
        return int(peak[0]) / 1024


def start_up(path: str) -> float:
    start = time.perf_counter()
    engine = Engine(path)
    engine.milliseconds("uci", "uciok")
    elapsed = time.perf_counter() - start
    engine.close()
    return 1000 * elapsed


def stop(engine: Engine) -> float:
    engine.send("position startpos\ngo infinite")
    time.sleep(random.uniform(0, 0.02))
    return engine.milliseconds("stop", "bestmove")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="?", default="target/release/cinto")
    path = parser.parse_args().engine

    times = [start_up(path) for _ in range(50)]
    print(f"start to uciok: median {median(times):.1f} ms, worst {max(times):.1f} ms")

    for threads in (1, 8):
        engine = Engine(path)
        engine.milliseconds(f"setoption name Threads value {threads}\nisready", "readyok")
        times = [stop(engine) for _ in range(500)]
        engine.close()
        worst = quantiles(times, n=100)[-1]
        print(
            f"stop, {threads} threads: median {median(times):.2f} ms, 99th centile {worst:.2f} ms"
        )

    engine = Engine(path)
    engine.milliseconds("setoption name Hash value 64\ngo movetime 2000", "bestmove")
    print(f"a search with Hash 64: {engine.close():.0f} MiB")

    engine = Engine(path)
    engine.milliseconds(f"{'x' * 100_000_000}\nisready", "readyok")
    print(f"a line of 100 MB: {engine.close():.0f} MiB")

    engine = Engine(path)
    for plies in (2000, 20_000, 200_000):
        line = f"position startpos moves{' g1f3 g8f6 f3g1 f6g8' * (plies // 4)}\nisready"
        times = [engine.milliseconds(line, "readyok") for _ in range(7)]
        print(f"{plies} moves: {median(times):.1f} ms")
    engine.close()


if __name__ == "__main__":
    main()
