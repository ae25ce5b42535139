"""The Duelist: two secretly scripted moves a round, for Castles & Crusades."""

# Pyright does not take a cached_property for the property that it overrides.
# pyright: reportIncompatibleMethodOverride=false

from bisect import bisect
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from typing import ClassVar, NamedTuple

import numpy as np

from .dice import ONE_POINT, Damage, Dice, Roller, parse_dice
from .duel import Duel
from .errors import InputError
from .moves import Move, Relation
from .odds import NOBODY, Floats, Odds, repeated_blows
from .options import DuelistRules
from .position import SIDES, A, B, Position
from .sheet import Sheet

D20 = 20
_NEEDED = {"hp": "12", "ac": "15", "bth": "3", "damage": '"1d8+1"'}


class Fighter(NamedTuple):
    """The figures of a sheet that the Duelist cannot do without."""

    hp: int
    ac: int
    bth: int
    damage: Dice


class Check(NamedTuple):
    """One duelist's half of an exchange."""

    move: Move
    relation: Relation
    die: int
    modifier: int
    bonus: int
    base: int
    difficulty: int
    total: int
    passed: bool
    hit: bool


class Exchange(NamedTuple):
    checks: tuple[Check | None, Check | None]
    """By side; None for a duelist who stumbled."""
    damage: tuple[Damage | None, Damage | None]
    """What each side dealt."""
    hp: tuple[int, int]
    """Afterwards. It may be below 0."""


class Round(NamedTuple):
    scripts: tuple[int, int]
    exchanges: tuple[Exchange, ...]
    """One alone if it ended the duel."""
    after: Position


def _fighter(sheet: Sheet) -> Fighter:
    if sheet.hp is None or sheet.ac is None or sheet.bth is None or sheet.damage is None:
        missing = [key for key in _NEEDED if getattr(sheet, key) is None]
        lines = ", ".join(f"{key} = {_NEEDED[key]}" for key in missing)
        raise InputError(
            f"{sheet.source or sheet.name}: {', '.join(missing)}: missing, and needed in the Duelist. "
            f"Add, for example, {lines}."
        )
    return Fighter(sheet.hp, sheet.ac, sheet.bth, parse_dice(sheet.damage))


