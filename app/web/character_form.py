"""The editor's form for one character: a game's own keys as fields, each with what is wrong with it.

A draft has a sheet's keys, whose values are as they were stored or typed. The keys of other games pass
through.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, shown
from ...rules.keys import Key
from ...rules.sheet import Sheet
from ...rules.text import capital, listed
from ...sheets.persona import PERSONA_KEYS
from ...sheets.records import sheet_record
from ...sheets.sheet_files import load_sheet
from ...sheets.sheet_keys import reading_for, sheet_keys

# A part with so short a name is an abbreviation, and is written in capitals.
_LONGEST_ABBREVIATION = 3


class CharacterField(BaseModel):
    """One control. It is a menu if it has `options`, which are labels by value, and otherwise text."""

    key: str
    part: str | None = None
    """Which part of the key's value it holds, if that is a table."""
    group: str = ""
    """The label of the table that it is a part of."""
    label: str
    hint: str = ""
    options: dict[str, str] = {}
    is_count: bool = False
    """Whether digits are all that it takes."""
    is_list: bool = False
    value: str
    default: str = ""
    """What it stands for while it is blank."""
    problem: str = ""


class CharacterForm(BaseModel):
    """The form, as a draft leaves it."""

    fields: list[CharacterField]
    sheet: dict[str, Any] | None
    """The checked sheet, with the keys of every game. None while anything is wrong."""
    problem: str = ""
    """What is wrong, if no field can show it."""


def describe_character(game: type[Duel], draft: Mapping[str, Any]) -> CharacterForm:
    """The form for a draft in a game. Whatever is wrong with the draft is told in the form."""
    given = _without_blanks(draft)
    controls, values = [_name_field(given.get("name"))], {}
    keys = {name: key for name, key in PERSONA_KEYS.items() if name not in game.Stats.declared}
    keys |= game.Stats.declared
    problems: dict[str, str] = {}
    for name, key in keys.items():
        values[name] = None
        try:
            values[name] = key.read(given[name]) if name in given else key.default_among(values)
        except InputError as error:
            problems[name] = str(error)
        if name not in given and key.is_required:
            problems[name] = f"{game.title} needs this."

    known = {name: value for name, value in values.items() if value is not None}
    for name, key in keys.items():
        if name in known:
            try:
                key.check_among(known)
            except InputError as error:
                problems[name] = str(error)
        problem = _with_labels(problems.get(name, ""), keys)
        controls += _fields_of(key, given.get(name), key.default_among(values), problem)
    # A table takes a whole row, so tables come last.
    controls.sort(key=lambda control: control.part is not None)
    if problems or controls[0].problem:
        return CharacterForm(fields=controls, sheet=None, problem=_unshown(problems, controls, keys))

    with reading_for(game):
        try:
            return CharacterForm(fields=controls, sheet=sheet_record(load_sheet(given)))
        except InputError as error:
            return _with_foreign_fault(controls, given, error)


def why_unfit(game: type[Duel], sheet: Sheet) -> str:
    """Why a game cannot use a sheet, in the page's words. It is empty if none of its keys is at fault."""
    keys = game.Stats.declared
    if missing := [key.label for name, key in keys.items() if key.is_required and name not in sheet.values]:
        return f"{sheet.name} needs {listed(missing)} for {game.title}. Edit, or choose another character."
    with reading_for(game):
        form = describe_character(game, sheet_record(sheet))
    faults = [f"{field.label}: {field.problem}" for field in form.fields if field.problem]
    return " ".join([f"{sheet.name} does not suit {game.title}.", *faults]) if faults else ""


def fault_in(error: InputError, given: Mapping[str, Any]) -> tuple[Key[Any] | None, str]:
    """The key that a refusal of `load_sheet` is about, if it names one, and its cause in the page's words."""
    text = str(error).removeprefix("sheet: ")
    keys = {name: declarations[0] for name, declarations in sheet_keys(given).items()}
    name, _, cause = text.partition(": ")
    return (keys[name], _with_labels(cause, keys)) if name in keys else (None, capital(text))


