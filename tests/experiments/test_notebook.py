"""The arena, the suite and studies from Python, and what every result offers."""

import json
import subprocess
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest
from commands import ROOT, output
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import touche
from touche import InputError
from touche.experiments.arena.suite import cases
from touche.sheets.records import read_duel_record

RESULTS = {
    "solve": lambda: touche.solve("flurry"),
    "grade": lambda: touche.grade(striker, "flurry"),
    "head_to_head": lambda: touche.head_to_head(striker, "random", "flurry"),
    "arena": lambda: touche.arena([striker, "nash"], "flurry"),
    "suite": lambda: touche.suite(striker, "flurry"),
    "study": lambda: touche.study("flurry", vary={"a.dice": [2, 3], "ties": ("replay", "cards")}),
}


def striker(view):
    return {"strike": 1}


def as_json(line):
    return json.loads(output(*line.split(), "--json"))


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_has_a_short_repr_flat_records_and_a_plot(name):
    result = RESULTS[name]()
    assert len(repr(result)) < 120
    frame = pd.DataFrame(result.records)
    assert all(list(record) == list(frame.columns) for record in result.records)
    assert {type(cell) for record in result.records for cell in record.values()} <= {
        int,
        float,
        bool,
        str,
        type(None),
    }
    own = Figure().subplots()
    assert result.plot(ax=own) is own and own.has_data()


