"""A duel as its events leave it. Nothing here reads or writes a file.

An event is either a **deed** of a person, which `undo` takes back, or a **draw** by the computer: a roll,
or the NPC's plan. A draw is filed under its round and is never taken back, so undoing redraws nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from random import Random
from typing import NamedTuple

from ...agents.seat import seeded_roller
from ...rules import fields
from ...rules.dice import Roller
from ...rules.duelist import D20, Duelist, Round
from ...rules.errors import InputError, located
from ...rules.flurry import D6, Bout, Flurry, Throw
from ...rules.match import Plan, Reveal, reveal_of
from ...rules.odds import NOBODY
from ...rules.position import SIDES, A, B, Position, read_side
from ...solver.flow import DRAW
from ..words import ROUNDS
from .store import ConflictError, Event

MAX_EVENTS = 50_000
DEEDS = {"choice": "choice", "guess": "move", "dice": "faces", "adjust": "hp", "yield": "", "spare": ""}
"""With the key that each has besides `kind` and `side`."""


class Need(NamedTuple):
    """What the duel is waiting for."""

    kind: str
    """A "choice" of script or card, a "guess", or "dice"."""
    side: int
    purpose: str = ""
    """Of dice: "check", "damage", "flurry" or "effort"."""
    dice: tuple[int, ...] = ()
    """How many sides each has."""
    nth: int = 0
    """How many rolls the side has made for that purpose in this round."""


class Played(NamedTuple):
    number: int
    position: Position
    guess: int | None
    """The move that the guesser named, if anyone held the guess."""
    choices: tuple[int, int]
    result: Round | Bout

    def reveal(self, side: int) -> Reveal:
        reveal = reveal_of(self.position, self.choices, self.result.after)
        return reveal if side == A else reveal.mirrored()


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


def _read_faces(need: Need, given: object) -> list[int]:
    faces = fields.items(given)
    if len(faces) != len(need.dice):
        raise InputError(f"that is {len(faces)} of {len(need.dice)} dice. Give the face of each.")
    return [fields.whole(1, sides)(face) for sides, face in zip(need.dice, faces, strict=True)]


class Game:
    """`planner` plays B; without one, two people duel. The sides in `typed` roll their own dice.

    With `drawing` false it makes no new draws, as for a duel that is only being read.
    """

    def __init__(
        self,
        duel: Duelist | Flurry,
        seed: int,
        typed: Sequence[int],
        planner: Planner | None,
        events: Sequence[Event],
        *,
        drawing: bool = True,
    ) -> None:
        self.duel, self._seed, self._typed, self._planner = duel, seed, typed, planner
        self.events, self._drawing = list(events), drawing
        self.deeds: list[Event] = []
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
        for deed in self.deeds:
            self._do(deed)
            self._go_on()

    @property
    def rounds(self) -> list[Played]:
        return [entry for entry in self.story if isinstance(entry, Played)]

    @property
    def result(self) -> str:
        if self.score is None:
            return f"{ROUNDS[self.duel.variant]} {self.round} to play"
        return "drawn" if self.score == DRAW else f"won by {self.duel.names[A if self.score else B]}"

    @property
    def may_spare(self) -> bool:
        """Whether the duel is over, and has a loser who has not been spared."""
        return self.score in (0, 1) and getattr(self.story[-1], "kind", "") != "spare"

    @property
    def guesser(self) -> int:
        return SIDES.index(self.position.guesser) if self.position.guesser in SIDES else NOBODY

    @property
    def answer(self) -> bool | None:
        """To this round's guess, once it has been asked."""
        if self.guess is None or not isinstance(self.duel, Duelist) or 1 - self.guesser not in self.chosen:
            return None
        return self.duel.answer(self.guess, self.chosen[1 - self.guesser])

    def then(self, deed: Event) -> "Game":
        """The duel after one more deed, or an undo. Its `events` end with that and the draws that follow."""
        if len(self.events) >= MAX_EVENTS:
            raise InputError(f"this duel has {MAX_EVENTS:,} events, which is the limit. Start another.")
        kind = fields.one_of(*DEEDS, "undo", "show")(deed.get("kind"))  # nobody may hand in a draw
        if kind == "undo" and not self.deeds:
            raise InputError("there is nothing to undo.")
        keys = [key for key in ("side", DEEDS[kind]) if key] if kind in DEEDS else ["on"] * (kind == "show")
        if missing := [key for key in keys if key not in deed]:
            raise InputError(f"{kind}: {missing[0]} is missing. Give {' and '.join(keys)}.")
        # A web page's `turn` and `text` are kept, so that a request which comes twice is known.
        deed = {"kind": kind} | {key: deed[key] for key in (*keys, "turn", "text") if key in deed}
        if kind == "undo":
            return Game(self.duel, self._seed, self._typed, self._planner, [*self.events, deed])
        game = self._copy()
        game.events.append(deed)
        game._file(deed)
        if kind in DEEDS:
            game._do(deed)
            game._go_on()
        return game

    def _copy(self) -> "Game":
        """One that may go on, and leave this as it is. It saves replaying the duel for each deed."""
        game = copy(self)
        vars(game).update({key: copy(held) for key, held in vars(self).items() if type(held) in (list, dict)})
        game._plans = {number: list(plans) for number, plans in self._plans.items()}
        game._drawing = True
        return game

    def drawn_faces(self, need: Need) -> list[int]:
        """What the computer rolls for this need. It is the same however often it is asked."""
        roll = seeded_roller(Random(f"dice {self._seed} {self.round} {need.side} {need.purpose} {need.nth}"))
        return [roll(need.side, need.purpose, sides) for sides in need.dice]

    def _file(self, event: Event) -> None:
        if event["kind"] == "undo":
            if not self.deeds:
                raise InputError("an undo has nothing to take back.")
            self.deeds.pop()
        elif event["kind"] == "show":  # whether players see the odds, which is no part of the duel
            fields.truth(event["on"])
        elif event["kind"] == "roll":
            self._rolls[event["round"], event["side"], event["purpose"], event["nth"]] = event["faces"]
        elif event["kind"] == "plan":
            guess = fields.optional(fields.whole(0, len(self.duel.guesses) - 1))(event["guess"])
            yes, no = (fields.whole(0, len(self.duel.choices) - 1)(event[key]) for key in ("yes", "no"))
            self._plans.setdefault(event["round"], []).append(Plan(guess, yes, no))
        else:
            fields.one_of(*DEEDS)(event["kind"])
            self.deeds.append(event)

    def _draw(self, event: Event) -> None:
        if not self._drawing:
            raise ValueError(f"the {event['kind']} of round {self.round} is missing")
        self.events.append(event)
        self._file(event)

    def _new_round(self, number: int) -> None:
        self.round = number
        self.throw: Throw | None = None
        self.plan: Plan | None = None
        """The NPC's, which is secret."""
        self.guess: int | None = None
        self.chosen: dict[int, int] = {}
        """Each side's script or card, which is secret until both have chosen."""
        self.so_far: Round | Bout | None = None
        """While a round waits for typed dice: its finished exchanges, or its cards."""
        self._given: dict[tuple[int, str, int], list[int]] = {}

    def _go_on(self) -> None:
        """Play until someone is needed, or the duel is over."""
        self.needs = []
        try:
            while self.score is None:
                if isinstance(self.duel, Flurry) and self.throw is None:
                    self.throw = self.duel.roll_flurry(self._roller([]))
                    self.position = self.position._replace(lead=self.throw.lead)
                self._let_npc_choose()
                self.needs = list(self._choices_needed())
                if self.needs:
                    return
                self._play((self.chosen[A], self.chosen[B]))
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
        return (plan.guess is not None) == (self.guesser == B) and plan.yes not in self.position.spent_b

    def _choices_needed(self) -> Iterator[Need]:
        for side in (A, B):
            if side in self.chosen or (side == B and self._planner):
                continue
            if side != self.guesser or self.guess is not None:
                yield Need("choice", side)
            elif 1 - side in self.chosen:
                yield Need("guess", side)

    def _play(self, choices: tuple[int, int]) -> None:
        rolled: list[tuple[Need, list[int]]] = []
        try:
            result = self._resolve(choices, self._roller(rolled))
        except _WaitingError as waiting:
            self.so_far = self._settled(choices, rolled, waiting.args[0])
            raise
        self.story.append(Played(self.round, self.position, self.guess, choices, result))
        self.position, self.score = result.after, self.duel.score(result.after)
        self._new_round(self.round + 1)

    def _resolve(self, choices: tuple[int, int], roller: Roller) -> Round | Bout:
        if isinstance(self.duel, Duelist):
            return self.duel.play_round(self.position, choices, roller)
        assert self.throw is not None
        return self.duel.play_bout(self.position, self.throw, choices, roller)

    def _settled(
        self, choices: tuple[int, int], rolled: list[tuple[Need, list[int]]], awaited: Need
    ) -> Round | Bout:
        """The round is played out with 1s for the dice to come, and all that rests on those is cut."""
        faces = (face for _, each in rolled for face in each)
        result = self._resolve(choices, lambda *_: next(faces, 1))._replace(after=self.position)
        if isinstance(result, Bout):
            return result._replace(damage=None)
        needs = [awaited, *(need for need, _ in rolled)]
        done = max(need.nth for need in needs if need.purpose == "check")
        return result._replace(exchanges=result.exchanges[:done])

    def _roller(self, rolled: list[tuple[Need, list[int]]]) -> Roller:
        """It notes each roll in `rolled`."""
        faces: list[int] = []

        def roll(side: int, purpose: str, sides: int) -> int:
            if not faces:
                nth = sum((need.side, need.purpose) == (side, purpose) for need, _ in rolled)
                need = Need("dice", side, purpose, self._dice(side, purpose), nth)
                rolled.append((need, self._faces(need)))
                faces.extend(rolled[-1][1])
            return faces.pop(0)

        return roll

    def _dice(self, side: int, purpose: str) -> tuple[int, ...]:
        sheet = self.duel.sheets[side]
        if purpose in ("check", "flurry"):
            return (D20,) if purpose == "check" else (D6,) * sheet.dice
        groups = getattr(sheet, purpose).groups
        return tuple(sides for count, sides in groups for _ in range(abs(count)))

    def _faces(self, need: Need) -> list[int]:
        if need.side in self._typed:
            if (need.side, need.purpose, need.nth) not in self._given:
                raise _WaitingError(need)
            return self._given[need.side, need.purpose, need.nth]
        key = {"round": self.round, "side": SIDES[need.side], "purpose": need.purpose, "nth": need.nth}
        if tuple(key.values()) not in self._rolls:
            self._draw({"kind": "roll", **key, "faces": self.drawn_faces(need)})
        return _read_faces(need, self._rolls[tuple(key.values())])

    def _do(self, deed: Event) -> None:
        kind, side = deed["kind"], read_side(deed["side"])
        if kind in ("adjust", "yield", "spare"):
            self._rule(kind, side, deed)
            return
        need = next((need for need in self.needs if (need.kind, need.side) == (kind, side)), None)
        if need is None:
            over = (
                "the duel is over" if self.score is not None else f"the duel is not waiting for that {kind}"
            )
            raise ConflictError(f"{over}, so nothing was done.")
        if kind == "dice":
            self._given[side, need.purpose, need.nth] = _read_faces(need, deed["faces"])
        elif kind == "guess":
            self.guess = fields.whole(0, len(self.duel.guesses) - 1)(deed["move"])
        else:
            self.chosen[side] = choice = fields.whole(0, len(self.duel.choices) - 1)(deed["choice"])
            if choice in self.position.spent[side]:
                raise InputError(f"{self.duel.choices[choice].title()} is spent. Play another card.")

    def _rule(self, kind: str, side: int, deed: Event) -> None:
        duel, before = self.duel, self.position
        is_mercy = kind == "spare" and self.may_spare and self.score == side
        if self.score is not None and not is_mercy:
            raise InputError("the duel is over. Only its loser can be spared; undo to change anything else.")
        if self.so_far:
            raise InputError(f"this {ROUNDS[duel.variant]} is half rolled. Finish its dice first, or undo.")
        if kind == "adjust":
            if duel.unit == "bouts":
                raise InputError("hit points end nothing with end=bouts. Undo, or have a side yield.")
            with located(f"{duel.names[side]}'s {duel.unit}"):
                hp = fields.whole(0, duel.start.hp[side])(deed["hp"])
            self.position = before._replace(**{f"hp_{SIDES[side]}": hp})
        self.score = duel.score(self.position) if kind == "adjust" else float(side)
        self.story.append(Ruling(kind, side, before, self.position))
