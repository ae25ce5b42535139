"""Reading the characters in a text of any kind.

The readers of other formats are imported only when they are needed. Compiling their patterns takes a fifth of
a second, which a duel between TOML sheets need not wait for.
"""

import re
from collections.abc import Mapping
from typing import Any

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError
from ..sheet_keys import make_sheet, reading_for, sheet_keys
from ..storage.files import MAX_TOML_BYTES, parse_toml
from .characters import Character, Draft
from .finishing import Reading, character_of, reading_of
from .own_format import own_keys, with_hearts_as_hp

MAX_TEXT = MAX_TOML_BYTES

# What comes before the first bracket of JSON, which may be a Markdown fence or comments.
_JSON = re.compile(r"\s*+(?:```\w*+\s*+)?(?://[^\n]*+\s*+)*+(?=(?:\[\s*+)?\{|\[\s*+\]\s*+\Z)")
# A part of an export, which must not be read as a stat block.
_PART_OF_JSON = re.compile(r'"\w{1,30}": ?[{\[]')
# A line that starts with `key =`, or is a [heading].
_TOML_LINE = re.compile(r"""["']?[\w .-]{1,40}["']?\s*+=|\[[\w ]{1,40}\]$""")
# "HP = 38, AC = 17" on one line is a stat block, for all its equals signs.
_STATS_IN_A_ROW = re.compile(r"\b(?:hp|ac|hd) ?= ?\w{1,5}[,;]? (?:hp|ac|hd) ?=", re.IGNORECASE)


def given_keys() -> tuple[str, ...]:
    """The keys whose values can be given beside a text, to replace those in it."""
    return "name", *(name for name, (key, *_) in sheet_keys().items() if key.is_one_line)


def read_characters(
    text: str, *, name: str = "Duelist", given: Mapping[str, Any] | None = None, likely_toml: bool = False
) -> list[Character]:
    """Read every character in a text, for the game of `reading_for` or else for any that it suits.

    Args:
        text: Stat blocks, a Foundry VTT export or a TOML sheet.
        name: For a character who has none.
        given: Values that replace the text's, such as a missing hp.
        likely_toml: Decides only what the content leaves open, such as an empty text.

    Returns:
        Each character in order, as `Imported` or as `Unreadable`.

    Raises:
        InputError: The text has no character, is broken or too long, or a `given` value is wrong.
    """
    given = fields.table(with_hearts_as_hp(given or {}), given_keys())
    # The given values are checked alone first, so that a wrong one is not blamed on the text.
    make_sheet(**given)
    return [character_of(draft, given) for draft in _drafts(text, name, likely_toml)]


def read_for_form(text: str, game: type[Duel], *, name: str = "Duelist") -> list[Reading]:
    """Read every character in a text as far as it goes, so that a form can ask for the rest.

    Args:
        text: As for `read_characters`.
        game: The game whose keys the form has.
        name: For a character who has none.

    Returns:
        What was found of each character, in order.

    Raises:
        InputError: The text has no character, or is broken or too long.
    """
    with reading_for(game):
        return [reading_of(draft, game) for draft in _drafts(text, name, likely_toml=False)]


def _drafts(text: str, name: str, likely_toml: bool) -> list[Draft]:
    if len(text) > MAX_TEXT:
        raise InputError("it is over 1 MB, the limit for one sheet. Shorten it.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip("\ufeff\x1a")
    if start := _JSON.match(text):
        from .foundry import read_actors

        drafts = read_actors(text[start.end() :].rstrip().removesuffix("```"), name)
    elif _is_toml(text, likely_toml):
        return [Draft({"name": name, **own_keys(parse_toml(text, what="sheet"))}, is_own_format=True)]
    elif _PART_OF_JSON.search(text):
        raise InputError("it is not whole JSON, or has other text before it. Give just the exported file.")
    elif text.lstrip().startswith("<?xml"):
        raise InputError("it is XML, as Fantasy Grounds exports. Give the character as text instead.")
    else:
        from .pages import read_page

        drafts = read_page(text, name)
    if not drafts:
        raise InputError(
            f"{'no hp or ac was found in it' if text.strip() else 'it is empty'}. Give a stat block such as "
            '"Sir Kay (5th level knight, HP 38, AC 17, longsword)", a card with hearts, '
            "a Foundry VTT actor or a TOML sheet."
        )
    return drafts


def _is_toml(text: str, likely: bool) -> bool:
    """Whether a text is meant as TOML. Broken TOML counts, since its own error helps the most."""
    lines = [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]
    if not lines:
        return likely
    if any(_STATS_IN_A_ROW.search(line.partition("#")[0]) and '"' not in line for line in lines):
        return False
    keyed = [bool(_TOML_LINE.match(line)) for line in lines]
    if (keyed[0] and "=" in lines[0]) or 2 * sum(keyed) > len(keyed):
        return True
    if likely and any(keyed):
        return True
    if not likely:
        return False
    from .pages import has_stats

    return not has_stats(text)