@pytest.mark.slow
def test_a_plot_is_saved_and_shown_without_pyplot(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    result = RESULTS["head_to_head"]()
    for name, opening in (("a.svg", b"<?xml"), ("a.pdf", b"%PDF")):
        axes = result.plot(path=tmp_path / name)
        assert isinstance(axes, Axes) and (tmp_path / name).read_bytes().startswith(opening)
    assert axes._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(InputError, match=r"\.svg"):
        result.plot(path=tmp_path / "a.doc")


def test_the_arena_agrees_with_its_command():
    printed = as_json("arena flurry --rules mind-game --agent nash --agent random --seed 7")
    result = touche.arena(["nash", "random"], "flurry", rules="mind-game", seed=7)
    assert (result.scores.tolist(), result.errors.tolist()) == (printed["scores"], printed["errors"])
    assert (printed["seed"], printed["cautions"]) == (7, [])
    assert read_duel_record(printed["duel"]) == result.duel
    assert printed["ranking"][0]["field"] == pytest.approx(
        (result.scores[0, 1] + 1 - result.scores[1, 0]) / 2
    )
    assert [record["score"] for record in result.pair_records] == result.scores.ravel().tolist()


def test_agents_made_on_the_spot_are_told_apart(caplog):
    class Grappler:
        def mix(self, view):
            return {"grapple": 1}

    result = touche.arena([lambda view: [1, 0, 0], lambda view: 1 / 0, Grappler, Grappler()], "flurry")
    assert result.agents == ["<lambda>", "<lambda> #2", "Grappler", "Grappler #2"]
    assert list(result.failures) == [1] and "<lambda> #2 failed" in caplog.text
    assert result.field[0] > 0.5 > result.field[2]
    assert touche.arena({"mine": striker, "dice": "random"}, "flurry").agents == ["mine", "dice"]


def test_a_low_floor_is_never_ranked_above_a_high_one_in_silence():
    # Always Strike loses nothing to perfect play. The other errs a little, and is far harder to exploit.
    duel = touche.load_duel("flurry", rules="mind-game")
    result = touche.arena(["nash", striker, "random"], duel)
    _, second, third = result.records
    assert (second["agent"], third["agent"]) == ("striker", "random")
    assert second["floor"] < third["floor"] - 0.2
    (caution,) = result.cautions
    assert caution.startswith("striker ranks above random") and f"{second['floor']:.3f}" in caution
    assert "cautions" in repr(result)


def test_the_command_prints_the_caution(tmp_path, monkeypatch):
    (tmp_path / "one_card.py").write_text(
        "class Strike:\n    def mix(self, view): return [1, 0, 0]\n", "utf-8"
    )
    monkeypatch.chdir(tmp_path)
    line = "arena flurry --rules mind-game --agent nash --agent random --agent python:one_card.Strike"
    text = " ".join(output(*line.split()).split())
    assert "Field Floor A Floor B" in text and "Caution: python:one_card.Strike ranks above random" in text


def test_the_suite_agrees_with_its_command():
    printed = as_json("suite flurry --agent random")
    result = touche.suite(lambda view: dict.fromkeys(view.legal, 1 / len(view.legal)), "flurry")
    assert (printed["suite"], result.suite, result.exact) == (1, 1, True)
    assert result.score == pytest.approx(printed["agents"][0]["score"])
    assert result.score == pytest.approx(pd.DataFrame(result.records).exploitability.mean())


@pytest.mark.slow
def test_suite_2_adds_to_suite_1_and_keeps_its_score():
    first, second = cases(), cases(version=2)
    assert second[: len(first)] == first and len({case.name for case in second}) == len(second) == 23
    printed = as_json("suite --suite 2 --agent random")
    assert (printed["suite"], list(printed["agents"][0]["games"])) == (
        2,
        ["duelist", "flurry", "joust", "conflict"],
    )
    assert printed["agents"][0]["score"] == pytest.approx(26.965, abs=1e-3)


def test_a_study_takes_arrays_and_own_measures_and_keeps_failed_points():
    result = touche.study(
        "duelist",
        {"name": "Page", "hp": 3, "ac": 12, "bth": 2, "damage": "1d4"},
        "karto",
        vary={"a.bth": np.array([5, 1]), "a.yield_at": range(0, 4, 3)},
        measures={"twice": lambda solution: np.float64(2 * solution.value)},
    )
    frame = pd.DataFrame(result.records)
    assert frame["a.bth"].tolist() == [5, 5, 1, 1]
    assert frame.error.notna().tolist() == frame.value.isna().tolist() == [False, True] * 2
    assert frame.value[2] == touche.solve(result.duel.with_stats(0, bth=1)).value == frame.twice[2] / 2
    assert result.plot(over="a.bth").lines[0].get_xydata().tolist() == [
        [1, frame.value[2]],
        [5, frame.value[0]],
    ]
    drawn = result.plot("twice").images[0].get_array()[0].tolist()
    assert drawn == pytest.approx([frame.twice[0], frame.twice[2]], abs=1e-9)


ON_THE_SPOT = """
import os, sys
import touche
assert not {"numpy", "matplotlib", "importlib.metadata"} & set(sys.modules)
from touche.games import Number
from touche.games.joust import Joust

class Short(Joust):
    class Rules(Joust.Rules):
        gift = Number("Gift", 0, 0, 5)

    def score(self, position):
        score = super().score(position)
        return None if score is None else max(score, self.rules.gift / 5)

measures = {"process": lambda solution: os.getpid()}
here, there = (
    touche.study(Short, rules={"rides": 1}, vary={"gift": [0, 2, 4]}, measures=measures, jobs=jobs).records
    for jobs in (1, 2)
)
assert os.getpid() not in [record["process"] for record in there]
assert [record["value"] for record in there] == [record["value"] for record in here]
assert here[0]["value"] < here[2]["value"]
"""


@pytest.mark.slow
def test_workers_take_a_game_and_a_measure_that_are_in_no_file():
    done = subprocess.run([sys.executable, "-c", ON_THE_SPOT], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: touche.arena("nash", "flurry"), "is no list"),
        (lambda: touche.arena([], "flurry"), "0 agents"),
        (lambda: touche.arena([touche.make_agent("nash", touche.load_duel("flurry"))], "flurry"), "one seat"),
        (lambda: touche.suite("nosh"), "Did you mean 'nash'"),
        (lambda: touche.suite("nash", suite=3), "no suite 3"),
        (lambda: touche.suite("nash", "joust"), "--suite 2"),
        (lambda: touche.study("flurry", vary=["bouts"]), "is no dict"),
        (lambda: touche.study("flurry", vary={"a.dice": range(10**12)}), "1 to 1,000 values"),
        (lambda: touche.study("flurry", measures={"value": len}), "column already"),
        (lambda: touche.study("flurry", measures={"all": lambda solution: solution.values}), "one number"),
        (lambda: touche.study("flurry", vary={"bouts": [1]}).plot("valeu"), "Did you mean 'value'"),
        (lambda: touche.study("flurry", vary={"bouts": [1]}).plot(over="ties"), "varied keys: bouts"),
    ],
)
def test_wrong_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("line", "seed"),
    [
        ("solve flurry", None),
        ("grade flurry --agent random --against nash --seed 3", 3),
        ("advise flurry --lead 0 --npc nash --seed 0", 0),
        ("study flurry --no-plots", None),
    ],
)
def test_json_names_the_duel_the_seed_and_the_release(line, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = as_json(f"{line} --rule bouts=1")
    assert read_duel_record(printed["duel"]) == touche.load_duel("flurry", rules={"bouts": 1})
    assert (printed.get("seed"), printed["release"]) == (seed, touche.__version__)


def test_the_version_is_that_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert touche.__version__ == project["version"]


@pytest.mark.slow
def test_a_study_draws_in_another_format(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = as_json("study flurry --vary bouts=1,3 --plot-format svg")["files"]
    assert {name.rpartition(".")[2] for name in files} == {"csv", "json", "svg"}
    assert (tmp_path / "study" / "sweep.svg").read_bytes().startswith(b"<?xml")
