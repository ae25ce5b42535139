"""How much each rule matters, and whether any betters the `mind-game` preset."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...solver.solution import Solution, solve
from ..study.moves import by_move
from .openings import ALWAYS_ATTACK, given_away
from .page import listed, points, prose, rule_name, table
from .survey import Survey, flurry, preset

_FLURRY_RULINGS = ("fumbles=once", "fumbles=net", "ties=cards")
_DUELIST_RULINGS = ("hit_needs_pass=true",)
_DUELIST_SWITCHES = ("hit=meet", "naturals=true", "counter_blocks=true", "guess=off")
# Measures that differ by less than this are equal.
CLOSE = 0.005


class Effect(NamedTuple):
    """What a rule does, as means over some duels. A mind game wants the first three high.

    Attributes:
        mixed: The share of rounds that need a mix.
        lazy_loss: What the game's obvious strategy gives away.
        variety: The share of play that is not a side's favourite move.
        shift: How far the value moves from that as written, either way. A game master wants it low.
        largest_shift: The most that it moves in any of the duels.
    """

    mixed: float
    lazy_loss: float
    variety: float
    shift: float
    largest_shift: float

    @property
    def merits(self) -> tuple[float, ...]:
        """The four means, with signs such that more is better."""
        return self.mixed, self.lazy_loss, self.variety, -self.shift


def betters(merits: Sequence[float], others: Sequence[float]) -> bool:
    """Whether these `merits` are no worse than the `others` in anything, and better in something."""
    gains = np.subtract(merits, others)
    return bool(gains.min() > -CLOSE and gains.max() > CLOSE)


def _effects(
    rules: Sequence[str], solved: Callable[[str], list[Solution]], lazy: Callable[[Solution], float]
) -> dict[str, Effect]:
    """Each rule's effect. `solved` gives a rule's duels, and `lazy` what lazy play loses in one."""
    written, effects = np.array([found.value for found in solved("")]), {}
    for rule in dict.fromkeys(("", *rules)):
        found = solved(rule)
        shifts = np.abs([each.value for each in found] - written)
        varieties = [1 - by_move(each.duel, each.usage.choices).max(axis=1).mean() for each in found]
        mixed, lost = fmean(each.usage.mixed for each in found), fmean(map(lazy, found))
        effects[rule] = Effect(mixed, lost, fmean(varieties), fmean(shifts), float(shifts.max()))
    return effects


def sections(survey: Survey) -> Iterator[str]:
    """The page's blocks on rulings and house rules, from this `survey`."""
    yield "## Rulings and house rules"
    yield prose(
        "**Mix** is the share of rounds that need a mix. **Lazy** is what the obvious strategy gives away.",
        "**Variety** is the share of play that is not a side's favourite move. **Shift** is how many points",
        "the value moves, and should be small. One rule betters another if it is better in one of these",
        f"means and no worse in any, ignoring differences under {points(CLOSE)}.",
    )
    yield from _in_flurry(survey)
    yield from _in_the_duelist(survey)


def _in_flurry(survey: Survey) -> Iterator[str]:
    # The cards are a cycle, so a bonus that is rotated is the same game.
    every = product(range(1, survey.most_bonus + 1), repeat=3)
    bonuses = [each for each in every if each == max(each[n:] + each[:n] for n in range(3))]
    tried = [*(f"card_bonus={a},{b},{c}" for a, b, c in bonuses if (a, b, c) != (2, 2, 2)), "cards=spent"]
    chosen = preset("flurry")
    effects = _effects(
        [*_FLURRY_RULINGS, chosen, *tried],
        lambda rule: [solve(flurry(rule, dice)) for dice in survey.dice],
        lambda found: sum(found.even_play_losses) / 2,
    )
    yield "### Which house rule for Flurry?"
    yield prose(
        _verdict(chosen, effects),
        f"The search included every `card_bonus` from 1 to {survey.most_bonus} a card.",
        _rulings(_FLURRY_RULINGS, effects),
        f"The duels have {listed(f'{a} against {b}' for a, b in survey.dice)} dice,",
        "and lazy play is choosing evenly at random.",
    )
    yield _table(["", *_FLURRY_RULINGS, chosen, "cards=spent"], effects)


def _in_the_duelist(survey: Survey) -> Iterator[str]:
    chosen, switches = preset("duelist"), [*_DUELIST_RULINGS, *_DUELIST_SWITCHES]
    singles = [*switches, *survey.duelist_levers]
    effects = _effects(
        [chosen, *singles],
        lambda rule: [solve(duel) for bth in survey.few_levels for duel in survey.duels(bth, rule)],
        lambda found: given_away(ALWAYS_ATTACK, found.duel),  # pyright: ignore[reportArgumentType]
    )
    yield "### Which house rule for the Duelist?"
    yield prose(
        _verdict(chosen, effects),
        "The search included other values of `prime_base`, `other_base` and `touches`.",
        _rulings(_DUELIST_RULINGS, effects),
        f"The duels are the pairs above at BtH {listed(survey.few_levels)},",
        "and lazy play is always your better attack.",
    )
    yield _table(["", *switches], effects)


def _rulings(rules: Sequence[str], effects: Mapping[str, Effect]) -> str:
    most = max(rules, key=lambda rule: effects[rule].largest_shift)
    return f"The ruling `{most}` moves the odds by up to {points(effects[most].largest_shift)} points."


def _verdict(chosen: str, effects: Mapping[str, Effect]) -> str:
    others = [rule for rule in effects if rule not in ("", chosen)]
    if better := [rule for rule in others if betters(effects[rule].merits, effects[chosen].merits)]:
        return f"**{listed(map(rule_name, better))}**, of {len(others)} tried, would better `{chosen}`."
    deeper = len(_deeper(chosen, effects))
    return f"**`{chosen}`, the `mind-game` preset.** Of {len(others)} other single rules, none betters it" + (
        f", though {deeper} would if the shift did not count." if deeper else "."
    )


def _deeper(chosen: str, effects: Mapping[str, Effect]) -> list[str]:
    """The rules that would better the `chosen` one, if the shift did not count."""
    return [
        rule for rule, effect in effects.items() if betters(effect.merits[:3], effects[chosen].merits[:3])
    ]


def _table(rules: Sequence[str], effects: Mapping[str, Effect]) -> str:
    def cells(effect: Effect) -> list[str]:
        mixed, lazy_loss, variety, shift, _ = effect
        return [f"{mixed:.0%}", points(lazy_loss), f"{variety:.0%}", points(shift)]

    header = ["Rule", "Mix", "Lazy", "Variety", "Shift"]
    return table(header, [[rule_name(rule), *cells(effects[rule])] for rule in rules])
