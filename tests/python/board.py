"""`cinto board` as a process, and a board on a page as a person uses it."""

import json
import os
import subprocess
import urllib.request

from playwright.sync_api import expect

expect.set_options(timeout=60_000)

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
SIZES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


class Server:
    def __init__(self, binary, folder, *flags):
        self.folder = folder
        self.process = subprocess.Popen(
            [binary, "board", "--no-open", *flags],
            env={**os.environ, "CINTO_DATA": str(folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def ask(self, name, file=b"", **fields):
        body = json.dumps({"ask": name, **fields}).encode() + b"\n" + file
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.address + ("upload" if file else "api"), body, 120) as answer:
            return json.load(answer)


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def touch(page, name):
    if page.viewport_size["width"] < 500:
        square(page, name).tap()
    else:
        square(page, name).click()


def move(page, squares):
    """With two taps on a phone, and by dragging with a mouse."""
    page.locator(f'.movable[data-square="{squares[:2]}"]').wait_for()
    if page.viewport_size["width"] < 500:
        touch(page, squares[:2])
        touch(page, squares[2:])
    else:
        square(page, squares[:2]).drag_to(square(page, squares[2:]))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("link", name=name, exact=True)
    ).first.click()


def expect_note(page, *texts):
    for text in texts:
        expect(page.locator("#note")).to_contain_text(text)


def expect_piece(page, name, piece):
    expect(square(page, name)).to_have_attribute("aria-label", f"{name}, {piece}")
