"""Styles: a noble's tastes and habits, from a short TOML file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..games import all_games
from ..rules import fields
from ..rules.errors import InputError, located, shown, suggestion
from .sources import find_file, named_files, without_version
from .storage.files import read_toml
from .storage.home import data_folder

# Version 2 added a habit's `cue`, and `lines`.
VERSION = 2
DEFAULT_STYLE = "show-off"
BUNDLED_STYLES = Path(__file__).parent / "styles"
MAX_HABITS = 12

# The words for a kind of move that the bundled styles use in every game.
SHARED_TAGS = ("offensive", "defensive", "switch", "physical", "mental")
# Words for a move by how it follows from the last round.
ECHOES = ("repeat", "change", "next", "copy", "counter")
# When a habit may apply: by how the duel stands, and by how the last round went.
POSITIONS = ("always", "hurt", "unhurt", "foe-hurt", "foe-unhurt", "ahead", "behind")
RESULTS = ("won", "lost", "even", "not-won", "not-lost")

_TOP_KEYS = (
    "name",
    "description",
    "own_moves",
    "prefers",
    "second",
    "habits",
    "guess",
    "heeds",
    "says",
    "lines",
)
# The moments for which a style may have lines of narration.
MOMENTS = ("hits", "misses", "is_hit", "wins", "loses")
# The moments under `[lines]`, whose lines are told in every game.
LINE_MOMENTS = (*MOMENTS, "challenge", "leads", "trails", "draw")
# Conditions that never hold together.
_CLASHES = (
    ("hurt", "unhurt"),
    ("foe-hurt", "foe-unhurt"),
    ("ahead", "behind"),
    ("won", "lost"),
    ("won", "even"),
    ("lost", "even"),
    ("won", "not-won"),
    ("lost", "not-lost"),
)
_WEIGHT = fields.number(0, 1000)

# Tags, each with how much the style likes the moves that have it.
Weights = tuple[tuple[str, float], ...]
# Names of moments, each with its sentences.
Lines = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Habit:
    """Something that a noble tends to do.

    Attributes:
        when: Words from POSITIONS and RESULTS, which must all hold.
        play: A tag, or one of ECHOES.
        chance: How often the habit takes over when it applies.
        tell: What the habit is, for the game master. {name} stands for the noble.
        cue: What the player sees the noble do before a choice to which the habit applies.
    """

    when: tuple[str, ...]
    play: str
    chance: float
    tell: str | None = None
    cue: str | None = None

    def told(self, name: str) -> str:
        """The tell as a sentence about a noble of this name."""
        return _about(self.tell, name)

    def cued(self, name: str) -> str:
        """The cue as a sentence about a noble of this name."""
        return _about(self.cue, name)


def _about(sentence: str | None, name: str) -> str:
    text = (sentence or "").replace("{name}", name)
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Style:
    """A noble's way of fighting. docs/reference/styles.md explains each key.

    Attributes:
        name: What it is called.
        description: One line on it.
        prefers: Its tastes in the move that opens a choice.
        second: Its tastes in later moves. If None, they are `prefers`.
        habits: Its habits, in the file's order.
        guess: What it names when it holds the guess: "attack" or "any".
        heeds: How much it acts on the answer to its guess.
        says: For some of MOMENTS, its lines of narration.
        lines: More sentences for the narration, by the name of the moment that they tell.
    """

    name: str
    description: str = ""
    prefers: Weights = ()
    second: Weights | None = None
    habits: tuple[Habit, ...] = ()
    guess: str = "attack"
    heeds: float = 4.0
    says: Lines = ()
    lines: Lines = ()

    @property
    def tells(self) -> tuple[Habit, ...]:
        """The habits that have a tell."""
        return tuple(habit for habit in self.habits if habit.tell)


StyleSource = str | os.PathLike[str] | Mapping[str, Any] | Style


def styles() -> dict[str, Path]:
    """The file of each style. The user's own hide bundled ones of the same name."""
    files = named_files(BUNDLED_STYLES) | named_files(data_folder() / "styles")
    return {fields.valid_unicode(name): path for name, path in files.items()}


def load_all_styles() -> tuple[dict[str, Style], dict[str, str]]:
    """Return each style that can be read, and the problem with each that cannot, both by name."""
    loaded, problems = {}, {}
    for name, path in styles().items():
        try:
            loaded[name] = load_style(path)
        except InputError as error:
            problems[name] = str(error)
    return loaded, problems


def find_style(source: str | os.PathLike[str]) -> Path:
    """The file of a style, from its name or its path. Raises InputError if it is neither."""
    known = styles()
    is_name = isinstance(source, str) and _word(source) in known and not Path(source).is_file()
    return known[_word(source)] if is_name else find_file(source, known, "a style")


