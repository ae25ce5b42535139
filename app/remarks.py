"""Plain sentences about a solved duel. Each is worked out for the pair at hand."""

from collections.abc import Iterator
from dataclasses import replace

from ..games.duelist import Duelist
from ..games.flurry import Flurry
from ..rules.position import SIDES, A, B
from ..rules.text import percent, points, titled
from ..sheets.rules_files import load_rules
from ..solver.solution import Solution, solve

PROMISED_GAP = 1e-7
_NONE = 1e-9
_QUICK_STATES = 20_000
"""Up to this size, the preset is solved too before it is recommended."""
_STALLING_ROUNDS = 1000


def remarks(solution: Solution) -> list[str]:
    duel = solution.duel
    sentences = [*_proof(solution), *_balance(solution)]
    if isinstance(duel, Duelist):
        sentences += harmless(duel)
        if _NONE < solution.value < 1 - _NONE and (can_hit(duel, A) or can_hit(duel, B)):
            sentences += [_mind_game(solution, duel), *_guess(solution, duel)]
    elif isinstance(duel, Flurry):
        sentences += _cards(solution, duel)
    return sentences


def _proof(solution: Solution) -> Iterator[str]:
    if solution.gap >= PROMISED_GAP:
        yield (
            f"This answer is less exact than usual: the value may be off by up to {solution.gap:.1e}. That "
            "can happen where a duelist can stall and wait for a mistake."
        )


def _balance(solution: Solution) -> Iterator[str]:
    value, names = solution.value, solution.duel.names
    favourite, score = (names[A], value) if value > 0.5 else (names[B], 1 - value)
    if solution.endless > _NONE:
        often = "" if solution.endless > 1 - _NONE else f" {percent(solution.endless)} of the time"
        yield f"With perfect play this duel goes on for ever{often}, which counts as a draw."
    if score < 0.505:
        yield "It is an even match." if score < 0.5 + 1e-6 else "It is a nearly even match."
    elif score > 1 - _NONE:
        yield f"Playing well, {favourite} is as good as certain to win, whatever the other does."
    else:
        degree = "slight" if score < 0.6 else "clear" if score < 0.85 else "heavy"
        yield f"{favourite} is the {degree} favourite."


def can_hit(duel: Duelist, side: int) -> bool:
    return bool(duel.check_odds[side, :, :, :, 1].any())


def harmless(duel: Duelist) -> Iterator[str]:
    """Who can never hit, and what would mend it."""
    if not any(move.offensive for move in duel.rules.moves):
        yield "No move is offensive, so nobody can be hit."
        yield 'Give at least one move stance = "offensive".'
        return
    for side in (A, B):
        if not can_hit(duel, side):
            mend = "" if duel.rules.naturals else " With --rule naturals=true a natural 20 could hit."
            target = f"{duel.names[1 - side]} (AC {duel.sheets[1 - side].ac})"
            yield f"{duel.names[side]} can never hit {target}.{mend}"


def _depth(solution: Solution) -> float:
    """How much the choices matter, by the measure that the preset was chosen for."""
    return solution.usage.mixed if isinstance(solution.duel, Duelist) else max(solution.even_play_losses)


def _preset_hint(solution: Solution, duel: Duelist | Flurry) -> str:
    """Only where the preset would help."""
    changes = load_rules(duel.variant, "mind-game").unusual()
    rules = duel.rules.changed(**changes)
    if rules == duel.rules:
        return ""
    if solution.states <= _QUICK_STATES:
        other = replace(solve(replace(duel, rules=rules)), position=solution.position)
        if _depth(other) <= _depth(solution) + _NONE:
            return ""
    if not duel.words.changed_rules():
        return " Try --rules mind-game."
    # A second --rules would replace the user's own file.
    texts = rules.texts()
    flags = " ".join(f"--rule {key}={texts[key]}" for key in changes)
    return f" Try adding {flags}, the mind-game preset's house rule."


