"""Plain sentences about a solved duel. Each is worked out for the pair at hand."""

from collections.abc import Iterator

import numpy as np

from ..rules.duelist import Duelist
from ..rules.flurry import Flurry
from ..rules.position import SIDES, A, B
from ..sheets.rules_files import load_rules
from ..solver.solution import Solution
from .words import ROUNDS, percent, points, titled

PROMISED_GAP = 1e-7
_NONE = 1e-9


def remarks(solution: Solution) -> list[str]:
    duel = solution.duel
    sentences = [*_proof(solution), *_balance(solution)]
    if isinstance(duel, Duelist):
        harmless = list(_harmless(duel))
        sentences += harmless
        if _NONE < solution.value < 1 - _NONE and len(harmless) < 2:
            sentences += [_mind_game(solution, duel), *_guess(solution, duel)]
    elif isinstance(duel, Flurry):
        sentences += _cards(solution, duel)
    return sentences


def _proof(solution: Solution) -> Iterator[str]:
    if solution.gap >= PROMISED_GAP:
        yield (
            f"This answer is less exact than usual: the value may be off by up to {solution.gap:.1e}. That "
            "happens where a duelist can stall and wait for a mistake."
        )


def _balance(solution: Solution) -> Iterator[str]:
    value, names = solution.value, solution.duel.names
    favourite, score = (names[A], value) if value > 0.5 else (names[B], 1 - value)
    if solution.endless > _NONE:
        yield (
            f"With perfect play this duel goes on for ever {percent(solution.endless)} of the time, which "
            "counts as a draw."
        )
    if score < 0.505:
        yield "It is an even match."
    elif score > 1 - _NONE:
        yield f"Playing well, {favourite} is as good as certain to win, whatever the other does."
    else:
        degree = "slight" if score < 0.6 else "clear" if score < 0.85 else "heavy"
        yield f"{favourite} is the {degree} favourite."


def _harmless(duel: Duelist) -> Iterator[str]:
    if not any(move.offensive for move in duel.rules.moves):
        yield "No move is offensive, so nobody can be hit."
        yield 'Give at least one move stance = "offensive".'
        return
    for side in (A, B):
        if not duel.check_odds[side, :, :, :, 1].any():
            mend = "" if duel.rules.naturals else " With --rule naturals=true a natural 20 would hit."
            target = f"{duel.names[1 - side]} (AC {duel.sheets[1 - side].ac})"
            yield f"{duel.names[side]} can never hit {target}.{mend}"


def _preset_hint(duel: Duelist | Flurry) -> str:
    """Only where the preset would change something."""
    preset, defaults = vars(load_rules(duel.variant, "mind-game")), vars(type(duel.rules)())
    in_force = all(
        getattr(duel.rules, key) == value for key, value in preset.items() if value != defaults[key]
    )
    return "" if in_force else " Try --rules mind-game."


def _mind_game(solution: Solution, duel: Duelist) -> str:
    usage = solution.usage
    if usage.mixed > _NONE:
        share = "every round" if usage.mixed > 1 - _NONE else f"{percent(usage.mixed, 0)} of rounds"
        if usage.mixed > 0.5:
            return f"This is a real mind game: in {share} no single script is safe, so perfect players mix."
        return (
            f"There is little mind game here: only in {share} must perfect players mix.{_preset_hint(duel)}"
        )
    if usage.choices.max(axis=1).min() < 1 - _NONE:
        return f"There is no mind game here: a best script is safe even when it is known.{_preset_hint(duel)}"
    a, b = (titled(duel.choices[choice]) for choice in usage.choices.argmax(axis=1))
    return (
        f"There is no mind game here: always {a} for {duel.names[A]} and {b} for {duel.names[B]}."
        + _preset_hint(duel)
    )


def _guess(solution: Solution, duel: Duelist) -> Iterator[str]:
    if duel.rules.guess == "off":
        return
    plain, *held = (solution.at(solution.position.hp, guesser=side).value for side in ("none", *SIDES))
    worth = held[A] - plain, plain - held[B]
    earned = sum(solution.usage.guesses) - (solution.position.guesser != "none")
    if max(np.abs(worth)) < _NONE:
        now = "Holding the guess is worth nothing here"
    else:
        a, b = (f"{points(worth[side])} to {duel.names[side]}" for side in (A, B))
        now = f"Holding the guess is worth, in points of score, {a} and {b}"
    if earned < _NONE:
        yield f"{now}; perfect players never earn it."
    elif solution.endless > _NONE or earned > 100:
        yield f"{now}; perfect players do earn it."
    else:
        times = f"{earned:.2g}" if earned < 10 else round(earned)
        yield f"{now}; perfect players earn it {times} times a duel, on average."


def _cards(solution: Solution, duel: Flurry) -> Iterator[str]:
    cards = [(a, b) for a in range(len(duel.choices)) for b in range(len(duel.choices))]
    if duel.rules.end == "bouts" or duel.rules.damage != "margin":
        settled = [lead for lead in solution.leads if len({duel.decide(lead, c).winner for c in cards}) == 1]
        share = sum(solution.leads[lead] for lead in settled)
        yield f"In {percent(share, 0)} of {ROUNDS[duel.variant]}s the dice have settled it before the cards."
    losses = solution.even_play_losses
    if max(losses) < _NONE:
        yield (
            "Playing the cards evenly at random is perfect here, so only a habit can be punished."
            + _preset_hint(duel)
        )
    else:
        a, b = (f"{points(losses[side])} for {duel.names[side]}" for side in (A, B))
        yield f"The cards matter: playing evenly at random gives away, in points of score, {a} and {b}."
