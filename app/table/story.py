"""A duel as text that either side may see: each roll with its arithmetic, and the narration."""

from typing import NamedTuple

from ...rules.duel import Duel
from ...rules.duelist import Duelist, Round
from ...rules.flurry import Bout, Flurry
from ...rules.position import SIDES, Position
from ..arithmetic import bout_lines, ending, round_lines, throw_lines
from ..words import ROUNDS, standing, titled
from .game import Game, Played, Ruling
from .narration import Narrator
from .service import Sitting


class Passage(NamedTuple):
    """One round, or one ruling."""

    title: str
    before: list[str]
    """What was known before the choices were shown: Flurry's dice, or the guess."""
    rolls: list[str]
    narration: list[str]
    """The first line tells the round; any other is a tell."""


def passages(sitting: Sitting) -> list[Passage]:
    duel, narrator = sitting.duel, Narrator(sitting.duel, sitting.style, sitting.seed)
    return [
        _round(duel, entry, narrator)
        if isinstance(entry, Played)
        else Passage(_ruling(duel, entry), [], [], [])
        for entry in sitting.game.story
    ]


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
        return f"The game master sets {name} to {now} {duel.unit}, from {was}."
    return f"{name} yields." if ruling.kind == "yield" else f"{name} is spared."
