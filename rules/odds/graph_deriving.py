"""A duel's `GraphOdds`, derived by playing every exchange from every position, along every path.

The phases are those that play can reach, and each is listed at every pair of lives. What comes before the
choices is kept for a stage and not for a state, so it may not depend on the lives. All else may.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..dice import ONE_POINT, Dice
from ..errors import InputError
from ..position import LOSS, NOBODY, WIN, A, B, Position
from . import Derived, Ints
from .branching import Branch, DiceNeeded, NoDice, all_results, amounts
from .graph import A_IS_HIT, B_IS_HIT, GraphOdds, Layer
from .limits import MAX_PATHS, check_paths, check_states, scout

if TYPE_CHECKING:
    from ..duel import Duel

# After so many paths, it is worth a look ahead for a sign that the game is too large.
_SCOUT_AFTER = 250_000
_NO_DICE = NoDice()

# A side's choices that are still open, each as the numbers of its moves in the exchanges that are left.
_Scripts = frozenset[tuple[int, ...]]


class LivesError(InputError):
    """A game's lives cannot serve to number its states, since they rise too high or rule what is legal."""


class _Stage(NamedTuple):
    position: Position
    chance: float
    guesser: int
    legal: tuple[tuple[bool, ...], ...]


class _Edges:
    """One layer's edges, as they are found. Until all are, states and places are numbered by phase first."""

    def __init__(self) -> None:
        self.nodes = 0
        self.source, self.target, self.chance, self.struck = array("q"), array("q"), array("d"), array("b")
        # The target for each position that an edge leads to, by the scripts that the sides have left.
        self.targets: dict[tuple[_Scripts, _Scripts], dict[Position, int]] = defaultdict(dict)


def derive_graph_odds(duel: "Duel") -> Derived:
    """Work out a duel's odds by listing all its positions.

    Raises:
        LivesError: A life rises above its start, or what comes before the choices depends on the lives.
        InputError: The game is too large, leaves a side with no choice, or gives a score outside 0 to 1.
    """
    return _Derivation(duel).run()


