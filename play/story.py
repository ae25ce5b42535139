"""A duel as text that either side may see: each roll with its arithmetic, and the narration."""

from typing import NamedTuple

from ..rules.duel import Duel
from ..rules.position import Position
from ..rules.text import titled
from .cues import cues_before
from .narration import Narrator
from .playthrough import Played, Playthrough, Ruling
from .results import bonus_words
from .service import Sitting


class Passage(NamedTuple):
    """The text of one round, or of one ruling, which has no dice or choices.

    Attributes:
        title: The round's number, and how the duel stood.
        before: What was known before the choices were shown, such as dice or the guess.
        rolls: The choices, and each roll with its arithmetic.
        narration: A paragraph that tells it, if there is anything to tell.
        cues: What the noble was seen to do before the choices.
    """

    title: str
    before: list[str]
    rolls: list[str]
    narration: list[str]
    cues: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        """All of its lines, in order."""
        return [self.title, *self.cues, *self.before, *self.rolls, *self.narration]


class Chronicle:
    """Keeps the passages of one duel as it goes on, so that each round is told once and not at every look."""

    def __init__(self) -> None:
        self._narrator: Narrator | None = None
        self._entries: list[Played | Ruling] = []
        self._told: list[Passage] = []

    def passages(self, sitting: Sitting) -> list[Passage]:
        """A passage for each finished round and each ruling. After an undo, all are told afresh."""
        duel, story = sitting.duel, sitting.playthrough.story
        if self._narrator is None or story[: len(self._entries)] != self._entries:
            self._narrator = Narrator.of(duel, sitting.setup)
            self._entries, self._told = [], []
        for entry in story[len(self._entries) :]:
            if isinstance(entry, Played):
                passage = _round(duel, entry, self._narrator)
                self._told.append(passage._replace(cues=cues_before(sitting, entry)))
            else:
                self._told.append(Passage(_ruling(duel, entry), [], [], self._narrator.tell(entry)))
            self._entries.append(entry)
        return list(self._told)


def passages(sitting: Sitting) -> list[Passage]:
    """A passage for each finished round and each ruling of a duel."""
    return Chronicle().passages(sitting)


def opening(sitting: Sitting) -> list[str]:
    """The paragraphs of the challenge, with any stakes and a rival's record."""
    return Narrator.of(sitting.duel, sitting.setup).opening


def present(playthrough: Playthrough) -> Passage:
    """The round that is being played, as far as both sides know it. Its passage will begin the same way."""
    duel, so_far = playthrough.duel, playthrough.so_far
    before = list(duel.words.before_choices(so_far)) if so_far else []
    if playthrough.guess is not None and playthrough.answer is not None:
        before.append(_guess_line(duel, playthrough.position, playthrough.guess, playthrough.answer))
    rolls = list(duel.words.after_choices(so_far)) if so_far and so_far.choices else []
    return Passage(_round_title(duel, playthrough.round, playthrough.position), before, rolls, [])


def _round_title(duel: Duel, number: int, position: Position) -> str:
    return f"{duel.words.round.title()} {number}: {duel.words.standing(position)}."


def _guess_line(duel: Duel, position: Position, guess: int, answer: bool) -> str:
    asker, move = duel.names[duel.guesser(position)], titled(duel.guesses[guess])
    return f"{asker} asks: is your {duel.words.opening} {move}? {'Yes' if answer else 'No'}."


def closing(playthrough: Playthrough) -> list[str]:
    """The last lines of a duel that is over: how both sides stand, and who has won."""
    duel, last = playthrough.duel, playthrough.story[-1]
    tally = duel.words.tally(playthrough.position)
    if isinstance(last, Ruling) and last.kind != "adjust":
        ending = duel.words.victory(playthrough.position, 1 - last.side)
    else:
        ending = duel.words.ending(playthrough.position)
    return [f"{tally}.", ending] if tally else [ending]


def _round(duel: Duel, played: Played, narrator: Narrator) -> Passage:
    position = played.round.position
    before = list(duel.words.before_choices(played.round))
    if played.guess is not None:
        answer = duel.answer(played.guess, played.round.choices[1 - duel.guesser(position)])
        before.append(_guess_line(duel, position, played.guess, answer))
    rolls = list(duel.words.after_choices(played.round))
    return Passage(_round_title(duel, played.number, position), before, rolls, narrator.tell(played))


def _ruling(duel: Duel, ruling: Ruling) -> str:
    name = duel.names[ruling.side]
    if ruling.kind == "bonus":
        return f"The game master gives {name} {bonus_words(duel, ruling.amount)}."
    if ruling.kind == "adjust":
        was, now = (duel.meter.read(position)[ruling.side] for position in (ruling.before, ruling.after))
        return f"The game master sets {name} to {duel.meter.amount(now)}, from {was}."
    return f"{name} yields." if ruling.kind == "yield" else f"{name} is spared."
