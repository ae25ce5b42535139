"""A duel as its events leave it. Nothing here reads or writes a file, and `events.py` explains the events."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from random import Random
from typing import NamedTuple

from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.match import Plan
from ..rules.position import NOBODY, SIDES, A, B, Position, read_side, winner_of
from ..rules.rolling import Roll, Rolled, random_faces
from ..rules.rounds import Round, begin_round, play_exchanges
from .dice_in_hand import DiceNeededError, Given, in_hand
from .entries import Need, Occasion, Played, Ruling
from .event_log import DrawnPlan, EventLog
from .event_values import adjusted, read_bonus, read_choice, read_faces, read_guess, read_successes
from .events import ACTIONS, MAX_EVENTS, REAL_DICE, RULINGS, Event, event_from_person
from .store import SIGNS_OF_DAMAGE, ConflictError

__all__ = ["Need", "Planner", "Played", "Playthrough", "Ruling"]

# Draws the NPC's plan from the rounds so far and the position. It is never told the other side's choice.
Planner = Callable[[Sequence[Played], Position], Plan]


class _Finished(NamedTuple):
    """What it takes to open a finished round again, so that one of its dice can be corrected."""

    played: Played
    plan: Plan | None
    typed_faces: dict[Roll, Given]


class _Commitment(NamedTuple):
    """The NPC's plan for a round. It `is_kept` if it was drawn before an undo or a correction."""

    drawn: DrawnPlan
    taken_up: Occasion
    is_kept: bool


