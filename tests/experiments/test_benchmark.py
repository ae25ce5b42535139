import json
import os
import subprocess
import sys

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


@pytest.mark.slow
def test_the_solvers_benchmarks_run():
    names = ["solver", "stalling", "command", "cores", "growth", "start", "waits"]
    rows = json.loads(run(*names, "--quick", "--repeats", "1", "--json").stdout)["rows"]
    assert list(dict.fromkeys(row["benchmark"] for row in rows)) == names
    waits = [1 / 2.5, 1 / 5, 1 / 8, 1 / 5, 1 / 10]
    assert [row["target"] for row in rows] == [5000, 5000, 2000, 5000, 1.6, 1, 1, 1, 1 / 2, 1 / 3, *waits]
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


def test_the_report_says_when_a_target_is_missed(toys):
    assert run("toy").stdout.splitlines() == [
        "adding",
        "  1,230,000 sums, against 1,000 for abacus",
        "  Ratio 1,230, spread 1,000 to 1,500; target 2,000 missed",
    ]


@pytest.mark.parametrize(("asked", "used"), [({}, "1"), ({"OPENBLAS_NUM_THREADS": "2"}, "2")])
@pytest.mark.slow
def test_the_command_asks_for_one_thread_before_numpy_starts_unless_the_user_chose(asked, used):
    code = (
        "import os, sys, touche.app.cli.entry as cli;"
        "cli.app = lambda **_: print(os.environ['OPENBLAS_NUM_THREADS'], 'numpy' in sys.modules);"
        "cli.main()"
    )
    env = {key: value for key, value in os.environ.items() if key != "OPENBLAS_NUM_THREADS"} | asked
    said = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, check=True).stdout
    assert said.split() == [used.encode(), b"False"]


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
