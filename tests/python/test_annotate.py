"""`cinto annotate`: its PGN in python-chess, and its page in a real browser."""

import io
import subprocess

import chess.pgn
import pytest
from playwright.sync_api import sync_playwright

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
GAMES = f"""[White "{HOSTILE}"]
[Black "Bob"]

1. e4 {{{HOSTILE}}} e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0

[White "Ann"]
[FEN "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1"]

1. Kf1 *
"""


def read(text):
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


def assert_kept(old, new):
    before, after = ({" ".join(text.split()) for text in node.comments} for node in (old, new))
    assert before <= after and old.nags <= new.nags
    assert len(old.variations) <= len(new.variations)
    for before, after in zip(old.variations, new.variations, strict=False):
        assert before.move == after.move
        assert_kept(before, after)


def test_python_chess_finds_every_move_tag_and_comment(binary, test_data):
    for path in sorted((test_data / "pgn").glob("*.pgn")):
        command = [binary, "annotate", path, "--nodes", "100"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if "antichess" in path.name:
            assert result.returncode == 3 and "Antichess" in result.stderr
            continue
        assert result.returncode == 0, result.stderr
        for old, new in zip(read(path.read_text("utf-8-sig")), read(result.stdout), strict=True):
            assert new.errors == [] and old.headers.items() <= new.headers.items(), path
            assert_kept(old, new)
            judged = [node for node in new.mainline() if node.move]
            assert all(node.eval() or node.board().is_checkmate() for node in judged)


@pytest.fixture
def page(binary, program, tmp_path):
    path = tmp_path / "games.html"
    command = [binary, "annotate", "-", "--nodes", "3000", "--html", path]
    subprocess.run(command, input=GAMES.encode(), check=True, capture_output=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page, faults = browser.new_page(viewport={"width": 360, "height": 740}), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda request: request.url.startswith("file:") or faults.append(request)
        )
        page.goto(path.as_uri())
        yield page
        assert faults == []


def test_the_page_steps_flips_quizzes_and_keeps_text_as_text(page):
    def note():
        return page.inner_text("#note")

    def click_square(file, rank):
        size = page.locator("#board").bounding_box()["width"] / 8
        page.click("#board", position={"x": (file + 0.5) * size, "y": (7.5 - rank) * size})

    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("ArrowRight")
    assert "1. e4" in note() and HOSTILE in note() and page.locator("img").count() == 0
    page.click("#moves >> text=Bxd1??")
    assert "It allows a mate in 2" in note() and page.locator("#board .arrow").count() == 2
    page.click("#graph", position={"x": 330, "y": 20})
    assert "7. Nd5#" in note()
    page.click("#flip")
    assert page.inner_text("#bottom-player") == "Bob"

    page.select_option("#games", index=1)
    page.click("#retry")
    for target, answer in [((0, 4), "prefers another move"), ((0, 7), "Yes, Ra8#")]:
        click_square(0, 0)
        click_square(*target)
        assert answer in note()
