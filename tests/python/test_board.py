"""`cinto board` in a real browser, with a mouse on a desktop and a finger on a phone."""

import urllib.parse

import chess.pgn
from board import HOSTILE, Server, expect_note, expect_piece, move, press, square, touch
from playwright.sync_api import expect

# The lowest contrast of any text on the page, by WCAG's formula.
CONTRAST = """() => {
  const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (it) => (it <= 10.3 ? it / 3294.6 : ((it / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const ground = (it) => {
    const colour = parts(getComputedStyle(it).backgroundColor);
    return colour[3] === 0 ? ground(it.parentElement) : colour;
  };
  const hasText = (it) => it.dataset.file || [...it.childNodes].some((node) => node.data?.trim());
  const ratios = [...document.querySelectorAll("header *, main *")].filter(hasText).map((it) => {
    const ratio = light(parts(getComputedStyle(it).color)) / light(ground(it));
    return Math.max(ratio, 1 / ratio);
  });
  return Math.min(...ratios);
}"""


def new_game(page, server, **choices):
    page.goto(server.address + "#/play")
    for name, value in choices.items():
        page.get_by_label(name.replace("_", " ")).first.select_option(value)
    if choices.get("start_from") != "fen":
        press(page, "Start the game")


def assert_readable(page):
    for scheme in ["light", "dark"]:
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(CONTRAST) >= 4.5
    for part in [".board", "#note"]:
        box = page.locator(part).bounding_box()
        top = box["y"] + page.evaluate("scrollY")
        assert top + box["height"] <= page.viewport_size["height"]


def test_learning(page, server):
    page.goto(server.address)
    page.get_by_text("New to chess?").click()
    press(page, "Start")
    touch(page, "d4")
    expect_note(page, "That is d4")
    touch(page, "e4")
    press(page, "Next")
    expect_note(page, "The set-up")
    touch(page, "g1")
    expect(page.locator(".target")).to_have_count(2)
    touch(page, "g3")
    expect_note(page, "a knight jumps two squares one way and one square across")
    assert_readable(page)

    page.goto(server.address + "#/learn/promotion")
    move(page, "e6e7")
    move(page, "e7e8")
    press(page, "white knight")
    expect_piece(page, "e8", "white knight")
    expect_note(page, "Well done")
    page.goto(server.address + "#/learn/mate")
    move(page, "a1a7")
    expect_note(page, "no check")
    page.goto(server.address + "#/learn")
    expect(page.locator(".list").get_by_text("Done")).to_have_count(2)


def test_playing_with_the_coach_to_a_reviewed_game(page, server):
    new_game(page, server, start_from="fen", opponent="2800", clock="30+20")
    page.get_by_placeholder("Paste a FEN").fill("3r2k1/5ppp/8/8/8/8/1B3PPP/6K1 w")
    press(page, "Start the game")
    press(page, "Threat")
    expect_note(page, "Black threatens a back-rank mate in 1: Rd1#")
    for expected in ["Ask again for the piece", "Ask again for the move", "which moves"]:
        press(page, "Hint")
        expect_note(page, expected)
    move(page, "h2h3")
    expect_note(page, "Cinto plays")
    expect(page.locator(".clock.running")).to_contain_text("30:")
    press(page, "Take back")
    expect_piece(page, "h2", "white pawn")
    move(page, "b2a3")
    expect_note(page, "Ba3 is a blunder")
    assert_readable(page)
    press(page, "No")
    expect_note(page, "Black wins by checkmate")
    press(page, "Review this game")
    press(page, "Next mistake")
    expect_note(page, "Ba3??", "back-rank mate")


def test_asking_for_an_opening(page, server):
    page.goto(server.address + "#/play")
    page.get_by_label("Opening").fill("Klingon")
    press(page, "Start the game")
    expect(page.get_by_text("knows no opening")).to_be_visible()
    page.get_by_label("Opening").fill("owen")
    press(page, "Start the game")
    expect_note(page, "Cinto heads for B00 Owen Defense, 1. e4 b6")
    move(page, "e2e4")
    expect_piece(page, "b6", "black pawn")


