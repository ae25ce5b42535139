"""The figure that a wait shows. The clock is always a false one."""

import io
import re
import sys
import threading
from contextlib import contextmanager
from importlib import import_module
from itertools import count, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from commands import output

from touche.app.cli import progress
from touche.app.cli.console import warn
from touche.app.cli.progress import Display


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_pipe_gets_a_line_within_the_second_and_then_one_for_each_rise(capsys):
    display = Display("Solving", began=100)
    moments = [
        (100.5, 0, ""),
        (100.9, 0, "0"),
        (101, 10, ""),
        (104, 25, "25"),
        (107, 5, ""),
        (108, 100, "99"),
    ]
    for now, done, shown in moments:
        display.report(done, 100)
        display.tick(now)
        assert capsys.readouterr() == ("", f"Solving: {shown}%\n" if shown else "")


@pytest.mark.parametrize(("kind", "has_bar"), [("xterm", True), ("dumb", False)])
def test_a_terminal_gets_a_bar_that_is_taken_away(monkeypatch, capsys, kind, has_bar):
    monkeypatch.setenv("TERM", kind)
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with Display("Solving", began=0) as display:
        for now, done in ((1, 0), (5, 3), (10, 1), (15, 4)):
            display.report(done, 5)
            display.tick(now)
        warn("A notice.")
    shown = screen.getvalue()
    figures = [int(figure) for figure in re.findall(r"(\d+)%", shown)]
    assert figures == sorted(figures) and set(figures) == {0, 60, 80}
    assert re.search(r"(\n|\x1b\[2K)A notice\.\n", shown)
    assert shown.endswith("\x1b[2K") == has_bar
    assert sys.stderr is screen and capsys.readouterr().out == ""


def test_a_short_wait_leaves_a_terminal_untouched(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with Display("Solving", began=0) as display:
        display.tick(0.5)
    assert screen.getvalue() == ""


@pytest.fixture
def lines(monkeypatch):
    """Each line that is shown, with the false time. That moves on by a quarter of a second at each look."""
    clock, found = count(step=0.25), SimpleNamespace(said=[], any=threading.Event())

    def note(text):
        found.said.append((text, next(clock)))
        found.any.set()

    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=clock.__next__))
    monkeypatch.setattr(progress, "_TICK_SECONDS", 0)
    monkeypatch.setattr(progress, "_command_began", None)
    monkeypatch.setattr(progress, "warn", note)
    return found


@pytest.mark.parametrize(("command_began", "moment"), [(None, 1), (-5, 0.25)])
def test_work_that_reports_nothing_still_shows_a_figure(monkeypatch, lines, command_began, moment):
    monkeypatch.setattr(progress, "_command_began", command_began)
    threads = threading.active_count()
    with progress.progress_shown("Solving"):
        assert lines.any.wait(60)
    assert lines.said == [("Solving: 0%", moment)]
    assert threading.active_count() == threads and progress._command_began is None


@pytest.mark.parametrize(
    "line",
    [
        "solve duelist --hp 4,4 --policy p.csv",
        "advise duelist --hp 4,4",
        "play duelist --hp 4,4 --player-wins 55%",
        "resume",
        "review",
        "duels",
        "matrix first.csv second.csv",
        pytest.param("train flurry --steps 8192 --intervals 1 --out run", marks=pytest.mark.slow),
        "dial duelist --hp 3,3 --player-wins 60% --style fencer --style berserker",
        "roster generate --match garth --seed 1",
        "study duelist --hp 3,3 --vary a.ac=12,13 --no-plots --jobs 1",
    ],
)
def test_a_command_has_one_wait_whose_reports_only_rise(monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    output("play", "flurry", "--rule", "bouts=5", "--seed", 1, typed="s\nquit\n")
    if line.startswith("train"):
        pytest.importorskip("stable_baselines3")
    # This game is too large to enumerate, and it uses up the few pivots that are allowed.
    monkeypatch.setattr("touche.solver.matrix.general_sum._MAX_WORK", 1e7)
    for name, payoffs in zip(("first", "second"), np.random.default_rng(0).random((2, 30, 30)), strict=True):
        np.savetxt(f"{name}.csv", payoffs, delimiter=",")
    waits = []

    @contextmanager
    def recorded(label):
        waits.append(shares := [])
        yield lambda done, total: shares.append(done / total)

    module = import_module(f"touche.app.cli.commands.{line.split()[0].replace('resume', 'play')}")
    monkeypatch.setattr(module, "progress_shown", recorded)
    output(*line.split())
    (shares,) = waits
    assert all(earlier <= later for earlier, later in pairwise(shares))
    assert 0.3 < shares[-1] <= 1
