import json

import psutil
import pytest
from solver_cases import duelist
from typer.testing import CliRunner

from touche.app.cli import app
from touche.experiments.benchmarks import Benchmark, Row, Settings, solver
from touche.experiments.benchmarks.measure import compare
from touche.rules.errors import InputError

ROW = Row("adding", "abacus", "sums", 1234567.0, 1000.0, 1234.567, (999.6, 1500.0), 2000)


def run(*arguments):
    result = CliRunner().invoke(app, ["benchmark", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result


@pytest.fixture
def toys(monkeypatch):
    benchmarks = {
        "toy": Benchmark(lambda _: iter([ROW]), {"json": "json"}),
        "absent": Benchmark(lambda _: iter([ROW]), {"no_such_module": "the-abacus"}),
    }
    monkeypatch.setattr("touche.experiments.benchmarks.BENCHMARKS", benchmarks)


def test_the_solvers_benchmarks_run():
    names = ["solver", "stalling", "command", "cores", "growth", "start"]
    rows = json.loads(run(*names, "--quick", "--repeats", "1", "--json").stdout)["rows"]
    assert list(dict.fromkeys(row["benchmark"] for row in rows)) == names
    assert [row["target"] for row in rows] == [5000, 5000, 1000, 5000, 1.6, 1, 1, 1, 1 / 2, 1 / 3]
    assert len({row["work"] for row in rows}) == len(rows)
    for row in rows:
        assert row["rate"] > 0 and row["peer_rate"] > 0
        assert row["spread"] == [row["ratio"]] * 2 == [row["rate"] / row["peer_rate"]] * 2


def test_the_stalling_pair_is_the_one_whose_value_is_tested():
    assert duelist("marshal", "duchess", hit_needs_pass=True) == solver._STALLING


def test_trials_take_turns_and_ratios_are_of_pairs():
    rates = iter([10, 1, 40, 2, 30, 10])
    row = compare("w", rates.__next__, "p", rates.__next__, unit="u", target=None, settings=Settings(3))
    assert row == Row("w", "p", "u", 30, 2, 10, (3, 20), None)


def test_the_table_says_when_a_target_is_missed(toys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    text = " ".join(run("toy").stdout.split())
    assert "adding abacus sums 1,230,000 1,000 1,230 1,000 to 1,500 2,000 missed" in text


def test_a_missing_peer_is_skipped_unless_it_is_asked_for(toys):
    result = json.loads(run("--json").stdout)
    assert [row["benchmark"] for row in result["rows"]] == ["toy"]
    assert "pip install the-abacus" in result["skipped"]["absent"]
    with pytest.raises(InputError, match=r"absent: .*pip install the-abacus"):
        run("absent")


@pytest.mark.parametrize(("arguments", "message"), [(["solvr"], "solver"), (["--repeats", "0"], "--repeats")])
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments)


@pytest.mark.skipif(not hasattr(psutil.Process, "cpu_affinity"), reason="this system pins no process")
def test_a_benchmark_has_one_core_and_gives_the_others_back():
    cores = psutil.Process().cpu_affinity
    before = cores()
    assert Benchmark(lambda _: iter([len(cores())])).run(Settings()) == [1]
    assert cores() == before
