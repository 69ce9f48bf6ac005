"""`cinto annotate`: its PGN in python-chess, and its page in a real browser."""

import io
import subprocess

import chess.pgn
import pytest
from board import HOSTILE, expect_note, expect_piece, move, press
from playwright.sync_api import expect

GAMES = f"""[White "{HOSTILE}"]
[Black "Bob"]

1. e4!? {{{HOSTILE}}} e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0

[White "Bob"]
[Black "Zoë"]
[FEN "6k1/5ppp/8/8/8/8/2r2PPP/RR4K1 w - - 0 1"]

1. h3 *

[White "Bob"]
[FEN "8/5P1k/5K2/8/8/8/8/8 w - - 0 1"]

1. f8=N+ *

1. Ke2 *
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


@pytest.fixture(scope="module")
def address(binary, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "games.html"
    command = [binary, "annotate", "-", "--nodes", "3000", "--html", path, "--player", "bob"]
    run = subprocess.run(command, input=GAMES.encode(), capture_output=True, check=False)
    assert run.returncode == 3, run.stderr
    return path.as_uri()


def test_the_page_steps_through_variations_and_keeps_its_place_and_text(page, address):
    page.goto(address)
    expect_note(page, "Philidor Defense")
    page.keyboard.press("ArrowRight")
    expect_note(page, "1. e4!?", HOSTILE)
    assert page.locator("img").count() == 0
    page.click("#moves >> text=Bxd1??")
    expect_note(page, "It allows a mate in 2")
    assert page.locator(".arrow").count() == 2
    for key in ["ArrowDown", "ArrowDown", "End"]:
        page.keyboard.press(key)
    page.reload()
    expect(page.locator(".variation [aria-current]")).to_have_text("7. Nd5#")
    press(page, "Report")
    page.locator("tr", has_text="mate").locator("summary").first.click()
    press(page, "game 1, 5... Bxd1")
    expect_note(page, "Bxd1??")
    page.go_back()
    page.go_back()
    expect(page.locator(".variation [aria-current]")).to_have_text("7. Nd5#")


def test_a_game_is_found_by_name_and_a_skipped_one_is_mentioned(page, address):
    page.goto(address)
    page.get_by_text("(1 skipped)").click()
    page.get_by_text("Skipped: White's move 1, Ke2").wait_for()
    page.get_by_label("Find a game").fill("zoe")
    page.locator(".list a").click()
    expect(page.locator(".player").first).to_have_text("Zoë")
    start = page.locator("#graph polygon").get_attribute("points").split()[1]
    assert start == "0,0"


def test_the_quiz_moves_the_piece_takes_any_good_move_and_keeps_score(page, address):
    for mate in ["a1a8", "b1b8"]:
        page.goto(f"{address}#/2")
        page.reload()
        press(page, "Try your mistakes again")
        move(page, mate)
        expect_note(page, "Yes, R", "Score: 1")
        expect_piece(page, mate[2:], "white rook")
    page.goto(f"{address}#/3")
    press(page, "Try your mistakes again")
    move(page, "f7f8")
    press(page, "white queen")
    expect_note(page, "Not f8=Q. It gives stalemate")
    press(page, "Try again")
    move(page, "f7f8")
    press(page, "white rook")
    expect_note(page, "Yes, f8=R")
    press(page, "Finish")
    expect_note(page, "0 of 1 at the first try")
