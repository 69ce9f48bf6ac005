"""`cinto perft --against`, on engines with planted faults and on sound ones."""

import subprocess
import sys
from pathlib import Path

import chess
import pytest

PAWNLESS = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"


@pytest.fixture
def against(binary, tmp_path):
    def run(fault, *arguments):
        engine = tmp_path / "faulty engine"
        script = Path(__file__).with_name("faulty_engine.py")
        engine.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" {fault}\n')
        engine.chmod(0o755)
        command = [binary, "perft", *arguments, "--against", engine]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        return result.returncode, result.stdout + result.stderr

    return run


@pytest.mark.parametrize(
    ("fault", "fen", "plies", "missing", "extra"),
    [
        ("en-passant", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 1, "(none)", "f4g3"),
        ("castling", "4k3/r7/8/8/8/8/8/4K2R b K - 0 1", 1, "(none)", "e1g1"),
        ("promotion", "4k3/8/P7/8/8/8/8/4K3 w - - 0 1", 2, "a7a8b", "(none)"),
        ("twice", "4k3/8/P7/8/8/8/8/4K3 w - - 0 1", 2, "(none)", "a7a8r (again)"),
    ],
)
def test_a_planted_fault_is_named(against, fault, fen, plies, missing, extra):
    status, text = against(fault, "4", fen)
    report = {
        name.strip(): value.strip()
        for name, value in (line.split(":") for line in text.splitlines()[1:])
    }
    assert (status, report["missing"], report["extra"]) == (1, missing, extra)
    board = chess.Board(report["start"])
    for move in report["moves"].split():
        board.push_uci(move)
    assert (board.fen(), len(board.move_stack)) == (report["FEN"], plies)


def test_a_sound_engine_passes(against):
    assert against("none", "3", PAWNLESS) == (0, "no difference up to depth 3\n")


@pytest.mark.parametrize(
    ("fault", "fen", "message"),
    [
        ("searches", PAWNLESS, "does not seem to have 'go perft'"),
        ("silent", PAWNLESS, "does not seem to have 'go perft'"),
        ("total", PAWNLESS, "67 instead of 66"),
        ("none", "4k3/8/8/8/8/8/8/4K1R1 w G - 0 1", "needs UCI_Chess960"),
    ],
)
def test_other_trouble_gets_a_message(against, fault, fen, message):
    status, text = against(fault, "2", fen, "--timeout", "4")
    assert status == 1 and message in text


@pytest.mark.parametrize(
    ("fault", "message"), [("dies", "died (exit status: 3)"), ("hangs", "no answer in 4 s")]
)
def test_a_suite_goes_on_with_a_fresh_process(against, tmp_path, fault, message):
    suite = tmp_path / "suite.epd"
    suite.write_text(f"{PAWNLESS} ;D1 15\n{chess.STARTING_FEN} ;D2 400\n")
    status, text = against(fault, "--suite", suite, "--timeout", "4")
    assert status == 1 and text.startswith("line 1: ") and message in text
    assert text.endswith("positions: 1 right, 1 wrong, 0 too large\n")


@pytest.mark.parametrize("name", ["standard", "chess960", "tricky960"])
def test_stockfish_has_no_fault(binary, program, test_data, name):
    suite = test_data / f"perft/{name}.epd"
    command = [
        binary,
        "perft",
        "--suite",
        suite,
        "--max-nodes",
        "20000",
        "--against",
        program("stockfish"),
    ]
    assert subprocess.run(command, check=False).returncode == 0


def test_the_engine_gets_its_arguments(binary):
    script = Path(__file__).with_name("faulty_engine.py")
    arguments = ["--arg", "-u", "--arg", script, "--arg", "en-passant"]
    command = [binary, "perft", "2", "--against", sys.executable, *arguments]
    assert subprocess.check_output(command) == b"no difference up to depth 2\n"
