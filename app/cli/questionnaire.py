"""Questions in the terminal that make a sheet, or choose among several."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from ...asking import ask_which
from ...rules import fields
from ...rules.errors import InputError
from ...rules.text import listed
from .console import warn
from .reports.sheet import games_by_detail, required_keys

if TYPE_CHECKING:
    from ...rules.duel import Duel
    from ...rules.keys import Key
    from ...rules.sheet import Sheet
    from ...sheets.importing import Character
    from ...sheets.importing.questions import Question

T = TypeVar("T")


def ask(question: str, read: Callable[[str], T], default: str = "") -> T:
    """Ask until an answer is accepted. Questions go to standard error, which leaves `--json` clean.

    Args:
        question: What to ask, without a colon.
        read: Turns an answer into the result, or refuses it with InputError.
        default: The answer that an empty line stands for.

    Raises:
        typer.Exit: The input has ended.
    """
    prompt = f"{question} [{default}]: " if default else f"{question}: "
    while True:
        print(prompt, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not line:
            warn("\nInput ended, so nothing was saved.")
            raise typer.Exit(1)
        if not sys.stdin.isatty():
            # Piped input is not echoed, so nothing else ends the prompt's line.
            warn("")
        try:
            return read(line.lstrip("\ufeff").strip() or default)
        except InputError as error:
            warn(f"  {error}")


def offer_choices() -> None:
    """From now on, if there is a terminal, ask which character is meant when a text has several."""
    if sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty():
        ask_which.set(_ask_which)


def _ask_which(characters: Sequence["Character"]) -> str:
    from ...sheets.importing import character_list, pick_character

    def read(answer: str) -> str:
        pick_character(characters, answer)
        return answer

    warn(f"There are {len(characters)} characters:\n{character_list(characters)}")
    return ask("Which one (number or name)", read)


def ask_sheet() -> "Sheet":
    """Make a sheet by asking for a name, for a game, and for each key that the game reads of a sheet.

    Raises:
        typer.Exit: The input has ended.
    """
    from ...sheets.importing.questions import QUESTIONS, Question
    from ...sheets.sheet_keys import make_sheet

    sheet = ask("Name", make_sheet)
    keys = _keys_to_ask(_ask_games())
    # The importer's questions come first, in its own order, since a later one may use an earlier answer.
    for name in dict.fromkeys([*QUESTIONS, *keys]):
        if name in keys:
            question = QUESTIONS.get(name) or Question(keys[name][0].label)
            default = question.default or _shared_default(keys[name], sheet)
            sheet = ask(question.text, partial(_with_answer, sheet, name, question), default)
    return sheet


def _ask_games() -> "list[type[Duel]]":
    from ...sheets.importing.questions import QUESTIONS

    games = {game.variant: game for game in games_by_detail()}

    def read(answer: str) -> "list[type[Duel]]":
        if answer.lower() == "both":
            # This answer is older than the games that need more than the importer's questions give.
            return [game for game in games.values() if set(required_keys(game)) <= set(QUESTIONS)]
        chosen = fields.one_of(*games, "all")(answer)
        return list(games.values()) if chosen == "all" else [games[chosen]]

    return ask(f"For which game: {listed([*games, 'all'], 'or')}", read, default=next(iter(games)))


def _keys_to_ask(games: "list[type[Duel]]") -> "dict[str, list[Key[Any]]]":
    """These games' declarations of each sheet key.

    A number with only one usual value is left out, and so is a key that counts only under a house rule.
    """
    from ...rules.keys import Number

    keys: dict[str, list[Key[Any]]] = {}
    for game in games:
        for name, key in game.Stats.declared.items():
            is_unusual = isinstance(key, Number) and list(key.usual) == [key.default]
            if not (is_unusual or key.needs_set):
                keys.setdefault(name, []).append(key)
    return keys


def _shared_default(declarations: "list[Key[Any]]", sheet: "Sheet") -> str:
    """The default that these declarations of a key agree on, as text. It is empty if there is none."""
    first, *others = (key.default_among(vars(sheet)) for key in declarations)
    if first is None or any(other != first for other in others):
        return ""
    return declarations[0].text(first)


def _with_answer(sheet: "Sheet", name: str, question: "Question", answer: str) -> "Sheet":
    from ...sheets.sheet_keys import changed_sheet

    return changed_sheet(sheet, **{name: question.read(answer, sheet)})
