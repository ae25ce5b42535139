"""Compiling in the background, and telling the page of a wait."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest
import web_cases
from starlette.testclient import TestClient
from web_cases import LOCAL, SMALL, in_process

from touche.app.web import gm_routes, server, warming, work
from touche.play.service import open_service

# It is a process of its own, so that no other test has loaded a kernel. Loading or compiling one afterwards
# begins with a look into the cache, which is watched.
PLAYING = """
import sys
sys.path.insert(0, sys.argv[1])
from commands import DUCHESS, MARSHAL
from web_cases import answer, ask, duel, in_process, start
from touche.app.web.warming import warm_up
from touche.sheets import load_sheet
from touche.sheets.records import sheet_record
from touche.solver.jit.kernel_cache import KernelCache

usual = KernelCache.load_overload
KernelCache.load_overload = lambda cache, *rest: print(cache._name) or usual(cache, *rest)
warm_up()
print("ready")
stalling = {side: sheet_record(load_sheet(file)) for side, file in zip("ab", (MARSHAL, DUCHESS))}
with in_process() as client:
    ask(client, "/api/explore", stalling | {"rules": {"hit_needs_pass": True}})
    for variant, text in (("duelist", "strike/strike"), ("flurry", "strike")):
        ask(client, "/api/odds", {"variant": variant, "skill": 100})
        view = start(client, variant=variant, rival=True)
        ask(client, f"{duel(view)}/answers", answer(view, text))
        ask(client, f"{duel(view)}/review")
    start(client, variant="joust", rules={"rides": 2})
"""


@pytest.mark.slow
def test_a_duel_on_the_page_needs_no_kernel_that_is_not_warmed_up():
    command = [sys.executable, "-c", PLAYING, str(Path(web_cases.__file__).parent)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    before, after = done.stdout.split("ready\n")
    assert "solve_patiently" in before.split() and after == ""


def test_it_runs_once_in_a_process_and_holds_up_neither_the_page_nor_the_end(monkeypatch):
    begun, gate, threads = threading.Event(), threading.Event(), []

    def warm_up():
        threads.append(threading.current_thread())
        begun.set()
        gate.wait()

    monkeypatch.setattr(warming, "warm_up", warm_up)
    warming.start_warming_up.cache_clear()
    try:
        for _ in range(2):
            with (
                open_service() as table,
                TestClient(server.create_app(table, LOCAL), LOCAL.local_url) as client,
            ):
                assert begun.wait(60) and client.get("/").status_code == 200
    finally:
        gate.set()
    assert [thread.daemon for thread in threads] == [True]


def test_the_page_is_told_of_a_compile_and_its_figure_never_falls(monkeypatch):
    begun, gate = threading.Event(), threading.Event()

    def value_map(duel, progress):
        progress(1, 2)
        progress(1, 10)
        begun.set()
        gate.wait()

    monkeypatch.setattr(gm_routes, "value_map", value_map)
    monkeypatch.setattr(work, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(server, "is_compiling", lambda: True)
    with in_process() as client:
        client.post("/api/explore", json=SMALL)
        assert begun.wait(60)
        response = client.post("/api/explore", json=SMALL)
        gate.set()
    assert (response.status_code, response.json()) == (202, {"progress": 0.5, "compiling": True})
