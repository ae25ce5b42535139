"""What a style does in one duel, for either game and any table of moves.

A position has one of twelve **moods**: who is hurt, and who has the larger share of their life left.
The **memory** holds just what the habits need of the last round, so it is small.
"""

from functools import cached_property
from itertools import product

import numpy as np

from ...games.duelist import Duelist
from ...games.flurry.duel import card_winner
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.match import Reveal
from ...rules.odds import Bools, Floats, Ints
from ...rules.position import A, B
from ...sheets.style_files import ECHOES, RESULTS, Habit, Style, Weights
from ...solver.branches import branch_count, branch_of
from ...solver.memory import MAX_MEMORIES

_MOODS = np.array(list(product((0, 1), (0, 1), (-1, 0, 1))))
_STANCES = {"strike": "offensive", "grapple": "switch", "deflect": "defensive"}

Recall = tuple[tuple[int, ...], ...]
"""For each habit, the moves that the last round leaves it to play; none if it rules the habit out."""


def opening_of(duel: Duel, choice: int) -> int:
    """A script's first move, or the card itself."""
    return choice // len(duel.guesses) if duel.guesses else choice


def beats(duel: Duel) -> Bools:
    """[move, their move] Whether it counters it, or wins the cards."""
    if isinstance(duel, Duelist):
        return np.array(
            [[other.name in move.counters for other in duel.rules.moves] for move in duel.rules.moves]
        )
    cards = range(len(duel.choices))
    return np.array([[card_winner(card, other) == A for other in cards] for card in cards])


def result_of(reveal: Reveal) -> str:
    return "even" if reveal.dealt == reveal.taken else "won" if reveal.dealt else "lost"


