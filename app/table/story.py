"""A duel as text that either side may see: each roll with its arithmetic, and the narration."""

from itertools import islice
from typing import NamedTuple

from ...rules.duel import Duel
from ...rules.duelist import Duelist, Round
from ...rules.flurry import Bout, Flurry
from ...rules.position import SIDES, Position
from ..arithmetic import bout_lines, ending, round_lines, throw_lines
from ..words import ROUNDS, counted, standing, titled
from .game import Game, Played, Ruling
from .narration import Narrator
from .npc import shows_tells
from .service import Sitting


class Passage(NamedTuple):
    """One round, or one ruling."""

    title: str
    before: list[str]
    """What was known before the choices were shown: Flurry's dice, or the guess."""
    rolls: list[str]
    narration: list[str]
    """The first line tells the round; any other is a tell."""

    @property
    def lines(self) -> list[str]:
        return [self.title, *self.before, *self.rolls, *self.narration]


class Chronicle:
    """One duel's passages as it goes on. Each is told once, unless an undo takes one back."""

    def __init__(self) -> None:
        self._narrator: Narrator | None = None
        self._entries: list[Played | Ruling] = []
        self._told: list[Passage] = []

    def passages(self, sitting: Sitting) -> list[Passage]:
        duel, story = sitting.duel, sitting.game.story
        if self._narrator is None or story[: len(self._entries)] != self._entries:
            tells = shows_tells(sitting.setup["npc"])
            self._narrator = Narrator(duel, sitting.style, sitting.seed, tells=tells)
            self._entries, self._told = [], []
        for entry in story[len(self._entries) :]:
            self._told.append(
                _round(duel, entry, self._narrator)
                if isinstance(entry, Played)
                else Passage(_ruling(duel, entry), [], [], [])
            )
            self._entries.append(entry)
        return list(self._told)


def passages(sitting: Sitting) -> list[Passage]:
    return Chronicle().passages(sitting)


def present(game: Game) -> Passage:
    """The round that is being played, as far as both sides know it. Its passage will begin the same way."""
    duel, before, rolls = game.duel, [], []
    if isinstance(duel, Flurry):
        before += throw_lines(duel, game.throw) if game.throw else ()
        rolls += islice(bout_lines(duel, game.so_far), 1) if isinstance(game.so_far, Bout) else ()
    else:
        if game.guess is not None and game.answer is not None:
            before.append(guess_line(duel, game.position, game.guess, game.answer))
        rolls += round_lines(duel, game.so_far) if isinstance(game.so_far, Round) else ()
    return Passage(round_title(duel, game.round, game.position), before, rolls, [])


def round_title(duel: Duel, number: int, position: Position) -> str:
    return f"{ROUNDS[duel.variant].title()} {number}: {standing(duel, position)}."


def guess_line(duel: Duel, position: Position, guess: int, answer: bool) -> str:
    asker = duel.names[SIDES.index(position.guesser)]
    return f"{asker} asks: is your first move {titled(duel.guesses[guess])}? {'Yes' if answer else 'No'}."


def closing(game: Game) -> list[str]:
    """Of a duel that is over."""
    duel, last = game.duel, game.story[-1]
    stands = f"{standing(duel, game.position._replace(guesser='none', spent_a=(), spent_b=()))}."
    if isinstance(last, Ruling) and last.kind != "adjust":
        return [stands, f"{duel.names[1 - last.side]} wins the duel."]
    return [stands, ending(duel, game.position)]


def _round(duel: Duelist | Flurry, played: Played, narrator: Narrator) -> Passage:
    title, result = round_title(duel, played.number, played.position), played.result
    if isinstance(duel, Flurry):
        assert isinstance(result, Bout)
        return Passage(
            title, [*throw_lines(duel, result.throw)], [*bout_lines(duel, result)], narrator.tell(played)
        )
    assert isinstance(result, Round)
    asked = []
    if played.guess is not None:
        scripter = 1 - SIDES.index(played.position.guesser)
        asked.append(
            guess_line(
                duel, played.position, played.guess, duel.answer(played.guess, played.choices[scripter])
            )
        )
    return Passage(title, asked, [*round_lines(duel, result)], narrator.tell(played))


def _ruling(duel: Duel, ruling: Ruling) -> str:
    name = duel.names[ruling.side]
    if ruling.kind == "adjust":
        was, now = ruling.before.hp[ruling.side], ruling.after.hp[ruling.side]
        amount = f"{now} hp" if duel.unit == "hp" else counted(now, "touch")
        return f"The game master sets {name} to {amount}, from {was}."
    return f"{name} yields." if ruling.kind == "yield" else f"{name} is spared."
