"""A duel's `BlowOdds`, derived from its own `begin` and `play`, with a check of each assumption on the way.

The game is played from its start along every path, with the lives traced and not counted (see `tracing.py`).
Here a position with both lives at 0 stands for all the positions that differ from it only in the lives.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..dice import ONE_POINT, Dice
from ..position import DRAW, LOSS, NOBODY, WIN, A, B, Position
from ..rolling import Roller
from . import Derived
from .blows import (
    FEW_CHOICES,
    FEW_MEETINGS,
    FEW_PHASES,
    Assumption,
    AssumptionError,
    BlowOdds,
    damage_tables,
)
from .branching import all_results
from .tracing import TracedLife

if TYPE_CHECKING:
    from ..duel import Duel

_EXCHANGES = 2


class _Step(NamedTuple):
    """Where a piece of play leads, how many blows each side takes on the way, and who counts as hit."""

    after: Position
    blows: tuple[int, int]
    struck: tuple[bool, bool]


# Where a round has got to, the blows so far before and after each exchange, and who has been hit.
_Path = tuple[Position, tuple[tuple[int, int], ...], tuple[bool, bool]]


class _Outcome(NamedTuple):
    blows: tuple[tuple[int, int], ...]
    struck: tuple[bool, bool]
    next_phase: int


def derive_blow_odds(duel: "Duel") -> Derived:
    """Work out a duel's odds by trying every path through its rounds.

    Raises:
        AssumptionError: The game's odds cannot have the compact form.
        InputError: The game leaves a side with no choice.
    """
    if not duel.meter.fields:
        raise AssumptionError(Assumption.HAS_LIVES)
    if len(duel.choices) > FEW_CHOICES:
        raise AssumptionError(Assumption.FEW_CHOICES)
    if len(duel.meetings((0, 0))) > _EXCHANGES:
        raise AssumptionError(Assumption.TWO_EXCHANGES)
    return _Derivation(duel).run()


class _Derivation:
    def __init__(self, duel: "Duel") -> None:
        self._duel = duel
        self._meter = duel.meter
        self._phases: dict[Position, int] = {}
        self._openings: list[Position] = []
        self._outcomes: dict[_Outcome, int] = {}
        self._blow_dice: dict[int, Dice] = {}
        self._exchange = cache(self._exchange_odds)
        self._check_ending = cache(self._check_plain_ending)

    def run(self) -> Derived:
        duel = self._duel
        for position in (duel.start, *duel.other_starts()):
            self._phase_number(self._meter.put(position, (0, 0)))

        stages, phase_of, chance_of = [], [], []
        guessers, legal, transitions = [], [], {}
        # This list grows as the transitions of each stage lead to new phases.
        for phase, opening in enumerate(self._openings):
            for position, chance in self._stages_of(opening):
                traced = self._traced(position)
                guessers.append(duel.guesser(traced))
                legal.append([duel.legal_mask(traced, side) for side in (A, B)])
                for pair in product(*(np.flatnonzero(each).tolist() for each in legal[-1])):
                    for outcome, outcome_chance in self._round_odds(position, pair).items():
                        transitions[len(stages), *pair, outcome] = outcome_chance
                stages.append(position)
                phase_of.append(phase)
                chance_of.append(chance)

        blows = np.array([outcome.blows for outcome in self._outcomes]).transpose(0, 2, 1)
        blow_dice = self._blow_dice.get(A, ONE_POINT), self._blow_dice.get(B, ONE_POINT)
        odds = BlowOdds(
            life=duel.life,
            moves=len(duel.slots[0].moves),
            phase=np.array(phase_of),
            chance=np.array(chance_of, dtype=float),
            guesser=np.array(guessers),
            legal=np.array(legal).transpose(1, 0, 2).copy(),
            table=np.arange(len(stages)),
            transitions=np.array(list(transitions)),
            transition_chance=np.array(list(transitions.values())),
            blows=blows.copy(),
            struck=np.array([outcome.struck for outcome in self._outcomes]),
            next_phase=np.array([outcome.next_phase for outcome in self._outcomes]),
            blow_dice=blow_dice,
            damage=damage_tables(blow_dice, duel.life, int(blows.max())),
        )
        _check_guess(odds)
        return Derived(odds, tuple(self._phases), tuple(stages))

    def _phase_number(self, position: Position) -> int:
        if position not in self._phases:
            if len(self._phases) == min(FEW_PHASES, FEW_MEETINGS // len(self._duel.choices) ** 2):
                raise AssumptionError(Assumption.FEW_PHASES)
            self._phases[position] = len(self._phases)
            self._openings.append(position)
        return self._phases[position]

    def _stages_of(self, opening: Position) -> Iterator[tuple[Position, float]]:
        steps = self._steps(opening, self._duel.begin)
        if any(any(step.blows) for step in steps):
            raise AssumptionError(Assumption.PLAIN_ENDINGS)
        return ((step.after, steps[step]) for step in sorted(steps))

    def _round_odds(self, position: Position, choices: tuple[int, ...]) -> dict[int, float]:
        """The chance of each outcome, by its number, when two choices meet."""
        paths: dict[_Path, float] = {(position, ((0, 0),), (False, False)): 1.0}
        for moves in self._duel.meetings(choices):
            longer: dict[_Path, float] = defaultdict(float)
            for (at, blows, struck), chance in paths.items():
                for step, step_chance in self._exchange(at, moves).items():
                    in_all = blows[-1][A] + step.blows[A], blows[-1][B] + step.blows[B]
                    struck_so_far = struck[A] or step.struck[A], struck[B] or step.struck[B]
                    longer[step.after, (*blows, in_all), struck_so_far] += chance * step_chance
            paths = longer

        chances: dict[int, float] = defaultdict(float)
        for (after, blows, struck), chance in paths.items():
            outcome = _Outcome((blows[1], blows[-1]), struck, self._phase_number(after))
            chances[self._outcomes.setdefault(outcome, len(self._outcomes))] += chance
        return chances

    def _exchange_odds(self, position: Position, moves: tuple[str, str]) -> dict[_Step, float]:
        return self._steps(position, lambda traced, roller: self._duel.play(traced, moves, roller))

    def _steps(self, position: Position, act: Callable[[Position, Roller], Position]) -> dict[_Step, float]:
        """The chance of each step that `act` can take from a position."""
        steps: dict[_Step, float] = defaultdict(float)
        traced = self._traced(position)
        for after, chance in all_results(lambda roller: act(traced, roller)):
            blows = self._blows_taken(after, A), self._blows_taken(after, B)
            struck = self._duel.struck(traced, after)
            after = self._meter.put(after, (0, 0))
            self._check_ending(after)
            steps[_Step(after, blows, struck)] += chance
        return steps

    def _blows_taken(self, after: Position, side: int) -> int:
        life = self._meter.read(after)[side]
        if not isinstance(life, TracedLife) or life.side != side:
            raise AssumptionError(Assumption.LIVES_ONLY_FALL)
        for dice in life.blows:
            if self._blow_dice.setdefault(1 - side, dice) != dice:
                raise AssumptionError(Assumption.INDEPENDENT_DAMAGE)
        return len(life.blows)

    def _check_plain_ending(self, position: Position) -> None:
        """The duel must end when a life runs out, and in no other way."""
        score = self._duel.score
        endings = {(False, False): None, (False, True): WIN, (True, True): DRAW, (True, False): LOSS}
        for who_is_out, expected in endings.items():
            lives = [TracedLife(side, is_out=who_is_out[side]) for side in (A, B)]
            try:
                is_plain = score(self._meter.put(position, lives)) == expected
            except AssumptionError:
                is_plain = False
            if not is_plain:
                raise AssumptionError(Assumption.PLAIN_ENDINGS)

    def _traced(self, position: Position) -> Position:
        return self._meter.put(position, [TracedLife(side) for side in (A, B)])


def _check_guess(odds: BlowOdds) -> None:
    """The kernels find a choice's first move by division."""
    if (odds.guesser != NOBODY).any() and odds.choices != odds.moves**2:
        raise AssumptionError(Assumption.PLAIN_GUESS)
