"""Flurry: dice and then rock-paper-scissors, for Index Card RPG."""

# Pyright does not take a cached_property for the property that it overrides.
# pyright: reportIncompatibleMethodOverride=false

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, product
from typing import ClassVar, NamedTuple

import numpy as np

from .dice import ONE_POINT, Damage, Dice, Roller, parse_dice
from .duel import Duel
from .errors import InputError
from .odds import NOBODY, Floats, Odds, repeated_blows
from .options import FlurryRules
from .position import A, B, Position
from .sheet import FLURRY_HP, Sheet

D6 = 6
CARDS = ("strike", "grapple", "deflect")
"""Each beats the next, and the last beats the first."""

Spent = tuple[int, ...]


class Tally(NamedTuple):
    """What one duelist's dice show."""

    scored: int = 0
    fumbles: int = 0

    def plus(self, face: int) -> "Tally":
        return Tally(self.scored + (face > 1) + (face == D6), self.fumbles + (face == 1))


class Throw(NamedTuple):
    """The dice of a bout, by side."""

    faces: tuple[tuple[int, ...], tuple[int, ...]]
    scored: tuple[int, int]
    gifts: tuple[int, int]
    """Hits from the opponent's fumbles."""

    @property
    def hits(self) -> tuple[int, int]:
        return self.scored[A] + self.gifts[A], self.scored[B] + self.gifts[B]

    @property
    def lead(self) -> int:
        return self.hits[A] - self.hits[B]


class Decision(NamedTuple):
    """What the cards make of a lead. A winner is a side, or NOBODY."""

    card_winner: int
    bonus: tuple[int, int]
    winner: int
    margin: int


class Bout(NamedTuple):
    throw: Throw
    cards: tuple[int, int]
    decision: Decision
    damage: Damage | None
    """What the winner dealt. It is in `after` only when the duel ends by hit points."""
    after: Position

    @property
    def hits(self) -> tuple[int, int]:
        return self.throw.hits[A] + self.decision.bonus[A], self.throw.hits[B] + self.decision.bonus[B]


def card_winner(card_a: int, card_b: int) -> int:
    return (NOBODY, A, B)[(card_b - card_a) % len(CARDS)]


@cache
def _tally_counts(dice: int) -> Counter[Tally]:
    """In how many ways so many dice give each tally."""
    if dice == 0:
        return Counter([Tally()])
    counts: Counter[Tally] = Counter()
    for (tally, ways), face in product(_tally_counts(dice - 1).items(), range(1, D6 + 1)):
        counts[tally.plus(face)] += ways
    return counts


