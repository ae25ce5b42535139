"""A whole solve: against the plain SciPy solver, against QuantEcon, on two cores, and as it grows."""

import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from ...games.duelist import Duelist
from ...games.duelist.abilities import Abilities
from ...games.duelist.keys import DuelistRules
from ...rules.duel import Duel
from ...rules.odds import Floats
from ...rules.odds.blows import BlowOdds
from ...sheets.loading import load_duel
from ...sheets.sheet_files import BUNDLED_ROSTER
from ...sheets.sheet_keys import make_sheet
from ...solver.dispatch import find_equilibrium, method_for
from ...solver.plain import solve_plainly
from .measure import Row, Settings, Trial, compare, seconds
from .processes import peak_memory, process_seconds

TARGET, STALLING_TARGET = 5000, 2000
SMALL_HP, SOLVE_HP, COMMAND_HP = 60, 200, 600
# The plain solver would need minutes or hours for one duel of the real size.
PLAIN_HP = 6
QUICK_HP, QUICK_PLAIN_HP = 30, 1

# The sheets are named by path, so that the user's roster cannot change the work.
_KNIGHT, _COUNT = BUNDLED_ROSTER / "knight.toml", BUNDLED_ROSTER / "count.toml"
_STALLING = Duelist(
    make_sheet(
        "Marshal",
        hp=7,
        ac=25,
        bth=15,
        damage="1d6",
        primes=("con", "cha", "dex"),
        abilities=Abilities(8, 12, 17, 9, 7, 9),
    ),
    make_sheet(
        "Duchess",
        hp=6,
        ac=20,
        bth=15,
        damage="1d4+1",
        primes=("cha", "dex", "int"),
        abilities=Abilities(13, 11, 13, 16, 18, 16),
    ),
    DuelistRules(hit_needs_pass=True),
)
# The least time in seconds that a solve counts as. At a tiny size, noise in the start-up can outweigh it.
_SHORTEST = 1e-3


def whole_solves(settings: Settings) -> Iterator[Row]:
    """A solve with its proof, with the guess and without, against the plain solver."""
    hp = QUICK_HP if settings.quick else SOLVE_HP
    for name, duel in (("guess on", knight_count()), ("guess off", knight_count(guess="off"))):
        _compiled_rate(duel, QUICK_HP)  # This loads or compiles the kernels.
        work = f"knight count, {name}, {hp} hp"
        yield _against_plain(work, lambda duel=duel: _compiled_rate(duel, hp), duel, TARGET, settings)


def stalling_solve(settings: Settings) -> Iterator[Row]:
    """A solve of two duelists who can stall, which is the hardest kind, against the plain solver."""
    hp = QUICK_HP if settings.quick else SOLVE_HP
    _compiled_rate(_STALLING, QUICK_HP)
    work = f"marshal duchess, stalling, {hp} hp"
    yield _against_plain(work, lambda: _compiled_rate(_STALLING, hp), _STALLING, STALLING_TARGET, settings)


def unproved_solve(settings: Settings) -> Iterator[Row]:
    """The values alone, against induction on QuantEcon. Raises ArithmeticError if the two disagree."""
    from .minmax_induction import minmax_solver

    hp, duel = QUICK_HP if settings.quick else SOLVE_HP, knight_count(guess="off")

    def ours() -> Floats:
        return method_for(with_hp(duel, hp).odds).values()[:, 0]

    theirs = minmax_solver(cast(BlowOdds, with_hp(duel, hp).odds))
    if abs(ours() - theirs()).max() > 1e-8:
        raise ArithmeticError("the peer's values are not ours, so its time would mean nothing")
    yield compare(
        f"knight count, guess off, no proof, {hp} hp",
        lambda: hp**2 / seconds(ours),
        "compiled, QuantEcon's minmax",
        lambda: hp**2 / seconds(theirs),
        unit="states/s",
        target=10,
        settings=settings,
    )


