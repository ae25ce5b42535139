"""The flags that name a position.

`--at` and `--score` give the lives, and `--position` gives any column of the game. `--guesser`, `--spent` and
`--lead` are short for `--position` with the column of that name.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ...rules import fields
from ...rules.errors import InputError, located, shown
from ...rules.position import A, B, Position
from ..rule_hints import change_that_allows
from .options import number_pair

if TYPE_CHECKING:
    from ...rules.duel import Duel

At = Annotated[str | None, typer.Option(metavar="HP_A,HP_B", help="Ask about the duel at these hit points.")]
Score = Annotated[
    str | None, typer.Option(metavar="A,B", help="In a race to so many wins: how many each has so far.")
]
Guesser = Annotated[str, typer.Option(metavar="a|b", help="In a game with the guess: who holds it.")]
Spent = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="Each side's spent cards, as in strike+grapple,strike+deflect."),
]
Lead = Annotated[
    int | None, typer.Option(metavar="N", help="In a game with a lead: A's hits or points, less B's.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--position",
        metavar="KEY=VALUE",
        help="One field of the position; touche games show NAME lists them. Repeat it for more.",
    ),
]


class PositionFlags(NamedTuple):
    """The flags above, as they were typed."""

    at: str | None
    score: str | None
    guesser: str
    spent: str | None
    lead: int | None
    columns: list[str] | None


class _Given(NamedTuple):
    """The text for one column, and the flag that it came from."""

    flag: str
    text: str


def position_from(duel: "Duel", flags: PositionFlags, *, needs_dice: bool = False) -> Position:
    """The position that the flags name. What they leave out is as at the start.

    Args:
        duel: Whose position it is.
        flags: What the user typed.
        needs_dice: Whether the result of any dice that come before the choices must be given.

    Returns:
        A position in which the sides choose.

    Raises:
        InputError: A value is wrong or missing, or the position cannot arise. It names the flag.
    """
    given = _given_columns(duel, flags)
    if needs_dice and duel.drawn and duel.drawn not in given:
        raise InputError(
            f"{flag_for_dice(duel)}: the {duel.words.choice} depends on the dice. "
            f"Roll them, and give {duel.words.dice_result}."
        )
    lives = {name: given.pop(name) for name in duel.meter.columns if name in given}
    counts = _counts(duel, flags, lives)
    position = duel.meter.put(_position_with(duel, given), counts)
    if duel.drawn is None:
        return position
    return _after_dice(duel, position, given.get(duel.drawn))


def flag_for_dice(duel: "Duel") -> str:
    """The flag that gives the result of the dice that come before the choices."""
    return "--lead" if duel.drawn == "lead" else f"--position {duel.drawn}"


def _given_columns(duel: "Duel", flags: PositionFlags) -> dict[str, _Given]:
    given: dict[str, _Given] = {}
    with located("--guesser"):
        guesser = fields.one_of("none", "a", "b")(flags.guesser)
        if guesser != "none":
            if not duel.guesses:
                raise InputError(f"nobody guesses in {duel.title}. Leave it out.")
            given["guesser"] = _Given("--guesser", guesser)
    if flags.spent:
        given["spent"] = _Given("--spent", flags.spent)
    # A game without a lead accepts a lead of 0, so that one script can call every game alike.
    has_lead = any(column.name == "lead" for column in duel.columns)
    if flags.lead or (flags.lead == 0 and has_lead):
        given["lead"] = _Given("--lead", str(flags.lead))

    with located("--position"):
        for entry in flags.columns or ():
            key, equals, text = entry.partition("=")
            if not equals:
                raise InputError(f"{shown(entry)} has no value. Write KEY=VALUE.")
            name = fields.key_of(key)
            if name in given:
                raise InputError(f"{name}: it is given twice. Remove one.")
            given[name] = _Given("--position", text.strip())
    return given


def _counts(duel: "Duel", flags: PositionFlags, lives: dict[str, _Given]) -> tuple[int, int]:
    """Each side's count of life, from `--at`, from `--score` or from the columns in `lives`."""
    from ...sheets.positions import read_position

    meter, counts = duel.meter, duel.meter.full
    hp, score = number_pair("--at", flags.at), number_pair("--score", flags.score, low=0)
    if lives and (hp or score):
        raise InputError(f"{'--at' if hp else '--score'}: --position gives the same thing. Leave out one.")
    if hp:
        with _blamed_on("--at", "hp"):
            counts = meter.read(read_position(duel, hp=hp))
    if score:
        with _blamed_on("--score", "score"):
            counts = meter.read(read_position(duel, score=score))

    numbers = dict(zip(meter.columns, meter.to_columns(counts), strict=True))
    # A column's values run from that at the start to that of a side with one life left.
    at_last_life = meter.to_columns((meter.out_at[A] + 1, meter.out_at[B] + 1))
    for name, last in zip(meter.columns, at_last_life, strict=True):
        if name in lives:
            low, high = sorted((last, numbers[name]))
            with located(f"--position: {name}"):
                numbers[name] = fields.whole(low, high)(lives[name].text)
    return meter.from_columns(list(numbers.values()))


@contextmanager
def _blamed_on(flag: str, keyword: str) -> Iterator[None]:
    """Make an error about an argument of `read_position` name the flag in its place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{flag}: {str(error).removeprefix(f'{keyword}: ')}") from None


def _position_with(duel: "Duel", given: dict[str, _Given]) -> Position:
    """The start with these columns changed. They are read together, since each may depend on another."""
    from ...sheets.positions import read_position

    texts = {name: each.text for name, each in given.items()}
    # A game that is too large or faulty is refused here, so that no flag gets the blame.
    _ = duel.stages
    try:
        return read_position(duel, columns=texts)
    except InputError as error:
        message = str(error)

    # An error about one value begins with the name of its column. Any other is about the whole position.
    name, _, reason = message.partition(": ")
    if name in given:
        flag = given[name].flag
        raise InputError(f"{flag}: {message if flag == '--position' else reason}")
    change = change_that_allows(duel, lambda changed: read_position(changed, columns=texts) is not None)
    if change:
        message = f"that position cannot arise with {change.in_force}. Leave it out, or use {change.flag}."
    flags = dict.fromkeys(each.flag for each in given.values())
    raise InputError(f"{' and '.join(flags)}: {message}")


def _after_dice(duel: "Duel", position: Position, given: _Given | None) -> Position:
    """Check the result of the dice. If none was given and the start's is impossible, take one that is not."""
    drawn = str(duel.drawn)
    before_dice = duel.meter.put(duel.undrawn(position), (0, 0))
    possible = [getattr(stage, drawn) for stage in duel.stages if duel.undrawn(stage) == before_dice]
    result = getattr(position, drawn)
    if result in possible:
        return position
    if given is None:
        return position._replace(**{drawn: possible[0]})
    with located(given.flag):
        if isinstance(result, int):
            fields.whole(min(possible), max(possible))(result)
        raise InputError(f"these dice never give a {drawn} of {result}. Give another.")
