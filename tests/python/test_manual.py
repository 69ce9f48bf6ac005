"""The manual's commands. A block marked `sh slow` needs minutes or other programs."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCKS = [
    pytest.param(script, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, script in enumerate(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
]
GAME = '[White "My Name"]\n[FEN "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1"]\n\n1. Kf1 *\n'


@pytest.mark.parametrize("script", BLOCKS)
def test_a_quick_command_works(script, binary, tmp_path):
    (tmp_path / "games.pgn").write_text(GAME)
    path = f"{Path(binary).parent}{os.pathsep}{os.environ['PATH']}"
    with subprocess.Popen(
        ["bash", "-eo", "pipefail", "-c", script.replace("cinto board", "cinto board --no-open")],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as shell:
        if "cinto board" in script:
            address = shell.stdout.readline()
            os.killpg(shell.pid, signal.SIGKILL)
            assert address.startswith("http://127.0.0.1:")
        else:
            assert shell.communicate(timeout=60)[0] and shell.returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_script_and_link_exists(page):
    text = page.read_text()
    for script in re.findall(r"\bscripts/[\w/.]*\w", text):
        assert (ROOT / script).exists()
    for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists()
        titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if heading else [""]
        assert heading in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in titles]
