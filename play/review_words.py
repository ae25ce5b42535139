"""A review in a player's words: a few sentences, a table, and notes on perfect play."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..rules.duel import Duel
from ..rules.position import A, B
from ..rules.text import listed, percent, titled
from ..sheets.persona import short_names
from .hindsight import ASKING, Outlook

if TYPE_CHECKING:
    from .review import Review, Turn

# A round that takes the lead for good is the turning point, if it moves the chance by this much.
_LEAST_TURN = 0.1
# A duel that ends nearer than this to where it began was not decided by any one thing.
_LEAST_CHANGE = 0.05


class _Causes(NamedTuple):
    """What moved A's chance. `guesswork` is the luck of which two choices happened to meet."""

    dice: float
    guesswork: float
    play: float
    rulings: float = 0.0


# For each of `_Causes`: its name, and what is said if it did most.
_NAMES = ("the dice", "guesswork", "play", "the game master's rulings")
_DECIDED = (
    "It came down to luck with the dice.",
    "It came down to luck in guessing.",
    "It came down to play more than luck.",
    "It came down to the game master's rulings.",
)


def verdict(duel: Duel, review: "Review") -> Iterator[str]:
    """The short paragraphs that open a review: luck or play, the turning point, advice, and habits."""
    yield _luck_or_play(duel, review)
    if not review.turns:
        return
    if _has_moved(review) and (turning_point := _turning_point(duel, review)):
        yield turning_point
    yield from _advice(duel, review)
    yield from review.habits


def review_table(duel: Duel, review: "Review") -> tuple[list[str], list[list[str]]]:
    """The headings of a review's table, and its rows: one for the start and one for each round."""
    a, b = _names(duel)
    header = [duel.words.round.title(), a, b, f"Better for {a}", "Play", "Luck", duel.words.value.title()]
    rows = [["Start", *[""] * (len(header) - 2), percent(review.start, 0)]]
    for place, turn in enumerate(review.turns):
        causes = _causes_of_round(review, place)
        better = review.faced[place].better if review.faced else turn.better[A]
        rows.append(
            [
                str(turn.number),
                *map(titled, turn.choices),
                _choice(better) if better else "",
                _signed(causes.play),
                _signed(causes.dice + causes.guesswork),
                percent(turn.after, 0),
            ]
        )
    return header, rows


def against_perfect_play(duel: Duel, review: "Review") -> Iterator[str]:
    """Each side's worst choice against perfect play, unless `verdict` has told that already."""
    if not review.faced:
        return
    if not any(any(turn.better) for turn in review.turns):
        yield "Against a perfect foe, no choice on either side would have been a real mistake."
        return
    for side, name in enumerate(_names(duel)):
        slip = _worst_slip(duel, review, side)
        if slip is None:
            yield f"A perfect foe would have found no real fault in {name}'s choices."
        elif slip == _slip_against_noble(duel, review):
            yield f"Against a perfect foe, {name} had the same thing to learn."
        else:
            yield f"Against a perfect foe, {name} had this to learn: {slip}"


def legend(duel: Duel) -> str:
    """A paragraph that says what a review's table counts."""
    words, name = duel.words, _names(duel)[A]
    return (
        f"{words.value.title()} is how {name} stood after each {words.round} if both played perfectly from "
        f"there, with {words.scoring}. Play and luck say what moved it."
    )


def _names(duel: Duel) -> tuple[str, ...]:
    return tuple(short_names(duel.sheets, duel.names))


def _has_moved(review: "Review") -> bool:
    return abs(review.now - review.start) >= _LEAST_CHANGE


def _choice(better: str) -> str:
    return ASKING + titled(better.removeprefix(ASKING)) if better.startswith(ASKING) else titled(better)


def _signed(change: float) -> str:
    return f"{change:+.0%}" if round(100 * change) else "0"


def _causes_of_round(review: "Review", place: int) -> _Causes:
    turn = review.turns[place]
    slips = turn.costs[B] - turn.costs[A]
    # Against a known noble, a good reading is play, though perfect play would call it a lucky guess.
    play = review.faced[place].play if review.faced else slips
    return _Causes(turn.dice, turn.meeting + slips - play, play)