def two_cores(settings: Settings) -> Iterator[Row]:
    """A large solve on two cores, against the same on one."""
    hp, duel = QUICK_HP if settings.quick else COMMAND_HP, knight_count()
    _compiled_rate(duel, QUICK_HP)
    yield compare(
        f"knight count on two cores, {hp} hp",
        lambda: _compiled_rate(duel, hp, cores=2),
        "one core",
        lambda: _compiled_rate(duel, hp),
        unit="states/s",
        target=1.6,
        settings=settings,
    )


def growth(settings: Settings) -> Iterator[Row]:
    """A large solve against a small one, in time and in memory, and the command's peak memory.

    A ratio of 1 or more means that time, or memory, grows no faster than the number of states.
    """
    small, large = (3, QUICK_HP) if settings.quick else (SMALL_HP, COMMAND_HP)
    duel, peer = knight_count(), f"the same at {small} hp"
    _compiled_rate(duel, QUICK_HP)
    for work, rate, unit in (("Speed", _compiled_rate, "states/s"), ("Memory", _density, "states/MiB")):
        ours, theirs = partial(rate, duel, large), partial(rate, duel, small)
        yield compare(f"{work} at {large} hp", ours, peer, theirs, unit=unit, target=1, settings=settings)
    yield compare(
        f"Peak memory of touche solve, {large} hp",
        lambda: 2**30 / peak_memory(_solve_words(large)),
        "a limit of 1 GiB",
        lambda: 1,
        unit="runs/GiB",
        target=1,
        settings=replace(settings, repeats=1),
    )


def knight_count(**rules: str) -> Duel:
    """The benchmarks' usual duel, whose play is mixed, with these `rules` changed."""
    return load_duel("duelist", _KNIGHT, _COUNT, rules)


def solve_command(settings: Settings) -> Iterator[Row]:
    """`touche solve` as a process, less its start-up, against the plain solver."""
    hp = QUICK_HP if settings.quick else COMMAND_HP
    duel = knight_count()
    states = with_hp(duel, hp).odds.states

    def rate() -> float:
        start_up = _command_seconds(1)
        return states / max(_command_seconds(hp) - start_up, _SHORTEST)

    _command_seconds(QUICK_HP)  # This fills the cache of kernels.
    yield _against_plain(f"touche solve --json, knight count, {hp} hp", rate, duel, TARGET, settings)


def _against_plain(work: str, ours: Trial, duel: Duel, target: int, settings: Settings) -> Row:
    hp = QUICK_PLAIN_HP if settings.quick else PLAIN_HP
    _plain_rate(duel, 1)  # This imports SciPy.
    peer = f"plain SciPy, {hp} hp"
    return compare(
        work, ours, peer, lambda: _plain_rate(duel, hp), unit="states/s", target=target, settings=settings
    )


def with_hp(duel: Duel, hp: int) -> Duel:
    """The `duel` with `hp` on each side. It is a new one, whose odds are yet to be worked out."""
    return Duelist(duel.a.changed(hp=hp), duel.b.changed(hp=hp), duel.rules)


def _compiled_rate(duel: Duel, hp: int, cores: int = 1) -> float:
    duel = with_hp(duel, hp)
    taken = seconds(lambda: find_equilibrium(duel.odds, cores=cores))
    return duel.odds.states / taken


def _density(duel: Duel, hp: int) -> float:
    """How many states a solve fits in a MiB, at its peak."""
    odds = with_hp(duel, hp).odds
    tracemalloc.start()
    try:
        find_equilibrium(odds, cores=1)
        return odds.states * 2**20 / tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _plain_rate(duel: Duel, hp: int) -> float:
    # The odds are not timed, as in so small a duel they would count unfairly against the peer.
    odds = cast(BlowOdds, with_hp(duel, hp).odds)
    return odds.states / seconds(lambda: solve_plainly(odds))


def _solve_words(hp: int) -> list[str]:
    return ["-m", "touche", "solve", "duelist", str(_KNIGHT), str(_COUNT), "--hp", f"{hp},{hp}", "--json"]


def _command_seconds(hp: int) -> float:
    return process_seconds(_solve_words(hp))
