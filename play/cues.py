"""Cues, which the player sees before choosing, and the tells that say what they mean.

A cue follows from the position and the last round alone, and never from the choice that the noble has drawn.
So it tells the player nothing that a best reply does not know, and every floor stays exact.

The noble's choice outlasts a ruling or an undo, so its cues are those of the occasion on which it was drawn.
"""

from typing import NamedTuple

from ..agents.nobles.habits import Habits
from ..rules.duel import Duel
from ..rules.errors import InputError, shown
from ..rules.match import Reveal, reveal_of
from ..rules.position import B
from ..sheets.persona import short_names
from ..sheets.style_files import Habit
from .entries import Played
from .events import Event
from .service import Sitting


class Tell(NamedTuple):
    """One of the noble's tells, as the game master sees it.

    Attributes:
        habit: Its habit's place in the style, from 0, by which a `reveal` event names it.
        cue: What the player sees when the habit applies. It is empty if the style gives none.
        meaning: The tell itself.
        applies: Whether the habit applies to the choice that is being made.
        revealed: Whether the game master has told the player.
    """

    habit: int
    cue: str
    meaning: str
    applies: bool
    revealed: bool

    @property
    def explained(self) -> str:
        """The tell as the player is told it."""
        return with_its_cue(self.meaning, self.cue)


def with_its_cue(tell: str, cue: str) -> str:
    """A tell that names its cue, if it has one, since another may be showing by the time it is told."""
    return f"{tell} The sign: {cue}" if cue else tell


def tells_of(sitting: Sitting) -> list[Tell]:
    """The noble's tells that can arise in this duel, in the style's order. They are the game master's."""
    if (habits := _habits(sitting)) is None:
        return []
    name, stirred = _name(sitting), _stirred_now(sitting)
    possible, revealed = habits.tells, _revealed(sitting)
    return [
        Tell(number, habit.cued(name), habit.told(name), habit in stirred, number in revealed)
        for number, habit in enumerate(habits.style.habits)
        if habit in possible
    ]


def revealed_tells(sitting: Sitting) -> list[str]:
    """The tells that the game master has revealed, which the player may see."""
    if not _revealed(sitting):
        return []
    return [tell.explained for tell in tells_of(sitting) if tell.revealed]


def _revealed(sitting: Sitting) -> set[int]:
    return {event["habit"] for event in sitting.playthrough.events if event["kind"] == "reveal"}


def reveal_event(sitting: Sitting, habit: int) -> Event:
    """The event that reveals a habit's tell. Raises InputError if it has none in this duel."""
    if habit not in [tell.habit for tell in tells_of(sitting)]:
        raise InputError("there is no such tell in this duel.")
    return {"kind": "reveal", "habit": habit}


def read_reveal(sitting: Sitting, text: str) -> Event:
    """The event for the order `reveal`.

    Args:
        sitting: The duel as it stands.
        text: What follows the word: a place among `tells_of`, from 1, or nothing for the tell that applies.

    Raises:
        InputError: It names no tell.
    """
    tells = tells_of(sitting)
    if not tells:
        raise InputError("this opponent has no tells.")
    if text:
        named = [tell for place, tell in enumerate(tells, 1) if text == str(place)]
        problem = f"{shown(text)} is not the number of a tell"
    else:
        named = sorted((tell for tell in tells if tell.applies), key=lambda tell: tell.revealed)
        problem = "no tell applies just now"
    if not named:
        raise InputError(f"{problem}. Type tells for the list, and then a number, as in: reveal 1")
    return reveal_event(sitting, named[0].habit)


def cues_now(sitting: Sitting) -> tuple[str, ...]:
    """What the noble is seen to do before the choice in the round that is being played."""
    return _cues(sitting, _stirred_now(sitting))


def cues_before(sitting: Sitting, played: Played) -> tuple[str, ...]:
    """What the noble was seen to do before the choice in a finished round of this duel."""
    return _cues(sitting, _stirred(sitting, played.number))


def _cues(sitting: Sitting, habits: list[Habit]) -> tuple[str, ...]:
    name = _name(sitting)
    # Several habits may share a cue.
    return tuple(dict.fromkeys(habit.cued(name) for habit in habits if habit.cue))


def _name(sitting: Sitting) -> str:
    return short_names(sitting.duel.sheets, sitting.duel.names)[B]


def _stirred_now(sitting: Sitting) -> list[Habit]:
    playthrough = sitting.playthrough
    # Until any dice that open the round are rolled, it is not known who is ahead.
    if playthrough.score is not None or playthrough.plan is None:
        return []
    return _stirred(sitting, playthrough.round)


def _stirred(sitting: Sitting, number: int) -> list[Habit]:
    """The noble's habits that bore on its choice for the round of this number."""
    if (habits := _habits(sitting)) is None:
        return []
    duel, playthrough = sitting.duel, sitting.playthrough
    occasion = playthrough.occasion_of_plan(number)
    then = _seen(duel, occasion.last)
    # A style remembers only the last round, so it does not matter what it remembered before.
    memory = int(habits.next_memory[(0, *map(int, then))]) if then else 0
    stirred = [habits.style.habits[place] for place in habits.stirred(occasion.position, memory)]
    last = playthrough.rounds[number - 2] if number > 1 else None
    if last is occasion.last:
        return stirred
    now = _seen(duel, last)
    # A habit that answers a move which has since been undone would point the player to the wrong choice.
    return [habit for habit in stirred if habits.calls_for(habit, then) == habits.calls_for(habit, now)]


def _seen(duel: Duel, played: Played | None) -> Reveal | None:
    return reveal_of(duel, played.round, B) if played else None


def _habits(sitting: Sitting) -> Habits | None:
    return sitting.npc.habits if sitting.npc else None
