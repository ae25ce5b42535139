"""The NPC's draw for one position, as text and as JSON."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from ....agents.player import Player
from ....agents.seat import Seat
from ....play.typed import read_choice, read_one
from ....rules import fields
from ....rules.duel import Duel
from ....rules.errors import InputError, located
from ....rules.match import Plan, Reveal
from ....rules.position import NOBODY, A, B, Position
from ....rules.text import mix_text, percent, titled
from ....solver.stage_game import StageGame
from .mixes import by_name, chances_to_draw
from .positions import situation


class Advice(NamedTuple):
    """What the NPC does in one position.

    Attributes:
        npc: The agent that plays B.
        position: Where both sides choose.
        plan: What the NPC drew.
        mix: What that was drawn from. A guesser's is of the moves to name.
        guess: The number of the move that the player named, if the player has guessed.
        value: A's score from here under perfect play.
        lacks_last: Whether the NPC's habits depend on a last round that was not given.
    """

    npc: Player
    position: Position
    plan: Plan
    mix: dict[str, float]
    guess: int | None
    value: float
    lacks_last: bool

    @property
    def answer(self) -> bool | None:
        """Whether the player's guess is right, or None if there is none."""
        return None if self.guess is None else self.npc.duel.answer(self.guess, self.plan.yes)


def read_guess(duel: Duel, guess: str | None, position: Position) -> int | None:
    """The number of the move that `--guess` names, or None without the flag.

    Raises:
        InputError: The player does not hold the guess, or there is no such move.
    """
    if guess is None:
        return None
    with located("--guess"):
        if all(duel.guesser(stage) == NOBODY for stage in duel.stages):
            raise InputError("nobody guesses in this duel. Leave it out.")
        if duel.guesser(position) != A:
            raise InputError("it is the player's. Add --guesser a; the NPC draws its own.")
        return read_one(guess, duel.guesses)


def read_last(duel: Duel, last: str | None) -> Reveal | None:
    """The round that `--last` gives, as the NPC saw it, or None without the flag.

    Raises:
        InputError: It is not two choices and who was hurt.
    """
    if last is None:
        return None
    with located("--last"):
        parts = fields.items(last)
        if len(parts) != 3:
            one, other = duel.choices[0], duel.choices[-1]
            raise InputError(f"give A's choice, B's, and who was hurt, as in {one},{other},a")
        choice_a, choice_b = (read_choice(part, duel) for part in parts[:2])
        hurt = fields.one_of("a", "b", "both", "none")(parts[2])
    return Reveal(mine=choice_b, theirs=choice_a, dealt=hurt in ("a", "both"), taken=hurt in ("b", "both"))


def draw_advice(
    npc: Player, stage: StageGame, last: Reveal | None, guess: int | None, seed: int | None
) -> Advice:
    """Draw the NPC's plan.

    Args:
        npc: The agent that plays B.
        stage: The stage game of the position.
        last: The last round, for the NPC's habits.
        guess: The number of the move that the player names.
        seed: Makes the draw repeatable.
    """
    duel, position = npc.duel, stage.position
    seat = Seat(npc, Random(None if seed is None else f"advice {seed}"))
    if last:
        seat.memory = npc.remember(seat.memory, last)
    plan = seat.commit(position)
    mix = by_name(*chances_to_draw(npc, seat.view(position)))
    lacks_last = last is None and npc.memories > 1 and duel.undrawn(position) != duel.start
    return Advice(npc, position, plan, mix, guess, stage.value, lacks_last)


def advice_json(advice: Advice) -> dict[str, Any]:
    """What `touche advise --json` prints."""
    duel, plan = advice.npc.duel, advice.plan
    result: dict[str, Any] = {"npc": advice.npc.name, "value": advice.value, "mix": advice.mix}
    if plan.guess is None:
        return result | {"choice": duel.choices[plan.yes], "answer": advice.answer}
    return result | {
        "guess": duel.guesses[plan.guess],
        "yes": duel.choices[plan.yes],
        "no": duel.choices[plan.no],
    }


def advice_lines(advice: Advice) -> Iterator[str]:
    """What `touche advise` prints, line by line."""
    duel = advice.npc.duel
    yield duel.words.heading()
    yield situation(duel, advice.position)
    yield ""
    yield from _plan_lines(advice)
    yield ""
    drawn = "Drawn" if advice.plan.guess is None else "The guess was drawn"
    yield f"{drawn} by {advice.npc.name} from {mix_text(advice.mix, 4)}."
    yield f"With perfect play from here, {duel.names[A]} scores {percent(advice.value, 0)}."
    if advice.lacks_last:
        yield f"Its habits depend on the last {duel.words.round}, which --last gives."


def _plan_lines(advice: Advice) -> Iterator[str]:
    duel, plan, words = advice.npc.duel, advice.plan, advice.npc.duel.words
    player, npc = duel.names[A], duel.names[B]
    yes, no = (titled(duel.choices[choice]) for choice in (plan.yes, plan.no))
    if plan.guess is not None:
        named = titled(duel.guesses[plan.guess])
        yield f"Once {player} has written, {npc} asks: is your {words.opening} {named}?"
        yield f"If yes, {npc} {words.plays} {yes}. If no, {no}."
        return
    yield f"{npc} {words.plays} {yes}."
    if advice.guess is not None:
        yield f"Is it {titled(duel.guesses[advice.guess])}? {'Yes' if advice.answer else 'No'}."
    elif duel.guesser(advice.position) == A:
        opening = titled(duel.openings[duel.opening_of(plan.yes)])
        yield f"When {player} guesses, say yes to {opening} and no to any other move."
