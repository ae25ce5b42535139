"""Plain sentences about a solved duel, chosen by what the solution shows and what its game declares."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..play.possibilities import can_be_won
from ..rules.duel import Duel
from ..rules.position import DRAW, NOBODY, A, B, Position
from ..rules.text import percent, plural, points, titled
from ..sheets.rules_files import load_rules
from ..solver.solution import Solution, solve

# From this gap up, the user is told that the answer is less exact than usual.
PROMISED_GAP = 1e-7
# A chance or a score below this is only rounding.
_ROUNDING = 1e-9
# The preset that is recommended where the choices hardly matter.
_PRESET = "mind-game"
# A duel of up to this many states is solved with the preset too, to check that the preset would help.
_QUICK_STATES = 20_000
# A duel that lasts this many rounds on average is taken to be stalled.
_STALLING_ROUNDS = 1000
# A duel in which a smaller share of rounds needs a mix has next to no mind game.
_SELDOM_MIXED = 0.05


class Notice(NamedTuple):
    """What to say before a duel that has no mind game.

    Attributes:
        text: A sentence that says so.
        preset: The name of a preset that would help, if the game has one.
        changes: Those of that preset's rules that the duel lacks, as `--rule` takes them.
    """

    text: str
    preset: str | None
    changes: dict[str, str]


def remarks(solution: Solution) -> list[str]:
    """Sentences on who is the favourite, how much the choices matter, and what any guess is worth.

    Args:
        solution: A solved duel, at the position that the sentences are to be about.

    Returns:
        Whole sentences, in the order in which to show them.
    """
    duel = solution.duel
    sentences = [
        *_proof(solution),
        *_balance(solution),
        *duel.words.warnings(),
        *duel.words.remarks_on_dice(solution.leads),
    ]
    if _is_like_rock_paper_scissors(duel):
        sentences.append(_even_play(solution))
    elif _is_in_doubt(solution):
        guesser_stalls = _guesser_stalls(solution)
        sentences.append(_mind_game(solution, guesser_stalls))
        sentences += _worth_of_guess(solution)
        if guesser_stalls:
            flags = _flags(_texts(duel.with_rules(**duel.without_guess), list(duel.without_guess)))
            sentences.append(
                f"A guesser can stall here, keeping the guess round after round. {flags} prevents it."
            )
    return sentences


def _proof(solution: Solution) -> Iterator[str]:
    if solution.gap >= PROMISED_GAP:
        yield (
            f"This answer is less exact than usual: the value may be off by up to {solution.gap:.1e}. That "
            "can happen where a duelist can stall and wait for a mistake."
        )


def _balance(solution: Solution) -> Iterator[str]:
    if solution.endless > _ROUNDING:
        often = "" if solution.endless > 1 - _ROUNDING else f" {percent(solution.endless)} of the time"
        yield f"With perfect play this duel goes on for ever{often}, which counts as a draw."

    favourite = solution.duel.names[A if solution.value > DRAW else B]
    score = max(solution.value, 1 - solution.value)
    if score < DRAW + 1e-6:
        yield "It is an even match."
    elif score < 0.505:
        yield "It is a nearly even match."
    elif solution.duel.has_partial_wins:
        # Whoever scores more need not win more often, so nobody is called the favourite.
        yield f"{favourite} has the better expected score, {percent(score)}."
    elif score < 0.6:
        yield f"{favourite} is the slight favourite."
    elif score < 0.85:
        yield f"{favourite} is the clear favourite."
    elif score <= 1 - _ROUNDING:
        yield f"{favourite} is the heavy favourite."
    else:
        yield f"Playing well, {favourite} is as good as certain to win, whatever the other does."


def _is_in_doubt(solution: Solution) -> bool:
    """Whether the result still depends on the play: nobody is sure to win, and somebody can."""
    if not _ROUNDING < solution.value < 1 - _ROUNDING:
        return False
    return solution.endless < 1 - _ROUNDING or can_be_won(solution.duel)


# How much the choices matter.


def _is_like_rock_paper_scissors(duel: Duel) -> bool:
    """Whether a choice is one move, and each move beats as many others as beat it.

    Everyone knows to mix in such a game, so what is worth telling is whether an even mix will do.
    """
    if len(duel.slots) > 1 or not duel.beats.any():
        return False
    return bool((duel.beats.sum(axis=0) == duel.beats.sum(axis=1)).all())


def _depth(solution: Solution) -> float:
    """How much the choices matter, by the measure that the remarks use for this game."""
    if _is_like_rock_paper_scissors(solution.duel):
        return max(solution.even_play_losses)
    return solution.usage.mixed


def _even_play(solution: Solution) -> str:
    duel, losses = solution.duel, solution.even_play_losses
    choices = duel.words.choices
    if max(losses) < _ROUNDING:
        verdict = f"Playing the {choices} evenly at random is perfect here, so only a habit can be punished."
        return verdict + _preset_hint(solution)
    a, b = (f"{points(losses[side])} for {duel.names[side]}" for side in (A, B))
    matter = "matter" if max(losses) >= 0.005 else "barely matter"
    return f"The {choices} {matter}: playing evenly at random gives away, in points of score, {a} and {b}."


def _mind_game(solution: Solution, guesser_stalls: bool) -> str:
    duel, usage, words = solution.duel, solution.usage, solution.duel.words
    if usage.mixed > _ROUNDING and guesser_stalls:
        # No share of rounds is given, since the stalling rounds would swamp it.
        return f"There is a mind game here: perfect play must mix its {words.choices} at random."

    share = f"{percent(usage.mixed, 0)} of {plural(words.round)}"
    if usage.mixed > 1 - _ROUNDING:
        share = f"every {words.round}"
    if usage.mixed > 0.5:
        return f"This is a real mind game: in {share} perfect play must mix its {words.choices} at random."

    both_keep_to_one_choice = usage.choices.max(axis=1).min() >= 1 - _ROUNDING
    if usage.mixed > _ROUNDING:
        verdict = (
            f"There is little mind game here: only in {share} must perfect play mix its {words.choices}."
        )
    elif both_keep_to_one_choice:
        a, b = (titled(duel.choices[choice]) for choice in usage.choices.argmax(axis=1))
        both = f"{a} for both" if a == b else f"{a} for {duel.names[A]} and {b} for {duel.names[B]}"
        verdict = f"There is no mind game here: always {both}."
    else:
        verdict = f"There is no mind game here: a best {words.choice} is safe even when it is known."
    return verdict + _preset_hint(solution)


def notice_before(solution: Solution) -> Notice | None:
    """What to tell those who are about to play a solved duel, or None if it has a mind game."""
    duel, words = solution.duel, solution.duel.words
    if not _is_in_doubt(solution):
        return None
    depth = _depth(solution)
    if _is_like_rock_paper_scissors(duel):
        if depth >= _ROUNDING:
            return None
        text = f"This duel has no mind game: playing the {words.choices} evenly at random is perfect."
    elif depth <= _ROUNDING:
        text = f"This duel has no mind game: a best {words.choice} is safe even when it is known."
    elif depth < _SELDOM_MIXED and solution.length < _STALLING_ROUNDS:
        text = f"This duel has next to no mind game: a best {words.choice} is nearly always safe when known."
    else:
        return None
    changes = _helpful_changes(solution, duel.livelier_preset) if duel.livelier_preset else {}
    return Notice(text, duel.livelier_preset if changes else None, changes)


def advice_on_flags(duel: Duel, preset: str, changes: dict[str, str]) -> str:
    """A sentence that tells how to add a `preset`, whose rules are `changes`, to a command for this duel."""
    if not duel.words.changed_rules():
        return f"Try --rules {preset}."
    # A second --rules would replace the user's own file.
    rules = "house rule" if len(changes) == 1 else "house rules"
    return f"Try adding {_flags(changes)}, the {preset} preset's {rules}."


def _preset_hint(solution: Solution) -> str:
    """A sentence, after a space, that recommends the preset. It is empty if the preset would not help."""
    changes = _helpful_changes(solution, _PRESET)
    return f" {advice_on_flags(solution.duel, _PRESET, changes)}" if changes else ""


def _helpful_changes(solution: Solution, preset: str) -> dict[str, str]:
    """The preset's rules that the duel lacks, as text. It is empty if they would not deepen the duel."""
    duel = solution.duel
    changes = load_rules(type(duel), preset).unusual()
    with_preset = duel.with_rules(**changes)
    if with_preset == duel:
        return {}
    if solution.states <= _QUICK_STATES:
        other = replace(solve(with_preset), position=solution.position)
        if _depth(other) <= _depth(solution) + _ROUNDING:
            return {}
    return _texts(with_preset, [key for key, value in changes.items() if getattr(duel.rules, key) != value])


