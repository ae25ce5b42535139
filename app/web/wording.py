"""Errors, remarks and headings in the page's words.

The floors below word things for the terminal and for files: by flags, commands and the names of keys. Here
each rule and sheet key gets the label that the forms give it, and advice that needs a terminal is left out.
It works from the games' declarations, so a designer's game is covered too.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from ...games.registry import all_games
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.keys import Key
from ...rules.text import capital
from ...sheets.rules_files import presets

# A flag, a command or a variable of the environment.
_TERMINAL = re.compile(r"(?<!\S)--[a-z]|\btouche [a-z]|\bTOUCHE_[A-Z]")
_TERMINAL_OR_SETTING = re.compile(rf"{_TERMINAL.pattern}|[a-z]=[a-z]")
# As in "Their beginnings are enough."
_HOW_TO_TYPE = re.compile(r"\b(is|are) enough\b")
_FLAG_IN_BRACKETS = re.compile(r" \(--[a-z-]+\)")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?]) (?=[A-Z-])")
_PRESET_FLAG = re.compile(r"--rules ([\w-]+)")
# As in "--rule end=hp", "card_bonus=3,2,2" or 'damage = "1d8+1"'.
_SETTING = re.compile(r"""(?:--rule )?(?<![\w'])(\w+)( = |=)("[^"]*"|\[[^]]*\]|\{[^}]*\}|[\w+-]+(?:,\w+)*)""")
# A key's name where it cannot be an ordinary word: between backticks, or with an underscore.
_KEY_NAME = re.compile(r"`(\w+)`|(?<![\w'/\\])([a-z]+_\w+)")
# What the page calls the parts of a request. A sheet, or a layer of the rules, needs no name there.
_PLACES = {"a": "Player's character", "b": "Opponent", "overrides": "", "rules": "", "sheet": ""}


def for_page(text: str, game: type[Duel] | None = None) -> str:
    """An error or a remark, with no flag, command or name of a key.

    Args:
        text: As the terminal would show it.
        game: Whose keys it speaks of. By default they may be any bundled game's.

    Returns:
        The same with the forms' labels.
    """
    keys = _keys_of([game] if game else all_games().values())
    places, cause = _split_places(text, keys)
    return ": ".join([*places, _without(_TERMINAL_OR_SETTING, _with_labels(cause, keys))])


def without_terminal(text: str) -> str:
    """A message less its advice that needs a terminal. Its first sentence gives the cause, and stays."""
    return _without(_TERMINAL, text)


def _without(unwanted: re.Pattern[str], text: str) -> str:
    cause, *advice = _BETWEEN_SENTENCES.split(_FLAG_IN_BRACKETS.sub("", text))
    return " ".join([cause, *filter(None, (_up_to(unwanted, sentence) for sentence in advice))])


def rule_in_words(key: Key[Any], value: object) -> str:
    """A rule and its value as the form shows them, such as "Best of: 5"."""
    return f"{key.label}: {key.words(value)}"


def heading_of(duel: Duel) -> str:
    """A duel's heading, with each changed rule as the form shows it."""
    heading, changed = duel.words.heading(), duel.words.changed_rules()
    if not changed:
        return heading
    names = [setting.partition("=")[0] for setting in changed]
    rules = [rule_in_words(duel.Rules.declared[name], getattr(duel.rules, name)) for name in names]
    return heading.replace(f", {' '.join(changed)}", f". {'; '.join(rules)}")


def notes_on_moves(duel: Duel) -> list[str]:
    """The lines of the terminal's briefing that the page has nowhere else, such as how to read the table."""
    rules = [paragraph.text for paragraph in duel.guide.summary()]
    figures = tuple(f"{name}: " for name in duel.names)

    def is_shown_elsewhere(line: str) -> bool:
        return line.startswith(figures) or any(line in rule or rule in line for rule in rules)

    lines = duel.guide.briefing()
    return [line for line in lines if not is_shown_elsewhere(line) and not _HOW_TO_TYPE.search(line)]


def _keys_of(games: Iterable[type[Duel]]) -> dict[str, Key[Any]]:
    return {
        name: key for game in games for name, key in {**game.Stats.declared, **game.Rules.declared}.items()
    }


def _split_places(text: str, keys: Mapping[str, Key[Any]]) -> tuple[list[str], str]:
    """The places that `located` has put before a message, as the page calls them, and the message."""
    *places, cause = _BETWEEN_SENTENCES.split(text)[0].split(": ")
    cause = text[len(": ".join([*places, ""])) :] if places else text
    if places and places[-1] in keys:
        cause = _with_options(cause, keys[places[-1]])
    return [label for place in places if (label := _place_label(place, keys))], cause


def _place_label(place: str, keys: Mapping[str, Key[Any]]) -> str:
    # A rule in a request is given by its path, and the rules together by all their layers.
    place = place.split(".")[1] if place.startswith("rules.") else place.removesuffix(" with overrides")
    names = place.split(", ")
    if all(name in keys for name in names):
        return ", ".join(keys[name].label for name in names)
    if place.endswith(".toml"):
        return "" if place in map(str, presets().values()) else _spaced(PurePath(place).stem)
    return _PLACES.get(place, place)


def _with_options(cause: str, key: Key[Any]) -> str:
    """A message about a menu, with the labels of its options where it quotes or advises them."""
    if not key.options:
        return cause
    values = "|".join(map(re.escape, key.options))

    def label(found: re.Match[str]) -> str:
        return f"“{key.options[found[1]].label}”"

    first, *advice = _BETWEEN_SENTENCES.split(re.sub(f"'({values})'", label, cause))
    return " ".join([first, *(re.sub(rf"(?<= )({values})(?=[,.]| or )", label, each) for each in advice)])


def _with_labels(text: str, keys: Mapping[str, Key[Any]]) -> str:
    def setting(found: re.Match[str]) -> str:
        name, equals, typed = found.groups()
        if name not in keys:
            return found[0]
        key = keys[name]
        if equals != "=":
            # It is a line of a sheet's file, whose value stands in a form without its punctuation.
            value = re.sub(r'["{}\[\]]| =', "", typed).strip()
            return f"{key.label} {value}"
        with suppress(InputError):
            return f"“{rule_in_words(key, key.read(typed))}”"
        return f"“{key.label}: {typed}”"

    def label(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return f"“{keys[name].label}”" if name in keys else name

    text = _PRESET_FLAG.sub(lambda found: f"the “{_spaced(found[1])}” rules", text)
    return _KEY_NAME.sub(label, _SETTING.sub(setting, text))


def _up_to(unwanted: re.Pattern[str], sentence: str) -> str:
    """A sentence up to the clause that first has something `unwanted`. That may leave nothing."""
    found = unwanted.search(sentence)
    if found is None:
        return sentence
    before = sentence[: found.start()].rpartition(", ")[0]
    # What is left of "If you trust it, add --game" would be no sentence.
    return f"{before}." if before and not before.startswith(("If ", "To ", "For ", "With ")) else ""


def _spaced(name: str) -> str:
    return capital(name.replace("-", " "))
