"""The compiled solver, proof included, against the plain SciPy solver, which gives no proof."""

import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace

from ...rules.duelist import Duelist
from ...rules.options import DuelistRules
from ...rules.sheet import Abilities, Sheet
from ...sheets.loading import load_duel
from ...sheets.sheet_files import BUNDLED_ROSTER
from ...solver.equilibrium import find_equilibrium
from ...solver.plain import solve_plainly
from .measure import Row, Settings, Trial, compare, seconds

TARGET = 1000
SOLVE_HP, COMMAND_HP = 200, 600
PLAIN_HP = 8
"""The plain solver would need minutes or hours for one duel of the real size."""
QUICK_HP, QUICK_PLAIN_HP = 30, 1

# By path, so that the user's roster cannot change the work.
_KNIGHT, _COUNT = BUNDLED_ROSTER / "knight.toml", BUNDLED_ROSTER / "count.toml"
_STALLING = Duelist(
    Sheet("Marshal", 7, 25, 15, "1d6", ("con", "cha", "dex"), Abilities(8, 12, 17, 9, 7, 9)),
    Sheet("Duchess", 6, 20, 15, "1d4+1", ("cha", "dex", "int"), Abilities(13, 11, 13, 16, 18, 16)),
    DuelistRules(hit_needs_pass=True),
)
_ONE_THREAD = dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
_SHORTEST = 1e-3  # seconds; at a tiny size, noise in the start-up can outweigh the solve


def whole_solves(settings: Settings) -> Iterator[Row]:
    hp = QUICK_HP if settings.quick else SOLVE_HP
    for name, duel in (
        ("knight count, guess on", load_duel("duelist", _KNIGHT, _COUNT)),
        ("knight count, guess off", load_duel("duelist", _KNIGHT, _COUNT, {"guess": "off"})),
        ("marshal duchess, stalling", _STALLING),
    ):
        _compiled_rate(duel, QUICK_HP)  # loads or compiles the kernels
        yield _against_plain(f"{name}, {hp} hp", lambda duel=duel: _compiled_rate(duel, hp), duel, settings)


def solve_command(settings: Settings) -> Iterator[Row]:
    hp = QUICK_HP if settings.quick else COMMAND_HP
    duel = load_duel("duelist", _KNIGHT, _COUNT)
    states = _with_hp(duel, hp).odds.states

    def rate() -> float:
        start_up = _command_seconds(1)
        return states / max(_command_seconds(hp) - start_up, _SHORTEST)

    _command_seconds(QUICK_HP)  # fills the cache of kernels
    yield _against_plain(f"touche solve --json, knight count, {hp} hp", rate, duel, settings)


def _against_plain(work: str, ours: Trial, duel: Duelist, settings: Settings) -> Row:
    hp = QUICK_PLAIN_HP if settings.quick else PLAIN_HP
    _plain_rate(duel, 1)  # imports SciPy
    peer = f"plain SciPy, {hp} hp"
    return compare(
        work, ours, peer, lambda: _plain_rate(duel, hp), unit="states", target=TARGET, settings=settings
    )


def _with_hp(duel: Duelist, hp: int) -> Duelist:
    """A new duel, whose odds are yet to be worked out."""
    return Duelist(replace(duel.a, hp=hp), replace(duel.b, hp=hp), duel.rules)


def _compiled_rate(duel: Duelist, hp: int) -> float:
    duel = _with_hp(duel, hp)
    taken = seconds(lambda: find_equilibrium(duel.odds, cores=1))
    return duel.odds.states / taken


def _plain_rate(duel: Duelist, hp: int) -> float:
    odds = _with_hp(duel, hp).odds  # not timed: in so small a duel it would count unfairly against the peer
    return odds.states / seconds(lambda: solve_plainly(odds))


def _command_seconds(hp: int) -> float:
    words = ["solve", "duelist", str(_KNIGHT), str(_COUNT), "--hp", f"{hp},{hp}", "--json"]
    command, env = [sys.executable, "-m", "touche", *words], os.environ | _ONE_THREAD
    return seconds(lambda: subprocess.run(command, env=env, capture_output=True, check=True))
