"""Tests that drive the binary with python-chess. CINTO names it; the default is the debug build."""

import os
import shutil
from pathlib import Path

import chess.engine
import pytest
from board import SIZES, Server
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def binary():
    return os.environ.get("CINTO", str(Path(__file__).parents[2] / "target/debug/cinto"))


@pytest.fixture
def engine(binary, caplog):
    """python-chess only logs most protocol faults, so a warning fails the test."""
    with chess.engine.SimpleEngine.popen_uci(binary, timeout=60) as engine:
        yield engine
    assert [record.getMessage() for record in caplog.get_records("call")] == []


@pytest.fixture(scope="session")
def test_data():
    if "CINTO_TEST_DATA" not in os.environ:
        pytest.skip("needs CINTO_TEST_DATA")
    return Path(os.environ["CINTO_TEST_DATA"])


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or pytest.skip(f"needs {name} on PATH")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test may touch a person's own games and progress."""
    monkeypatch.setenv("CINTO_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def server(binary, data_folder):
    with Server(binary, data_folder) as server:
        yield server


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(params=SIZES)
def page(browser, request):
    """An error in a script, a request to elsewhere or a page too wide fails the test."""
    with browser.new_context(**SIZES[request.param]) as context:
        page, faults = context.new_page(), []
        own = ("file:", "data:", "blob:", "http://127.0.0.1:")
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda it: it.url.startswith(own) or faults.append(it))
        yield page
        assert faults == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
