"""A duel's log, sorted into the actions that still stand and the computer's draws, which always do."""

from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.match import Plan
from .event_values import read_choice, read_guess
from .events import ACTIONS, Event


class DrawnPlan(NamedTuple):
    """A plan of the NPC's, and when it was drawn.

    Attributes:
        plan: What was drawn.
        place: The place of its event in the log.
        follows: The place of the latest action that stood at the time, or None if none did.
    """

    plan: Plan
    place: int
    follows: int | None


class EventLog:
    """The events of one duel. It plays nothing, so it does not know whether an action is legal.

    Attributes:
        events: All of them, in order.
        standing: The places in `events` of the actions that no undo has taken back.
        just_undone: The action that an undo has taken back, until there is another action.
        retractions: How many undos and corrections there have been.
        rolls: The faces that have been drawn, by round, side, purpose and `Roll.nth`.
        plans: The plans that have been drawn, by round.

    Raises:
        InputError: An event is malformed.
    """

    def __init__(self, duel: Duel, events: Iterable[Event]) -> None:
        self._duel = duel
        self.events: list[Event] = []
        self.standing: list[int] = []
        self.just_undone: Event | None = None
        self.retractions = 0
        self.rolls: dict[tuple[object, ...], tuple[list[int], ...]] = {}
        self.plans: dict[int, tuple[DrawnPlan, ...]] = {}
        for event in events:
            self.add(event)

    def copy(self) -> "EventLog":
        """A copy that can be added to without changing this one."""
        other = copy(self)
        other.events, other.standing = list(self.events), list(self.standing)
        other.rolls, other.plans = dict(self.rolls), dict(self.plans)
        return other

    def add(self, event: Event) -> None:
        """Put an event at the end, and sort it among the actions or the draws."""
        kind = event["kind"]
        if kind == "undo":
            if not self.standing:
                raise InputError("an undo has nothing to take back.")
            self.just_undone = self.events[self.standing.pop()]
        elif kind == "show":
            # It changes nothing in the duel, so it is only checked.
            fields.truth(event["on"])
        elif kind == "reveal":
            fields.whole(0, 10**6)(event["habit"])
        elif kind == "roll":
            key = event["round"], event["side"], event["purpose"], event["nth"]
            self.rolls[key] = (*self.rolls.get(key, ()), event["faces"])
        elif kind == "plan":
            follows = self.standing[-1] if self.standing else None
            drawn = DrawnPlan(self._read_plan(event), len(self.events), follows)
            self.plans[event["round"]] = (*self.plans.get(event["round"], ()), drawn)
        else:
            fields.one_of(*ACTIONS)(kind)
            self.standing.append(len(self.events))
            self.just_undone = None
        self.retractions += kind in ("undo", "correct")
        self.events.append(event)

    def _read_plan(self, event: Event) -> Plan:
        duel = self._duel
        guess = None if event["guess"] is None else read_guess(duel, event["guess"])
        return Plan(guess, read_choice(duel, event["yes"]), read_choice(duel, event["no"]))
