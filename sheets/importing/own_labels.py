"""Keys that have no reader of their own, such as a designer's. They are found by their labels."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...games.registry import all_games
from ...rules.errors import InputError
from ...rules.keys import Key
from ..persona import PERSONA_KEYS
from ..sheet_keys import chosen_game
from .characters import Block, Draft
from .names import name_at_start

# The keys that other modules read from a stat block.
_HAVE_READERS = ("hp", "ac", "bth", "damage", "primes", "abilities", "effort", "stat")
_MOST_VALUES = 5


def _keys_by_game() -> list[dict[str, Key[Any]]]:
    """The keys to look for by label: the chosen game's, or else each game's."""
    bundled = [game.Stats.declared for game in all_games().values()]
    game = chosen_game()

    def has_reader(name: str, key: Key[Any]) -> bool:
        return name == "hp" or (name in _HAVE_READERS and any(keys.get(name) is key for keys in bundled))

    return [
        {name: key for name, key in declared.items() if key.is_one_line and not has_reader(name, key)}
        for declared in ([game.Stats.declared] if game else bundled)
    ]


def _pattern(key: Key[Any]) -> re.Pattern[str]:
    """A key's name or label at the start of an item, and then its `value`."""
    labels = "|".join(re.escape(label).replace("_", "[ _]?") for label in (key.label, key.name))
    number = r"[+-]?(?:\d{0,3}d)?\d{1,9}(?:\.\d{1,3})?(?: ?[+-] ?\d{0,3}d?\d{1,4}){0,4}(?!\w)"
    words = "" if key.limits else r"|(?<=[:=] )[^;\n.()]{1,80}" if key.is_list else r"|[^,;\n.()]{1,80}"
    return re.compile(
        rf"(?im)(?:^|(?<=[,;:.(\d] )|(?<=\()|(?<=^ ))(?:{labels})\b ?[:=]? ?(?P<value>{number}{words})"
    )


def read_labelled(text: str, draft: Draft) -> str:
    """Put in the draft each key that a tidy text labels, and give the rest of the text.

    With no game chosen, a game's keys are taken only from a text that has all those which it needs.
    """
    is_chosen = chosen_game() is not None
    for keys in [*_keys_by_game(), PERSONA_KEYS]:
        found = {name: list(islice(_pattern(key).finditer(text), _MOST_VALUES)) for name, key in keys.items()}
        if not is_chosen and any(key.is_required and not found[name] for name, key in keys.items()):
            continue
        for name, (first, *others) in ((name, each) for name, each in found.items() if each):
            try:
                draft.take(name, keys[name].read(first["value"].strip()))
            except InputError as error:
                if is_chosen and name not in PERSONA_KEYS:
                    draft.cannot_read(name, str(error).rstrip("."))
                continue
            if other := next((each for each in others if each["value"] != first["value"]), None):
                draft.note(name, f"took '{first[0]}', the first given, and not '{other[0]}'.")
            text = text[: first.start()] + " " * len(first[0]) + text[first.end() :]
    return text


def labelled_blocks(text: str) -> Iterator[Block]:
    """The characters of a tidy text that has no hit points or armour class, but labels some other keys."""
    patterns = [_pattern(key) for keys in _keys_by_game() for key in keys.values()]
    lines: list[str] = []
    seen: set[re.Pattern[str]] = set()
    last_labelled = 0
    for line in filter(None, text.split("\n")):
        here = {pattern for pattern in patterns if pattern.search(line)}
        has_name = len(lines) > last_labelled or not any(pattern.match(line) for pattern in here)
        if here & seen and has_name:
            yield _block(lines[:last_labelled], patterns)
            lines, seen = lines[last_labelled:], set()
        lines.append(line)
        if here:
            seen |= here
            last_labelled = len(lines)
    game = chosen_game()
    needs_only_a_name = game is not None and not game.Stats.declared
    if seen or (lines and needs_only_a_name):
        yield _block(lines, patterns)


def _block(lines: list[str], patterns: list[re.Pattern[str]]) -> Block:
    name = "" if any(pattern.match(lines[0]) for pattern in patterns) else name_at_start(lines[0])
    return Block(name, "\n".join(lines).replace(name, "", 1), name)
