"""Flurry's odds, by a shorter way than trying every path. A test holds the two equal.

It saves time by counting the dice once for all the hands of cards, and a die at a time.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ...rules.dice import ONE_POINT
from ...rules.odds import Derived
from ...rules.odds.blows import BlowOdds, damage_tables
from ...rules.position import NOBODY, A, B
from .keys import CARDS

if TYPE_CHECKING:
    from .duel import Flurry, Tally


def lead_counts(duel: "Flurry") -> dict[int, int]:
    """How many of all the possible rolls give each lead, in rising order of lead."""
    of_a, of_b = (_tally_counts(duel.tally, duel.stats[side].dice) for side in (A, B))
    counts: Counter[int] = Counter()
    for a, b in product(of_a, of_b):
        hits = duel.hits(a, b)
        counts[hits[A] - hits[B]] += of_a[a] * of_b[b]
    return dict(sorted(counts.items()))


def lead_chances(duel: "Flurry") -> dict[int, float]:
    """The chance of each lead, in rising order of lead."""
    counts = lead_counts(duel)
    rolls = sum(counts.values())
    return {lead: count / rolls for lead, count in counts.items()}


@cache
def _tally_counts(tally: Any, dice: int) -> "Counter[Tally]":
    """In how many ways so many dice give each tally. A tally is the sum of those of its dice."""
    if dice == 0:
        return Counter([tally(())])
    counts: Counter[Tally] = Counter()
    for (rest, ways), face in product(_tally_counts(tally, dice - 1).items(), range(1, 7)):
        die = tally((face,))
        counts[rest._replace(scored=rest.scored + die.scored, fumbles=rest.fumbles + die.fumbles)] += ways
    return counts


def flurry_odds(duel: "Flurry") -> Derived:
    """A phase is both sides' spent cards, and a stage is a phase with the lead, if that is known."""
    by_hp, cards = duel.rules.end == "hp", range(len(CARDS))
    leads = lead_chances(duel)
    # The dice come either before the cards or after them, and at the other time nothing is added.
    before, after = (leads, {0: 1.0}) if duel.drawn else ({0: 1.0}, leads)
    phases = tuple(start._replace(hp_a=0, hp_b=0) for start in duel.other_starts())
    stages = tuple(phase._replace(lead=lead) for phase in phases for lead in before)
    phase_numbers = {phase.spent: number for number, phase in enumerate(phases)}
    legal = np.array(
        [[[card not in stage.spent[side] for card in cards] for stage in stages] for side in (A, B)]
    )

    # An outcome is the blows that A takes, those that B takes, and the next phase.
    outcomes: dict[tuple[int, int, int], int] = {}
    transitions: dict[tuple[int, int, int, int], float] = defaultdict(float)
    for number, a, b in np.argwhere(legal[A][:, :, None] & legal[B][:, None, :]).tolist():
        stage = stages[number]
        next_phase = phase_numbers[duel.spend(stage.spent_a, a), duel.spend(stage.spent_b, b)]
        for added, chance in after.items():
            decision = duel.decide(stage.lead + added, (a, b))
            blows = decision.margin if by_hp and duel.rules.damage == "margin" else 1
            outcome = blows if decision.winner == B else 0, blows if decision.winner == A else 0, next_phase
            transitions[number, a, b, outcomes.setdefault(outcome, len(outcomes))] += chance

    table = np.array(list(outcomes))
    taken = table[:, :2]
    by_effort = by_hp and duel.rules.damage == "effort"
    blow_dice = (duel.stats[A].effort, duel.stats[B].effort) if by_effort else (ONE_POINT, ONE_POINT)
    odds = BlowOdds(
        life=duel.life,
        moves=len(CARDS),
        phase=np.array([phase_numbers[stage.spent] for stage in stages]),
        chance=np.array([before[stage.lead] for stage in stages]),
        guesser=np.full(len(stages), NOBODY),
        legal=legal,
        table=np.arange(len(stages)),
        transitions=np.array(list(transitions)),
        transition_chance=np.array(list(transitions.values())),
        # A bout is one exchange, so a second adds nothing.
        blows=np.repeat(taken[:, :, None], 2, axis=2),
        struck=taken > 0,
        next_phase=table[:, 2],
        blow_dice=blow_dice,
        damage=damage_tables(blow_dice, duel.life, int(taken.max())),
    )
    return Derived(odds, phases, stages)
