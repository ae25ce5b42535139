"""`touche dial`: what each skill means for the player's chances."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules.fields import valid_unicode
from ..console import print_json
from ..options import (
    AsJson,
    HitPoints,
    PlayerKind,
    PlayerWins,
    Rule,
    Rules,
    SheetA,
    SheetB,
    Variant,
    duel_from,
)
from ..progress import progress_shown
from .styles import warn_of_unreadable_styles

if TYPE_CHECKING:
    from ....sheets.style_files import Style

_PLOTTED_SKILLS = range(0, 101, 5)
# The search for --player-wins takes about as long as so many rows of the table.
_SKILLS_SEARCHED = 5


def dial(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    style: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A style or its file, or all. Repeat it for more."),
    ] = None,
    player_wins: PlayerWins = None,
    player: PlayerKind = "casual",
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the dial of each style.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show how often a player beats the noble at each skill."""
    duel = duel_from(variant, a, b, rules, rule, hp)
    styles = _styles_named(style)
    with progress_shown("Calibrating") as progress:
        from ....agents.nobles.dial import SKILLS
        from ....experiments.dial_table import dial_table, plot_dials
        from ....sheets.plots import check_plot_path
        from ....solver.progress import split
        from ..reports.dial import dial_json, print_dials
        from ..reports.handicap import check_player, handicap_for

        check_player(player, player_wins)
        if plot:
            check_plot_path(plot)

        skills = _PLOTTED_SKILLS if plot else list(SKILLS.values())
        handicaps, tables = {}, {}
        for (name, each), report in zip(styles.items(), split(progress, [1] * len(styles)), strict=True):
            searching, tabling = split(report, [0 if player_wins is None else _SKILLS_SEARCHED, len(skills)])
            if player_wins is not None:
                handicaps[name] = handicap_for(duel, each, player_wins, player, searching)
            tables[name] = dial_table(duel, each, skills, tabling)
        if plot:
            plot_dials(tables, duel.words.heading(), plot)
    if as_json:
        print_json(dial_json(tables, handicaps), duel)
    else:
        print_dials(duel, tables, handicaps)


def _styles_named(names: list[str] | None) -> "dict[str, Style]":
    """The styles that `--style` asks for, each under a name that tells it from the others."""
    from ....sheets.style_files import DEFAULT_STYLE, load_all_styles, load_style

    as_typed: dict[str, Style] = {}
    for name in names or [DEFAULT_STYLE]:
        if name.lower() == "all":
            readable, problems = load_all_styles()
            warn_of_unreadable_styles(problems)
            as_typed |= readable
        else:
            as_typed[valid_unicode(name)] = load_style(name)

    styles: dict[str, Style] = {}
    for typed, style in as_typed.items():
        # A changed copy may have kept the name of the style that it is compared with.
        is_name_taken = style.name in styles and styles[style.name] != style
        styles[f"{style.name} ({typed})" if is_name_taken else style.name] = style
    return styles
