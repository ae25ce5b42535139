"""Solve many random duels and check every answer: `python -m touche.experiments.soundness`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import Annotated

import numpy as np
import typer

from ..agents.grading.grade import grade
from ..agents.nobles.dial import Dial
from ..agents.nobles.noble import dial_options
from ..games.duelist import Duelist
from ..rules.dice import MAX_DICE, MAX_MODIFIER, MAX_SIDES
from ..rules.duel import Duel
from ..rules.position import SIDES
from ..rules.sheet import MAX_HP
from ..sheets.sources import named_files
from ..sheets.style_files import BUNDLED_STYLES
from ..solver.plain import DISCOUNT, solve_plainly
from ..solver.solution import Solution, equilibrium_of, solve
from .quiet import agents_quiet
from .random_duels import random_duel

GAP, STALLING_GAP = 1e-7, 1e-4
_STALLING_ROUNDS = 1000
_SMALL_STATES = 60
_WILD_DICE = (
    f"{MAX_DICE}d{MAX_SIDES}",
    f"1d{MAX_SIDES}",
    f"1d4-{MAX_MODIFIER}",
    "1d20-1d20",
    "20d6",
    "1d100-50",
)

Check = Callable[[Solution, Random], Iterator[str]]
"""Gives each fault that it finds."""


def drawn(seed: int) -> Duel:
    """Most are short. Some are long, have wild dice or the most hit points, or are likely to stall."""
    rng = Random(f"soundness {seed}")
    size = rng.choices((3, 12, 30, 100), (20, 68, 11, 1))[0]
    duel = (
        random_duel("duelist", seed, size)
        if rng.random() < 0.75
        else random_duel("flurry", seed, min(size, 30))
    )
    side, sheet, twist = *rng.choice(list(zip(SIDES, duel.sheets, strict=True))), rng.random()
    if twist < 0.05:
        sheet = sheet.changed(**dict.fromkeys(("damage", "effort"), rng.choice(_WILD_DICE)))
    elif twist < 0.07 and size <= 12:
        sheet = sheet.changed(hp=MAX_HP)
    elif twist < 0.2 and isinstance(duel, Duelist):
        a, b = (each.changed(bth=rng.randint(11, 18), ac=rng.randint(18, 27)) for each in duel.sheets)
        return Duelist(a, b, duel.rules.changed(guess="confirm", hit_needs_pass=True, naturals=False))
    return replace(duel, **{side: sheet})


def proof_faults(solution: Solution, _: Random) -> Iterator[str]:
    """The gap is checked in every state, not only at the start."""
    found = equilibrium_of(solution.duel)
    gaps = abs(found.highest - found.lowest)
    life_a, phase, life_b = map(int, np.unravel_index(gaps.argmax(), gaps.shape))
    if not gaps.max() < GAP:
        stage = int(np.searchsorted(solution.duel.odds.phase, phase))
        stalls = (
            solution.from_position(solution.duel.position(life_a, life_b, stage)).length > _STALLING_ROUNDS
        )
        if not (stalls and gaps.max() < STALLING_GAP):
            yield f"a gap of {gaps.max():.1e} at lives {life_a} and {life_b}"
    if not np.abs(np.clip(found.values, found.lowest, found.highest) - found.values).max() < 1e-9:
        yield "a value is outside its proof"
    if not abs(solution.win + solution.draw / 2 - solution.value) < 1e-9 + solution.gap:
        yield f"the value is {solution.value}, but play wins {solution.win} and draws {solution.draw}"


def plain_faults(solution: Solution, _: Random) -> Iterator[str]:
    odds, values = solution.duel.odds, equilibrium_of(solution.duel).values
    error = np.abs((plain := solve_plainly(odds)) - values).max()
    if not error < GAP:
        # Where a side can stall, the plain solver's own answer moves with its discount.
        is_unsure = np.abs(solve_plainly(odds, 10 * DISCOUNT) - plain).max() > GAP
        if not (is_unsure and error < STALLING_GAP):
            yield f"the plain solver differs by {error:.1e}"


def agent_faults(solution: Solution, rng: Random) -> Iterator[str]:
    duel, side, skill = solution.duel, rng.randrange(2), rng.randint(1, 99)
    style, value = rng.choice(sorted(named_files(BUNDLED_STYLES))), abs(side - solution.value)
    dial = Dial(dial_options({"style": style}, duel, side, skill, style)[1])
    floors = {
        agent: grade(agent, duel, seat=SIDES[side]).floor
        for agent in (f"noble:skill={skill},style={style}", "ppo")
    }
    for agent, floor in floors.items():
        if not -1e-12 <= floor <= value + solution.gap + 1e-9:
            yield f"{agent} has a floor of {floor}, where the value is {value}"
    noble, _ = floors.values()
    if dial.has_room and not dial.remark(skill) and not abs(dial.skill_of(noble) - skill) <= 1:
        yield f"{style} at skill {skill} plays at {dial.skill_of(noble):.1f}, and does not say so"


def main(
    pairs: Annotated[int, typer.Option(min=1)] = 10_000,
    first: Annotated[int, typer.Option(help="The first seed.")] = 0,
    plain: Annotated[int, typer.Option(help="Check so many small ones against the plain solver.")] = 200,
    agents: Annotated[int, typer.Option(help="Grade the dial and the network on so many.")] = 500,
) -> None:
    counts, worst_gap, slowest = Counter[str](), 0.0, 0.0
    for seed in range(first, first + pairs):
        duel, start = drawn(seed), time.process_time()
        checks: dict[str, Check] = {"solved": proof_faults}
        if counts["checked by the plain solver"] < plain and duel.odds.states <= _SMALL_STATES:
            checks["checked by the plain solver"] = plain_faults
        if counts["played by the agents"] < agents:
            checks["played by the agents"] = agent_faults
        counts.update(checks.keys())
        try:
            solution = solve(duel)
            worst_gap, slowest = max(worst_gap, solution.gap), max(slowest, time.process_time() - start)
            counts["may never end"] += solution.endless > 0
            counts["are hopeless"] += not 1e-9 < solution.value < 1 - 1e-9
            counts.update(f"needed the method {method}" for method in equilibrium_of(duel).hard_cells)
            with agents_quiet():
                faults = [fault for check in checks.values() for fault in check(solution, Random(seed))]
        except Exception as error:
            faults = [repr(error)]
        counts["had a fault"] += bool(faults)
        for fault in faults:
            print(f"Seed {seed}: {fault}", flush=True)
    print(*(f"{count:,} {what}" for what, count in counts.items()), sep="\n")
    print(f"The largest gap at a start was {worst_gap:.1e}, and the slowest solve took {slowest:.1f} s.")
    raise typer.Exit(bool(counts["had a fault"]))


if __name__ == "__main__":
    typer.run(main)
