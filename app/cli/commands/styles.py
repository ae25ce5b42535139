"""`touche styles` and `touche dial`: the nobles' characters, and what a skill means."""

from pathlib import Path
from typing import Annotated

import typer

from ....rules.fields import valid_unicode
from ..console import print_json, print_table, say, warn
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


def styles(
    name: Annotated[
        str | None, typer.Argument(metavar="STYLE", help="Print this style's file, to copy and change.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the nobles' styles, with their tells."""
    from ....sheets import style_files
    from ....sheets.storage.files import MAX_TOML_BYTES, read_text

    if name:
        paths = {name: style_files.find_style(name)}
        found, problems = {name: style_files.load_style(paths[name])}, {}
    else:
        paths = style_files.styles()
        found, problems = style_files.load_all_styles()
    tells = {key: [habit.told("the noble") for habit in style.tells] for key, style in found.items()}
    if as_json:
        listed = [
            {"name": key, "description": style.description, "tells": tells[key], "file": str(paths[key])}
            for key, style in found.items()
        ]
        print_json({"default": style_files.DEFAULT_STYLE, "styles": listed})
    elif name:
        print(read_text(paths[name], limit=MAX_TOML_BYTES, what="style"), end="")
    else:
        for key, style in found.items():
            say(f"{key}{' (the default)' * (key == style_files.DEFAULT_STYLE)}: {style.description}")
            for tell in tells[key]:
                say(f"  Tell: {tell}")
            say()
        say("To write your own, start from one: touche styles berserker > mine.toml")
    _warn_of_unreadable(problems)


def _warn_of_unreadable(problems: dict[str, str]) -> None:
    for name, problem in problems.items():
        warn(f"Warning: the style {name} is left out. {problem}")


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
    from ....agents.nobles.dial import SKILLS
    from ....agents.nobles.people import KINDS
    from ....experiments.dial_table import dial_table, plot_dials
    from ....rules.text import percent
    from ....sheets.plots import check_plot_path
    from ....sheets.style_files import DEFAULT_STYLE, Style, load_all_styles, load_style
    from ..reports.handicap import check_player, handicap_for, handicap_json, handicap_lines

    duel = duel_from(variant, a, b, rules, rule, hp)
    asked: dict[str, Style] = {}
    for name in style or [DEFAULT_STYLE]:
        if name.lower() == "all":
            readable, problems = load_all_styles()
            _warn_of_unreadable(problems)
            asked |= readable
        else:
            asked[valid_unicode(name)] = load_style(name)
    chosen: dict[str, Style] = {}
    for name, loaded in asked.items():
        # A changed copy may have kept the name of the style that it is compared with.
        chosen[loaded.name if chosen.get(loaded.name, loaded) == loaded else f"{loaded.name} ({name})"] = (
            loaded
        )
    check_player(player, player_wins)
    if plot:
        check_plot_path(plot)
    handicaps = {
        name: handicap_for(duel, each, player_wins, player)
        for name, each in chosen.items()
        if player_wins is not None
    }
    skills = range(0, 101, 5) if plot else list(SKILLS.values())
    with progress_shown("Calibrating") as progress:
        tables = {name: dial_table(duel, each, skills, progress) for name, each in chosen.items()}
    if plot:
        plot_dials(tables, duel.words.heading(), plot)
    if as_json:
        result = {name: {"skills": [row._asdict() for row in rows]} for name, rows in tables.items()}
        print_json({"styles": {name: result[name] | handicap_json(handicaps.get(name)) for name in result}})
        return
    say(duel.words.heading())
    words = {skill: word for word, skill in SKILLS.items()}
    for name, rows in tables.items():
        rows = [row for row in rows if row.skill in words]
        say()
        say(f"{duel.names[1]} as {name}, and how often each kind of player wins:")
        print_table(
            ["Skill", "", "Floor", "In style", *map(str.title, KINDS)],
            [
                [
                    words[row.skill],
                    str(row.skill),
                    f"{row.floor:.3f}",
                    percent(row.in_style, 0),
                    *map(percent, row.wins.values()),
                ]
                for row in rows
            ],
        )
        for remark in dict.fromkeys(row.remark for row in rows if row.remark):
            say(remark)
        for line in handicap_lines(duel, handicaps[name]) if handicaps else ():
            say(line)
    say()
    say(
        "Floor is the noble's score against a player who punishes every habit; a win is 1, and a draw a half."
    )
    say("In style is the share of its choices that the style makes. The rest are perfect play.")
    for kind, assumed in KINDS.items():
        say(f"A {kind} player {assumed.described}.")