def _texts(duel: Duel, keys: list[str]) -> dict[str, str]:
    """These keys as the duel has them."""
    texts = duel.rules.texts()
    return {key: texts[key] for key in keys}


def _flags(rules: dict[str, str]) -> str:
    return " ".join(f"--rule {key}={text}" for key, text in rules.items())


# The guess.


def _with_guesser(solution: Solution, side: int) -> Position | None:
    """The solution's position with the guess held by this side or NOBODY, or None if that cannot arise."""
    duel, here = solution.duel, solution.position
    if duel.guesser(here) == side:
        return here
    counts = duel.meter.read(here)
    for phase in duel.phases:
        there = duel.meter.put(phase, counts)
        # If the guess changes hands and only one field differs, then nothing else has changed.
        differing_fields = sum(one != other for one, other in zip(here, there, strict=True))
        if duel.guesser(there) == side and differing_fields == 1:
            return there
    return None


def _worth_of_guess(solution: Solution) -> Iterator[str]:
    positions = [_with_guesser(solution, side) for side in (NOBODY, A, B)]
    if None in positions:
        return
    unheld, held_by_a, held_by_b = (solution.from_position(position).value for position in positions)
    worth = held_by_a - unheld, unheld - held_by_b
    if max(worth) < _ROUNDING:
        now = "Holding the guess now is worth nothing"
    else:
        a, b = (f"{points(max(worth[side], 0))} to {solution.duel.names[side]}" for side in (A, B))
        now = f"Holding the guess now is worth, in points of score, {a} and {b}"
    how_often = _how_often_earned(solution)
    yield f"{now}; perfect players {how_often}." if how_often else f"{now}."


