"""Solve many random duels and check every answer: `python -m touche.experiments.soundness`."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import product
from random import Random
from typing import Annotated

import numpy as np
import typer

from ..agents.grading.grade import grade
from ..agents.networks.learned import has_bundled_network
from ..agents.nobles.dial import Dial
from ..agents.nobles.habits import Habits
from ..games import all_games
from ..rules.dice import MAX_DICE, MAX_MODIFIER, MAX_SIDES, Dice
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.keys import DiceKey, Number
from ..rules.odds import Floats
from ..rules.odds.blows import BlowOdds
from ..rules.odds.branching import all_results
from ..rules.odds.graph import GraphOdds
from ..rules.odds.graph_deriving import derive_graph_odds
from ..rules.odds.timed import TimedOdds
from ..rules.position import SIDES, A, B, Position
from ..rules.sheet import MAX_HP
from ..sheets.sources import named_files
from ..sheets.style_files import BUNDLED_STYLES, load_style
from ..solver.dispatch import method_for
from ..solver.plain import DISCOUNT, solve_plainly
from ..solver.solution import Solution, equilibrium_of, solve
from ..solver.stage import meeting_odds, solve_stage
from .arena.suite import cases
from .quiet import agents_quiet
from .random_duels import random_duel

# The largest gap that is allowed, and that where a side can stall for more than so many rounds.
GAP, STALLING_GAP = 1e-7, 1e-4
_STALLING_ROUNDS = 1000
_ROUNDING = 1e-9
# The plain solver is slow, so it checks only duels with up to so many states.
_SMALL_STATES = 60
# Where the positions are listed, so many states of each duel get a second opinion.
_SAMPLED_STATES = 3

# The most life that a duel may have, each with how many duels in a hundred get that limit.
_LIVES = {3: 20, 12: 68, 30: 11, 100: 1}
_USUAL_LIFE, _LONG_LIFE = 12, 30
_MOST_STATES = 100_000
# Conflicts take far longer to solve, so they are counted apart and have less life.
_CONFLICT = "conflict"
_CONFLICT_LIVES = {3: 40, 5: 45, 8: 14, 12: 1}
# A rule that is a number and is 0 by default is left off so often, and so often takes any value in its range.
_OFF_SHARE, _WHOLE_RANGE_SHARE = 0.6, 0.1
# The share of duels that get each twist.
_WILD_DICE_SHARE, _MOST_HP_SHARE, _NEAR_HARD_SHARE = 0.05, 0.02, 0.1
_WILD_DICE = (
    f"{MAX_DICE}d{MAX_SIDES}",
    f"1d{MAX_SIDES}",
    f"1d4-{MAX_MODIFIER}",
    "1d20-1d20",
    "20d6",
    "1d100-50",
)

# A check gives each fault that it finds, in words. So a comparison that is false for NaN is written `not <`.
Check = Callable[[Solution, Random], Iterator[str]]


def drawn(seed: int) -> Duel:
    """The duel of one seed, of any registered game but the conflict.

    Most are short. Some are long, have wild dice or the most hit points, or are likely to stall.
    """
    rng = Random(f"soundness {seed}")
    if rng.random() < _NEAR_HARD_SHARE:
        return _near_a_hard_duel(rng)

    # A game with more keys has more kinds of duel, and so it is drawn more often.
    games = {name: game for name, game in all_games().items() if name != _CONFLICT}
    weights = [1 + len(game.Rules.declared) + len(game.Stats.declared) for game in games.values()]
    (variant,) = rng.choices(list(games), weights)
    (most_life,) = rng.choices(list(_LIVES), list(_LIVES.values()))
    duel = _with_numbers_varied(random_duel(variant, seed, most_life), rng)
    if most_life > _LONG_LIFE and duel.odds.states > _MOST_STATES:
        duel = _with_numbers_varied(random_duel(variant, seed, _LONG_LIFE), rng)

    side, twist = rng.choice((A, B)), rng.random()
    if twist < _WILD_DICE_SHARE:
        dice_keys = [name for name, key in duel.Stats.declared.items() if isinstance(key, DiceKey)]
        return duel.with_stats(side, **dict.fromkeys(dice_keys, rng.choice(_WILD_DICE)))
    if twist < _WILD_DICE_SHARE + _MOST_HP_SHARE and duel.meter.is_on_sheet and most_life <= _USUAL_LIFE:
        limits = duel.Stats.declared[duel.meter.field].limits
        return duel.with_stats(side, **{duel.meter.field: limits[-1] if limits else MAX_HP})
    return duel


def drawn_conflict(seed: int) -> Duel:
    """The conflict of one seed."""
    rng = Random(f"soundness of conflicts {seed}")
    (most_life,) = rng.choices(list(_CONFLICT_LIVES), list(_CONFLICT_LIVES.values()))
    duel = random_duel(_CONFLICT, seed, most_life)
    if rng.random() < _WHOLE_RANGE_SHARE:
        for side, (name, key) in product((A, B), duel.Stats.declared.items()):
            if name != duel.meter.field and key.limits:
                duel = duel.with_stats(side, **{name: rng.randint(key.limits[0], key.limits[-1])})
    return duel


def _with_numbers_varied(duel: Duel, rng: Random) -> Duel:
    """A rule such as a limit on the rounds is nearly always drawn as on, and then no duel could stall."""
    for name, key in duel.Rules.declared.items():
        if isinstance(key, Number) and key.default == 0 and key.limits:
            draw = rng.random()
            if draw < _OFF_SHARE + _WHOLE_RANGE_SHARE:
                duel = duel.with_rules(**{name: 0 if draw < _OFF_SHARE else rng.randint(1, key.limits[-1])})
    return duel


@cache
def _hard_duels() -> list[Duel]:
    return [case.duel for case in cases() if case.kind in ("stalling", "guess-heavy")]


def _near_a_hard_duel(rng: Random) -> Duel:
    """One of the suite's hard duels, with about half of the numbers on its sheets moved a little."""
    duel = rng.choice(_hard_duels())
    for side in (A, B):
        for name, key in duel.Stats.declared.items():
            if isinstance(key, Number) and rng.random() < 0.5:
                _, value = rng.choice(list(key.nearby(getattr(duel.stats[side], name))))
                with suppress(InputError):  # The new value clashes with another.
                    duel = duel.with_stats(side, **{name: value})
    return duel


