"""What a game declares, as text and as JSON. A duel by the default sheets and rules stands for its game."""

from collections.abc import Iterator, Mapping
from typing import Any

from ....rules.duel import Duel
from ....rules.keys import Key, Keys, Number
from ....rules.position import SIDES
from ....rules.text import capital, listed


def summary_json(game: type[Duel]) -> dict[str, str]:
    """One entry of `touche games --json`."""
    return {"name": game.variant, "title": game.title, "about": game.about}


def game_json(duel: Duel) -> dict[str, Any]:
    """What `touche games show --json` prints."""
    return {
        **summary_json(type(duel)),
        "slots": [{"name": slot.name, "moves": list(slot.names)} for slot in duel.slots],
        "rules": [_key_json(key) for key in duel.Rules.declared.values()],
        "sheet": [_key_json(key) for key in duel.Stats.declared.values()],
        "position": [{"name": name, "label": label} for name, label in _position_labels(duel).items()],
    }


def _key_json(key: Key[Any]) -> dict[str, Any]:
    return {
        "name": key.name,
        "label": key.label,
        "default": None if key.default is None else key.record(key.default),
        "required": key.is_required,
        "values": [{"value": text, **option._asdict()} for text, option in key.options.items()],
        "range": [key.limits[0], key.limits[-1]] if key.limits else None,
        "source": key.options[key.text(key.default)].source if key.options else key.source,
        "meaning": key.meaning,
        "needs": key.needs,
    }


def game_lines(duel: Duel) -> Iterator[str]:
    """What `touche games show` prints, line by line."""
    yield capital(duel.title)
    if duel.about:
        yield duel.about
    yield ""
    yield f"Moves ({len(duel.choices):,} choices)"
    for slot in duel.slots:
        yield f"  {slot.title}: {', '.join(slot.names)}"
    yield ""
    yield "Rules (--rule KEY=VALUE)"
    yield from _keys_lines(duel.Rules, with_sources=True, if_none="It has none that can be changed.")
    yield ""
    yield "Sheet keys"
    yield from _keys_lines(duel.Stats, with_sources=False, if_none="A sheet needs only a name.")
    yield ""
    yield "Position (--position KEY=VALUE)"
    for name, label in _position_labels(duel).items():
        yield f"  {name}: {label}"


def _keys_lines(keys: type[Keys], *, with_sources: bool, if_none: str) -> Iterator[str]:
    if not keys.declared:
        yield f"  {if_none}"
    for name, key in keys.declared.items():
        yield f"  {name}: {key.label} ({'; '.join(_facts(key, keys.declared))})"
        meanings = [
            (f"{text}: ", each.meaning or each.label, each.source) for text, each in key.options.items()
        ]
        for value, meaning, source in meanings or [("", key.meaning, key.source)]:
            mark = f" [{source}]" if with_sources else ""
            # A meaning is written for the manual, which sets the names of keys between backticks.
            if line := f"{value}{meaning}{mark}".replace("`", "").strip():
                yield f"    {line}"


def _facts(key: Key[Any], declared: Mapping[str, Key[Any]]) -> Iterator[str]:
    """A key's default, its range, and the other keys that it depends on."""
    if key.is_required:
        yield "required"
    elif isinstance(key, Number) and key.like:
        yield f"default as {key.like}"
    elif key.is_one_line and key.default is not None:
        yield f"default {key.text(key.default) or 'none'}"
    else:
        yield "a table, in a file"
    if key.limits:
        yield f"{key.limits[0]:,} to {key.limits[-1]:,}"
    if key.needs:
        yield "only with " + listed(
            [f"{name}={declared[name].text(value)}" for name, value in key.needs.items()]
        )


def _position_labels(duel: Duel) -> dict[str, str]:
    """The label of each key that `--position` takes under the default rules."""
    meter = duel.meter
    lives = {}
    for side, name in enumerate(meter.columns):
        *_, unit = meter.gauge(meter.full, side)
        lives[name] = f"{SIDES[side].upper()}'s {unit}"
    return lives | {column.name: column.label.format(a="A", b="B") for column in duel.columns}
