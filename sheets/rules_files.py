"""Rules: from a preset, a file or a mapping, with single keys laid on top."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..games.registry import GameSource, all_games, designed_games, find_game, folder_of_games
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.keys import Keys
from .sources import find_file, named_files, without_version
from .storage.files import read_toml

RulesSource = str | os.PathLike[str] | Mapping[str, Any] | Keys | None
Overrides = Sequence[str] | Mapping[str, Any]

# Where some keys came from, and their values.
_Layer = tuple[str, dict[str, Any]]


def presets() -> dict[str, Path]:
    """The file of each preset."""
    return named_files(Path(__file__).parent / "presets")


def load_rules(variant: GameSource, rules: RulesSource = None, overrides: Overrides = ()) -> Any:
    """Read a game's rules.

    Args:
        variant: The game, as `find_game` takes it.
        rules: A preset, a rules file or a mapping. By default, the rules as written.
        overrides: Single rules to lay on top, as "KEY=VALUE" texts or a mapping. The last word on a key wins.

    Returns:
        The game's `Rules`, which has each key as an attribute.

    Raises:
        InputError: A file cannot be read, or a key or value is wrong. It names where that came from.
    """
    game = find_game(variant)
    layers = [_base_layer(game, rules), *_override_layers(game, overrides)]
    # The rules are built once, from all the layers, because one key's default may depend on another key.
    merged = {key: value for _, keys in layers for key, value in keys.items()}
    with located(" with ".join(place for place, keys in layers if keys)):
        return game.Rules(**merged)


def _base_layer(game: type[Duel], rules: RulesSource) -> _Layer:
    if rules is None:
        return "rules", {}
    if isinstance(rules, Keys):
        if not isinstance(rules, game.Rules):
            owners = (other.title for other in all_games().values() if isinstance(rules, other.Rules))
            raise InputError(f"rules: they are for {next(owners, 'another game')}. Give {game.title}'s.")
        return "rules", rules.unusual()
    if isinstance(rules, Mapping):
        place, entries = "rules", rules
    elif isinstance(rules, str | os.PathLike):
        path = find_file(rules, presets(), "a preset")
        place, entries = str(path), read_toml(path, what="rules file")
    else:
        raise InputError(f"{shown(rules)} is not a set of rules. Give a preset, a file or a mapping.")
    with located(place):
        return place, _file_keys(game, without_version(entries))


def _file_keys(game: type[Duel], entries: Mapping[str, Any]) -> dict[str, Any]:
    """The keys at the top of a file, and over them those of this game's section."""
    games = _games_with_sections(game, entries)
    headed = {key: value for key, value in entries.items() if fields.key_of(key) in games}
    top = {key: value for key, value in entries.items() if key not in headed}
    for key, value in top.items():
        if isinstance(value, Mapping) and not _owners(fields.key_of(key)):
            # It is a misspelt heading, so the games' names must be among the suggestions.
            fields.table({key: value}, [*games, *game.Rules.declared])
    keys = _read_keys(game, top, in_file=True)
    # A variant of another game takes that game's section too, and lays its own over it.
    sections = sorted(fields.table(headed, games).items(), key=lambda item: len(games[item[0]].__mro__))
    for heading, section in sections:
        owner = games[heading]
        with located(f"[{heading}]"):
            if issubclass(game, owner) and issubclass(game.Rules, owner.Rules):
                keys |= _read_keys(game, section, in_file=True)
            else:
                # Another game's section is not used, but a mistake in it is reported.
                owner.Rules(**_read_keys(owner, section, in_file=True))
    return keys


def _games_with_sections(game: type[Duel], entries: Mapping[str, Any]) -> dict[str, type[Duel]]:
    """The games whose names may be headings in a file, by the plain spelling of each."""
    games = [*all_games().values(), game]
    known = {*(fields.key_of(each.variant) for each in games), *game.Rules.declared}
    if any(isinstance(value, Mapping) and fields.key_of(key) not in known for key, value in entries.items()):
        games = [*designed_games(), *folder_of_games().games.values(), *games]
    named = {fields.key_of(each.variant): each for each in games}
    # A rule may have the name of a game.
    return {name: each for name, each in named.items() if name not in game.Rules.declared}


def _override_layers(game: type[Duel], overrides: Overrides) -> Iterator[_Layer]:
    if isinstance(overrides, Mapping):
        with located("overrides"):
            keys = _read_keys(game, overrides)
        yield "overrides", keys
        return
    for text in [overrides] if isinstance(overrides, str) else overrides:
        place = f"--rule {shown(text)[1:-1]}"
        key, equals, value = text.partition("=")
        with located(place):
            if not equals:
                raise InputError(f"it has no value. Write KEY=VALUE{_example(game)}; --rules takes a preset.")
            keys = _read_keys(game, {key: value.strip().strip("\"'")})
        yield place, keys


def _example(game: type[Duel]) -> str:
    """The end of a sentence that shows one of a game's rules, as in ", such as hit=meet"."""
    for name, key in game.Rules.declared.items():
        for _, value in key.nearby(key.default):
            return f", such as {name}={key.text(value)}"
    return ""


def _owners(key: str) -> list[type[Duel]]:
    """The games that have a rule of this name."""
    return [game for game in all_games().values() if key in game.Rules.declared]


def _read_keys(game: type[Duel], entries: object, *, in_file: bool = False) -> dict[str, Any]:
    """Each key's value, checked here so that an error names the place that it came from."""
    declared = game.Rules.declared
    for key in map(fields.key_of, entries if isinstance(entries, Mapping) else ()):
        if key not in declared and (owners := _owners(key)):
            mend = (
                f"Move it under [{owners[0].variant}]." if in_file else f"Choose from: {', '.join(declared)}."
            )
            raise InputError(f"{key}: it is a rule of {owners[0].title}, not of {game.title}. {mend}")
    keys = fields.table(entries, declared)
    for key, value in keys.items():
        # None asks for the default.
        if value is not None:
            with located(key):
                keys[key] = declared[key].read(value)
    return keys
