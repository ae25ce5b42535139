"""`touche styles`: the nobles' characters."""

from typing import Annotated

import typer

from ..console import print_json, say, warn
from ..options import AsJson

_NOBLE = "the noble"


def styles(
    name: Annotated[
        str | None, typer.Argument(metavar="STYLE", help="Print this style's file, to copy and change.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the nobles' styles, with their cues and tells."""
    from ....sheets import style_files
    from ....sheets.storage.files import MAX_TOML_BYTES, read_text

    if name:
        paths = {name: style_files.find_style(name)}
        found, problems = {name: style_files.load_style(paths[name])}, {}
    else:
        paths = style_files.styles()
        found, problems = style_files.load_all_styles()

    if as_json:
        entries = [
            {
                "name": key,
                "description": style.description,
                "tells": [habit.told(_NOBLE) for habit in style.tells],
                "cues": [habit.cued(_NOBLE) or None for habit in style.tells],
                "file": str(paths[key]),
            }
            for key, style in found.items()
        ]
        print_json({"default": style_files.DEFAULT_STYLE, "styles": entries})
    elif name:
        # The file is printed as it is, since wrapping its lines would spoil it.
        print(read_text(paths[name], limit=MAX_TOML_BYTES, what="style"), end="")
    else:
        for key, style in found.items():
            heading = f"{key} (the default)" if key == style_files.DEFAULT_STYLE else key
            say(f"{heading}: {style.description}")
            for habit in style.habits:
                if habit.cue:
                    say(f"  Cue:  {habit.cued(_NOBLE)}")
                if habit.tell:
                    say(f"  Tell: {habit.told(_NOBLE)}")
            say()
        say("To write your own, start from one: touche styles berserker > mine.toml")
    warn_of_unreadable_styles(problems)


def warn_of_unreadable_styles(problems: dict[str, str]) -> None:
    """Say which styles are left out, given the error of each by its name."""
    for name, problem in problems.items():
        warn(f"Warning: the style {name} is left out. {problem}")