def _mind_game(solution: Solution, duel: Duelist) -> str:
    usage = solution.usage
    share = "every round" if usage.mixed > 1 - _NONE else f"{percent(usage.mixed, 0)} of rounds"
    if usage.mixed > _NONE and _guesser_stalls(solution, duel):
        # No share of rounds is given, since the stalling rounds would swamp it.
        return "There is a mind game here: perfect play must mix its scripts at random."
    if usage.mixed > 0.5:
        return f"This is a real mind game: in {share} perfect play must mix its scripts at random."
    if usage.mixed > _NONE:
        verdict = f"There is little mind game here: only in {share} must perfect play mix its scripts."
    elif usage.choices.max(axis=1).min() < 1 - _NONE:
        verdict = "There is no mind game here: a best script is safe even when it is known."
    else:
        a, b = (titled(duel.choices[choice]) for choice in usage.choices.argmax(axis=1))
        both = f"{a} for both" if a == b else f"{a} for {duel.names[A]} and {b} for {duel.names[B]}"
        verdict = f"There is no mind game here: always {both}."
    return verdict + _preset_hint(solution, duel)


def _guess(solution: Solution, duel: Duelist) -> Iterator[str]:
    if duel.rules.guess == "off":
        return
    plain, *held = (solution.at(solution.position.hp, guesser=side).value for side in ("none", *SIDES))
    worth = held[A] - plain, plain - held[B]
    if max(worth) < _NONE:
        now = "Holding the guess now is worth nothing"
    else:
        a, b = (f"{points(max(worth[side], 0))} to {duel.names[side]}" for side in (A, B))
        now = f"Holding the guess now is worth, in points of score, {a} and {b}"
    is_held, rounds = solution.position.guesser != "none", sum(solution.usage.guesses)
    earned, again = rounds - is_held, " again" * is_held
    if solution.endless > _NONE:  # endless play is counted for one lap, so no mean can be given
        yield f"{now}." if rounds > _NONE else f"{now}; perfect players never earn it."
    elif earned < _NONE:
        yield f"{now}; perfect players never earn it{again}."
    elif earned < 0.01:
        yield f"{now}; perfect players earn it{again} in fewer than one duel in 100."
    else:
        times = f"{earned:.2g}" if earned < 10 else f"{earned:,.0f}"
        yield f"{now}; perfect players earn it{again} {times} times a duel, on average."
    if _guesser_stalls(solution, duel):
        yield "A guesser can stall here, keeping the guess round after round. --rule guess=off prevents it."


def _guesser_stalls(solution: Solution, duel: Duelist) -> bool:
    """Whether the duel is very long or endless, and would not be without the guess."""
    if solution.length < _STALLING_ROUNDS or sum(solution.usage.guesses) < _NONE:
        return False
    without = solve(duel.with_rules(**duel.without_guess)).at(solution.position.hp)
    return without.length < min(solution.length / 2, _STALLING_ROUNDS)


def _cards(solution: Solution, duel: Flurry) -> Iterator[str]:
    cards = [(a, b) for a in range(len(duel.choices)) for b in range(len(duel.choices))]
    if duel.rules.end == "bouts" or duel.rules.damage != "margin":
        settled = [lead for lead in solution.leads if len({duel.decide(lead, c).winner for c in cards}) == 1]
        if share := sum(solution.leads[lead] for lead in settled):
            yield f"In {percent(share, 0)} of bouts the dice decide, and no card could change the result."
    losses = solution.even_play_losses
    if max(losses) < _NONE:
        hint = _preset_hint(solution, duel)
        yield f"Playing the cards evenly at random is perfect here, so only a habit can be punished.{hint}"
    else:
        a, b = (f"{points(losses[side])} for {duel.names[side]}" for side in (A, B))
        matter = "matter" if max(losses) >= 0.005 else "barely matter"
        yield f"The cards {matter}: playing evenly at random gives away, in points of score, {a} and {b}."