def _how_often_earned(solution: Solution) -> str | None:
    """What follows "perfect players", or None if no figure can be given."""
    rounds_held = sum(solution.usage.guesses)
    if solution.endless > _ROUNDING:
        # The rounds of endless play are counted only once, so their sum is no mean.
        return None if rounds_held > _ROUNDING else "never earn it"

    is_held_now = solution.duel.guesser(solution.position) != NOBODY
    earned = rounds_held - 1 if is_held_now else rounds_held
    earn = "earn it again" if is_held_now else "earn it"
    if earned < _ROUNDING:
        return f"never {earn}"
    if earned < 0.01:
        return f"{earn} in fewer than one duel in 100"
    times = f"{earned:.2g}" if earned < 10 else f"{earned:,.0f}"
    return f"{earn} {times} times a duel, on average"


def _guesser_stalls(solution: Solution) -> bool:
    """Whether the duel is very long or endless, and would not be without the guess."""
    duel = solution.duel
    if not duel.without_guess or solution.length < _STALLING_ROUNDS:
        return False
    unheld = _with_guesser(solution, NOBODY)
    if unheld is None or sum(solution.usage.guesses) < _ROUNDING:
        return False
    without = solve(duel.with_rules(**duel.without_guess)).from_position(unheld)
    return without.length < min(solution.length / 2, _STALLING_ROUNDS)
