"""Work in parts: one figure of progress, and several threads."""

import threading
from concurrent.futures import CancelledError

import pytest

from touche import head_to_head, load_duel, make_agent
from touche.agents.nobles.people import KINDS, Person
from touche.agents.nobles.prospects import Prospects
from touche.experiments.dial_table import dial_table
from touche.sheets.style_files import load_style
from touche.solver.kernels import method
from touche.solver.progress import Tapering, split
from touche.solver.threads import checkpoint, side_by_side

STYLE = load_style("show-off")


def recorder():
    shares = []
    return shares, lambda done, total: shares.append(done / total)


def test_parts_count_by_their_sizes_and_a_restart_takes_nothing_back():
    shares, progress = recorder()
    small, large = split(progress, [1, 3])
    large(1, 3)
    small(1, 1)
    large(0, 3)
    large(3, 3)
    assert shares == [0.25, 0.5, 0.5, 1]


def test_uncounted_parts_keep_raising_the_figure_and_never_finish_it():
    shares, progress = recorder()
    parts = Tapering(progress, expected=4)
    for _ in range(12):
        parts.next_part()(1, 1)
    assert shares == sorted(set(shares))
    assert shares[3] == 0.85
    assert shares[-1] < 1


def test_results_come_in_order_from_jobs_that_run_at_once():
    both = threading.Barrier(2, timeout=30)
    assert side_by_side([lambda: both.wait() * 0 + 1, lambda: both.wait() * 0 + 2], threads=2) == [1, 2]


def test_an_error_in_one_job_stops_the_others():
    started, stopped = threading.Event(), []

    def endless():
        started.set()
        try:
            while not threading.Event().wait(0.001):
                checkpoint()
        except CancelledError:
            stopped.append(True)

    def failing():
        started.wait()
        raise KeyError("wrong")

    with pytest.raises(KeyError, match="wrong"):
        side_by_side([endless, failing], threads=2)
    assert stopped == [True]


def test_the_dials_table_is_the_same_on_two_threads_and_its_figure_only_rises(monkeypatch):
    duel, (shares, progress) = load_duel("duelist", "knight", "count", hp=(9, 8)), recorder()
    alone = dial_table(duel, STYLE, [0, 30, 70, 100])
    monkeypatch.setattr(method, "_WORTH_THREADS", 0)
    monkeypatch.setattr(method, "usable_cores", lambda: 2)
    assert dial_table(duel, STYLE, [0, 30, 70, 100], progress) == alone
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1


@pytest.mark.parametrize("rules", [{}, {"wounded": 2}])
def test_a_best_reply_on_two_threads_is_the_same_and_asks_the_agent_on_this_one(rules, monkeypatch):
    duel, asked_on = load_duel("duelist", "knight", "count", rules, hp=(9, 30)), set()
    agent = make_agent("random", duel)

    def row(life_a):
        asked_on.add(threading.current_thread())
        return agent.row(life_a)

    alone = method.CompiledMethod(duel.odds).reply_values(0, row)
    monkeypatch.setattr(method.CompiledMethod, "threads", 2)
    monkeypatch.delattr(method.CompiledMethod, "_new_reply")
    assert (method.CompiledMethod(duel.odds).reply_values(0, row) == alone).all()
    assert asked_on == {threading.current_thread()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_settled_duel_needs_no_meeting_and_a_meeting_would_agree(kind, monkeypatch):
    dragon = {"hp": 90, "ac": 30, "bth": 20, "damage": "4d10", "primes": ["str", "dex", "int", "cha"]}
    duel = load_duel("duelist", {"hp": 3, "ac": 10, "bth": 1, "damage": "1d4"}, dragon)
    prospects = Prospects(duel, STYLE)
    monkeypatch.delattr(Prospects, "meeting")
    met = head_to_head(Person(kind, prospects.dial.habits), make_agent("noble:skill=40", duel), duel)
    assert prospects.wins(kind, 40) == pytest.approx(met.win, abs=1e-11)
