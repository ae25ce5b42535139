"""A duel as its events leave it. Nothing here reads or writes a file.

An event is either a **action** of a person, which `undo` takes back, or a **draw** by the computer: a roll,
or the NPC's plan. A draw is filed under its round and is never taken back, so undoing redraws nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from random import Random
from typing import NamedTuple

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.match import Plan
from ..rules.position import DRAW, LOSS, NOBODY, SIDES, WIN, A, B, Position, read_side, score_for, winner_of
from ..rules.rolling import Roll, random_faces
from ..rules.rounds import Round, begin_round, play_exchanges
from .store import ConflictError, Event

MAX_EVENTS = 50_000
ACTIONS = {"choice": "choice", "guess": "move", "dice": "faces", "adjust": "hp", "yield": "", "spare": ""}
"""With the key that each has besides `kind` and `side`."""


class Need(NamedTuple):
    """What the duel is waiting for."""

    kind: str
    """A "choice", a "guess", or "dice"."""
    side: int
    roll: Roll | None = None
    """Of dice: what is to be rolled."""


class Played(NamedTuple):
    number: int
    guess: int | None
    """The move that the guesser named, if anyone held the guess."""
    round: Round


class Ruling(NamedTuple):
    """The game master's: "adjust", "yield" or "spare"."""

    kind: str
    side: int
    before: Position
    after: Position


Planner = Callable[[Sequence[Played], Position], Plan]
"""Draws the NPC's plan, from the rounds so far. It is never told the other side's choice."""


class _WaitingError(Exception):
    """A round cannot be finished until someone rolls."""


def _read_faces(roll: Roll, given: object) -> list[int]:
    faces = fields.items(given)
    if len(faces) != len(roll.dice):
        raise InputError(f"that is {len(faces)} of {len(roll.dice)} dice. Give the face of each.")
    return [fields.whole(1, sides)(face) for sides, face in zip(roll.dice, faces, strict=True)]


