"""The tuner, on games that are drawn by lot from a known strength."""

import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

tune = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "scripts/matches/tune.py")))
PARAMETERS = [
    tune.Parameter("margin", 100, 0, 300, 10),
    tune.Parameter("switch", 0, 0, 1, 1),
    tune.Parameter("idle", 5, 0, 10, 1),
]


def elo(setting):
    return 20 * setting["switch"] - ((setting["margin"] - 160) / 10) ** 2


def test_it_finds_the_best_value_and_what_a_switch_is_worth():
    tuner, rng = tune.Tuner(PARAMETERS), random.Random(1)
    for _ in range(5000):
        signs = [rng.choice([-1, 1]) for _ in PARAMETERS]
        first, second = (tuner.setting([side * sign for sign in signs], rng) for side in (1, -1))
        chance = 1 / (1 + 10 ** ((elo(second) - elo(first)) / 400))
        tuner.learn(tune.Trial(signs, sum(1 if rng.random() < chance else -1 for _ in range(2))))
    assert tuner.tuned(0) == pytest.approx(160, abs=15)
    for index, worth in [(1, 20), (2, 0)]:
        effect, margin = tuner.effect(index)
        assert abs(effect - worth) < margin < 8


def test_a_log_resumes_only_its_own_run(tmp_path):
    log = tmp_path / "log"
    tune.resume(log, PARAMETERS, 8000)
    log.write_text(log.read_text() + "[[1, -1, 1], 2]\n")
    assert tune.resume(log, PARAMETERS, 8000).path[-1] == pytest.approx([100.72, 0, 5.072])
    for parameters, nodes in [(PARAMETERS[:2], 8000), (PARAMETERS, 4000)]:
        with pytest.raises(ValueError, match="not the log of a run"):
            tune.resume(log, parameters, nodes)


def test_parameters_are_read_as_people_save_them(tmp_path):
    path = tmp_path / "parameters"
    path.write_bytes(b"\xef\xbb\xbf Margin ,int,  100, 0, 300, 10, 0.002\r\n\r\n")
    assert tune.read_parameters(path) == PARAMETERS[:1]
    for text, cause in [
        ("margin, int, 100\n", "`margin, int, 100`: expected name, type"),
        ("\n", "is empty"),
    ]:
        path.write_text(text)
        with pytest.raises(ValueError, match=cause):
            tune.read_parameters(path)