def _luck_or_play(duel: Duel, review: "Review") -> str:
    rounds = [_causes_of_round(review, place) for place in range(len(review.turns))]
    guesswork, play = sum(each.guesswork for each in rounds), sum(each.play for each in rounds)
    causes = _Causes(review.dice, guesswork, play, review.rulings)
    change = round(100 * review.now) - round(100 * review.start)
    chief = _chief(causes, change)

    # The largest part takes up the rounding, so that the parts which are told add up to the whole.
    parts = [round(100 * cause) for cause in causes]
    parts[max(range(len(parts)), key=lambda place: abs(causes[place]))] += change - sum(parts)
    told = [
        f"{name} {'added' if part > 0 else 'took away'} {abs(part)}%"
        for name, part in sorted(zip(_NAMES, parts, strict=True), key=lambda each: -abs(each[1]))
        if part
    ]
    went = f"{_names(duel)[A]}'s {duel.words.value} went from {percent(review.start, 0)} to "
    went += percent(review.now, 0) + (f": {listed(told)}." if told else ".")
    if not review.is_over:
        opening = "The duel is not over."
    else:
        opening = _DECIDED[chief] if _has_moved(review) else "Neither luck nor play tipped it far."
    return f"{opening} {went}"


def _chief(causes: _Causes, change: float) -> int:
    """The place of the cause that did most towards a change. Both kinds of luck count together."""
    dice, guesswork, play, rulings = (cause * change for cause in causes)
    luck = dice + guesswork
    if luck >= max(play, rulings):
        return 0 if dice > max(guesswork, 0) else 1
    return 2 if play >= rulings else 3


def _turning_point(duel: Duel, review: "Review") -> str | None:
    """The round that last put the leader ahead, or else the one that did most for them."""
    towards = 1 if review.now > review.start else -1

    def swing(turn: "Turn") -> float:
        return towards * (turn.after - turn.before)

    overtaking = [
        turn for turn in review.turns if towards * (turn.before - 0.5) <= 0 < towards * (turn.after - 0.5)
    ]
    is_clear = overtaking and swing(overtaking[-1]) >= _LEAST_TURN
    turn = overtaking[-1] if is_clear else max(review.turns, key=swing)
    if round(100 * swing(turn)) <= 0:
        return None
    (a, b), (mine, theirs) = _names(duel), map(titled, turn.choices)
    cause = _NAMES[_chief(_causes_of_round(review, review.turns.index(turn)), towards)]
    return (
        f"The turning point was {duel.words.round} {turn.number}, when {a}'s {mine} met {b}'s {theirs}. "
        f"It took {a} from {percent(turn.before, 0)} to {percent(turn.after, 0)}, mostly through {cause}."
    )


def _advice(duel: Duel, review: "Review") -> Iterator[str]:
    a, b = _names(duel)
    if review.faced:
        if slip := _slip_against_noble(duel, review):
            yield f"One thing to do differently, given how {b} plays: {slip}"
        else:
            yield f"There is nothing to do differently: no other choice was a better bet against {b}."
        return
    for side, name in enumerate((a, b)):
        if slip := _worst_slip(duel, review, side):
            yield f"One thing for {name} to do differently: {slip}"
        elif side == A:
            yield f"There is nothing for {a} to do differently: no choice was a real mistake."


def _slip_against_noble(duel: Duel, review: "Review") -> str | None:
    """A clause on A's worst choice against the noble who was faced, or None if none is worth noting."""
    turn, faced = max(zip(review.turns, review.faced, strict=True), key=lambda pair: pair[1].cost)
    return _slip(duel, turn, A, faced.better, faced.outlook) if faced.better else None


def _worst_slip(duel: Duel, review: "Review", side: int) -> str | None:
    """A clause on the side's worst choice against perfect play, or None if none is worth noting."""
    slips = [(turn, better) for turn in review.turns if (better := turn.better[side])]
    if not slips:
        return None
    turn, better = max(slips, key=lambda slip: slip[0].costs[side])
    return _slip(duel, turn, side, better, turn.outlooks[side])


def _slip(duel: Duel, turn: "Turn", side: int, better: str, outlook: Outlook) -> str:
    """Both ends are given, as their difference alone may be more than the side had left to gain."""
    decimals = 0 if percent(outlook.best, 0) != percent(outlook.chosen, 0) else 1
    instead = "" if better.startswith(ASKING) else f" instead of {titled(turn.choices[side])}"
    return (
        f"in {duel.words.round} {turn.number}, {_choice(better)}{instead} would on average have left "
        f"{_names(duel)[side]}'s {duel.words.value} at {percent(outlook.best, decimals)} "
        f"rather than {percent(outlook.chosen, decimals)}."
    )