def proof_faults(solution: Solution, _: Random) -> Iterator[str]:
    """Check the gap in every state, each value against its proof, and the value against playing it out."""
    found = equilibrium_of(solution.duel)
    gaps = abs(found.highest - found.lowest)
    if not gaps.max() < GAP:
        life_a, phase, life_b = map(int, np.unravel_index(gaps.argmax(), gaps.shape))
        stage = int(np.searchsorted(solution.duel.odds.phase, phase))
        worst = solution.from_position(solution.duel.position(life_a, life_b, stage))
        if not (worst.length > _STALLING_ROUNDS and gaps.max() < STALLING_GAP):
            yield f"a gap of {gaps.max():.1e} at lives {life_a} and {life_b}"
    outside = np.maximum(found.lowest - found.values, found.values - found.highest)
    if not outside.max() < _ROUNDING:
        yield "a value is outside its proof"
    played = found.method.follow(lambda life_a: found.rows[life_a - 1]).score
    if not abs(played - solution.value) < _ROUNDING + solution.gap:
        yield f"the value is {solution.value}, but play scores {played}"


def plain_faults(solution: Solution, _: Random) -> Iterator[str]:
    """Check the value of every state against the plain solver's."""
    odds = solution.duel.odds
    assert isinstance(odds, BlowOdds | TimedOdds)
    plain = solve_plainly(odds)
    error = np.abs(plain - equilibrium_of(solution.duel).values).max()
    if not error < GAP:
        # Where a side can stall, the plain solver's own answer moves with its discount.
        if np.abs(solve_plainly(odds, 10 * DISCOUNT) - plain).max() <= GAP:
            # It may also rest just past the true value, where a side would stall. So a third solver decides.
            if any(_general_faults(solution.duel, GAP)):
                yield f"the plain solver differs by {error:.1e}"
        elif not error < STALLING_GAP:
            yield from _general_faults(solution.duel, STALLING_GAP)


def _general_faults(duel: Duel, tolerance: float) -> Iterator[str]:
    """Check that both strategies hold their values against the general method's best replies."""
    found, general = equilibrium_of(duel), method_for(derive_graph_odds(duel).odds)
    for side in (A, B):
        held = general.reply_values(1 - side, lambda life_a, side=side: found.rows[life_a - 1][side])
        if not (error := np.abs(held - found.values).max()) < tolerance:
            yield f"the general method's best reply differs by {error:.1e}"


def sampled_faults(solution: Solution, rng: Random) -> Iterator[str]:
    """In a few random positions, check the value against HiGHS, and one payoff against the game's own rules.

    This is the second opinion for odds that are a graph, which the plain solver cannot read.
    """
    duel, odds, found = solution.duel, solution.duel.odds, equilibrium_of(solution.duel)
    payoffs = found.payoffs()
    for _ in range(_SAMPLED_STATES):
        life_a, life_b = (rng.randint(1, life) for life in odds.life)
        phase, value = rng.randrange(odds.phases), 0.0
        stages = np.flatnonzero(odds.phase == phase).tolist()
        for stage in stages:
            matrix = payoffs.at(life_a, life_b, stage)
            value += odds.chance[stage] * (meeting_odds(*solve_stage(odds, matrix, stage)) * matrix).sum()
        if not (error := abs(value - found.values[life_a, phase, life_b])) < GAP:
            yield f"HiGHS differs by {error:.1e} at lives {life_a} and {life_b}"

        stage = rng.choice(stages)
        position = duel.position(life_a, life_b, stage)
        a, b = (rng.choice(duel.legal(position, side)) for side in (A, B))
        played = _played_payoff(duel, position, (a, b), found.values)
        if not (error := abs(played - payoffs.at(life_a, life_b, stage)[a, b])) < _ROUNDING:
            yield f"the rules differ by {error:.1e} for {duel.choices[a]} and {duel.choices[b]} at {position}"


