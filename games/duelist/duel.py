"""The Duelist's rules: checks, exchanges and the guess."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from random import Random
from typing import Any, ClassVar, NamedTuple

from ...rules import fields
from ...rules.columns import Column
from ...rules.duel import Duel
from ...rules.meters import Meter, Touches
from ...rules.moves import SEPARATOR, Move, Slot
from ...rules.odds import Derived, Floats
from ...rules.position import DRAW, NOBODY, SIDES, A, B, leader, score_for
from ...rules.rolling import Faces, Roller
from ...rules.text import titled
from ..registry import register
from .abilities import ABILITIES, FULL_NAMES
from .features import DuelistFeatures
from .guide import DuelistGuide
from .keys import DuelistRules, DuelistStats
from .moves import MOVES, DuelistMove, Relation
from .odds import D20, check_odds, duelist_odds
from .words import DuelistWords


class DuelistPosition(NamedTuple):
    """Where a duel stands.

    Attributes:
        hp_a: A's hit points, or with `end=touches` the touches that A can still take.
        hp_b: The same for B.
        guesser: Who holds the guess: "none", "a" or "b".
        passed: Between the two exchanges of a round, whether each side passed the first. Otherwise None.
        round: The number of the round, from 1. It is counted only where `rounds` sets a limit.
        wounded: Between the two exchanges, whether each side began the round wounded. Otherwise None.
    """

    hp_a: int
    hp_b: int
    guesser: str = "none"
    passed: tuple[bool, bool] | None = None
    round: int = 1
    wounded: tuple[bool, bool] | None = None

    @property
    def hp(self) -> tuple[int, int]:
        """`hp_a` and `hp_b`."""
        return self.hp_a, self.hp_b

    @property
    def lead(self) -> int:
        """There is no lead in the Duelist, but an agent for both of the first two games may ask."""
        return 0

    @property
    def spent_a(self) -> tuple[int, ...]:
        """No card is ever down. It is here for the same agents as `lead`."""
        return ()

    spent_b = spent_a

    @property
    def spent(self) -> tuple[tuple[int, ...], ...]:
        """`spent_a` and `spent_b`."""
        return (), ()


class Result(NamedTuple):
    """All that the rest of the round needs to know of a check."""

    passed: bool
    hit: bool


# That of a duelist who has stumbled, and rolls nothing.
_NO_CHECK = Result(passed=False, hit=False)


class Check(NamedTuple):
    """One duelist's half of an exchange, with its arithmetic. The total must reach base plus difficulty.

    `hit` is judged on this check alone. `Duelist.hits_that_count` has the last word.
    """

    move: DuelistMove
    relation: Relation
    die: int
    modifier: int
    bonus: int
    penalty: int
    base: int
    difficulty: int
    total: int
    passed: bool
    hit: bool
    stunt: int = 0


@register
class Duelist(Duel):
    """In each round both write a script of two moves, which meet in two exchanges of checks."""

    variant = "duelist"
    title = "the Duelist"
    about = "Two secretly scripted moves a round, for Castles & Crusades."
    stunt = "the next check's total"
    without_guess: ClassVar[Mapping[str, Any]] = {"guess": "off"}
    # Even play nearly always loses here, so only the mixing tells duels apart.
    mind_game_needs = ("mixing",)
    livelier_preset = "swashbuckler"
    tag_spellings: ClassVar[Mapping[str, str]] = dict(zip(FULL_NAMES, ABILITIES, strict=True))

    Rules = DuelistRules
    Stats = DuelistStats
    Words = DuelistWords
    Guide = DuelistGuide
    Features = DuelistFeatures
    rules: DuelistRules

    # The position.

    @cached_property
    def meter(self) -> Meter:
        if self.rules.end == "touches":
            return Touches((self.rules.touches, self.rules.touches))
        a, b = self.stats
        return Meter((a.hp, b.hp), out_at=(a.yield_at, b.yield_at))

    @property
    def start(self) -> DuelistPosition:
        return DuelistPosition(*self.meter.full)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        holders = {"none": "Nobody", **dict(zip(SIDES, self.names, strict=True))}
        guesser = Column("guesser", "Who holds the guess", _read_guesser, show=holders.__getitem__)
        if not self.rules.rounds:
            return (guesser,)
        return Column("round", "Round", fields.whole(1, self.rules.rounds)), guesser

    def other_starts(self) -> Iterable[DuelistPosition]:
        # A game master may ask what the guess is worth even to a duelist who could never earn it.
        holders = ("none",) if self.rules.guess == "off" else ("none", *SIDES)
        numbers = range(1, max(self.rules.rounds, 1) + 1)
        every = [self.start._replace(round=number, guesser=side) for number in numbers for side in holders]
        return [position for position in every if position != self.start]

    # The choice.

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        moves = tuple(
            Move(
                move.name,
                tags=(move.ability, move.nature, move.stance),
                beats=move.counters,
                about=f"{move.ability.upper()}, {move.nature}, {move.stance}",
            )
            for move in self.rules.moves
        )
        return Slot("first", moves, "First move"), Slot("second", moves, "Second move", exchange=1)

    def barred(self, position: DuelistPosition, side: int, choice: str) -> str | None:
        if self.rules.repeats:
            return None
        first, second = choice.split(SEPARATOR)
        if first != second:
            return None
        return f"A script's two moves must differ. Follow {titled(first)} with another move."

    @property
    def guesses(self) -> tuple[str, ...]:
        return self.openings

    def guesser(self, position: DuelistPosition) -> int:
        return SIDES.index(position.guesser) if position.guesser in SIDES else NOBODY

    # The round.

    def play(self, position: DuelistPosition, moves: tuple[str, str], roller: Roller) -> DuelistPosition:
        played = self.played(position, moves)
        wounded = self.wounded(position)
        a, b = (self._roll_check(side, played, wounded[side], roller) for side in (A, B))
        a_hits, b_hits = self.hits_that_count(a.hit, b.hit)
        hp_a, hp_b = position.hp_a, position.hp_b
        if a_hits:
            hp_b -= self.damage(A, roller)
        if b_hits:
            hp_a -= self.damage(B, roller)

        passed = a.passed, b.passed
        if position.passed is None:
            carried = wounded if self.rules.wounded else None
            return DuelistPosition(hp_a, hp_b, passed=passed, round=position.round, wounded=carried)
        guesser = self.next_guesser(passed, (self.move(moves[A]), self.move(moves[B])))
        holder = "none" if guesser == NOBODY else SIDES[guesser]
        return DuelistPosition(hp_a, hp_b, holder, round=position.round + 1 if self.rules.rounds else 1)

    def score(self, position: DuelistPosition) -> float | None:
        score = super().score(position)
        if score is None and self.is_out_of_time(position):
            return self.score_on_time(position.hp_a, position.hp_b)
        return score

    def is_out_of_time(self, position: DuelistPosition) -> bool:
        """Whether the last round that `rounds` allows has been played."""
        return 0 < self.rules.rounds < position.round

    def score_on_time(self, hp_a: int, hp_b: int) -> float:
        """A's score if both still stand, with these hit points, when the rounds run out."""
        if self.rules.on_time == "draw":
            return DRAW
        # The shares are cross-multiplied, so that equal ones are exactly equal.
        full_a, full_b = self.meter.full
        return score_for(leader(hp_a * full_b - hp_b * full_a))

    def wounded_at(self, side: int) -> int:
        """The most hit points with which a side begins a round wounded."""
        return self.meter.full[side] // 2

    def wounded(self, position: DuelistPosition) -> tuple[bool, bool]:
        """Whether each side takes the penalty of `wounded` in this round."""
        if not self.rules.wounded:
            return False, False
        return position.wounded or (position.hp_a <= self.wounded_at(A), position.hp_b <= self.wounded_at(B))

    def hits_that_count(self, a_hit: bool, b_hit: bool) -> tuple[bool, bool]:
        """Whether A's hit counts and whether B's does, given whose checks hit in one exchange."""
        is_void = a_hit and b_hit and self.rules.double == "void"
        return (False, False) if is_void else (a_hit, b_hit)

    def move(self, name: str) -> DuelistMove:
        """The move of this name in the table."""
        return self.rules.moves[self.openings.index(name)]

    def played(self, position: DuelistPosition, moves: tuple[str, str]) -> list[DuelistMove | None]:
        """Each side's move in an exchange, or None for one who failed the check before and has stumbled."""
        passed = position.passed or (True, True)
        return [self.move(moves[side]) if passed[side] else None for side in (A, B)]

    def _roll_check(
        self, side: int, played: list[DuelistMove | None], is_wounded: bool, roller: Roller
    ) -> Result:
        move, theirs = played[side], played[1 - side]
        if move is None:
            return _NO_CHECK
        read = partial(self._result, side, move, theirs, is_wounded, roller.bonus(side))
        return roller.roll(side, "check", 1, D20, read)

    def _result(
        self,
        side: int,
        move: DuelistMove,
        theirs: DuelistMove | None,
        is_wounded: bool,
        stunt: int,
        faces: Faces,
    ) -> Result:
        check = self.check(side, move, theirs, faces[0], is_wounded, stunt)
        return Result(check.passed, check.hit)

    def check(
        self,
        side: int,
        move: DuelistMove,
        theirs: DuelistMove | None,
        die: int,
        is_wounded: bool = False,
        stunt: int = 0,
    ) -> Check:
        """A side's move against theirs, or against a stumble (None), with this face of the d20."""
        rules, me, foe = self.rules, self.stats[side], self.stats[1 - side]
        relation = move.relation(theirs)
        bonus = me.bth if relation in ("counters", "same type") else 0
        difficulty = foe.bth if relation in ("countered", "same type") else 0
        base = rules.prime_base if move.ability in me.primes else rules.other_base
        modifier = me.modifier(move.ability)
        penalty = rules.wounded if is_wounded else 0
        total = die + modifier + bonus - penalty + stunt

        passed = total >= base + difficulty
        lands = total >= self.total_to_hit(side)
        if rules.naturals and die in (1, D20):
            passed = lands = die == D20
        is_blocked = rules.counter_blocks and relation == "countered"
        if move.offensive:
            hit = lands and not is_blocked and (passed or not rules.hit_needs_pass)
        else:
            # A stumble counts as countered, but it is no move, so it draws no riposte.
            hit = rules.riposte and passed and relation == "counters" and theirs is not None
        return Check(
            move, relation, die, modifier, bonus, penalty, base, difficulty, total, passed, hit, stunt
        )

    def total_to_hit(self, side: int) -> int:
        """The least total with which a side's attack lands."""
        ac = self.stats[1 - side].ac
        return ac + 1 if self.rules.hit == "exceed" else ac

    def damage(self, side: int, roller: Roller) -> int:
        """What a side's hit takes from the other's life."""
        return 1 if self.rules.end == "touches" else roller.damage(side, "damage", self.stats[side].damage)

    def next_guesser(
        self, passed_both: tuple[bool, bool], second_moves: tuple[DuelistMove, DuelistMove]
    ) -> int:
        """The side that earns the guess, or NOBODY."""
        if self.rules.guess != "off":
            for side in (A, B):
                if passed_both[side] and not passed_both[1 - side] and not second_moves[side].offensive:
                    return side
        return NOBODY

    @cached_property
    def check_odds(self) -> Floats:
        """[side, my move, their move, passed, hit] The odds of a check. The last move is a stumble."""
        return check_odds(self)

    def fast_odds(self) -> Derived:
        return duelist_odds(self)

    # Styles and random duels.

    def tags(self, side: int, move: Move) -> set[str]:
        is_prime = self.move(move.name).ability in self.stats[side].primes
        return super().tags(side, move) | ({"prime"} if is_prime else set())

    @classmethod
    def known_tags(cls) -> tuple[str, ...]:
        return "prime", *ABILITIES, *(move.name for move in MOVES)

    def main_threat(self, side: int) -> int:
        # It is the move that hits most often. Between moves that never hit, passing decides.
        odds = self.check_odds[side, :-1]
        hits, passes = odds[..., 1].sum(axis=(1, 2)), odds[:, :, 1].sum(axis=(1, 2))
        return int((hits + 1e-3 * passes).argmax())

    @property
    def notebook(self) -> str:
        # A forced change of move would pass for a habit where moves may repeat.
        return "duelist" if self.rules.repeats else "duelist-no-repeats"

    @classmethod
    def random_stats(cls, rng: Random) -> tuple[dict[str, Any], dict[str, Any]]:
        # Sheets of like power make the hard duels, so both are drawn around one level.
        level = rng.choice((0, 3, 6, 9, 12, 15, 20, 30, 100))
        both = super().random_stats(rng)
        for stats in both:
            stats["bth"] = min(max(level + rng.randint(-5, 5), 0), 100)
            stats["ac"] = min(stats["ac"] + rng.choice((0, level // 2, level)), 100)
            stats["yield_at"] = rng.choice((0, 0, 0, rng.randrange(stats["hp"])))
        return both


def _read_guesser(value: object) -> str:
    return fields.one_of("none", *SIDES)(value or "none")
