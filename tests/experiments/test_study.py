import csv
import json
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest
from commands import move_table, output, saved
from scipy.optimize import linprog

import touche
from touche.experiments.arena.suite import cases
from touche.experiments.random_duels import random_duel
from touche.experiments.study.cluster import WorkersError
from touche.experiments.study.dead import find_alive
from touche.experiments.study.measures import measure
from touche.experiments.study.plan import plan_study
from touche.experiments.study.running import run_points
from touche.rules.errors import InputError

SMALL = ["duelist", "garth", "karto", "--hp", "3,3"]
SWEEP = [
    *SMALL,
    "--vary",
    "bth=0..10:2",
    "--vary",
    "a.str=8,16",
    "--vary",
    "counter_blocks=false,true",
    "--no-plots",
]


def rows(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_sweep_matches_single_solves(tmp_path):
    output("study", *SWEEP, "--out", tmp_path)
    table, listed = rows(tmp_path), json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    assert [row["point"] for row in listed] == list(range(24))
    assert [float(row["value"]) for row in table] == [row["value"] for row in listed]
    row = listed[-1]
    assert (row["both.bth"], row["a.str"], row["counter_blocks"]) == (10, 16, True)
    assert table[-1]["counter_blocks"] == "true"
    duel = plan_study(touche.load_duel("duelist", "garth", "karto", hp=(3, 3)), []).duel(
        {"both.bth": 10, "counter_blocks": True}
    )
    assert (duel.a.bth, duel.b.bth, duel.a.abilities.str) == (10, 10, 16)
    solution = touche.solve(duel)
    assert (row["value"], row["length"], row["mixed"]) == (
        solution.value,
        solution.length,
        solution.usage.mixed,
    )
    assert row["guess_worth_b"] == pytest.approx(solution.value - solution.at(guesser="b").value)
    assert row["skill"] == pytest.approx(
        sum(touche.grade("random", duel, seat=seat).exploitability for seat in "ab")
    )
    assert sum(value for key, value in row.items() if key.startswith("use_a_")) == pytest.approx(1)


def test_dead_moves():
    found = measure(touche.load_duel("duelist", "garth", "karto"))
    assert (found["use_a_strike"], found["use_b_thrust"]) == (pytest.approx(1), pytest.approx(1))
    assert found["dead_first_b"] == "strike,parry,advance,evade,feint"
    # At 1 hp every second move ties, as none can come to be played. That keeps no move alive.
    assert (found["dead_a"], found["dead_b"]) == ("parry,advance,thrust,evade,feint", found["dead_first_b"])
    # With no bonus the cards do nothing, so none is dead, though one alone may be played.
    assert measure(touche.load_duel("flurry", rules={"card_bonus": "0,0,0"}))["dead_a"] == ""


@pytest.mark.parametrize("seed", range(12))
def test_no_optimal_mix_can_use_a_script_that_is_ruled_out(seed):
    duel = random_duel("duelist", seed, 3)
    solution = touche.solve(duel)
    of_a, of_b = (duel.legal(duel.start, side) for side in (0, 1))
    ruled_out = ~find_alive(duel).choices[0, of_a]
    stage = solution.stage()
    legal_payoffs = stage.payoffs[np.ix_(of_a, of_b)]
    payoffs = (legal_payoffs - stage.value) / max(np.ptp(legal_payoffs), 1e-9)
    count = len(payoffs)
    most = linprog(-1.0 * ruled_out, -payoffs.T, np.full(count, 1e-12), np.ones((1, count)), [1])
    assert -most.fun < 1e-3 or np.ptp(legal_payoffs) < 1e-9


def test_what_is_played_to_earn_the_guess_and_with_it_is_not_dead():
    duel = next(case.duel for case in cases() if case.kind == "guess-heavy")
    alive, used = find_alive(duel), touche.solve(duel).usage.choices > 1e-6
    assert alive.choices[used].all()
    assert alive.played[used.reshape(2, 6, 6).any(axis=1)].all()


@pytest.mark.slow
def test_a_study_file_and_its_plots(tmp_path):
    saved(tmp_path, "hero.toml", 'name = "$x^{ =Zoë"\ndice = 4\n')
    text = 'variant = "flurry"\na = "hero.toml"\n[vary]\n'
    text += 'card_bonus = [[2, 2, 2], [3, 2, 2]]\nend = "bouts,hp"\nb.name = ["=1+1"]\n'
    result = json.loads(
        output("study", saved(tmp_path, "plan.toml", text), "--out", tmp_path / "out", "--json")
    )
    assert (result["points"], result["failed"]) == (4, 0)
    assert result["results"][0]["value"] == pytest.approx(0.6965993278)
    assert {row["b.name"] for row in rows(tmp_path / "out")} == {"'=1+1"}
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == {
        "sweep.png",
        "sweep-map.png",
        "value-map.png",
        "mixes.png",
    }


def test_an_interrupted_study_goes_on_and_another_is_refused(tmp_path):
    sweep = [*SMALL, "--vary", "bth=0..10", "--no-plots", "--out", tmp_path]
    output("study", *sweep)
    whole, log = rows(tmp_path), tmp_path / "log.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    marked = json.dumps(json.loads(lines[0]) | {"win": -1}).encode() + b"\n"
    log.write_bytes(b"".join([marked, b"garbage\n", b'{"point": 2}\n', *lines[3:9], lines[9][:20]]))
    output("study", *sweep)
    assert rows(tmp_path) == [whole[0] | {"win": "-1"}, *whole[1:]]
    for others, difference in {
        "": "which varies both.bth",
        "--vary bth=0..9": "with other values of both.bth",
        "--vary bth=0..10 --rule hit=meet": "with other sheets or rules",
    }.items():
        with pytest.raises(InputError, match=f"holds another study, {difference}"):
            output("study", *SMALL, *others.split(), "--out", tmp_path)


def test_values_are_read_as_a_sheet_or_a_rule_reads_them():
    vary = [
        ("Naturals", "yes,TRUE,off"),
        ("a.name", "007"),
        ("b.Strength", [8.0, "12"]),
        ("damage", "d6 + 1"),
    ]
    axes = plan_study(touche.load_duel("duelist"), vary).axes
    assert axes == {"naturals": [True, False], "a.name": ["007"], "b.str": [8, 12], "both.damage": ["1d6+1"]}


def test_a_designers_moves_are_studied(tmp_path):
    text = output(
        "study", *SMALL, "--rules", move_table(tmp_path, 8), "--no-plots", "--out", tmp_path / "a b"
    )
    assert "Dead counts the moves" in text
    assert "use_b_riposte élégante" in rows(tmp_path / "a b")[0]


@pytest.mark.slow
def test_a_point_that_clashes_stops_no_other(tmp_path):
    text = output("study", *SMALL, "--vary", "yield_at=0,5", "--out", tmp_path)
    assert "1 point failed. The first, both.yield_at=5" in text
    fine, clashing = rows(tmp_path)
    assert (fine["error"], clashing["value"]) == ("", "")
    assert "not below hp" in clashing["error"]
    assert (tmp_path / "abilities.png").exists()


@pytest.mark.parametrize(
    ("vary", "fault"),
    [
        ("natruals=true", "Did you mean 'naturals'"),
        ("hp", "has no values"),
        ("hp=5..1", "is empty"),
        ("hp=5-9", "Write a range as 5..9"),
        ("hp=1..99999999999", "give 1 to 1,000 values"),
        ("hp=3,4 a.hp=5", "both.hp varies it already"),
        ("a.hit=meet", "same for both sides"),
        ("dice=3,4", "no rule or field that this game uses"),
        ("touches=1,2", "changes nothing without the rule end=touches"),
        ("a.hp=1,2000", "out of range"),
        ("hit=meat", "Did you mean 'meet'"),
        ("a.hp=1..1000 b.hp=1..1000 ac=1..2", "over 1,000,000 points"),
    ],
)
def test_wrong_axes_are_refused_at_once(vary, fault, tmp_path):
    with pytest.raises(InputError, match=fault):
        output("study", *SMALL, *(f"--vary={axis}" for axis in vary.split()), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def start_worker(cluster, folder):
    """With no nanny, so that it stays dead."""
    command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
    command += ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
    return subprocess.Popen([*command, "--local-directory", folder])


@pytest.mark.slow
def test_joblib_and_a_cluster_that_loses_a_worker_give_the_same_results(tmp_path):
    from distributed import Client, LocalCluster

    sweep, log, lines_at_kill = [*SWEEP, "--vary", "b.ac=12,16"], tmp_path / "there" / "log.jsonl", []
    output("study", *sweep, "--jobs", "2", "--out", tmp_path / "here")
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, silence_logs=50) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        workers = [start_worker(cluster, tmp_path) for _ in range(2)]

        def kill_midway():
            for _ in range(30_000):
                if log.exists() and (lines := log.read_bytes().count(b"\n")):
                    workers[0].kill()
                    lines_at_kill.append(lines)
                    return
                time.sleep(0.01)

        try:
            client.wait_for_workers(2, timeout=120)
            threading.Thread(target=kill_midway, daemon=True).start()
            output("study", *sweep, "--scheduler", cluster.scheduler_address, "--out", tmp_path / "there")
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert 0 < lines_at_kill[0] < 48
    assert rows(tmp_path / "there") == rows(tmp_path / "here")
    plan = plan_study(
        touche.load_duel("duelist", "garth", "karto", hp=(3, 3)),
        [("bth", "0"), ("a.str", "8"), ("b.ac", "12")],
    )
    assert next(run_points(plan, [0], 1, 1, None))[0]["value"] == float(rows(tmp_path / "here")[0]["value"])


@pytest.mark.slow
def test_a_cluster_of_one_thread_does_the_work_and_its_loss_is_told(tmp_path, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.delattr("touche.experiments.study.running.measure")  # from this process alone
    plan = plan_study(touche.load_duel("duelist", hp=(3, 3)), [("bth", "0..19"), ("ac", "10..19")])
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, silence_logs=50) as cluster:
        worker = start_worker(cluster, tmp_path)
        try:
            cluster.wait_for_workers(1, timeout=120)
            monkeypatch.setattr("touche.experiments.study.cluster._PATIENCE", 2)
            batches = run_points(plan, range(200), 200, None, cluster.scheduler_address)
            assert next(batches)[0]["value"] > 0
        finally:
            worker.kill()
            worker.wait()
        with pytest.raises(WorkersError, match="has no workers"):
            list(batches)


@pytest.mark.slow
def test_a_study_whose_worker_is_killed_says_so_and_goes_on_later(tmp_path):
    sweep, log = [*SWEEP, "--vary", "b.ac=10..19", "--out", tmp_path], tmp_path / "log.jsonl"
    command = [sys.executable, "-m", "touche", "study", *sweep, "--jobs", "2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as study:
        while study.poll() is None and not (log.exists() and log.stat().st_size):
            time.sleep(0.01)
        next(each for each in study.children(recursive=True) if "popen_loky" in str(each.cmdline())).kill()
        said = study.communicate(timeout=120)[1]
    assert (study.returncode, "Traceback" in said) == (2, False)
    assert "a worker was killed" in said and "What is done is kept" in " ".join(said.split())
    assert 0 < len(kept := log.read_bytes().splitlines()) < 240
    output("study", *sweep)
    assert len(rows(tmp_path)) == 240
    assert set(kept) < set(log.read_bytes().splitlines())


@pytest.mark.parametrize(
    ("arguments", "rules"),
    [
        ("duelist garth karto --hp 8,8 --aim mind-game", {"counter_blocks": True}),
        ("flurry --aim length=4.9", {"bouts": 5}),
        ("flurry --aim even --aim every-move", {}),
        ("flurry --rule card_bonus=1,1,1 --rule bouts=1 --aim mind-game", {"card_bonus": "2,1,1"}),
    ],
)
def test_the_search_proposes_the_smallest_change(arguments, rules):
    result = json.loads(output("study", *arguments.split(), "--json"))
    assert (result["met"], result["rules"]) == (True, rules)


def test_an_even_match_is_found_on_the_sheets():
    result = json.loads(
        output("study", "duelist", "garth", "karto", "--hp", "12,6", "--aim", "even", "--json")
    )
    assert result["met"]
    assert result["before"]["value"] > 0.8
    assert abs(result["measures"]["value"] - 0.5) <= 0.025
    assert "a.yield_at" in result["rules"]


def test_a_search_that_fails_gives_the_nearest():
    assert "None of the 5 sets of rules tried does it" in output(
        "study", *SMALL, "--aim", "length=500", "--tries", "5"
    )


def test_a_joust_is_studied_by_its_own_rule_and_moves(tmp_path):
    output("study", "joust", "--rule", "rides=1", "--vary", "rides=1,2", "--no-plots", "--out", tmp_path)
    one, two = rows(tmp_path)
    assert (float(one["value"]), float(two["value"])) == (pytest.approx(0.5), pytest.approx(0.5))
    assert float(one["length"]) == pytest.approx(1)
    assert 1 < float(two["length"]) <= 2
    assert {"use_a_helm", "use_b_steady-seat"} <= set(one)


@pytest.mark.parametrize("vary", ["hp=3,4", "a.str=8,16"])
def test_what_a_joust_lacks_cannot_be_varied(vary, tmp_path):
    with pytest.raises(InputError, match="no rule or field that this game uses"):
        output("study", "joust", "--vary", vary, "--out", tmp_path)
