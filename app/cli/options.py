"""The arguments and flags that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from ...rules import fields
from ...rules.errors import InputError, located
from ...rules.sheet import MAX_HP
from ..rule_hints import change_for_hit_points
from .collector import keep_the_libraries

if TYPE_CHECKING:
    from ...rules.duel import Duel

AGENTS = (
    "noble, reader, ppo, network, nash, random, model:name=NAME, table:path=FILE.csv, "
    "best-reply:to=AGENT or python:module.Class."
)

Variant = Annotated[
    str, typer.Argument(metavar="VARIANT", help="The game (see touche games), or the FILE.py of your own.")
]
SheetA = Annotated[
    str | None,
    typer.Argument(metavar="A", help="The player's character: a file, or a name from the roster."),
]
SheetB = Annotated[
    str | None, typer.Argument(metavar="B", help="The NPC: a file, or a name from the roster.")
]
Rule = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="KEY=VALUE", help="Change one rule: see touche games show NAME. Repeat it for more."
    ),
]
Rules = Annotated[
    str | None,
    typer.Option(
        "--rules", metavar="FILE_OR_PRESET", help="A rules file, as-written, mind-game or swashbuckler."
    ),
]
HitPoints = Annotated[
    str | None, typer.Option("--hp", metavar="HP_A,HP_B", help="Replace both sheets' hit points.")
]
Npc = Annotated[str, typer.Option(metavar="AGENT", help=f"Who plays B: {AGENTS}")]
Agents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent", metavar="AGENT", help=f"Repeat it for each. By default, the bundled ones. {AGENTS}"
    ),
]
Skill = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="The NPC's skill: 0 to 100, or novice, apprentice, competent, veteran (60), expert, master.",
    ),
]
StyleName = Annotated[
    str | None,
    typer.Option("--style", metavar="NAME", help="The NPC's style, or its file: see touche styles."),
]
PlayerWins = Annotated[
    str | None, typer.Option(metavar="70%", help="Choose the skill at which the player wins this often.")
]
PlayerKind = Annotated[
    str,
    typer.Option(metavar="KIND", help="What --player-wins assumes of the player: casual, watchful or safe."),
]
DuelNumber = Annotated[int | None, typer.Argument(metavar="NUMBER", help="As touche duels lists it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def duel_from(
    variant: str, a: str | None, b: str | None, rules: str | None, rule: list[str] | None, hp: str | None
) -> "Duel":
    """The duel that a command's arguments name.

    Args:
        variant: The game's name.
        a: The player's character, or None for the game's default.
        b: The NPC, in the same way.
        rules: The text of `--rules`.
        rule: The text of each `--rule`.
        hp: The text of `--hp`.

    Raises:
        InputError: Something cannot be read, or `--hp` would have no effect.
    """
    from ...games.files.faults import GameError
    from ...games.registry import find_game, names_a_file
    from ...rules.meters import UnmeteredHitPoints
    from ...sheets import load_duel

    # This is the last moment before any of the user's code runs, since the game may be their own file.
    keep_the_libraries()
    try:
        game = find_game(variant)
    except InputError as error:
        if names_a_file(variant) or isinstance(error, GameError):
            raise
        raise InputError(f"{error} The game comes before the characters: see touche games.") from None
    duel = load_duel(game, a, b, rules, rule or (), hp=number_pair("--hp", hp))
    if hp is not None and not (duel.meter.is_on_sheet or isinstance(duel.meter, UnmeteredHitPoints)):
        raise InputError(f"--hp: {_why_no_hit_points(duel)}")
    return duel


def _why_no_hit_points(duel: "Duel") -> str:
    change = change_for_hit_points(duel)
    if change is None:
        return f"{duel.meter.why_no_hit_points} Leave it out."
    mend = f"Add {change.flag}"
    for name, key in duel.rules.declared.items():
        # A number that counts only with this ending says how long the duel is.
        if key.limits and change.key in key.needs and duel.rules.applies(name):
            mend += f", or set the duel's length with --rule {name}=N"
    return f"hit points end nothing with {change.in_force}. {mend}."


def number_pair(flag: str, text: str | None, low: int = 1) -> tuple[int, int] | None:
    """A's number and B's from the text of a flag, or None if the flag was not given.

    Raises:
        InputError: They are not two whole numbers from `low` to the most hit points. It names the flag.
    """
    with located(flag):
        return None if text is None else fields.pair(fields.whole(low, MAX_HP))(text)