@dataclass(frozen=True)
class Duelist(Duel):
    """A script is numbered `n * first + second`, for a table of n moves."""

    variant: ClassVar[str] = "duelist"
    a: Sheet
    b: Sheet
    rules: DuelistRules = field(default_factory=DuelistRules)

    def __post_init__(self) -> None:
        _ = self.fighters  # an incomplete sheet is refused at once

    @cached_property
    def fighters(self) -> tuple[Fighter, Fighter]:
        a, b = _fighter(self.a), _fighter(self.b)
        if self.rules.end == "touches":
            a, b = (fighter._replace(hp=self.rules.touches, damage=ONE_POINT) for fighter in (a, b))
        return a, b

    @cached_property
    def start(self) -> Position:
        return Position(self.fighters[A].hp, self.fighters[B].hp)

    @cached_property
    def out_at(self) -> tuple[int, int]:
        return (0, 0) if self.rules.end == "touches" else (self.a.yield_at, self.b.yield_at)

    @property
    def unit(self) -> str:
        return self.rules.end

    def blow(self, side: int) -> Dice:
        return self.fighters[side].damage

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return tuple(f"{first.name}/{second.name}" for first, second in product(self.rules.moves, repeat=2))

    @cached_property
    def guesses(self) -> tuple[str, ...]:
        return tuple(move.name for move in self.rules.moves)

    @cached_property
    def stages(self) -> tuple[Position, ...]:
        guessers = ("none",) if self.rules.guess == "off" else ("none", *SIDES)
        return tuple(Position(0, 0, guesser) for guesser in guessers)

    def _stage_mend(self) -> str:
        guessers = (
            "With guess=off nobody guesses" if self.rules.guess == "off" else "The guesser is a, b or none"
        )
        return f"{guessers}, and leads and spent cards belong to Flurry."

    def script(self, number: int) -> tuple[Move, Move]:
        first, second = divmod(number, len(self.rules.moves))
        return self.rules.moves[first], self.rules.moves[second]

    def answer(self, guess: int, script: int) -> bool:
        """Whether the move that a guess names opens the script."""
        return script // len(self.rules.moves) == guess

    def roll_to_hit(self, side: int) -> int:
        """The least total with which this side's attack lands."""
        return self.fighters[1 - side].ac + (self.rules.hit == "exceed")

    def check(self, side: int, move: Move, theirs: Move | None, die: int) -> Check:
        """A move against theirs (None for a stumble), with this face of the d20."""
        rules, sheet, me, foe = self.rules, self.sheets[side], self.fighters[side], self.fighters[1 - side]
        relation = move.relation(theirs)
        bonus = me.bth if relation in ("counters", "same type") else 0
        difficulty = foe.bth if relation in ("countered", "same type") else 0
        base = rules.prime_base if move.ability in sheet.primes else rules.other_base
        modifier = sheet.modifier(move.ability)
        total = die + modifier + bonus
        passed = total >= base + difficulty
        lands = total >= self.roll_to_hit(side)
        if rules.naturals and die in (1, D20):
            passed = lands = die == D20
        stopped = (rules.hit_needs_pass and not passed) or (rules.counter_blocks and relation == "countered")
        hit = move.offensive and lands and not stopped
        return Check(move, relation, die, modifier, bonus, base, difficulty, total, passed, hit)

    def next_guesser(self, passed_both: tuple[bool, bool], second_moves: tuple[Move, Move]) -> int:
        """The side that earns the guess, or NOBODY."""
        if self.rules.guess != "off":
            for side in (A, B):
                if passed_both[side] and not passed_both[1 - side] and not second_moves[side].offensive:
                    return side
        return NOBODY

    @staticmethod
    def _played(moves: tuple[Move, Move], passed: tuple[bool, bool]) -> tuple[Move | None, Move | None]:
        """The moves of an exchange: a duelist who failed the check before it has stumbled."""
        return moves[A] if passed[A] else None, moves[B] if passed[B] else None

    def play_round(self, position: Position, scripts: tuple[int, int], roller: Roller) -> Round:
        """Roll a round, once both scripts are written."""
        firsts, seconds = zip(self.script(scripts[A]), self.script(scripts[B]), strict=True)
        exchanges: list[Exchange] = []
        passed = (True, True)
        for moves in (firsts, seconds):
            exchange = self._exchange(position.hp, self._played(moves, passed), roller)
            exchanges.append(exchange)
            position = Position(*exchange.hp)
            if self.score(position) is not None:
                return Round(scripts, tuple(exchanges), position)
            a, b = exchange.checks
            passed = (a is not None and a.passed, b is not None and b.passed)
        guesser = self.stages[self.next_guesser(passed, seconds) + 1].guesser
        return Round(scripts, tuple(exchanges), position._replace(guesser=guesser))

    def _exchange(self, hp: tuple[int, int], moves: tuple[Move | None, ...], roller: Roller) -> Exchange:
        a, b = (
            move and self.check(side, move, moves[1 - side], roller(side, "check", D20))
            for side, move in enumerate(moves)
        )
        by_a, by_b = (
            self.fighters[side].damage.roll(roller, side, "damage") if check and check.hit else None
            for side, check in enumerate((a, b))
        )
        after = (hp[A] - (by_b.total if by_b else 0), hp[B] - (by_a.total if by_a else 0))
        return Exchange((a, b), (by_a, by_b), after)

    @cached_property
    def check_odds(self) -> Floats:
        """[side, my move, their move, passed, hit]; the last move on either axis is a stumble."""
        moves = self.rules.moves
        faces = np.zeros((2, len(moves) + 1, len(moves) + 1, 2, 2))
        faces[:, -1, :, 0, 0] = D20
        for side, (i, move) in product((A, B), enumerate(moves)):
            # Their move matters only by its relation to mine, so one stands for all that are alike.
            relations = [move.relation(theirs) for theirs in (*moves, None)]
            alike = dict(zip(relations, (*moves, None), strict=True))
            counts = {relation: self._faces(side, move, theirs) for relation, theirs in alike.items()}
            faces[side, i] = [counts[relation] for relation in relations]
        return faces / D20

    def _faces(self, side: int, move: Move, theirs: Move | None) -> list[list[int]]:
        """[passed][hit] How many faces of the d20 give that. A higher face never does worse than a lower."""
        check = cache(lambda die: self.check(side, move, theirs, die))
        dice = range(1, D20 + 1)
        failing = bisect(dice, False, key=lambda die: check(die).passed)
        missing = bisect(dice, False, key=lambda die: check(die).hit) if move.offensive else D20
        neither = min(failing, missing)
        return [[neither, failing - neither], [missing - neither, D20 - max(failing, missing)]]

    def _round_odds(self) -> Floats:
        """[A's script, B's script, outcome], where an outcome counts in the mixed radix of
        (A hits first, B hits first, A hits second, B hits second, next guesser)."""
        moves, (by_a, by_b) = self.rules.moves, self.check_odds
        n, flags = len(moves), list(product((False, True), (False, True)))
        number = {move: i for i, move in enumerate((*moves, None))}
        pairs = [(mine, theirs) for mine in moves for theirs in moves]
        # [A's move, B's move, who passed, who hit]
        exchange = np.einsum("abph,baqi->abpqhi", by_a, by_b).reshape(n + 1, n + 1, 4, 4)
        played = np.array(
            [[[number[move] for move in self._played(pair, f)] for f in flags] for pair in pairs]
        )
        earned = np.eye(len(self.stages))[[[self.next_guesser(f, pair) + 1 for f in flags] for pair in pairs]]
        second = np.einsum("spxj,sxg->psjg", exchange[played[..., A], played[..., B]], earned)
        both = np.tensordot(exchange[:n, :n], second, (2, 0)).reshape(n, n, 4, n, n, -1)
        return both.transpose(0, 3, 1, 4, 2, 5).reshape(n * n, n * n, -1)

    @cached_property
    def odds(self) -> Odds:
        stages, table = len(self.stages), self._round_odds()
        a1, b1, a2, b2, next_phase = np.indices((2, 2, 2, 2, stages)).reshape(5, -1)
        possible = np.nonzero(table)
        taken_by_a, taken_by_b = (
            repeated_blows(self.blow(1 - side).damage_odds(self.life[side]), 2) for side in (A, B)
        )
        return Odds(
            life=self.life,
            moves=len(self.rules.moves),
            phase=np.arange(stages),
            chance=np.ones(stages),
            guesser=np.arange(stages) - 1,
            legal=np.ones((2, stages, len(self.choices)), dtype=bool),
            table=np.zeros(stages, dtype=np.int64),
            transitions=np.column_stack([np.zeros_like(possible[0]), *possible]),
            transition_chance=table[possible],
            blows=np.array([[b1, b1 + b2], [a1, a1 + a2]]).transpose(2, 0, 1),
            next_phase=next_phase,
            damage=(taken_by_a, taken_by_b),
        )
