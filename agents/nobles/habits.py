"""What a style does in one duel of any game.

A style's habits and tastes pick the **opening**, which is the move in the first slot. Its tastes alone then
pick the rest of the choice, among the legal choices that open so.

The two lives put a position in one of twelve **moods**: whether each side has half of its life or less, and
who has the larger share left. The **memory** holds only what the habits need of the last round.
"""

from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.match import Reveal
from ...rules.moves import Slot
from ...rules.odds import Bools, Floats, Ints
from ...rules.position import A, B, Position
from ...rules.text import titled
from ...sheets.style_files import ECHOES, RESULTS, Habit, Style, Weights
from ...solver.branches import NO_GUESS, branch_count, branch_of
from ...solver.memory import MAX_MEMORIES
from ..player import opens_with
from ..view import own_lead

# [mood, 3] Whether I am low on life, whether they are, and the sign of my share of life less theirs.
_MOODS = np.array(list(product((0, 1), (0, 1), (-1, 0, 1))))

# For each habit, the openings that the last round leaves it to play. It has none if that round rules it out.
Recall = tuple[tuple[int, ...], ...]


class _LastRound(NamedTuple):
    """All that a habit can ask about the last round's choices."""

    my_opening: int
    their_opening: int
    # The openings that would have beaten their choice.
    counters: tuple[int, ...]


def result_of(reveal: Reveal) -> str:
    """What a style calls a round: "won" if only they were hit, "lost" if only I was, and otherwise "even"."""
    if reveal.dealt == reveal.taken:
        return "even"
    return "won" if reveal.dealt else "lost"


def counters_of(duel: Duel) -> list[tuple[int, ...]]:
    """For each choice, the openings that beat one of the moves which it brings to the first exchange."""
    first_exchange = [
        place for place, slot in enumerate(duel.slots) if slot.exchange == duel.slots[0].exchange
    ]
    counters = []
    for moves in duel.choice_moves:
        met = {duel.slots[place].names[moves[place]] for place in first_exchange}
        counters.append(
            tuple(number for number, move in enumerate(duel.slots[0].moves) if met & set(move.beats))
        )
    return counters


