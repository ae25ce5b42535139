"""The dial of each style, as text and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from ....agents.nobles.dial import SKILLS
from ....agents.nobles.people import KINDS
from ....experiments.dial_table import DialRow
from ....rules.duel import Duel
from ....rules.position import B
from ....rules.text import percent
from ...handicap_text import Answer, handicap_lines
from ..console import print_table, say
from .handicap import handicap_json


def dial_json(tables: Mapping[str, Sequence[DialRow]], handicaps: Mapping[str, Answer]) -> dict[str, Any]:
    """What `touche dial --json` prints.

    Args:
        tables: For each style, by name, a row for each skill.
        handicaps: For each style, the answer to `--player-wins`. It is empty without that flag.
    """
    styles = {
        name: {"skills": [row._asdict() for row in rows], **handicap_json(handicaps.get(name))}
        for name, rows in tables.items()
    }
    return {"styles": styles}


def print_dials(duel: Duel, tables: Mapping[str, Sequence[DialRow]], handicaps: Mapping[str, Answer]) -> None:
    """Print each style's table, and then what the columns mean. The arguments are as for `dial_json`."""
    say(duel.words.heading())
    for name, rows in tables.items():
        say()
        say(f"{duel.names[B]} as {name}, and how often each kind of player wins:")
        _print_named_skills(rows)
        if name in handicaps:
            for line in handicap_lines(duel, handicaps[name]):
                say(line)
    say()
    scoring = f", with {duel.words.scoring}" if duel.has_partial_wins else "; a win is 1, and a draw a half"
    say(f"Floor is the noble's score against a player who punishes every habit{scoring}.")
    say("In style is the share of its choices that the style makes. The rest are perfect play.")
    for assumed in KINDS.values():
        say(f"A {assumed.name} player {assumed.described}.")


def _print_named_skills(rows: Sequence[DialRow]) -> None:
    """A plot needs many skills, but only those that have a name are printed."""
    skill_names = {skill: name for name, skill in SKILLS.items()}
    rows = [row for row in rows if row.skill in skill_names]
    cells = [
        [
            skill_names[row.skill],
            str(row.skill),
            f"{row.floor:.3f}",
            percent(row.in_style, 0),
            *map(percent, row.wins.values()),
        ]
        for row in rows
    ]
    print_table(["Skill", "", "Floor", "In style", *(kind.name.title() for kind in KINDS.values())], cells)
    for remark in dict.fromkeys(row.remark for row in rows if row.remark):
        say(remark)
