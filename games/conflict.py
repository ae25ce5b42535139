"""The conflict, after those of Mouse Guard and Torchbearer, one against one. It is unofficial.

Each side scripts three actions. They meet a pair at a time, in tests of d6 pools.
"""

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from ..rules import fields
from ..rules.branching import all_results
from ..rules.columns import Column
from ..rules.dice import ONE_POINT
from ..rules.duel import Duel
from ..rules.graph_odds import A_IS_HIT, B_IS_HIT, GraphOdds, Layer
from ..rules.keys import PROPOSAL, Choice, Keys, Number, Option
from ..rules.meters import Meter
from ..rules.moves import Move, Slot
from ..rules.odds import Derived
from ..rules.position import DRAW, NOBODY, A, B, winner_of
from ..rules.rolling import Faces, Roller
from ..rules.text import signed
from .registry import register

Test = Literal["independent", "versus", "no roll"]

ACTIONS = ("attack", "defend", "feint", "maneuver")
# The test of each action against each of ACTIONS.
TESTS: dict[str, tuple[Test, ...]] = {
    "attack": ("independent", "versus", "independent", "versus"),
    "defend": ("versus", "independent", "no roll", "versus"),
    "feint": ("no roll", "independent", "versus", "independent"),
    "maneuver": ("versus", "versus", "independent", "independent"),
}
MOVES = (
    Move("attack", ("offensive", "physical"), ("feint",), "takes disposition"),
    Move("defend", ("defensive", "physical"), ("attack",), "restores disposition"),
    Move(
        "feint", ("offensive", "switch", "mental"), ("defend",), "takes disposition, but not from an Attack"
    ),
    Move("maneuver", ("switch", "mental"), (), "changes the dice of the next actions"),
)

D6, LEAST_SUCCESS = 6, 4
MAX_DISPOSITION, MAX_DICE = 20, 12
# An independent Defend's margin is its successes less this.
DEFEND_OBSTACLE = 3
# The dice that a Maneuver takes from the opponent's next action, and that it adds to one's own.
IMPEDED, GAINED = -1, 2
EXTRA_DICE = (0, IMPEDED, GAINED + IMPEDED, GAINED)


class ConflictRules(Keys):
    """The conflict's rules that can be changed."""

    attacks = Choice(
        "Attack against Attack",
        {
            "independent": Option("Is independent", "Each deals all its successes.", PROPOSAL),
            "versus": Option(
                "Is a versus test", "Only the one with more successes deals any: the difference."
            ),
        },
    )
    regroup = Number(
        "An independent Defend also restores",
        0,
        0,
        1,
        meaning="With 1, an independent Defend of 3 successes or more restores its margin plus 1.",
    )
    score = Choice(
        "The winner scores",
        {
            "win": Option("All", "A win is a win, however much it cost.", PROPOSAL),
            "compromise": Option(
                "Less for a compromise",
                "The winner scores 1/2, plus half the share of their disposition that is left.",
            ),
        },
    )


def _dice_of(action: str) -> Number:
    meaning = f"The dice of {action.capitalize()}. By default, `dice`."
    return Number(action.capitalize(), None, 1, MAX_DICE, usual=range(2, 7), like="dice", meaning=meaning)


class ConflictStats(Keys):
    """What the conflict needs of a sheet."""

    disposition = Number(
        "Disposition",
        None,
        1,
        MAX_DISPOSITION,
        usual=range(1, 7),
        example="7",
        meaning="As rolled at the table.",
    )
    dice = Number(
        "Dice", 3, 1, MAX_DICE, usual=range(2, 7), meaning="The dice of any action that is left out."
    )
    attack = _dice_of("attack")
    defend = _dice_of("defend")
    feint = _dice_of("feint")
    maneuver = _dice_of("maneuver")


class ConflictPosition(NamedTuple):
    """Where a conflict stands.

    Attributes:
        disposition_a: What A has left.
        disposition_b: What B has left.
        dice_a: The dice that Maneuvers have added to A's next action, or taken from it.
        dice_b: The same for B.
    """

    disposition_a: int
    disposition_b: int
    dice_a: int = 0
    dice_b: int = 0


class Effect(NamedTuple):
    """What a pair of actions does to each side: the change in its disposition, and its next extra dice."""

    change: tuple[int, int]
    dice: tuple[int, int]


def successes(faces: Faces) -> int:
    """How many of the faces are a 4, 5 or 6."""
    return sum(face >= LEAST_SUCCESS for face in faces)


