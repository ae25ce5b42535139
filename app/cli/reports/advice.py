"""The NPC's draw for one position, as text and as JSON."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ....agents.player import Player
from ....agents.seat import Seat
from ....games.duelist import Duelist
from ....play.typed import read_choice, read_one
from ....rules import fields
from ....rules.duel import Duel
from ....rules.errors import InputError, located
from ....rules.match import Plan, Reveal
from ....rules.position import A, B, Position
from ....rules.text import mix_text, percent, signed, titled
from ....solver.solution import Solution


class Advice(NamedTuple):
    npc: Player
    position: Position
    plan: Plan
    mix: dict[str, float]
    """That it was drawn from; for a guesser, of the moves to name."""
    answer: tuple[str, bool] | None
    """The player's guess, and whether it is right."""
    value: float
    lacks_last: bool


def require_lead(duel: Duel, lead: int | None) -> None:
    if lead is None and not duel.guesses:
        raise InputError("--lead: the card depends on the dice. Roll the flurry, and give A's hits less B's.")


def read_guess(duel: Duel, guess: str | None, guesser: str) -> int | None:
    if guess is not None and not (isinstance(duel, Duelist) and duel.rules.guess != "off"):
        raise InputError("--guess: nobody guesses in this duel. Leave it out.")
    if guess is not None and guesser != "a":
        raise InputError("--guess: it is the player's. Add --guesser a; the NPC draws its own.")
    with located("--guess"):
        return None if guess is None else read_one(guess, duel.guesses)


def read_last(duel: Duel, last: str | None) -> Reveal | None:
    """As the NPC saw it."""
    if last is None:
        return None
    with located("--last"):
        parts = fields.items(last)
        if len(parts) != 3:
            one, other = duel.choices[:2]
            raise InputError(f"give A's choice, B's, and who was hurt, as in {one},{other},a")
        a, b = (read_choice(part, duel) for part in parts[:2])
        hurt = fields.one_of("a", "b", "both", "none")(parts[2])
    return Reveal(b, a, hurt in ("a", "both"), hurt in ("b", "both"))


def draw_advice(
    npc: Player, solution: Solution, lead: int, last: Reveal | None, guess: int | None, seed: int | None
) -> Advice:
    duel, position = npc.duel, solution.stage(lead).position
    seat = Seat(npc, Random(None if seed is None else f"advice {seed}"))
    seat.memory = npc.remember(0, last) if last else 0
    plan, view = seat.commit(position), seat.view(position)
    names = duel.guesses if view.naming else duel.choices
    chances = npc.mix(view).reshape(len(names), -1).sum(axis=1)
    mix = {names[n]: float(chances[n]) for n in np.argsort(-chances, kind="stable") if chances[n] > 0}
    answer = (
        (duel.guesses[guess], duel.answer(guess, plan.yes))
        if guess is not None and isinstance(duel, Duelist)
        else None
    )
    lacks_last = last is None and npc.memories > 1 and duel.undrawn(position) != duel.start
    return Advice(npc, position, plan, mix, answer, solution.stage(lead).value, lacks_last)


def advice_json(advice: Advice) -> dict[str, Any]:
    duel, plan = advice.npc.duel, advice.plan
    result: dict[str, Any] = {"npc": advice.npc.name, "value": advice.value, "mix": advice.mix}
    if plan.guess is None:
        return result | {"choice": duel.choices[plan.yes], "answer": advice.answer and advice.answer[1]}
    return result | {
        "guess": duel.guesses[plan.guess],
        "yes": duel.choices[plan.yes],
        "no": duel.choices[plan.no],
    }


def advice_lines(advice: Advice) -> Iterator[str]:
    duel, plan, position = advice.npc.duel, advice.plan, advice.position
    player, npc = duel.names[A], duel.names[B]
    yes, no = (titled(duel.choices[choice]) for choice in (plan.yes, plan.no))
    yield duel.words.heading()
    yield duel.words.standing(position) + f"; {player}'s lead is {signed(position.lead)}" * (not duel.guesses)
    yield ""
    if plan.guess is None:
        yield f"{npc} {'writes' if duel.guesses else 'plays'} {yes}."
    else:
        yield f"Once {player} has written, {npc} asks: is your first move {titled(duel.guesses[plan.guess])}?"
        yield f"If yes, {npc} writes {yes}. If no, {no}."
    if advice.answer:
        yield f"Is it {titled(advice.answer[0])}? {'Yes' if advice.answer[1] else 'No'}."
    elif position.guesser == "a":
        yield f"When {player} guesses, say yes to {yes.partition('/')[0]} and no to any other move."
    yield ""
    drawn = "Drawn" if plan.guess is None else "The guess was drawn"
    yield f"{drawn} by {advice.npc.name} from {mix_text(advice.mix, 4)}."
    yield f"With perfect play from here, {player} scores {percent(advice.value, 0)}."
    if advice.lacks_last:
        yield "Its habits depend on the last round, which --last gives."