class _Derivation:
    def __init__(self, duel: "Duel") -> None:
        self._duel = duel
        self._meter = duel.meter
        self._cells = duel.life[A] * duel.life[B]
        self._names = duel.exchange_moves
        self._layers = [_Edges() for _ in self._names]
        self._phase_numbers: dict[Position, int] = {}
        self._phases: list[Position] = []
        self._endings: dict[tuple[float, int, int], int] = {}
        self._blow_dice: dict[int, Dice] = {}
        # For each layer after the first, the nodes whose edges have yet to be found.
        self._waiting: list[list[tuple[Position, _Scripts, _Scripts]]] = [[] for _ in self._names]
        self._paths = 0
        self._has_scouted = False
        # In a round of several exchanges, the same moves meet in the same position many times.
        self._results = cache(self._play) if len(self._names) > 1 else self._play
        self._scripts = cache(self._legal_scripts)
        self._by_next_move = cache(_by_next_move)

    def run(self) -> Derived:
        duel = self._duel
        for position in (duel.start, *duel.other_starts()):
            self._phase_number(position)

        stages: list[_Stage] = []
        phase_of: list[int] = []
        # This list grows as the edges lead to new phases.
        for phase, opening in enumerate(self._phases):
            for stage in self._stages_of(opening):
                stages.append(stage)
                phase_of.append(phase)
                for position in self._at_all_lives(stage.position):
                    self._add_node(0, position, *map(self._scripts, stage.legal))
                    self._finish_round()
                    self._check_size(len(stages) + len(self._phases) - phase - 1)

        endings = np.array(list(self._endings)).reshape(-1, 3)
        odds = GraphOdds(
            life=duel.life,
            moves=len(duel.guesses),
            phase=np.array(phase_of),
            chance=np.array([stage.chance for stage in stages]),
            guesser=np.array([stage.guesser for stage in stages]),
            legal=np.array([stage.legal for stage in stages]).transpose(1, 0, 2).copy(),
            blow_dice=(self._blow_dice.get(A, ONE_POINT), self._blow_dice.get(B, ONE_POINT)),
            layers=tuple(self._layer(number, len(stages)) for number in range(len(self._layers))),
            ending_score=endings[:, 0],
            ending_life=endings[:, 1:].astype(np.int64),
        )
        _check_guess(duel, odds)
        return Derived(odds, tuple(self._phases), tuple(stage.position for stage in stages))

    # Before the choices.

    def _at_all_lives(self, position: Position) -> Iterator[Position]:
        meter = self._meter
        counts = (range(meter.out_at[side] + 1, meter.full[side] + 1) for side in (A, B))
        return (meter.put(position, pair) for pair in product(*counts))

    def _stages_of(self, opening: Position) -> list[_Stage]:
        positions = self._at_all_lives(opening)
        stages = self._stages_at(next(positions))
        for position in positions:
            if self._stages_at(position) != stages:
                raise LivesError(
                    f"begin, barred and guesser may not depend on {self._meter.noun}, but one does at "
                    f"{position}. Have play keep what they need in a field of its own, such as is_wounded_a."
                )
        return stages

    def _stages_at(self, opening: Position) -> list[_Stage]:
        duel, meter = self._duel, self._meter
        chances: dict[Position, float] = {}
        for position, chance in all_results(lambda roller: duel.begin(opening, roller), self._damage):
            if meter.read(position) != meter.read(opening):
                raise LivesError(f"begin: it changes the {meter.noun} at {opening}. Leave that to play.")
            chances[position] = chances.get(position, 0) + chance
        return [
            _Stage(
                meter.put(position, (0, 0)),
                chances[position],
                duel.guesser(position),
                (duel.legal_mask(position, A), duel.legal_mask(position, B)),
            )
            for position in sorted(chances)
        ]

    def _legal_scripts(self, legal: tuple[bool, ...]) -> _Scripts:
        return frozenset(map(tuple, self._duel.exchange_move_numbers[np.array(legal)].tolist()))

    # The exchanges.

    def _add_node(self, layer: int, position: Position, of_a: _Scripts, of_b: _Scripts) -> None:
        """Add the next node of a layer, with its edges for the moves that each side's scripts go on with."""
        edges, names, struck = self._layers[layer], self._names[layer], self._duel.struck
        moves_of_b = self._by_next_move(of_b)
        for a, rest_a in self._by_next_move(of_a):
            first_source = (edges.nodes * len(names) + a) * len(names)
            for b, rest_b in moves_of_b:
                targets = edges.targets[rest_a, rest_b]
                for after, chance in self._results(position, (names[a], names[b])):
                    target = targets.get(after)
                    if target is None:
                        target = targets[after] = self._new_target(layer, after, rest_a, rest_b)
                    a_is_hit, b_is_hit = struck(position, after)
                    edges.source.append(first_source + b)
                    edges.target.append(target)
                    edges.chance.append(chance)
                    edges.struck.append((A_IS_HIT if a_is_hit else 0) + (B_IS_HIT if b_is_hit else 0))
        edges.nodes += 1

    def _finish_round(self) -> None:
        for layer, waiting in enumerate(self._waiting):
            for node in waiting:
                self._add_node(layer, *node)
            waiting.clear()

    def _play(self, position: Position, moves: tuple[str, str]) -> Iterable[tuple[Position, float]]:
        """Each position that an exchange can lead to, with its chance."""
        self._paths += 1
        try:
            return ((self._duel.play(position, moves, _NO_DICE), 1.0),)
        except DiceNeeded:
            return self._play_every_path(position, moves).items()

    def _play_every_path(self, position: Position, moves: tuple[str, str]) -> dict[Position, float]:
        play = self._duel.play
        chances: dict[Position, float] = {}
        for after, chance in all_results(lambda roller: play(position, moves, roller), self._damage):
            chances[after] = chances.get(after, 0) + chance
            self._paths += 1
            if self._paths > MAX_PATHS:
                check_paths(self._paths, self._cells * len(self._phases))
        return chances

    def _damage(self, side: int, dice: Dice) -> tuple[Branch, ...]:
        self._blow_dice.setdefault(side, dice)
        return amounts(dice)

    def _new_target(self, layer: int, position: Position, rest_a: _Scripts, rest_b: _Scripts) -> int:
        """The number of the ending, node or place that is this position, after an exchange of a layer."""
        score = self._duel.score(position)
        if score is not None:
            return ~self._ending_number(position, score)
        if layer + 1 < len(self._layers):
            waiting = self._waiting[layer + 1]
            waiting.append((position, rest_a, rest_b))
            return self._layers[layer + 1].nodes + len(waiting) - 1
        return self._phase_number(position) * self._cells + self._cell_of(position)

    def _ending_number(self, position: Position, score: float) -> int:
        if not (isinstance(score, int | float) and LOSS <= score <= WIN):
            raise InputError(f"score: it gives {score!r} at {position}. Give None, or a number from 0 to 1.")
        meter = self._meter
        a, b = (min(max(meter.read(position)[s] - meter.out_at[s], 0), meter.life[s]) for s in (A, B))
        return self._endings.setdefault((score, a, b), len(self._endings))

    def _phase_number(self, position: Position) -> int:
        phase = self._meter.put(position, (0, 0))
        if phase not in self._phase_numbers:
            self._phase_numbers[phase] = len(self._phases)
            self._phases.append(phase)
            check_states(self._cells * len(self._phases), len(self._duel.choices))
        return self._phase_numbers[phase]

    def _cell_of(self, position: Position) -> int:
        meter = self._meter
        a, b = (meter.read(position)[side] - meter.out_at[side] for side in (A, B))
        if not (0 < a <= meter.life[A] and 0 < b <= meter.life[B]):
            raise LivesError(
                f"play: the duel goes on at {position}, but its meter counts {meter.noun} only from the "
                "start down to the end. Keep them in that range, or let the game do without a meter."
            )
        return (a - 1) * meter.life[B] + b - 1

    def _check_size(self, stages: int) -> None:
        """Refuse a game as soon as it is clearly too large. It is known to have at least so many `stages`."""
        states = self._cells * stages
        if self._paths > _SCOUT_AFTER and not self._has_scouted:
            self._has_scouted = True
            states = max(states, scout(self._duel))
            check_states(states, len(self._duel.choices))
            # The first states may have more paths than the rest, so this estimate is halved.
            check_paths(states * self._paths // self._layers[0].nodes // 2, states)
        check_states(states, len(self._duel.choices))
        check_paths(self._paths, states)

    # The result.

    def _layer(self, number: int, stages: int) -> Layer:
        edges, pairs = self._layers[number], len(self._names[number]) ** 2
        source, target = np.array(edges.source, dtype=np.int64), np.array(edges.target, dtype=np.int64)
        if number == 0:
            state, pair = np.divmod(source, pairs)
            source = self._by_lives_first(state, stages) * pairs + pair
        if number == len(self._layers) - 1:
            target = np.where(target < 0, target, self._by_lives_first(target, len(self._phases)))
        move_of = self._duel.exchange_move_numbers[:, number]
        struck = np.array(edges.struck, dtype=np.int64)
        return Layer(move_of, edges.nodes, source, target, np.array(edges.chance), struck)

    def _by_lives_first(self, numbers: Ints, per_cell: int) -> Ints:
        within_cell, cell = np.divmod(numbers, self._cells)
        return cell * per_cell + within_cell


def _by_next_move(scripts: _Scripts) -> list[tuple[int, _Scripts]]:
    """Each move that some script goes on with, and what is left of those scripts after it."""
    moves = sorted({script[0] for script in scripts})
    return [(move, frozenset(script[1:] for script in scripts if script[0] == move)) for move in moves]


def _check_guess(duel: "Duel", odds: GraphOdds) -> None:
    if (odds.guesser == NOBODY).all():
        return
    if duel.guesses != duel.openings:
        raise InputError("guesses: a side holds the guess, so give the names of the first slot's moves.")
    if np.ptp(np.bincount(duel.choice_moves[:, 0], minlength=odds.moves)):
        raise InputError("goes_together: with a guess, every opening needs as many choices. Use barred.")
