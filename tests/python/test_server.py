"""The board's server: whom it refuses, what a kill loses, and when it stops work."""

import http.client
import json
import random
import shutil
import threading
import time
import urllib.error
import urllib.parse
from pathlib import Path

import chess.pgn
import pytest
from board import Server

LESSONS = b'{"ask": "lessons"}'


def connect(server):
    address = urllib.parse.urlsplit(server.address)
    return http.client.HTTPConnection(address.hostname, address.port, timeout=60), address


def status(server, path, body=LESSONS, **headers):
    connection, address = connect(server)
    path = path.replace("/SECRET/", address.path)
    headers = {name: value.format(port=address.port) for name, value in headers.items()}
    connection.request("POST" if body is not None else "GET", path, body, headers)
    return connection.getresponse().status


def test_only_its_own_page_is_answered(server):
    assert status(server, "/SECRET/api", Origin="http://127.0.0.1:{port}") == 200
    assert status(server, "/SECRET/", None, Host="localhost:{port}") == 200
    for path in ["/", "/api", "/" + "0" * 32 + "/api", "/" + "0" * 32 + "/"]:
        assert status(server, path) == status(server, path, None) == 403
    for host in ["example.org:{port}", "127.0.0.1.example.org:{port}", "192.0.2.1:{port}", ""]:
        assert status(server, "/SECRET/api", Host=host) == 403
    for origin in ["http://example.org", "null", "http://127.0.0.1:1"]:
        assert status(server, "/SECRET/api", Origin=origin) == 403
    assert status(server, "/SECRET/../progress.json", None) == 404


def test_a_request_that_is_too_long_or_malformed_is_refused(server):
    assert status(server, "/SECRET/api", b"", **{"Content-Length": "70000"}) == 413
    assert status(server, "/SECRET/upload", b"", **{"Content-Length": "9000000"}) == 413
    assert status(server, "/SECRET/api", iter([b" " * 33_000] * 2)) == 413
    for request in [b"", b"\xff", b'{"ask": "game", "id": "../progress", "action": "look"}']:
        assert status(server, "/SECRET/api", request) == 400
    assert status(server, "/SECRET/api") == 200


def test_fifty_kills_lose_no_confirmed_move(binary, data_folder):
    rng, confirmed, game = random.Random(1), [], None
    for _ in range(50):
        with Server(binary, data_folder) as server:
            state = game and server.ask("game", id=game, action="look")
            assert not state or [it["san"] for it in state["steps"]][: len(confirmed)] == confirmed
            if not state or state["ending"]:
                game = server.ask("newGame", rating=600, side="white", start="usual", coach=False)
                state = server.ask("game", id=game, action="look")
            threading.Timer(rng.uniform(0, 0.12), server.process.kill).start()
            with pytest.raises((urllib.error.URLError, OSError, http.client.HTTPException)):
                while True:
                    confirmed = [it["san"] for it in state["steps"]]
                    action = {"move": rng.choice(state["moves"])["san"]} if state["moves"] else None
                    action = action or ("reply" if state["owesReply"] else "look")
                    state = server.ask("game", id=game, revision=state["revision"], action=action)
    plies = 0
    for path in (data_folder / "games").glob("*.pgn"):
        with path.open() as file:
            saved = chess.pgn.read_game(file)
        assert saved.errors == []
        plies += saved.end().ply()
    assert plies > 50


def test_work_stops_when_its_page_has_gone(server):
    shuffle = "Nf3 Nf6 Nc3 Nc6 a3 a6 h3 h6 b3 b6 g3 g6 d3 d6 e3 e6 a4 a5 h4 h5 Rb1 Rb8 Ra1 Ra8"
    review = server.ask("newReview", shuffle.encode() + b" *\n\n1. e4 *", packing="none")
    connection, address = connect(server)
    connection.request("POST", address.path + "api", json.dumps({"ask": "annotate", "id": review}))

    def wait_for(holds):
        deadline = time.monotonic() + 60
        while not holds(progress := server.ask("progress", id=review)):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return progress

    wait_for(lambda it: it["pliesLeft"] < it["plies"])
    connection.close()
    assert wait_for(lambda it: it["pliesLeft"] == it["plies"])["gamesLeft"] == 2


def test_it_runs_from_a_copy_of_the_binary_alone(binary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server(shutil.copy(binary, tmp_path), tmp_path / "elsewhere") as server:
        assert status(server, "/SECRET/", None) == 200
        assert len(server.ask("lessons")) > 10


def test_a_data_folder_of_format_1_opens_whole(binary, data_folder):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/version-1/data", data_folder)
    with Server(binary, data_folder) as server:
        assert [it["topic"] for it in server.ask("lessons") if it["isDone"]] == ["board"]
        assert [it["san"] for it in server.ask("game", id=1, action="look")["steps"]] == [
            "e4",
            "e5",
        ]
        [review] = server.ask("reviews")
        assert review["title"] == "Ann \N{EN DASH} Bob, 1-0"
        assert server.ask("progress", id=review["id"])["gamesLeft"] == 0
        decks = [(it["title"], it["size"], it["new"]) for it in server.ask("decks")]
        assert decks == [("Mistakes in your reviews", 1, 0), ("Mine, as White", 3, 2)]
