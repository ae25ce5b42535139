"""The arguments and flags that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from ...rules import fields
from ...rules.errors import InputError, located

if TYPE_CHECKING:
    from ...rules.duel import Duel

AGENTS = "noble, reader, ppo, nash, random, table:path=FILE.csv, best-reply:to=AGENT or python:module.Class."

Variant = Annotated[str, typer.Argument(metavar="VARIANT", help="The game: flurry or duelist.")]
SheetA = Annotated[
    str | None,
    typer.Argument(metavar="A", help="The player's character: a file, or a name from the roster (captain)."),
]
SheetB = Annotated[
    str | None, typer.Argument(metavar="B", help="The NPC: a file, or a name from the roster (baron).")
]
Rule = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="KEY=VALUE", help="Change one rule, as in hit=meet. Repeat it for more."),
]
Rules = Annotated[
    str | None,
    typer.Option("--rules", metavar="FILE_OR_PRESET", help="A rules file, as-written or mind-game."),
]
HitPoints = Annotated[
    str | None, typer.Option("--hp", metavar="HP_A,HP_B", help="Replace both sheets' hit points.")
]
Npc = Annotated[str, typer.Option(metavar="AGENT", help=f"Who plays B: {AGENTS}")]
Skill = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="The noble's skill: 0 to 100, or novice, apprentice, competent, veteran (60), expert, master.",
    ),
]
StyleName = Annotated[
    str | None,
    typer.Option("--style", metavar="NAME", help="The noble's style, or its file: see touche styles."),
]
PlayerWins = Annotated[
    str | None, typer.Option(metavar="70%", help="Choose the skill at which the player wins this often.")
]
PlayerKind = Annotated[
    str,
    typer.Option(
        metavar="KIND", help="What --player-wins assumes of the player: casual, watchful or perfect."
    ),
]
DuelNumber = Annotated[int | None, typer.Argument(metavar="NUMBER", help="As touche duels lists it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def duel_from(
    variant: str, a: str | None, b: str | None, rules: str | None, rule: list[str] | None, hp: str | None
) -> "Duel":
    from ...games import find_game
    from ...sheets import load_duel

    try:
        find_game(variant)
    except InputError as error:
        raise InputError(
            f"{error} The game comes before the characters, as in: duelist garth karto"
        ) from None
    duel = load_duel(variant, a, b, rules, rule or (), hp=number_pair("--hp", hp))
    if hp is not None and duel.meter.unit != "hp":
        raise InputError(
            f"--hp: hit points end nothing with end={duel.meter.unit}. "
            f"Add --rule end=hp, or set the duel's length with --rule {duel.meter.unit}=N."
        )
    return duel


def number_pair(flag: str, text: str | None, low: int = 1) -> tuple[int, int] | None:
    with located(flag):
        return None if text is None else fields.pair(fields.whole(low, 1000))(text)
