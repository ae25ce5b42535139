"""The manual's tables of rule keys, made from the games' own declarations.

`python tests/support/key_tables.py` writes them into docs/reference/rules.md, each after a mark such as
`<!-- keys of flurry -->`.
"""

import re
from pathlib import Path

from touche.games import find_game

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "rules.md"
_TABLE = re.compile(r"(<!-- keys of (\w+) -->\n)(?:\|.*\n)*")


def rows(key):
    default = key.text(key.default)
    if not key.options:
        needs = "".join(f" It counts only with `{name}={value}`." for name, value in key.needs.items())
        setting = f"**`{key.name}={default}`**" if key.is_one_line else f"`{key.name}`"
        yield setting, key.source, key.meaning + needs
    for text, option in key.options.items():
        setting = f"**`{key.name}={text}`**" if text == default else f"`{key.name}={text}`"
        yield setting, option.source, option.meaning or f"{option.label}."


def table(game):
    lines = [
        ("Setting", "Source", "Effect"),
        *(row for key in game.Rules.declared.values() for row in rows(key)),
    ]
    header, *body = (f"| {' | '.join(cells)} |\n" for cells in lines)
    return "".join([header, "|---|---|---|\n", *body])


def refreshed(page):
    return _TABLE.sub(lambda found: found[1] + table(find_game(found[2])), page)


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