def load_style(source: StyleSource) -> Style:
    """Read a style.

    Args:
        source: Its name, a file's path, or a mapping with a file's keys.

    Raises:
        InputError: It cannot be read, or has a wrong key or value.
    """
    if isinstance(source, Style):
        return source
    if isinstance(source, Mapping):
        with located("style"):
            return _style("custom", source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{shown(source)} is not a style. Give a name, a file or a mapping.")
    path = find_style(source)
    entries = read_toml(path, what="style")
    with located(fields.valid_unicode(str(path))):
        if not entries:
            raise InputError("it is empty. Start from a bundled style: touche styles berserker > mine.toml")
        return _style(fields.valid_unicode(path.stem), entries)


def known_tags() -> tuple[str, ...]:
    """The words for a move or a kind of move that a style may use, in any game."""
    of_games = (tag for game in all_games().values() for tag in game.known_tags())
    return tuple(dict.fromkeys((*SHARED_TAGS, *of_games)))


def _respelt(word: str) -> str:
    """The tag that a word is another spelling of, or else the word."""
    spellings = (game.tag_spellings[word] for game in all_games().values() if word in game.tag_spellings)
    return next(spellings, word)


def _word(value: object) -> str:
    return fields.key_of(value).replace("_", "-")


def _top_key(typed: object) -> str:
    """A key's plain spelling. A single habit is easily headed [[habit]], so that is taken too."""
    key = fields.key_of(typed)
    return "habits" if key == "habit" else key


def _style(name: str, entries: Mapping[str, Any]) -> Style:
    given = fields.table(without_version(entries, VERSION), _TOP_KEYS, _top_key)
    with located("own_moves"):
        own_moves = [_word(fields.line_of_text(move)) for move in fields.items(given.pop("own_moves", ()))]
    words = (*known_tags(), *own_moves)
    readers: Mapping[str, fields.Reader] = {
        "name": fields.line_of_text,
        "description": fields.line_of_text,
        "prefers": lambda value: _weights(value, words),
        "second": lambda value: _weights(value, words),
        "habits": lambda value: _habits(value, words),
        "guess": fields.one_of("attack", "any"),
        "heeds": _WEIGHT,
        "says": lambda value: _lines(value, MOMENTS),
        "lines": lambda value: _lines(value, LINE_MOMENTS),
    }
    for key, value in given.items():
        with located(key):
            given[key] = readers[key](value)
    return Style(**{"name": name, **given})


def style_record(style: Style) -> dict[str, Any]:
    """A style as plain data with the keys of its file, for a duel that keeps its own copy."""
    words = {word for word, _ in (*style.prefers, *(style.second or ()))}
    words |= {habit.play for habit in style.habits}
    habits = [
        {key: value for key, value in vars(habit).items() if value is not None} for habit in style.habits
    ]
    record = {key: value for key, value in vars(style).items() if value not in (None, "")}
    if not style.lines:
        del record["lines"]
    record |= {key: dict(record[key]) for key in ("prefers", "second", "says", "lines") if key in record}
    # A style that needs nothing newer stays readable by an older release.
    version = VERSION if style.lines or any(habit.cue for habit in style.habits) else 1
    own_moves = sorted(words - {*known_tags(), *ECHOES})
    return record | {"version": version, "habits": habits, "own_moves": own_moves}


def _lines(value: object, moments: tuple[str, ...]) -> Lines:
    lines = []
    for moment, given in fields.table(value, moments, _key_under_heading).items():
        with located(moment):
            texts = [given] if isinstance(given, str) else fields.items(given)
            lines.append((moment, tuple(map(fields.line_of_text, texts))))
    return tuple(lines)


def _key_under_heading(key: object) -> str:
    """A key's plain spelling. Raises InputError for one that belongs above every heading."""
    word = fields.key_of(key)
    if word in ("name", "description", "guess", "heeds", "own_moves", "version"):
        raise InputError(f"{word} has fallen under a heading. Move it to the top of the file.")
    return word


def _known(value: object, words: tuple[str, ...]) -> str:
    """The one of `words` that a value spells."""
    if isinstance(value, list | tuple):
        raise InputError(f"{shown(value)} is a list. Give one word, and write another habit for the next.")
    word = _word(value) if _word(value) in words else _respelt(_word(value))
    if word not in words:
        _key_under_heading(value)
        own = "For a move, nature or stance of your own table, list it in own_moves at the top."
        raise InputError(f"{shown(value)} is not known. {suggestion(word, words)} {own}")
    return word


def _weights(value: object, words: tuple[str, ...]) -> Weights:
    weights = fields.table(value, words, lambda key: _known(key, words))
    for word, weight in weights.items():
        with located(word):
            weights[word] = _WEIGHT(weight)
    return tuple(weights.items())


def _habits(value: object, words: tuple[str, ...]) -> tuple[Habit, ...]:
    entries = [value] if isinstance(value, Mapping) else value
    if not isinstance(entries, list | tuple):
        raise InputError(f"{shown(value)} is not a list of habits. Start each with the line [[habits]].")
    if len(entries) > MAX_HABITS:
        raise InputError(f"there are {len(entries):,}. Give at most {MAX_HABITS}.")
    habits = []
    for number, entry in enumerate(entries, 1):
        with located(f"habit {number}"):
            habits.append(_habit(entry, words))
    return tuple(habits)


def _when(value: object) -> tuple[str, ...]:
    words = tuple(fields.one_of(*POSITIONS, *RESULTS)(_word(word)) for word in fields.items(value))
    for first, second in _CLASHES:
        if first in words and second in words:
            raise InputError(f"{first} and {second} never hold together. Write a habit for each.")
    return words


def _habit(entry: object, words: tuple[str, ...]) -> Habit:
    readers: Mapping[str, fields.Reader] = {
        "when": _when,
        "play": lambda value: _known(value, (*ECHOES, *words)),
        "chance": fields.chance,
        "tell": fields.line_of_text,
        "cue": fields.line_of_text,
    }
    given = {"when": "always", "chance": 0.8} | fields.table(entry, readers, _key_under_heading)
    if "play" not in given:
        raise InputError('play: it is missing. Add a line such as play = "offensive" or play = "repeat".')
    read: dict[str, Any] = {}
    for key, value in given.items():
        with located(key):
            read[key] = readers[key](value)
    return Habit(**read)