def _with_foreign_fault(
    controls: list[CharacterField], given: Mapping[str, Any], error: InputError
) -> CharacterForm:
    """The form with a field for another game's key that is wrong, so that it can be put right here."""
    key, cause = fault_in(error, given)
    if key is not None and all(control.key != key.name for control in controls):
        for control in _fields_of(key, given.get(key.name), key.default, cause):
            controls.append(control.model_copy(update={"hint": "Another game reads this."}))
    is_shown = any(control.problem for control in controls)
    return CharacterForm(fields=controls, sheet=None, problem="" if is_shown else cause)


def _unshown(
    problems: Mapping[str, str], controls: list[CharacterField], keys: Mapping[str, Key[Any]]
) -> str:
    """The problems of the keys that are too long for a form."""
    shown_keys = {control.key for control in controls}
    return " ".join(
        f"{keys[name].label}: {problem} It cannot be typed here, so paste a sheet that has it."
        for name, problem in problems.items()
        if name not in shown_keys
    )


def _without_blanks(draft: Mapping[str, Any]) -> dict[str, Any]:
    def is_given(value: object) -> bool:
        return bool(value.strip()) if isinstance(value, str) else value is not None

    return {
        name: {part: each for part, each in value.items() if is_given(each)}
        if isinstance(value, Mapping)
        else value
        for name, value in draft.items()
        if is_given(value)
    }


def _name_field(name: object) -> CharacterField:
    problem = "Give a name." if name is None else ""
    if name is not None:
        try:
            fields.line_of_text(name)
        except InputError as error:
            problem = str(error)
    return CharacterField(key="name", label="Name", value=_as_typed(name), problem=problem)


def _fields_of(key: Key[Any], value: object, default: object, problem: str) -> Iterator[CharacterField]:
    """A key's controls: one, one for each part of a table, or none for a value of many lines."""
    if key.parts:
        yield from _part_fields(key, value, default, problem)
    elif key.is_one_line:
        text = _as_typed(value)
        # A menu must be given a value as it spells it. Other text is left as it was typed.
        if value is not None and (key.options or not isinstance(value, str)):
            with suppress(InputError):
                text = key.text(key.read(value))
        yield CharacterField(
            key=key.name,
            label=key.label,
            hint=_hint(key),
            options={option: words.label for option, words in key.options.items()},
            is_count=key.limits is not None and key.limits.start >= 0,
            is_list=key.is_list,
            value=text,
            default="" if default is None else key.text(default),
            problem=problem,
        )


def _part_fields(key: Key[Any], value: object, default: object, problem: str) -> Iterator[CharacterField]:
    typed = dict(value) if isinstance(value, Mapping) else {}
    usual = {} if default is None else key.record(default)
    # A table is refused for one part at a time, so each wrong part is taken out to find the next.
    problems, rest = {}, dict(typed)
    while problem and (cause := _refusal(key, rest)):
        part, _, cause = cause.partition(": ")
        if part not in rest or part not in key.parts:
            break
        problems[part] = cause
        del rest[part]
    for part in key.parts:
        yield CharacterField(
            key=key.name,
            part=part,
            group=key.label,
            label=part.upper() if len(part) <= _LONGEST_ABBREVIATION else capital(part),
            value=_as_typed(typed.get(part)),
            default=_as_typed(usual.get(part)),
            problem=(problems or {key.parts[0]: problem}).get(part, ""),
        )


def _refusal(key: Key[Any], value: object) -> str:
    try:
        key.read(value)
    except InputError as error:
        return str(error)
    return ""


def _as_typed(value: object) -> str:
    if value is None:
        return ""
    return fields.valid_unicode(value) if isinstance(value, str) else shown(value)


def _hint(key: Key[Any]) -> str:
    """A key's meaning, less the sentences that quote other keys or only repeat its label."""
    sentences = re.split(r"(?<=\.) ", key.meaning)
    kept = [each for each in sentences if "`" not in each and each != f"{key.label}."]
    return " ".join([*kept, "Put commas between them."] if key.is_list else kept)


def _with_labels(problem: str, keys: Mapping[str, Key[Any]]) -> str:
    """A refusal that names any other key by its label."""

    def labelled(found: re.Match[str]) -> str:
        return keys[found[0]].label if found[0] in keys else found[0]

    return capital(fields.valid_unicode(re.sub(r"(?<=is not below )\w+", labelled, problem)))