@dataclass(frozen=True)
class Flurry(Duel):
    variant: ClassVar[str] = "flurry"
    a: Sheet
    b: Sheet
    rules: FlurryRules = field(default_factory=FlurryRules)

    @property
    def hit_points(self) -> tuple[int, int]:
        return self.a.hp or FLURRY_HP, self.b.hp or FLURRY_HP

    @cached_property
    def start(self) -> Position:
        needed = self.rules.bouts // 2 + 1
        return Position(*self.hit_points) if self.rules.end == "hp" else Position(needed, needed)

    @property
    def unit(self) -> str:
        return self.rules.end

    @property
    def choices(self) -> tuple[str, ...]:
        return CARDS

    def _gift(self, their_fumbles: int, my_fumbles: int) -> int:
        if self.rules.fumbles == "net":
            return max(0, their_fumbles - my_fumbles)
        if my_fumbles:
            return 0
        return min(their_fumbles, 1) if self.rules.fumbles == "once" else their_fumbles

    def _throw(self, a: Tally, b: Tally, faces: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())) -> Throw:
        gifts = self._gift(b.fumbles, a.fumbles), self._gift(a.fumbles, b.fumbles)
        return Throw(faces, (a.scored, b.scored), gifts)

    def read_dice(self, faces_a: Sequence[int], faces_b: Sequence[int]) -> Throw:
        tallies = [Tally(), Tally()]
        for side, faces in enumerate((faces_a, faces_b)):
            for face in faces:
                tallies[side] = tallies[side].plus(face)
        return self._throw(tallies[A], tallies[B], (tuple(faces_a), tuple(faces_b)))

    def roll_flurry(self, roller: Roller) -> Throw:
        """The first half of a bout. The duelists choose their cards knowing its lead."""
        a, b = ([roller(side, "flurry", D6) for _ in range(self.sheets[side].dice)] for side in (A, B))
        return self.read_dice(a, b)

    def decide(self, lead: int, cards: tuple[int, int]) -> Decision:
        taker = card_winner(*cards)
        a, b = (self.rules.card_bonus[cards[side]] if side == taker else 0 for side in (A, B))
        margin = lead + a - b
        tie_winner = taker if self.rules.ties == "cards" else NOBODY
        return Decision(taker, (a, b), A if margin > 0 else B if margin < 0 else tie_winner, abs(margin))

    def spend(self, spent: Spent, card: int) -> Spent:
        """A duelist's cards that are down after playing this one."""
        if self.rules.cards == "reusable" or len(spent) + 1 == len(CARDS):
            return ()
        return tuple(sorted((*spent, card)))

    def play_bout(self, position: Position, throw: Throw, cards: tuple[int, int], roller: Roller) -> Bout:
        """The second half of a bout, once both cards are chosen."""
        for side in (A, B):
            if cards[side] in position.spent[side]:
                raise InputError(f"{self.names[side]}'s {CARDS[cards[side]]} is spent. Play another card.")
        decision = self.decide(throw.lead, cards)
        hp, winner, damage = list(position.hp), decision.winner, None
        if winner != NOBODY:
            if self.rules.damage == "effort":
                damage = parse_dice(self.sheets[winner].effort).roll(roller, winner, "effort")
            elif self.rules.damage == "margin" and decision.margin:
                damage = Damage((), decision.margin)
            hp[1 - winner] -= 1 if self.rules.end == "bouts" else damage.total if damage else 0
        a, b = (self.spend(position.spent[side], cards[side]) for side in (A, B))
        return Bout(throw, cards, decision, damage, Position(hp[A], hp[B], spent_a=a, spent_b=b))

    @cached_property
    def lead_counts(self) -> dict[int, int]:
        """How many of all the possible rolls give each lead, in rising order of lead."""
        counts: Counter[int] = Counter()
        for (a, m), (b, n) in product(_tally_counts(self.a.dice).items(), _tally_counts(self.b.dice).items()):
            counts[self._throw(a, b).lead] += m * n
        return dict(sorted(counts.items()))

    @cached_property
    def _hands(self) -> list[tuple[Spent, Spent]]:
        """Both sides' spent cards, for each phase."""
        sizes = range(len(CARDS) if self.rules.cards == "spent" else 1)
        return [(a, b) for n in sizes for a, b in product(combinations(range(len(CARDS)), n), repeat=2)]

    @cached_property
    def stages(self) -> tuple[Position, ...]:
        return tuple(
            Position(0, 0, "none", lead, *hands) for hands in self._hands for lead in self.lead_counts
        )

    def _stage_mend(self) -> str:
        return (
            f"Nobody guesses in Flurry, the lead is from {min(self.lead_counts)} to {max(self.lead_counts)}, "
            "and with cards=spent both sides have equally many cards down."
        )

    def blow(self, side: int) -> Dice:
        """A blow of `effort` is one roll; any other blow is one point, dealt as many times as needed."""
        by_effort = self.rules.end == "hp" and self.rules.damage == "effort"
        return parse_dice(self.sheets[side].effort) if by_effort else ONE_POINT

    def _damage_rows(self, side: int, most_blows: int) -> Floats:
        return repeated_blows(self.blow(1 - side).damage_odds(self.life[side]), max(most_blows, 1))

    @cached_property
    def odds(self) -> Odds:
        by_margin = self.rules.end == "hp" and self.rules.damage == "margin"
        legal = np.array(
            [[[c not in s.spent[side] for c in range(len(CARDS))] for s in self.stages] for side in (A, B)]
        )
        phases = {hands: phase for phase, hands in enumerate(self._hands)}
        outcomes: dict[tuple[int, int, int], int] = {}
        transitions = []
        for stage, a, b in np.argwhere(legal[A][:, :, None] & legal[B][:, None, :]).tolist():
            at = self.stages[stage]
            decision = self.decide(at.lead, (a, b))
            size = decision.margin if by_margin else 1
            phase = phases[self.spend(at.spent_a, a), self.spend(at.spent_b, b)]
            outcome = (size * (decision.winner == B), size * (decision.winner == A), phase)
            transitions.append((stage, a, b, outcomes.setdefault(outcome, len(outcomes))))
        table = np.array(list(outcomes))
        rolls, most = D6 ** (self.a.dice + self.b.dice), int(table[:, :2].max())
        return Odds(
            life=self.life,
            moves=len(CARDS),
            phase=np.array([phases[stage.spent] for stage in self.stages]),
            chance=np.array([self.lead_counts[stage.lead] / rolls for stage in self.stages]),
            guesser=np.full(len(self.stages), NOBODY),
            legal=legal,
            table=np.arange(len(self.stages)),
            transitions=np.array(transitions),
            transition_chance=np.ones(len(transitions)),
            blows=np.repeat(table[:, :2, None], 2, axis=2),
            next_phase=table[:, 2],
            damage=(self._damage_rows(A, most), self._damage_rows(B, most)),
        )
