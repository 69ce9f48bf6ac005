"""`cinto play`: its files in python-chess, and its manners on a real terminal."""

import os
import pty
import random
import select
import subprocess
import termios

import chess
import chess.pgn
import pytest


def load(path):
    with path.open(encoding="utf-8") as file:
        game = chess.pgn.read_game(file)
    assert game.errors == []
    return game


@pytest.mark.parametrize("start", [None, 0, 518, 959])
def test_a_random_game_is_saved_as_it_was_played(binary, tmp_path, start):
    board = chess.Board() if start is None else chess.Board.from_chess960_pos(start)
    rng, typed = random.Random(start or 1), []
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        moves = list(board.legal_moves)
        move = next(filter(board.is_castling, moves), None) or rng.choice(moves)
        typed.append(board.san_and_push(move))

    name = 'A "B" \\\n[Result "0-1"]'
    flags = [] if start is None else ["--chess960", str(start)]
    command = [binary, "play", "--two-players", "--white", name, *flags]
    script = "\n".join([*typed, "save game.pgn"]).encode()
    subprocess.run(command, input=script, cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)

    game = load(tmp_path / "game.pgn")
    assert game.end().board().fen() == board.fen()
    assert game.headers["Result"] == board.result(claim_draw=True)
    assert game.headers["White"] == name.replace("\n", " ")


@pytest.mark.parametrize("ending", ["Ctrl-C", "SIGTERM"])
def test_a_terminal_gets_colour_and_editing_and_is_left_as_it_was(binary, tmp_path, ending):
    ours, theirs = pty.openpty()
    modes = termios.tcgetattr(theirs)
    environment = {"TERM": "xterm-256color"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([binary, "play"], cwd=tmp_path, env=environment, **streams) as process:

        def read_until(text):
            seen = b""
            while text.encode() not in seen:
                assert select.select([ours], [], [], 60)[0], seen
                seen += os.read(ours, 1)
            return seen.decode()

        try:
            screen = read_until("White 1. ")
            assert "\x1b[48;5;" in screen and "♞" in screen
            left_arrow = b"\x1b[D"
            os.write(ours, b"N3" + left_arrow + b"f\r")
            read_until("White 2. ")
            if ending == "Ctrl-C":
                os.write(ours, b"\x03")
            else:
                process.terminate()
            read_until("saved in cinto-game-1.pgn")
            assert process.wait(60) == (0 if ending == "Ctrl-C" else 130)
        finally:
            process.kill()

    assert termios.tcgetattr(theirs) == modes
    game = load(tmp_path / "cinto-game-1.pgn")
    assert game.next().san() == "Nf3" and game.end().ply() == 2
    assert (game.headers["Black"], game.headers["BlackElo"]) == ("Cinto", "800")
