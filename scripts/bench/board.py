#!/usr/bin/env python3
"""Times `cinto board` in Chromium: moves, also beside an annotation, and a file of many games."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

# Makes a random legal move. Gives the milliseconds that drawing it takes, and the server's answer.
MOVE = """async () => {
  const any = (kind) => [...document.querySelectorAll(kind)].sort(() => Math.random() - 0.5);
  const stage = document.querySelector(".stage");
  if (!any(".movable").some((it) => (it.click(), document.querySelector(".target")))) return null;
  performance.clearResourceTimings();
  const start = performance.now();
  any(".target")[0].click();
  const drawn = performance.now() - start;
  while (stage.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve));
  return [drawn, performance.getEntriesByType("resource")[0].duration];
}"""
# Gives the milliseconds from an action until the frame that shows what it leads to.
UNTIL_SHOWN = """async ([action, selector]) => {
  const [start, old] = [performance.now(), document.querySelector(selector)];
  if (action.startsWith("#")) location.hash = action;
  else document.dispatchEvent(new KeyboardEvent("keydown", { key: action }));
  const frame = () => new Promise(requestAnimationFrame);
  while ([old, null].includes(document.querySelector(selector))) await frame();
  await frame();
  return performance.now() - start;
}"""


def show(name: str, times: list[float]) -> None:
    print(
        f"{name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} of {len(times)}"
    )


def play(page: Page, address: str, name: str) -> None:
    times = []
    for _ in range(5):
        page.goto(address + "#/play")
        page.get_by_label("Opponent").first.select_option("")
        page.get_by_label("Coach").uncheck()
        page.get_by_text("Start the game").click()
        page.wait_for_selector(".movable")
        times += [it for _ in range(20) if (it := page.evaluate(MOVE))]
    show(f"{name}, a move is drawn", [it[0] for it in times])
    show(f"{name}, a move is confirmed", [it[1] for it in times])


def browse(page: Page, games: Path) -> None:
    page.get_by_label("choose a file").set_input_files(games)
    start = time.monotonic()
    page.get_by_role("button", name="Review").click()
    page.wait_for_selector(".board")
    show("opening the file", [1000 * (time.monotonic() - start)])
    base = "/".join(page.evaluate("location.hash").split("/")[:3])
    show("its list", [page.evaluate(UNTIL_SHOWN, [f"{base}/games", ".list"])])
    show(
        "a game", [page.evaluate(UNTIL_SHOWN, [f"{base}/{n}", ".board"]) for n in range(9, 999, 50)]
    )
    show("a step", [page.evaluate(UNTIL_SHOWN, [key, ".title"]) for key in ["End", "Home"] * 10])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="a PGN file of 1,000 games")
    parser.add_argument("--engine", default="target/release/cinto")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command, env = (
            [arguments.engine, "board", "--no-open"],
            {**os.environ, "CINTO_DATA": folder},
        )
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                address = server.stdout.readline().strip()
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                game, review = browser.new_page(), browser.new_page()
                play(game, address, "idle")
                review.goto(address + "#/review")
                browse(review, arguments.games)
                play(game, address, "annotating")
            finally:
                server.kill()


if __name__ == "__main__":
    main()