class Playthrough:
    """One duel, played as far as its events go. It never changes: `then` gives the next.

    Args:
        duel: What is played.
        seed: Decides the computer's dice.
        typed: The sides that roll real dice and type them in.
        planner: Plays B. Without one, two people duel.
        events: The log so far.
        drawing: Whether draws that the log lacks may be made. It is false for a duel that is being read.

    Attributes:
        story: The finished rounds and the rulings, in order.
        position: Where the duel stands.
        score: A's score once the duel is over, and None until then.
        needs: What the duel is waiting for.
        round: The number of the round in play.
        so_far: That round as far as it is settled, once any dice that come before the choices are rolled.
        plan: The NPC's plan for that round, which is secret.
        guess: The move that the guesser has named in it.
        chosen: Each side's choice in it, which is secret until both have chosen.
        in_hand: The dice that have been typed for an exchange which is still waiting for others.

    Raises:
        InputError: An event breaks the rules.
        ValueError: A draw is missing, and `drawing` is false.
    """

    def __init__(
        self,
        duel: Duel,
        seed: int,
        typed: Sequence[int],
        planner: Planner | None,
        events: Sequence[Event],
        *,
        drawing: bool = True,
    ) -> None:
        self.duel = duel
        self._seed = seed
        self._typed = typed
        self._planner = planner
        self._drawing = drawing

        self._log = EventLog(duel, events)
        # The place in the log of the last action that has been played, and the NPC's plan for each round.
        self._last_applied: int | None = None
        self._commitments: dict[int, _Commitment] = {}

        self.story: list[Played | Ruling] = []
        self.position = duel.start
        self.score: float | None = None
        self.needs: list[Need] = []
        self.in_hand: list[Rolled] = []
        # Each side's bonus as this round began, and the last round until anything more is done.
        self._bonus = (0, 0)
        self._finished: _Finished | None = None
        self._new_round(1)
        self._go_on()
        for place in self._log.standing:
            self._play_action(place)

    @property
    def events(self) -> list[Event]:
        """The log, with any draws that were made since."""
        return self._log.events

    @property
    def actions(self) -> list[Event]:
        """The actions that no undo has taken back."""
        return [self.events[place] for place in self._log.standing]

    @property
    def just_undone(self) -> Event | None:
        """The action that an undo has taken back, until there is another action."""
        return self._log.just_undone

    @property
    def retractions(self) -> int:
        """How many undos and corrections there have been."""
        return self._log.retractions

    @property
    def rounds(self) -> list[Played]:
        """The finished rounds."""
        return [entry for entry in self.story if isinstance(entry, Played)]

    @property
    def settled(self) -> Position:
        """Where the duel stands, counting the finished exchanges of a round that is waiting for dice."""
        return self.so_far.after if self.so_far and self.so_far.exchanges else self.position

    @property
    def bonus_left(self) -> tuple[int, int]:
        """Each side's bonus or penalty from the game master that is still to be used."""
        return _added(self._bonus, self.so_far.bonus_used, -1) if self.so_far else self._bonus

    def correctable(self, side: int, *, reopening: bool = True) -> Roll | None:
        """The roll that a `correct` would take back from a side, or None if it would be refused.

        Dice that open a round stand once a person has chosen. With `reopening`, the dice of a finished
        round count until anything more is done.
        """
        if self._finished and reopening:
            typed, standing = self._finished.typed_faces, self._finished.played.round.rolls
        else:
            has_chosen = A in self.chosen or (B in self.chosen and not self._planner)
            typed, standing = self._typed_faces, self.so_far.rolls if self.so_far and has_chosen else ()
            if self.score is not None:
                return None
        fixed = [rolled.roll for rolled in standing]
        return next((roll for roll in reversed(typed) if roll.side == side and roll not in fixed), None)

    @property
    def winner(self) -> int:
        """The side that has won, or NOBODY if the duel is drawn or not over."""
        return NOBODY if self.score is None else winner_of(self.score)

    @property
    def result(self) -> str:
        """How the duel stands in a few words, such as "won by Ann" or "round 3 to play"."""
        if self.score is None:
            return f"{self.duel.words.round} {self.round} to play"
        return "drawn" if self.winner == NOBODY else f"won by {self.duel.names[self.winner]}"

    @property
    def may_spare(self) -> bool:
        """Whether the duel is over, and has a loser who has not been spared."""
        if self.winner == NOBODY:
            return False
        last = self.story[-1]
        return not (isinstance(last, Ruling) and last.kind == "spare")

    @property
    def guesser(self) -> int:
        """The side that holds the guess, or NOBODY."""
        return self.duel.guesser(self.position) if self.score is None else NOBODY

    @property
    def answer(self) -> bool | None:
        """The answer to this round's guess, or None until it has been asked."""
        answerer = 1 - self.guesser
        if self.guess is None or answerer not in self.chosen:
            return None
        return self.duel.answer(self.guess, self.chosen[answerer])

    def then(self, event: Event) -> "Playthrough":
        """The duel after one more event from a person.

        Args:
            event: An action, an undo, a show or a reveal.

        Returns:
            A new playthrough, whose `events` end with that event and the draws that follow it.

        Raises:
            ConflictError: The duel is not waiting for that action.
            InputError: The event is malformed or breaks the rules, or the log is full.
        """
        if len(self.events) >= MAX_EVENTS:
            raise InputError(f"this duel has {MAX_EVENTS:,} events, which is the limit. Start another.")
        event = event_from_person(event)
        if event["kind"] == "undo":
            if not self._log.standing:
                raise InputError("there is nothing to undo.")
            return Playthrough(self.duel, self._seed, self._typed, self._planner, [*self.events, event])
        # Going on from a copy saves replaying the whole duel for each action.
        following = self._copy()
        following._log.add(event)
        if event["kind"] in ACTIONS:
            following._play_action(len(self.events))
        return following

    def occasion_of_plan(self, number: int) -> Occasion:
        """How the duel stood when the NPC's plan for a round was drawn. The NPC must have chosen in it.

        A plan outlasts a ruling, an undo and a corrected roll, so the round may be played from elsewhere.
        """
        drawn, taken_up, is_kept = self._commitments[number]
        if is_kept:
            events = self.events[: drawn.place + 1]
            # Opening a duel does not check the actions that were undone, so an edited log may fail here.
            with suppress(*SIGNS_OF_DAMAGE):
                earlier = Playthrough(
                    self.duel, self._seed, self._typed, self._planner, events, drawing=False
                )
                return earlier._commitments[number].taken_up
        return taken_up

    def drawn_faces(self, roll: Roll) -> list[int]:
        """What the computer rolls for a roll of this round. It is the same however often it is asked."""
        rng = Random(f"dice {self._seed} {self.round} {roll.side} {roll.purpose} {roll.nth}")
        return list(random_faces(rng)(roll))

    def _copy(self) -> "Playthrough":
        """A copy that can be played on without changing this one."""
        other = copy(self)
        for name, value in vars(self).items():
            if type(value) in (list, dict):
                setattr(other, name, copy(value))
        other._log = self._log.copy()
        other._drawing = True
        return other

    def _check_may_draw(self, kind: str) -> None:
        if not self._drawing:
            raise ValueError(f"the {kind} of round {self.round} is missing")

    # Playing rounds.

    def _new_round(self, number: int) -> None:
        self.round = number
        self.so_far: Round | None = None
        self.plan: Plan | None = None
        self.guess: int | None = None
        self.chosen: dict[int, int] = {}
        self._typed_faces: dict[Roll, Given] = {}

    def _go_on(self) -> None:
        """Play until a person is needed, or the duel is over."""
        self.needs, self.in_hand = [], []
        try:
            while self.score is None:
                if self.so_far is None:
                    self.so_far = begin_round(self.duel, self.position, self._faces)
                    self.position = self.so_far.position
                self.so_far = self.so_far._replace(bonus_given=self._bonus)
                self._let_npc_choose()
                self.needs = list(self._choices_needed())
                if self.needs:
                    return
                self._finish_round(self.so_far)
        except DiceNeededError as waiting:
            self._wait_for(waiting.roll)

    def _wait_for(self, roll: Roll) -> None:
        """Ask for a roll, and for the other side's too if that does not depend on it."""
        self.in_hand, also = in_hand(
            self.duel, self.position, self.so_far, self.bonus_left, roll, self._typed_faces, self._faces
        )
        rolls = [roll, also] if also and also.side in self._typed else [roll]
        self.needs = [Need("dice", each.side, each) for each in rolls]

    def _let_npc_choose(self) -> None:
        if self._planner is None:
            return
        if self.plan is None:
            drawn = self._standing_plan() or self._draw_plan(self._planner)
            last = next((entry for entry in reversed(self.story) if isinstance(entry, Played)), None)
            is_kept = drawn.follows != self._last_applied
            self._commitments[self.round] = _Commitment(drawn, Occasion(last, self.position), is_kept)
            self.plan = drawn.plan
        if self.plan.guess is None:
            self.chosen[B] = self.plan.yes
        elif A in self.chosen:
            self.guess = self.plan.guess
            self.chosen[B] = self.plan.yes if self.answer else self.plan.no

    def _standing_plan(self) -> DrawnPlan | None:
        """The first plan drawn for this round that the rules allow. An undo can change what they allow."""
        for drawn in self._log.plans.get(self.round, ()):
            plan = drawn.plan
            fits_guess = (plan.guess is not None) == (self.guesser == B)
            if fits_guess and {plan.yes, plan.no} <= set(self.duel.legal(self.position, B)):
                return drawn
        return None

    def _draw_plan(self, planner: Planner) -> DrawnPlan:
        self._check_may_draw("plan")
        plan = planner(self.rounds, self.position)
        self._log.add({"kind": "plan", "round": self.round, **plan._asdict()})
        return self._log.plans[self.round][-1]

    def _choices_needed(self) -> Iterator[Need]:
        people = (A,) if self._planner else (A, B)
        for side in people:
            if side in self.chosen:
                continue
            if side != self.guesser or self.guess is not None:
                yield Need("choice", side)
            elif 1 - side in self.chosen:
                yield Need("guess", side)

    def _finish_round(self, opened: Round) -> None:
        """Play the round from its reveal. If dice must be waited for, it is played again once they come."""
        begun = Round(self.position, opened.rolls)
        so_far = begun
        choices = self.chosen[A], self.chosen[B]
        for so_far in play_exchanges(self.duel, begun, choices, self._faces, self._bonus):
            self.so_far = so_far
        played = Played(self.round, self.guess, so_far)
        self.story.append(played)
        self._finished = _Finished(played, self.plan, self._typed_faces)
        self._bonus = self.bonus_left
        self.position = so_far.after
        self.score = self.duel.score(self.position)
        self._new_round(self.round + 1)

    def _faces(self, roll: Roll) -> Given:
        """A roll's faces or successes: as a person typed them, as the log has them, or newly drawn."""
        if roll.side in self._typed:
            if roll not in self._typed_faces:
                raise DiceNeededError(roll)
            return self._typed_faces[roll]
        which = {"round": self.round, "side": SIDES[roll.side], "purpose": roll.purpose, "nth": roll.nth}
        key = tuple(which.values())
        # After an undo the same roll may be asked for with other dice, and then it needs a draw of its own.
        for faces in self._log.rolls.get(key, ()):
            with suppress(InputError):
                return read_faces(roll, faces)
        if self._drawing or key not in self._log.rolls:
            self._check_may_draw("roll")
            self._log.add({"kind": "roll", **which, "faces": self.drawn_faces(roll)})
        return read_faces(roll, self._log.rolls[key][-1])

    # People's actions.

    def _play_action(self, place: int) -> None:
        """Apply the action at this place in the log, and play on."""
        self._apply(self.events[place])
        self._last_applied = place
        self._go_on()

    def _apply(self, action: Event) -> None:
        kind, side = action["kind"], read_side(action["side"])
        if kind == "correct":
            self._correct(side)
            return
        self._finished = None
        if kind in RULINGS:
            self._apply_ruling(kind, side, action)
            return
        needed = "dice" if kind in REAL_DICE else kind
        need = next((need for need in self.needs if (need.kind, need.side) == (needed, side)), None)
        if need is None:
            state = f"not waiting for that {needed}" if self.score is None else "over"
            raise ConflictError(f"the duel is {state}, so nothing was done.")
        if need.roll and kind == "successes":
            self._typed_faces[need.roll] = read_successes(need.roll, action["count"])
        elif need.roll:
            self._typed_faces[need.roll] = read_faces(need.roll, action["faces"])
        elif kind == "guess":
            self.guess = read_guess(self.duel, action["move"])
        else:
            choice = read_choice(self.duel, action["choice"])
            if reason := self.duel.barred(self.position, side, self.duel.choices[choice]):
                raise InputError(reason)
            self.chosen[side] = choice

    def _correct(self, side: int) -> None:
        """Forget a side's last typed roll. The round is then played again with all the others."""
        roll = self.correctable(side)
        if roll is None:
            raise InputError(f"{self.duel.names[side]} has no typed roll to correct now. Undo instead.")
        if self._finished:
            self._reopen(self._finished)
        del self._typed_faces[roll]
        if self.so_far and not self.so_far.choices:
            # The roll came before the choices, so the round begins again.
            self.position = self.duel.undrawn(self.position)
            self.so_far, self.plan, self.chosen = None, None, {}

    def _reopen(self, finished: _Finished) -> None:
        self.story.pop()
        self.round, self.guess, self.so_far = finished.played
        self.position, self.score, self.plan = self.so_far.position, None, finished.plan
        self.chosen = dict(enumerate(self.so_far.choices))
        self._bonus = self.so_far.bonus_given
        self._typed_faces = dict(finished.typed_faces)
        self._finished = None

    def _apply_ruling(self, kind: str, side: int, action: Event) -> None:
        spares_loser = kind == "spare" and self.may_spare and side != self.winner
        if self.score is not None and not spares_loser:
            raise InputError("the duel is over. Only its loser can be spared; undo to change anything else.")
        if self.so_far and self.so_far.choices:
            raise InputError(f"this {self.duel.words.round} is half rolled. Finish its dice first, or undo.")
        before, amount = self.position, 0
        if kind == "bonus":
            amount = read_bonus(self.duel, side, action["amount"], self._bonus[side])
            self._bonus = _added(self._bonus, (amount, 0) if side == A else (0, amount))
        elif kind == "adjust":
            self.position = adjusted(self.duel, self.position, side, action["hp"])
            self.score = self.duel.score(self.position)
        elif self.score is None:
            self.score = self.duel.score_on_yielding(self.position, side)
        self.story.append(Ruling(kind, side, before, self.position, amount))


def _added(pair: tuple[int, int], more: tuple[int, int], times: int = 1) -> tuple[int, int]:
    return pair[A] + times * more[A], pair[B] + times * more[B]