@register
class Conflict(Duel):
    """In each round both script three actions. It ends when a side has no disposition left."""

    variant = "conflict"
    title = "the conflict"
    about = "Three secretly scripted actions a round, after Mouse Guard and Torchbearer."
    default_sheets = ("guard", "weasel")

    Rules = ConflictRules
    Stats = ConflictStats
    rules: ConflictRules

    # The position and the choice.

    @cached_property
    def meter(self) -> Meter:
        full = self.stats[A].disposition, self.stats[B].disposition
        return Meter(full, field="disposition", unit="disposition", noun="disposition")

    @property
    def start(self) -> ConflictPosition:
        return ConflictPosition(*self.meter.full)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        read = fields.whole(IMPEDED, GAINED)
        return (
            Column("dice_a", "{a}'s extra dice", read, show=signed),
            Column("dice_b", "{b}'s extra dice", read, show=signed),
        )

    def other_starts(self) -> Iterable[ConflictPosition]:
        # Play reaches most of these. They are listed to fix the order of a policy's lines.
        return [self.start._replace(dice_a=a, dice_b=b) for a, b in product(EXTRA_DICE, repeat=2)]

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        names = "first", "second", "third"
        return tuple(
            Slot(name, MOVES, f"{name.capitalize()} action", place) for place, name in enumerate(names)
        )

    # The round.

    def play(self, position: ConflictPosition, moves: tuple[str, str], roller: Roller) -> ConflictPosition:
        change, dice = self.effect((position.dice_a, position.dice_b), moves, roller)
        a, b = (min(position[side] + change[side], self.meter.full[side]) for side in (A, B))
        return ConflictPosition(a, b, *dice)

    def effect(self, extra_dice: tuple[int, int], moves: tuple[str, str], roller: Roller) -> Effect:
        """Roll a pair of actions. What they do does not depend on the dispositions."""
        rolled = [0, 0]
        for side in (A, B):
            if self.test(moves[side], moves[1 - side]) != "no roll":
                pool = getattr(self.stats[side], moves[side]) + extra_dice[side]
                rolled[side] = roller.roll(side, moves[side], pool, D6, successes)

        change, dice = [0, 0], [0, 0]
        for side, foe in ((A, B), (B, A)):
            margin = self.margin(moves[side], moves[foe], rolled[side], rolled[foe])
            if moves[side] in ("attack", "feint"):
                change[foe] -= margin
            elif moves[side] == "defend":
                change[side] += margin
            else:
                dice[foe] += IMPEDED if margin == 1 or margin >= 3 else 0
                dice[side] += GAINED if margin >= 2 else 0
        return Effect((change[A], change[B]), (dice[A], dice[B]))

    def test(self, action: str, theirs: str) -> Test:
        """The test that an action takes against the opponent's."""
        if action == theirs == "attack" and self.rules.attacks == "versus":
            return "versus"
        return TESTS[action][ACTIONS.index(theirs)]

    def margin(self, action: str, theirs: str, mine: int, their_successes: int) -> int:
        """How much an action with `mine` successes does, with any gain for regrouping, or else 0."""
        test = self.test(action, theirs)
        if test == "versus":
            return max(mine - their_successes, 0)
        if test == "independent" and action == "defend":
            return mine - DEFEND_OBSTACLE + self.rules.regroup if mine >= DEFEND_OBSTACLE else 0
        return mine

    def score(self, position: ConflictPosition) -> float | None:
        plain = super().score(position)
        if plain is None or self.rules.score == "win" or winner_of(plain) == NOBODY:
            return plain
        winner = winner_of(plain)
        return DRAW + (plain - DRAW) * position[winner] / self.meter.full[winner]

    @classmethod
    def known_tags(cls) -> tuple[str, ...]:
        return ACTIONS

    def fast_odds(self) -> Derived:
        return _conflict_odds(self)


def _conflict_odds(duel: Conflict) -> Derived:
    """The odds, with each pair of actions rolled once and its effect applied to all dispositions together.

    Every exchange can begin in any position, so all three layers are the same. A test holds these odds equal
    to those that come from playing every position.
    """
    phases = tuple(start._replace(disposition_a=0, disposition_b=0) for start in duel.other_starts())
    extra_dice = [(phase.dice_a, phase.dice_b) for phase in phases]
    effects: dict[tuple[int, ...], float] = {}
    for (phase, dice), (pair, moves) in product(enumerate(extra_dice), enumerate(product(ACTIONS, ACTIONS))):
        for effect, chance in all_results(partial(duel.effect, dice, (moves[A], moves[B]))):
            key = phase, pair, *effect.change, extra_dice.index(effect.dice)
            effects[key] = effects.get(key, 0) + chance
    phase, pair, change_a, change_b, next_phase = np.array(list(effects)).T

    # These are [cell, effect].
    full_a, full_b = duel.life
    before_a, before_b = np.indices(duel.life).reshape(2, -1, 1) + 1
    after_a, after_b = np.clip(before_a + change_a, 0, full_a), np.clip(before_b + change_b, 0, full_b)
    node = ((before_a - 1) * full_b + before_b - 1) * len(phases) + phase
    target = ((after_a - 1) * full_b + after_b - 1) * len(phases) + next_phase
    struck = A_IS_HIT * (after_a < before_a) + B_IS_HIT * (after_b < before_b)

    # A side's ending is known by what it has left, and both at 0 is the first.
    endings = [(a, 0) for a in range(full_a + 1)] + [(0, b) for b in range(1, full_b + 1)]
    target = np.where(after_b == 0, ~after_a, np.where(after_a == 0, ~(full_a + after_b), target))
    chance = np.tile(list(effects.values()), len(before_a))
    edges = (node * len(ACTIONS) ** 2 + pair).ravel(), target.ravel(), chance, struck.ravel()
    nodes = full_a * full_b * len(phases)
    odds = GraphOdds(
        life=duel.life,
        moves=0,
        phase=np.arange(len(phases)),
        chance=np.ones(len(phases)),
        guesser=np.full(len(phases), NOBODY),
        legal=np.ones((2, len(phases), len(duel.choices)), dtype=bool),
        blow_dice=(ONE_POINT, ONE_POINT),
        layers=tuple(Layer(move_of, nodes, *edges) for move_of in duel.exchange_move_numbers.T),
        ending_score=np.array([duel.score(ConflictPosition(*ending)) for ending in endings]),
        ending_life=np.array(endings),
    )
    return Derived(odds, phases, phases)
