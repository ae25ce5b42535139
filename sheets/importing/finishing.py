"""From a draft to a character: what the chosen game needs of it, and what it can do without."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...games.registry import all_games
from ...rules.duel import Duel
from ...rules.errors import InputError
from ..sheet_keys import chosen_game, make_sheet, sheet_keys
from .characters import Character, Draft, Imported, Unreadable

# The keys whose default must not pass in silence, since a text usually gives them.
_NOTED_DEFAULTS = ("hp", "effort")
_MOST_UNUSED = 20


class Reading(NamedTuple):
    """A character as far as a text gives it, for one game. No sentence in it names a flag or a command.

    Attributes:
        name: The character's name.
        values: The game's keys that were found or assumed, as plain data that `make_sheet` takes.
        assumed: By key, the sentences that say what was assumed. "name" is a key too, and "text" stands for
            the text as a whole.
        missing: For each of the game's keys that must still be typed in, why it could not be read.
        unused: The parts of the text that look like statistics, and were not used.
        refusal: Why nothing can be taken from it, as with another system's export. Otherwise it is empty.
        others: The values that it gives for keys that are not this game's, as plain data.
    """

    name: str
    values: dict[str, Any]
    assumed: dict[str, str]
    missing: dict[str, str]
    unused: tuple[str, ...]
    refusal: str
    others: dict[str, Any]


def character_of(draft: Draft, given: Mapping[str, Any]) -> Character:
    """A draft's character, with the user's `given` values, which settle every doubt about their keys.

    Raises:
        InputError: A TOML sheet has a wrong value.
    """
    if draft.is_own_format:
        return Imported(make_sheet(**draft.values | dict(given)), ())
    draft.settle(given)
    if game := chosen_game():
        _narrow_to(game, draft)
    else:
        _forgive_if_it_suits_a_game(draft)
    reason = draft.refusal or " ".join(_with_mend(key, draft) for key in draft.problems)
    if not reason:
        notes = [f"{key}: {note}" for key, note in draft.notes]
        if unused := _unused(draft):
            notes.append(f"unused: {'; '.join(unused)}.")
        try:
            return Imported(make_sheet(**draft.values), tuple(dict.fromkeys(map(_printable, notes))))
        except InputError as error:
            reason = str(error)
    return Unreadable(_name(draft), _printable(reason))


def reading_of(draft: Draft, game: type[Duel]) -> Reading:
    """What a draft has for a game."""
    if draft.refusal:
        return Reading(_name(draft), {}, {}, {}, (), _printable(draft.refusal), {})
    _narrow_to(game, draft)
    missing = {key: _printable(f"{cause}.") for key, cause in draft.problems.items()}
    values, others = {}, {}
    for key, value in draft.values.items():
        if key in game.Stats.declared and value is not None:
            declared = game.Stats.declared[key]
            try:
                values[key] = declared.record(declared.read(value))
            except InputError as error:
                missing[key] = _printable(str(error))
        elif key != "name" and (stored := _as_stored(key, value)) is not None:
            others[key] = stored
    assumed: dict[str, str] = {}
    for key, note in dict.fromkeys(draft.notes):
        if key not in missing:
            assumed[key] = _printable(f"{assumed.get(key, '')} {note}".strip())
    return Reading(_name(draft), values, assumed, missing, _unused(draft), "", others)


def _narrow_to(game: type[Duel], draft: Draft) -> None:
    """Leave a draft with the doubts that matter to a game. Another game's value stays only if it is sure."""
    declared = game.Stats.declared
    doubted = {key for key, _ in draft.notes} | set(draft.problems)
    for key in (doubted | set(draft.values)) - {"name", "text", *declared}:
        if key in doubted or _as_stored(key, draft.values[key]) is None:
            draft.forget(key)
    for name, key in declared.items():
        is_unreadable = name in draft.problems and name not in draft.absent
        if draft.values.get(name) is not None or is_unreadable:
            continue
        cause = draft.problems.pop(name, "none is given")
        if key.is_required:
            draft.lacks(name, cause)
        elif name in _NOTED_DEFAULTS and key.default is not None:
            draft.take(name, key.default, f"{cause}; took {key.text(key.default)}, the game's default.")


def _forgive_if_it_suits_a_game(draft: Draft) -> None:
    """Let a draft lack some keys, if there is a game that reads something of it and needs no more."""
    for game in all_games().values():
        declared = game.Stats.declared
        required = {name for name, key in declared.items() if key.is_required}
        if required <= draft.values.keys() and draft.values.keys() & declared.keys():
            for key in [key for key in draft.problems if key in draft.absent]:
                cause = draft.problems.pop(key)
                # Without a BtH either, the text was never meant to have an AC.
                if key != "ac" or "bth" in draft.values:
                    draft.note(key, f"{cause}, so it suits only a game that needs none.")


def _as_stored(name: str, value: object) -> Any:
    """A value as plain data, or None if no game accepts it."""
    for key in sheet_keys([name]).get(name, ()):
        try:
            return key.record(key.read(value))
        except InputError:
            continue
    return None


def _with_mend(name: str, draft: Draft) -> str:
    cause = draft.problems[name]
    if name not in draft.absent:
        return f"{name}: {cause}. Correct it, or use touche sheet with --set {name}=VALUE."
    key = next(key for key in sheet_keys()[name] if key.is_required)
    example = key.example.strip("\"'")
    return (
        f"{name}: {cause}, and Touché does not invent it. Add it, as in {key.label} {example}, "
        f"or use touche sheet with --set {name}={example}."
    )


def _unused(draft: Draft) -> tuple[str, ...]:
    parts = [_printable(part[:60]) for part in dict.fromkeys(draft.unused)]
    if len(parts) > _MOST_UNUSED:
        parts[_MOST_UNUSED:] = [f"and {len(parts) - _MOST_UNUSED:,} more"]
    return tuple(parts)


def _name(draft: Draft) -> str:
    return _printable(str(draft.values.get("name", ""))[:200])


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else " " for letter in text)