class Habits:
    def __init__(self, style: Style, duel: Duel, side: int) -> None:
        self.style, self.duel, self.side = style, duel, side
        self._traits, self._beats = _traits(duel, side), beats(duel)
        moves, choices = len(self._traits), range(len(duel.choices))
        numbers = {self._recall(None, "even"): 0}
        changes = np.zeros((moves, moves, 2, 2), dtype=np.int64)
        for mine, theirs, dealt, taken in np.ndindex(changes.shape):
            recall = self._recall((mine, theirs), result_of(Reveal(mine, theirs, bool(dealt), bool(taken))))
            changes[mine, theirs, dealt, taken] = numbers.setdefault(recall, len(numbers))
        if len(numbers) > MAX_MEMORIES:
            raise InputError(
                f"style {style.name}: habits: they tell {len(numbers)} kinds of last round apart, and the "
                f"limit is {MAX_MEMORIES}. Let each result look back at only one side's move."
            )
        self.recalls: list[Recall] = list(numbers)
        """By memory."""
        first = np.array([opening_of(duel, choice) for choice in choices])
        self.next_memory: Ints = np.tile(changes[first][:, first], (len(numbers), 1, 1, 1, 1))

    def moods(self, life_a: int) -> Ints:
        """[life of B - 1]"""
        lives = np.broadcast_arrays(life_a, np.arange(1, self.duel.life[B] + 1))
        mine, theirs = lives[self.side], lives[1 - self.side]
        my_full, their_full = self.duel.life[self.side], self.duel.life[1 - self.side]
        share = np.sign(mine * their_full - theirs * my_full)
        return 6 * (2 * mine <= my_full) + 3 * (2 * theirs <= their_full) + share + 1

    def urges(self, number: int) -> Bools:
        """[mood, memory, stage, move] The legal moves that a habit calls for, where it applies."""
        duel, habit = self.duel, self.style.habits[number]
        hurt, foe_hurt, share = _MOODS.T[:, :, None]
        lead = np.array([at.lead for at in duel.stages]) * (1 - 2 * self.side)
        margin = share + 0 * lead if duel.guesses else lead + 0 * share
        holds = {
            "hurt": hurt == 1,
            "unhurt": hurt == 0,
            "foe-hurt": foe_hurt == 1,
            "foe-unhurt": foe_hurt == 0,
        }
        holds |= {"ahead": margin > 0, "behind": margin < 0}
        applies = np.ones(margin.shape, dtype=bool)
        for word in habit.when:
            applies &= holds.get(word, True)
        moves = np.array([np.isin(np.arange(len(self._traits)), recall[number]) for recall in self.recalls])
        return applies[:, None, :, None] & moves[:, None] & self._legal

    @cached_property
    def openings(self) -> Floats:
        """[mood, memory, stage, move] Each habit in turn has its chance to choose the first move or card."""
        taste = self._taste(self.style.prefers)
        shape = len(_MOODS), len(self.recalls), *self._legal.shape
        chances, undecided = np.zeros(shape), np.ones((*shape[:3], 1))
        for number, habit in enumerate(self.style.habits):
            urges = self.urges(number)
            decided = undecided * habit.chance * urges.any(axis=3, keepdims=True)
            chances += decided * _among(taste, urges)
            undecided -= decided
        return chances + undecided * _among(taste, self._legal)

    @cached_property
    def plans(self) -> Floats:
        """[mood, memory, stage, branch, choice]"""
        duel, openings, style = self.duel, self.openings, self.style
        if not isinstance(duel, Duelist):
            return openings[:, :, :, None]
        moves = len(duel.guesses)
        firsts = np.zeros((*openings.shape[:3], branch_count(moves), moves))
        guessing = duel.odds.guesser == self.side
        firsts[:, :, ~guessing, 0] = openings[:, :, ~guessing]
        named = range(moves) if style.guess == "any" else [_main_threat(duel, 1 - self.side)]
        for guess in named:
            usual = openings[:, :, guessing]
            heeded = _among(usual * np.where(self._beats[:, guess], style.heeds, 1), usual > 0)
            firsts[:, :, guessing, branch_of(guess, True)] = heeded / len(named)
            firsts[:, :, guessing, branch_of(guess, False)] = usual / len(named)
        second = _among(
            self._taste(style.prefers if style.second is None else style.second), np.ones(moves, bool)
        )
        return (firsts[..., None] * second).reshape(*firsts.shape[:4], -1)

    def recalled(self, memory: int) -> str:
        """A memory in words."""
        names = self.duel.guesses or self.duel.choices
        urges = [
            " or ".join(names[move].title() for move in moves)
            for habit, moves in zip(self.style.habits, self.recalls[memory], strict=True)
            if moves and (habit.play in ECHOES or set(habit.when) & set(RESULTS))
        ]
        return f"habit calls for {urges[0]}" if urges else "no habit is stirred"

    @cached_property
    def _legal(self) -> Bools:
        """[stage, move]"""
        legal = self.duel.odds.legal[self.side]
        return legal.reshape(len(legal), len(self._traits), -1).any(axis=2)

    def _taste(self, weights: Weights) -> Floats:
        return np.array(
            [
                float(np.prod([weight for word, weight in weights if word in traits]))
                for traits in self._traits
            ]
        )

    def _recall(self, last: tuple[int, int] | None, result: str) -> Recall:
        facts = {result, *(f"not-{other}" for other in ("won", "lost") if other != result)}
        return tuple(
            self._moves(habit, last) if set(habit.when) & set(RESULTS) <= facts else ()
            for habit in self.style.habits
        )

    def _moves(self, habit: Habit, last: tuple[int, int] | None) -> tuple[int, ...]:
        moves = range(len(self._traits))
        if habit.play not in ECHOES:
            return tuple(move for move in moves if habit.play in self._traits[move])
        if last is None:
            return ()
        mine, theirs = last
        return {
            "repeat": (mine,),
            "change": tuple(move for move in moves if move != mine),
            "next": ((mine + 1) % len(moves),),
            "copy": (theirs,),
            "counter": tuple(move for move in moves if self._beats[move, theirs]),
        }[habit.play]


def _traits(duel: Duel, side: int) -> list[set[str]]:
    """The words that fit each move or card."""
    if not isinstance(duel, Duelist):
        return [{card, _STANCES[card]} for card in duel.choices]
    primes = duel.sheets[side].primes
    return [
        {
            word.replace(" ", "-").replace("_", "-")
            for word in (move.name, move.ability, move.nature, move.stance)
        }
        | ({"prime"} if move.ability in primes else set())
        for move in duel.rules.moves
    ]


def _main_threat(duel: Duelist, side: int) -> int:
    """The move with which a side hits most often, or failing that, passes."""
    odds = duel.check_odds[side, :-1]
    return int((odds[..., 1].sum(axis=(1, 2)) + 1e-3 * odds[:, :, 1].sum(axis=(1, 2))).argmax())


def _among(weights: Floats, allowed: Bools) -> Floats:
    """The weights of the allowed moves as chances; even, if all of them have none."""
    kept = weights * allowed
    kept = np.where(kept.any(axis=-1, keepdims=True), kept, allowed)
    return kept / np.maximum(kept.sum(axis=-1, keepdims=True), 1e-300)