def test_two_people_with_the_keyboard_odds_a_draw_offer_and_resigning(page, server):
    new_game(page, server, opponent="", start_from="queen")
    expect(square(page, "d1")).to_have_attribute("aria-label", "d1")
    square(page, "a1").focus()
    for key in ["ArrowUp", "Enter", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect_note(page, "Black to move")
    page.get_by_label("Type a move").fill("knight f6")
    page.keyboard.press("Enter")
    expect_piece(page, "f6", "black knight")
    expect_note(page, "White to move")
    press(page, "Offer a draw")
    press(page, "No")
    expect_note(page, "declined")
    press(page, "Resign")
    press(page, "Yes, resign")
    expect_note(page, "Black wins by resignation")
    new_game(page, server, opponent="800", your_colour="black", start_from="chess960")
    expect_note(page, "Cinto plays")
    assert page.locator("[data-square]").first.get_attribute("data-square") == "h1"


def test_reviewing_and_drilling(page, server):
    page.goto(server.address + "#/review")
    games = f'\ufeff[White "{HOSTILE}"]\r\n[Black "Bob"]\r\n\r\n'
    games += "1. e4 f6 (1... c5 2. Nf3) 2. d4 g5 *\r\n\r\n1. Ke2 *\r\n"
    file = {"name": "games.pgn", "mimeType": "text/plain", "buffer": games.encode()}
    page.get_by_label("choose a file").set_input_files(file)
    page.get_by_label("Your name").fill("BOB")
    page.get_by_role("button", name="Review").click()
    page.click("#moves >> text=g5??")
    expect_note(page, "It allows a mate in 1: Qh5#")
    expect(page.locator("#lines strong").first).to_have_text("#1")
    assert page.locator("img").count() == 0 and HOSTILE in page.inner_text(".table")
    assert_readable(page)
    move(page, "d1h5")
    expect(page.locator("#lines")).to_contain_text("White wins by checkmate")
    page.click("#moves >> text=Nf3")
    move(page, "a7a6")
    expect_note(page, "2... a6")
    page.reload()
    expect_piece(page, "a6", "black pawn")
    with page.expect_download() as download:
        press(page, "Download")
    with open(download.value.path(), encoding="utf-8") as file:
        assert chess.pgn.read_game(file).end().nags == {4} and "1. Ke2 *" in file.read()
    press(page, "Report")
    page.get_by_text("Practise these first").wait_for()

    page.goto(server.address + "#/drill/mistakes")
    while "g5 was played" not in page.locator("#note:has(strong)").inner_text():
        move(page, "e7e5")
        press(page, "Next")
    move(page, "g7g5")
    expect_note(page, "Not g5. It allows a mate in 1")
    press(page, "Drill")
    page.get_by_text("1 due today").wait_for()
    press(page, "Mistakes in your reviews")
    move(page, "e7e6")
    expect_note(page, "Right: e6")


def test_drilling_a_repertoire_and_looking_at_a_position(page, server):
    page.goto(server.address + "#/drill")
    page.get_by_label("Paste").fill("1. e4 e5 2. Nf3")
    press(page, "Add")
    press(page, "Repertoire, as White")
    for squares, verdict in [("d2d4", "not in your"), ("g1f3", "Right"), ("e2e4", "Right")]:
        move(page, squares)
        expect_note(page, verdict)
        press(page, "Next")
    expect_note(page, "1 of 2 at the first try")
    press(page, "All drills")
    page.get_by_text("Nothing due before").wait_for()

    page.goto(server.address + "#/review")
    for text, cause in [("milk", "neither a game"), ("8/8/8/8/8/8/8/8 w", "bad FEN")]:
        page.get_by_label("Paste").fill(text)
        page.get_by_role("button", name="Review").click()
        expect(page.get_by_role("alert")).to_contain_text(cause)
    page.get_by_label("Paste").fill(" 6k1/5ppp/8/8/8/8/8/R3K3 w\n")
    page.get_by_role("button", name="Review").click()
    expect(page.locator("#lines > div").first).to_contain_text("Ra8#")


def test_coming_back(page, server, binary):
    new_game(page, server, opponent="")
    move(page, "e2e4")
    expect_note(page, "Black to move")
    press(page, "Learn")
    page.go_back()
    page.reload()
    expect_piece(page, "e4", "white pawn")

    other = page.context.new_page()
    other.goto(page.url)
    move(other, "e7e5")
    expect_note(other, "White to move")
    move(page, "d7d5")
    expect_note(page, "gone on in another window")
    expect_piece(page, "e5", "black pawn")

    server.process.kill()
    server.process.wait()
    move(page, "g1f3")
    expect_note(page, "Cinto has stopped")
    expect_piece(page, "g1", "white knight")
    port = str(urllib.parse.urlsplit(server.address).port)
    with Server(binary, server.folder, "--port", port) as again:
        page.goto(again.address)
        page.get_by_role("link", name="Player – Player").click()
        expect_piece(page, "e5", "black pawn")
