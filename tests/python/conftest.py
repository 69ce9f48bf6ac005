"""Tests that drive the binary with python-chess. CINTO names it; the default is the debug build."""

import os
import shutil
from pathlib import Path

import chess.engine
import pytest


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
