"""Files and terminals under conditions that need a signal, a pty or a stand-in file system."""

import os
import pty
import signal
import subprocess
import time

GAME = '[White "Ann"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n'
# What a network share or a phone answers.
LIMITED_FILE_SYSTEM = """
#include <errno.h>
int fsync(int file) { errno = EINVAL; return -1; }
int flock(int file, int operation) { errno = ENOLCK; return -1; }
int fchmod(int file, unsigned mode) { errno = EPERM; return -1; }
"""


def test_ctrl_c_says_where_the_finished_games_are(binary, tmp_path):
    games, journal = tmp_path / "games.pgn", tmp_path / "games.pgn.unfinished"
    games.write_text(GAME * 500)
    command = [binary, "annotate", games, "-o", games, "--nodes", "500"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        while child.poll() is None and not (journal.exists() and "1-0" in journal.read_text()):
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        message = child.stderr.read()
    finished = journal.read_text().count("Cinto on White")
    assert child.returncode == 130 and games.read_text() == GAME * 500
    assert f"games finished: {finished}. They are in {journal.resolve()};" in message


def test_everything_is_saved_without_fsync_and_locks(binary, program, tmp_path):
    library = tmp_path / "limited.so"
    build = [program("cc"), "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(build, input=LIMITED_FILE_SYSTEM.encode(), check=True)
    (tmp_path / "games.pgn").write_text(GAME)
    for arguments, name, content in [
        (["annotate", "games.pgn", "-o", "games.pgn", "--nodes", "99"], "games.pgn", b"%eval"),
        (["play", "--two-players"], "games.pgn", b"1. d4 *"),
        (["setoption name HashFile value h", "setoption name SaveHashToFile"], "h", b"CINTOHSH"),
    ]:
        subprocess.run(
            [binary, *arguments],
            input=b"d4\nsave games.pgn\n",
            cwd=tmp_path,
            env={**os.environ, "LD_PRELOAD": str(library)},
            check=True,
        )
        assert content in (tmp_path / name).read_bytes()


def test_no_escape_character_reaches_a_terminal(binary, tmp_path):
    steering = "\x1b]0;title\x07\x9b2J"
    sound = f'[White "{steering}"]\n\n1. e4 {{{steering}}} *\n\n'
    (tmp_path / "games.pgn").write_text(f"{steering}\n{sound}1. e5 {{{steering}}} *\n", "utf-8")
    ours, theirs = pty.openpty()
    command = [binary, "annotate", "games.pgn", "--nodes", "9"]
    subprocess.run(command, stdout=theirs, cwd=tmp_path, check=False)
    shown = os.read(ours, 1 << 16).decode()
    assert shown.count("title") == 4 and not set(shown) & set("\x1b\x07\x9b")
