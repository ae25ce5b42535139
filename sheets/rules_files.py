"""Rules: from a preset, a file or a mapping, with single keys laid on top."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, overload

from ..rules import fields
from ..rules.errors import InputError, located, shown
from ..rules.options import RULE_READERS, DuelistRules, FlurryRules
from .files import read_toml
from .sources import find_file, named_files, without_version

Rules = FlurryRules | DuelistRules
RulesSource = str | os.PathLike[str] | Mapping[str, Any] | Rules | None
Overrides = Sequence[str] | Mapping[str, Any]

_RULES = {"flurry": FlurryRules, "duelist": DuelistRules}
_TITLES = {"flurry": "Flurry", "duelist": "the Duelist"}
_OTHER = {"flurry": "duelist", "duelist": "flurry"}


def presets() -> dict[str, Path]:
    """The file of each preset."""
    return named_files(Path(__file__).parent / "presets")


def read_variant(variant: str) -> str:
    with located("variant"):
        return fields.one_of(*_RULES)(variant)


@overload
def load_rules(
    variant: Literal["flurry"], rules: RulesSource = None, overrides: Overrides = ()
) -> FlurryRules: ...
@overload
def load_rules(
    variant: Literal["duelist"], rules: RulesSource = None, overrides: Overrides = ()
) -> DuelistRules: ...
@overload
def load_rules(variant: str, rules: RulesSource = None, overrides: Overrides = ()) -> Rules: ...
def load_rules(variant: str, rules: RulesSource = None, overrides: Overrides = ()) -> Rules:
    """A game's rules. `overrides` are "KEY=VALUE" texts or a mapping; the last word on a key wins."""
    variant = read_variant(variant)
    layers = [_base_layer(variant, rules), *_override_layers(variant, overrides)]
    # Built once, from all the layers, because the default of `damage` depends on `end`.
    merged = {key: value for _, keys in layers for key, value in keys.items()}
    with located(" with ".join(place for place, keys in layers if keys)):
        return _RULES[variant](**merged)


def _base_layer(variant: str, rules: RulesSource) -> tuple[str, dict[str, Any]]:
    """Where the rules come from, and their keys."""
    if rules is None:
        return "rules", {}
    if isinstance(rules, Rules):
        if not isinstance(rules, _RULES[variant]):
            raise InputError(f"rules: they are for {_TITLES[_OTHER[variant]]}. Give {_TITLES[variant]}'s.")
        keys = dict(vars(rules))
        if isinstance(rules, FlurryRules) and rules.damage == FlurryRules(end=rules.end).damage:
            del keys["damage"]  # a default, which must follow an override of `end`
        return "rules", keys
    if isinstance(rules, Mapping):
        place, entries = "rules", rules
    elif isinstance(rules, str | os.PathLike):
        path = find_file(rules, presets(), "a preset")
        place, entries = str(path), read_toml(path, what="rules file")
    else:
        raise InputError(f"{shown(rules)} is not a set of rules. Give a preset, a file or a mapping.")
    with located(place):
        return place, _file_keys(variant, without_version(entries))


def _file_keys(variant: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    """The keys at the top of a file, and over them those of this game's section."""
    headed = {key: value for key, value in entries.items() if fields.key_of(key) in _RULES}
    top = {key: value for key, value in entries.items() if key not in headed}
    for key, value in top.items():
        if isinstance(value, Mapping) and fields.key_of(key) != "moves":
            fields.table({key: value}, [*_RULES, *RULE_READERS[variant]])  # a misspelt heading
    keys = _read_keys(variant, top, in_file=True)
    for game, section in fields.table(headed, _RULES).items():
        with located(f"[{game}]"):
            section_keys = _read_keys(game, section, in_file=True)
            if game == variant:
                keys |= section_keys
            else:
                _RULES[game](**section_keys)
    return keys


def _override_layers(variant: str, overrides: Overrides) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(overrides, Mapping):
        with located("overrides"):
            keys = _read_keys(variant, overrides)
        yield "overrides", keys
        return
    for text in [overrides] if isinstance(overrides, str) else overrides:
        place = f"--rule {shown(text)[1:-1]}"
        key, equals, value = text.partition("=")
        with located(place):
            if not equals:
                example = "bouts=5" if variant == "flurry" else "hit=meet"
                raise InputError(
                    f"it has no value. Write KEY=VALUE, such as {example}; --rules takes a preset."
                )
            keys = _read_keys(variant, {key: value.strip().strip("\"'")})
        yield place, keys


def _read_keys(variant: str, entries: object, *, in_file: bool = False) -> dict[str, Any]:
    """Each key's value, checked here so that an error names the place that it came from."""
    readers, other = RULE_READERS[variant], _OTHER[variant]
    for key in map(fields.key_of, entries if isinstance(entries, Mapping) else ()):
        if key not in readers and key in RULE_READERS[other]:
            mend = f"Move it under [{other}]." if in_file else f"Choose from: {', '.join(readers)}."
            raise InputError(f"{key}: it is a rule of {_TITLES[other]}, not of {_TITLES[variant]}. {mend}")
    keys = fields.table(entries, readers)
    for key, value in keys.items():
        with located(key):
            keys[key] = readers[key](value)
    return keys


def rule_texts(rules: Rules) -> dict[str, str]:
    """Each rule's value as --rule takes it; a table of moves is given by its names."""

    def text(value: Any) -> str:
        if isinstance(value, tuple):
            return ",".join(str(getattr(item, "name", item)) for item in value)
        return str(value).lower()

    return {key: text(value) for key, value in vars(rules).items()}


def changed_rules(rules: Rules) -> list[str]:
    """Each rule that is not the default, as KEY=VALUE."""
    defaults = type(rules)()
    return [
        f"{key}={text}"
        for key, text in rule_texts(rules).items()
        if getattr(rules, key) != getattr(defaults, key)
    ]
