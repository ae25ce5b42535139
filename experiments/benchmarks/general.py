"""The general method: a designer's game against OpenSpiel, and a large conflict as whole processes."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any

from ...solver.solution import solve
from .measure import Row, Settings, compare
from .processes import IMPORTS, against_import, peak_memory, process_seconds

OSHI_ZUMO = Path(__file__).with_name("oshi_zumo.py")
# OpenSpiel would need minutes for the larger game, and does fewer states a second there.
COINS, PEER_COINS, QUICK_COINS = 20, 10, 3
DISPOSITION, QUICK_DISPOSITION = 10, 2


def oshi_zumo(settings: Settings) -> Iterator[Row]:
    """Oshi-Zumo from its game file to the proof, against OpenSpiel's value iteration."""
    coins, peer_coins = (QUICK_COINS, QUICK_COINS) if settings.quick else (COINS, PEER_COINS)

    def ours() -> float:
        start = perf_counter()
        solution = solve(str(OSHI_ZUMO), rules={"coins": coins, "size": 2, "least_bid": 1})
        if not solution.gap < 1e-7:
            raise ArithmeticError(f"Oshi-Zumo was left with a gap of {solution.gap}")
        return solution.states / (perf_counter() - start)

    def theirs(coins: int = peer_coins) -> float:
        start = perf_counter()
        values = open_spiel_values(coins, size=2, least_bid=1)
        return len(values) / (perf_counter() - start)

    ours()
    theirs(QUICK_COINS)
    peer = f"OpenSpiel's value_iteration at {peer_coins} coins"
    yield compare(
        f"Oshi-Zumo, {coins} coins", ours, peer, theirs, unit="states/s", target=100, settings=settings
    )


def open_spiel_values(coins: int, size: int, least_bid: int) -> dict[tuple[int, int, int], float]:
    """A's score in the open states of OpenSpiel's Oshi-Zumo, by the coins and how far A has pushed."""
    pyspiel: Any = import_module("pyspiel")
    iterate: Any = import_module("open_spiel.python.algorithms.value_iteration").value_iteration
    game = pyspiel.load_game("oshi_zumo", {"coins": coins, "size": size, "min_bid": least_bid})
    scores = {}
    # Unless it is told that the game is cyclic, it lists a state again for every way of reaching it.
    for state, value in iterate(game, depth_limit=-1, threshold=1e-7, cyclic_game=True).items():
        # A state reads like "Coins: 3 2, Field: #...W.#".
        _, a, b, _, field = state.replace(",", "").split()
        pushed = field.index("W") - size - 1
        if abs(pushed) <= size and int(a) + int(b):
            scores[int(a), int(b), pushed] = (value + 1) / 2
    return scores


def large_conflict(settings: Settings) -> Iterator[Row]:
    """Solving a conflict of 5 dice against 4, and preparing its default noble, each as a new process."""
    disposition = QUICK_DISPOSITION if settings.quick else DISPOSITION
    with tempfile.TemporaryDirectory() as folder:
        sheets = [Path(folder, f"{dice}.toml") for dice in (5, 4)]
        for sheet in sheets:
            sheet.write_text(f"disposition = {disposition}\ndice = {sheet.stem}\n", encoding="utf-8")
        solving, advising = (
            ["-m", "touche", name, "conflict", *map(str, sheets)] for name in ("solve", "advise")
        )

        for words, most in ((solving, 6), (advising, 20)):
            process_seconds(words)
            work = f"{' '.join(words[1:4])}, disposition {disposition}"
            yield against_import(work, lambda w=words: 1 / process_seconds(w), IMPORTS, most, settings)
        yield compare(
            "Peak memory of that solve",
            lambda: 2**30 / peak_memory(solving),
            "a limit of 1 GiB",
            lambda: 1,
            unit="runs/GiB",
            target=1,
            settings=replace(settings, repeats=1),
        )