class Habits:
    """A style, as tables for one side of one duel.

    Args:
        style: The habits and tastes.
        duel: What is played.
        side: Who plays in the style.

    Attributes:
        recalls: What each state of the memory stands for. A duel starts in the first.
        next_memory: [memory, my choice, their choice, dealt, taken] The memory after a round.

    Raises:
        InputError: The habits need too large a memory.
    """

    def __init__(self, style: Style, duel: Duel, side: int) -> None:
        self.style = style
        self.duel = duel
        self.side = side
        self._opening_tags = self._tags(duel.slots[0])
        self._counters = counters_of(duel)

        numbers = {self._recall(None, "even"): 0}
        after_round = self._number_recalls(numbers)
        if len(numbers) > MAX_MEMORIES:
            raise InputError(
                f"style {style.name}: habits: they tell {len(numbers)} kinds of last round apart, and the "
                f"limit is {MAX_MEMORIES}. Let each result look back at only one side's move."
            )
        self.recalls: list[Recall] = list(numbers)
        # Only the last round counts, so every memory is followed by the same.
        self.next_memory: Ints = np.tile(after_round, (len(numbers), 1, 1, 1, 1))

    @cached_property
    def tells(self) -> list[Habit]:
        """The style's habits that have a tell, less any that calls for a move which this duel lacks."""
        habits = zip(self.style.habits, zip(*self.recalls, strict=True), strict=True)
        return [habit for habit, called_for in habits if habit.tell and any(called_for)]

    # The choice.

    def moods(self, life_a: int) -> NDArray[np.uint8]:
        """[life of B - 1] The mood of each position in which A has this life."""
        return self._mood_grid[life_a - 1]

    @cached_property
    def _mood_grid(self) -> NDArray[np.uint8]:
        lives = np.indices(self.duel.life) + 1
        mine, theirs = lives[self.side], lives[1 - self.side]
        my_full, their_full = self.duel.life[self.side], self.duel.life[1 - self.side]
        larger_share = np.sign(mine * their_full - theirs * my_full)
        parts = 2 * mine <= my_full, 2 * theirs <= their_full, larger_share + 1
        return np.asarray(np.ravel_multi_index(parts, (2, 2, 3)), dtype=np.uint8)

    def urges(self, number: int) -> Bools:
        """[mood, memory, stage, opening] The legal openings that a habit calls for, where it applies."""
        applies = np.ones((len(_MOODS), len(self.duel.stages)), dtype=bool)
        for word in self.style.habits[number].when:
            # "Always" asks nothing, and the words about the last round's result are in the memory.
            if word in self._conditions:
                applies &= self._conditions[word]
        every_opening = np.arange(len(self.duel.openings))
        called_for = np.array([np.isin(every_opening, recall[number]) for recall in self.recalls])
        return applies[:, None, :, None] & called_for[:, None] & self._legal_openings

    def stirred(self, position: Position, memory: int) -> list[int]:
        """The numbers of the habits that apply at a position, with this state of the memory."""
        life_a, life_b, stage = self.duel.locate(position)
        mood = self.moods(life_a)[life_b - 1]
        return [number for number, applies in enumerate(self._applies) if applies[mood, memory, stage]]

    @cached_property
    def _applies(self) -> list[Bools]:
        """For each habit, [mood, memory, stage] whether it has a move to call for."""
        return [np.asarray(self.urges(number).any(axis=3)) for number in range(len(self.style.habits))]

    @cached_property
    def openings(self) -> Floats:
        """[mood, memory, stage, opening] Its chance. Each habit in turn may decide, and then taste."""
        taste = _taste(self.style.prefers, self._opening_tags)
        shape = len(_MOODS), len(self.recalls), *self._legal_openings.shape
        chances, undecided = np.zeros(shape), np.ones((*shape[:3], 1))
        for number, habit in enumerate(self.style.habits):
            urges = self.urges(number)
            decided = undecided * habit.chance * urges.any(axis=3, keepdims=True)
            chances += decided * _among(taste, urges)
            undecided -= decided
        return chances + undecided * _among(taste, self._legal_openings)

    @cached_property
    def plans(self) -> Floats:
        """[mood, memory, stage, branch, choice] The style's mix. Without the guess there is one branch."""
        duel = self.duel
        *states, moves = self.openings.shape
        by_branch = np.zeros((*states, branch_count(len(duel.guesses)), moves))
        guessing = duel.odds.guesser == self.side
        by_branch[:, :, ~guessing, NO_GUESS] = self.openings[:, :, ~guessing]
        if guessing.any():
            usual = self.openings[:, :, guessing]
            named = range(moves) if self.style.guess == "any" else [duel.main_threat(1 - self.side)]
            for guess in named:
                heeded = _among(usual * np.where(duel.beats[:, guess], self.style.heeds, 1), usual > 0)
                by_branch[:, :, guessing, branch_of(guess, True)] = heeded / len(named)
                by_branch[:, :, guessing, branch_of(guess, False)] = usual / len(named)
        return by_branch[..., duel.choice_moves[:, 0]] * self.follow_ups[:, None]

    @cached_property
    def follow_ups(self) -> Floats:
        """[stage, choice] The chance of a choice, given that its opening is played."""
        duel, style = self.duel, self.style
        weights = style.prefers if style.second is None else style.second
        taste = np.ones(len(duel.choices))
        for slot, moves in zip(duel.slots[1:], duel.choice_moves.T[1:], strict=True):
            taste *= _taste(weights, self._tags(slot))[moves]
        return _among(taste, self._legal_by_opening).sum(axis=1)

    @cached_property
    def _legal_by_opening(self) -> Bools:
        """[stage, opening, choice] Whether a choice is legal and opens with a move."""
        return self.duel.odds.legal[self.side, :, None] & opens_with(self.duel).T

    @cached_property
    def _legal_openings(self) -> Bools:
        """[stage, opening] Whether any legal choice opens with a move."""
        return np.asarray(self._legal_by_opening.any(axis=2))

    @cached_property
    def _conditions(self) -> dict[str, Bools]:
        """For each word about the position that a habit may use, [mood, stage] where it is true."""
        duel = self.duel
        i_am_low, they_are_low, larger_share = _MOODS.T[:, :, None]
        shaken = np.array([[duel.shaken(stage, side) for stage in duel.stages] for side in (A, B)])
        hurt = (i_am_low == 1) | shaken[self.side]
        foe_hurt = (they_are_low == 1) | shaken[1 - self.side]
        has_lead = np.array([duel.lead(stage) is not None for stage in duel.stages])
        margin = np.where(has_lead, [own_lead(duel, stage, self.side) for stage in duel.stages], larger_share)
        return {
            "hurt": hurt,
            "unhurt": ~hurt,
            "foe-hurt": foe_hurt,
            "foe-unhurt": ~foe_hurt,
            "ahead": margin > 0,
            "behind": margin < 0,
        }

    def _tags(self, slot: Slot) -> list[set[str]]:
        """For each of a slot's moves, its tags as a style spells them."""
        return [
            {tag.replace(" ", "-").replace("_", "-") for tag in self.duel.tags(self.side, move)}
            for move in slot.moves
        ]

    # The memory.

    def recalled(self, memory: int) -> str:
        """A state of the memory, in words."""
        for habit, moves in zip(self.style.habits, self.recalls[memory], strict=True):
            looks_back = habit.play in ECHOES or set(habit.when) & set(RESULTS)
            if moves and looks_back:
                return "habit calls for " + " or ".join(titled(self.duel.openings[move]) for move in moves)
        return "no habit is stirred"

    def calls_for(self, habit: Habit, last: Reveal | None) -> tuple[int, ...]:
        """The openings that a habit names after the round `last`, whether or not it applies."""
        if last is None:
            return self._called_for(habit, None)
        mine, theirs = last[:2]
        opening_of = self.duel.opening_of
        return self._called_for(
            habit, _LastRound(opening_of(mine), opening_of(theirs), self._counters[theirs])
        )

    def _number_recalls(self, numbers: dict[Recall, int]) -> Ints:
        """[my choice, their choice, dealt, taken] The next memory. New ones are added to `numbers`."""
        duel = self.duel
        opening = duel.choice_moves[:, 0]
        # Habits cannot tell apart choices of theirs with the same opening and counters, so each kind is
        # worked out once.
        kinds: dict[tuple[int, tuple[int, ...]], int] = {}
        kind_of = [
            kinds.setdefault(kind, len(kinds)) for kind in zip(opening.tolist(), self._counters, strict=True)
        ]
        table = np.zeros((len(duel.openings), len(kinds), 2, 2), dtype=np.int64)
        for mine, (theirs, kind), dealt, taken in product(range(len(table)), kinds.items(), (0, 1), (0, 1)):
            last = _LastRound(mine, *theirs)
            result = result_of(Reveal(mine, last.their_opening, bool(dealt), bool(taken)))
            recall = self._recall(last, result)
            table[mine, kind, dealt, taken] = numbers.setdefault(recall, len(numbers))
        return table[opening][:, kind_of]

    def _recall(self, last: _LastRound | None, result: str) -> Recall:
        true_words = {result, *(f"not-{other}" for other in ("won", "lost") if other != result)}
        return tuple(
            self._called_for(habit, last) if set(habit.when) & set(RESULTS) <= true_words else ()
            for habit in self.style.habits
        )

    def _called_for(self, habit: Habit, last: _LastRound | None) -> tuple[int, ...]:
        moves = range(len(self._opening_tags))
        if habit.play not in ECHOES:
            return tuple(move for move in moves if habit.play in self._opening_tags[move])
        if last is None:
            return ()
        return {
            "repeat": (last.my_opening,),
            "change": tuple(move for move in moves if move != last.my_opening),
            "next": ((last.my_opening + 1) % len(moves),),
            "copy": (last.their_opening,),
            "counter": last.counters,
        }[habit.play]


def _taste(weights: Weights, tags_by_move: list[set[str]]) -> Floats:
    """[move] The product of the weights of a move's tags."""
    return np.array(
        [prod(weight for tag, weight in weights if tag in tags) for tags in tags_by_move], dtype=float
    )


def _among(weights: Floats, allowed: Bools) -> Floats:
    """Chances in proportion to the allowed weights, along the last axis. They are even if those are all 0."""
    kept = weights * allowed
    kept = np.where(kept.any(axis=-1, keepdims=True), kept, allowed)
    total = kept.sum(axis=-1, keepdims=True)
    return kept / np.where(total > 0, total, 1)