def _played_payoff(duel: Duel, position: Position, choices: tuple[int, int], values: Floats) -> float:
    """A's expected score when two choices meet, by playing every path and not by reading the odds."""

    def amounts(side: int, dice: Dice) -> list[tuple[int, float]]:
        return [each for each in enumerate(dice.damage_odds(duel.life[1 - side]).tolist()) if each[1]]

    payoff, going_on = 0.0, {position: 1.0}
    for moves in duel.meetings(choices):
        before, going_on = going_on, defaultdict[Position, float](float)
        for at, chance in before.items():
            for after, step_chance in all_results(partial(duel.play, at, moves), amounts):
                if (score := duel.score(after)) is None:
                    going_on[after] += chance * step_chance
                else:
                    payoff += chance * step_chance * score
    for after, chance in going_on.items():
        life_a, life_b, phase = duel.locate_phase(after)
        payoff += chance * values[life_a, phase, life_b]
    return payoff


def agent_faults(solution: Solution, rng: Random) -> Iterator[str]:
    """Check that a random noble has the skill that it claims, and that no floor is above the value."""
    duel, side, skill = solution.duel, rng.choice((A, B)), rng.randint(1, 99)
    style = rng.choice(sorted(named_files(BUNDLED_STYLES)))
    noble = f"noble:skill={skill},style={style}"
    agents = [noble, "ppo"] if has_bundled_network(duel.variant) else [noble]
    floors = {agent: grade(agent, duel, seat=SIDES[side]).floor for agent in agents}

    value = solution.value if side == A else 1 - solution.value
    for agent, floor in floors.items():
        if not -1e-12 <= floor <= value + solution.gap + _ROUNDING:
            yield f"{agent} has a floor of {floor}, where the value is {value}"
    dial = Dial(Habits(load_style(style), duel, side))
    if dial.has_room and not dial.remark(skill):
        true_skill = dial.skill_of(floors[noble])
        if not abs(true_skill - skill) <= 1:
            yield f"{style} at skill {skill} plays at {true_skill:.1f}, and does not say so"


def main(
    pairs: Annotated[int, typer.Option(min=0, help="How many duels to solve, besides conflicts.")] = 10_000,
    first: Annotated[int, typer.Option(help="The first seed.")] = 0,
    plain: Annotated[int, typer.Option(help="Check so many small ones against the plain solver.")] = 200,
    agents: Annotated[int, typer.Option(min=0, help="Grade the dial and the network on so many.")] = 500,
    conflicts: Annotated[int, typer.Option(min=0, help="How many conflicts to solve.")] = 1_000,
) -> None:
    """Solve random duels of every game, and print each fault. The status is 1 if there was any."""
    counts, worst_gap, slowest = Counter[str](), 0.0, 0.0
    draws = [(drawn, seed) for seed in range(first, first + pairs)]
    draws += [(drawn_conflict, seed) for seed in range(first, first + conflicts)]
    # The agents play duels from all through the run, so that every game has its share.
    with_agents = set(Random(first).sample(draws, min(agents, len(draws))))
    for draw, seed in draws:
        duel, start = draw(seed), time.process_time()
        checks: dict[str, Check] = {"solved": proof_faults}
        if isinstance(duel.odds, GraphOdds):
            checks["checked by HiGHS and the rules"] = sampled_faults
        elif counts["checked by the plain solver"] < plain and duel.odds.states <= _SMALL_STATES:
            checks["checked by the plain solver"] = plain_faults
        if (draw, seed) in with_agents:
            checks["played by the agents"] = agent_faults
        counts.update([*checks, f"of {duel.title}"])
        try:
            solution = solve(duel)
            worst_gap = max(worst_gap, solution.gap)
            slowest = max(slowest, time.process_time() - start)
            counts["may never end"] += solution.endless > 0
            counts["are hopeless"] += not _ROUNDING < solution.value < 1 - _ROUNDING
            counts.update(f"needed the method {method}" for method in equilibrium_of(duel).hard_cells)
            with agents_quiet():
                faults = [fault for check in checks.values() for fault in check(solution, Random(seed))]
        except Exception as error:  # A crash is a fault too, and must not hide those of later seeds.
            faults = [repr(error)]
        counts["had a fault"] += bool(faults)
        for fault in faults:
            print(f"Seed {seed} of {duel.title}: {fault}", flush=True)
    for what, count in counts.items():
        print(f"{count:,} {what}")
    print(f"The largest gap at a start was {worst_gap:.1e}, and the slowest solve took {slowest:.1f} s.")
    raise typer.Exit(1 if counts["had a fault"] else 0)


if __name__ == "__main__":
    typer.run(main)