class Playthrough:
    """`planner` plays B; without one, two people duel. The sides in `typed` roll their own dice.

    With `drawing` false it makes no new draws, as for a duel that is only being read.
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
        self.duel, self._seed, self._typed, self._planner = duel, seed, typed, planner
        self.events, self._drawing = list(events), drawing
        self.actions: list[Event] = []
        self._rolls: dict[tuple[object, ...], list[int]] = {}
        self._plans: dict[int, list[Plan]] = {}
        for event in events:
            self._file(event)
        self.story: list[Played | Ruling] = []
        self.position, self.score = duel.start, None
        """`score` is A's, once the duel is over."""
        self.needs: list[Need] = []
        self._new_round(1)
        self._go_on()
        for action in self.actions:
            self._do(action)
            self._go_on()

    @property
    def rounds(self) -> list[Played]:
        return [entry for entry in self.story if isinstance(entry, Played)]

    @property
    def result(self) -> str:
        if self.score is None:
            return f"{self.duel.words.round} {self.round} to play"
        return "drawn" if self.score == DRAW else f"won by {self.duel.names[winner_of(self.score)]}"

    @property
    def may_spare(self) -> bool:
        """Whether the duel is over, and has a loser who has not been spared."""
        return self.score in (WIN, LOSS) and getattr(self.story[-1], "kind", "") != "spare"

    @property
    def guesser(self) -> int:
        return self.duel.guesser(self.position) if self.score is None else NOBODY

    @property
    def answer(self) -> bool | None:
        """To this round's guess, once it has been asked."""
        if self.guess is None or 1 - self.guesser not in self.chosen:
            return None
        return self.duel.answer(self.guess, self.chosen[1 - self.guesser])

    def then(self, action: Event) -> "Playthrough":
        """The duel after one more action, or an undo. Its `events` end with that and the draws that follow."""
        if len(self.events) >= MAX_EVENTS:
            raise InputError(f"this duel has {MAX_EVENTS:,} events, which is the limit. Start another.")
        kind = fields.one_of(*ACTIONS, "undo", "show")(action.get("kind"))  # nobody may hand in a draw
        if kind == "undo" and not self.actions:
            raise InputError("there is nothing to undo.")
        keys = (
            [key for key in ("side", ACTIONS[kind]) if key] if kind in ACTIONS else ["on"] * (kind == "show")
        )
        if missing := [key for key in keys if key not in action]:
            raise InputError(f"{kind}: {missing[0]} is missing. Give {' and '.join(keys)}.")
        # A web page's `turn` and `text` are kept, so that a request which comes twice is known.
        action = {"kind": kind} | {key: action[key] for key in (*keys, "turn", "text") if key in action}
        if kind == "undo":
            return Playthrough(self.duel, self._seed, self._typed, self._planner, [*self.events, action])
        playthrough = self._copy()
        playthrough.events.append(action)
        playthrough._file(action)
        if kind in ACTIONS:
            playthrough._do(action)
            playthrough._go_on()
        return playthrough

    def _copy(self) -> "Playthrough":
        """One that may go on, and leave this as it is. It saves replaying the duel for each action."""
        playthrough = copy(self)
        vars(playthrough).update(
            {key: copy(held) for key, held in vars(self).items() if type(held) in (list, dict)}
        )
        playthrough._plans = {number: list(plans) for number, plans in self._plans.items()}
        playthrough._drawing = True
        return playthrough

    def drawn_faces(self, roll: Roll) -> list[int]:
        """What the computer rolls for a roll of this round. It is the same however often it is asked."""
        rng = Random(f"dice {self._seed} {self.round} {roll.side} {roll.purpose} {roll.nth}")
        return list(random_faces(rng)(roll))

    def _file(self, event: Event) -> None:
        if event["kind"] == "undo":
            if not self.actions:
                raise InputError("an undo has nothing to take back.")
            self.actions.pop()
        elif event["kind"] == "show":  # whether players see the odds, which is no part of the duel
            fields.truth(event["on"])
        elif event["kind"] == "roll":
            self._rolls[event["round"], event["side"], event["purpose"], event["nth"]] = event["faces"]
        elif event["kind"] == "plan":
            guess = fields.optional(fields.whole(0, len(self.duel.guesses) - 1))(event["guess"])
            yes, no = (fields.whole(0, len(self.duel.choices) - 1)(event[key]) for key in ("yes", "no"))
            self._plans.setdefault(event["round"], []).append(Plan(guess, yes, no))
        else:
            fields.one_of(*ACTIONS)(event["kind"])
            self.actions.append(event)

    def _draw(self, event: Event) -> None:
        if not self._drawing:
            raise ValueError(f"the {event['kind']} of round {self.round} is missing")
        self.events.append(event)
        self._file(event)

    def _new_round(self, number: int) -> None:
        self.round = number
        self.so_far: Round | None = None
        """The round as far as it is settled, once any dice that come before the choices are rolled."""
        self.plan: Plan | None = None
        """The NPC's, which is secret."""
        self.guess: int | None = None
        self.chosen: dict[int, int] = {}
        """Each side's script or card, which is secret until both have chosen."""
        self._given: dict[Roll, list[int]] = {}

    def _go_on(self) -> None:
        """Play until someone is needed, or the duel is over."""
        self.needs = []
        try:
            while self.score is None:
                if self.so_far is None:
                    self.so_far = begin_round(self.duel, self.position, self._faces)
                    self.position = self.so_far.position
                self._let_npc_choose()
                self.needs = list(self._choices_needed())
                if self.needs:
                    return
                self._play(self.so_far)
        except _WaitingError as waiting:
            self.needs = list(waiting.args)

    def _let_npc_choose(self) -> None:
        if self._planner is None:
            return
        if self.plan is None:
            if not any(map(self._fits, self._plans.get(self.round, ()))):
                plan = self._planner(self.rounds, self.position) if self._drawing else Plan.plain(0)
                self._draw({"kind": "plan", "round": self.round, **plan._asdict()})
            self.plan = next(filter(self._fits, self._plans[self.round]))
        if self.plan.guess is None:
            self.chosen[B] = self.plan.yes
        elif A in self.chosen:
            self.guess = self.plan.guess
            self.chosen[B] = self.plan.yes if self.answer else self.plan.no

    def _fits(self, plan: Plan) -> bool:
        """After an undo, a plan stands unless the rules now forbid it."""
        return (plan.guess is not None) == (self.guesser == B) and {plan.yes, plan.no} <= set(
            self.duel.legal(self.position, B)
        )

    def _choices_needed(self) -> Iterator[Need]:
        for side in (A, B):
            if side in self.chosen or (side == B and self._planner):
                continue
            if side != self.guesser or self.guess is not None:
                yield Need("choice", side)
            elif 1 - side in self.chosen:
                yield Need("guess", side)

    def _play(self, opened: Round) -> None:
        """Play the round from its reveal. If dice must be waited for, it is played again once they come."""
        begun = so_far = Round(self.position, opened.rolls)
        for so_far in play_exchanges(self.duel, begun, (self.chosen[A], self.chosen[B]), self._faces):
            self.so_far = so_far
        self.story.append(Played(self.round, self.guess, so_far))
        self.position = so_far.after
        self.score = self.duel.score(self.position)
        self._new_round(self.round + 1)

    def _faces(self, roll: Roll) -> list[int]:
        if roll.side in self._typed:
            if roll not in self._given:
                raise _WaitingError(Need("dice", roll.side, roll))
            return self._given[roll]
        key = {"round": self.round, "side": SIDES[roll.side], "purpose": roll.purpose, "nth": roll.nth}
        if tuple(key.values()) not in self._rolls:
            self._draw({"kind": "roll", **key, "faces": self.drawn_faces(roll)})
        return _read_faces(roll, self._rolls[tuple(key.values())])

    def _do(self, action: Event) -> None:
        kind, side = action["kind"], read_side(action["side"])
        if kind in ("adjust", "yield", "spare"):
            self._rule(kind, side, action)
            return
        need = next((need for need in self.needs if (need.kind, need.side) == (kind, side)), None)
        if need is None:
            over = (
                "the duel is over" if self.score is not None else f"the duel is not waiting for that {kind}"
            )
            raise ConflictError(f"{over}, so nothing was done.")
        if need.roll:
            self._given[need.roll] = _read_faces(need.roll, action["faces"])
        elif kind == "guess":
            self.guess = fields.whole(0, len(self.duel.guesses) - 1)(action["move"])
        else:
            self.chosen[side] = choice = fields.whole(0, len(self.duel.choices) - 1)(action["choice"])
            if reason := self.duel.barred(self.position, side, self.duel.choices[choice]):
                raise InputError(reason)

    def _rule(self, kind: str, side: int, action: Event) -> None:
        duel, before = self.duel, self.position
        is_mercy = kind == "spare" and self.may_spare and self.score == score_for(1 - side)
        if self.score is not None and not is_mercy:
            raise InputError("the duel is over. Only its loser can be spared; undo to change anything else.")
        if self.so_far and self.so_far.choices:
            raise InputError(f"this {duel.words.round} is half rolled. Finish its dice first, or undo.")
        if kind == "adjust":
            meter = duel.meter
            if not meter.is_adjustable:
                raise InputError(f"{meter.why_no_hit_points} Undo, or have a side yield.")
            counts = list(meter.read(before))
            with located(f"{duel.names[side]}'s {meter.unit}"):
                counts[side] = fields.whole(0, meter.full[side])(action["hp"])
            self.position = meter.put(before, counts)
        self.score = duel.score(self.position) if kind == "adjust" else score_for(1 - side)
        self.story.append(Ruling(kind, side, before, self.position))
