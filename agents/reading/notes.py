"""What a reader remembers of one player, from duel to duel, and its file.

The file is JSON: a `format`, and under `games` a list of notebooks. Each has the name of its `game`, its
`moves`, and its `rounds`, each of which is a list of the fields of `Seen`. Format 2 adds each notebook's
`slots`, so that it can be checked without its game, which need not be installed.
"""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.match import Reveal
from ...sheets.storage.files import read_text, written_whole

FORMAT = 2
# A notebook keeps so many rounds, and forgets older ones.
MOST_ROUNDS = 1000

# The notebooks that format 1 can hold, with their slots. The first release would call any other damaged, so
# notes that have one are written as format 2. All others stay in format 1, which every release reads.
_FORMAT_1_SLOTS = {"flurry": 1, "flurry-spent": 1, "duelist": 2}
_MAX_SLOTS = 16
_MAX_BYTES = 16 * 2**20
_MEND = "Restore the file, or delete it to start afresh."


class Seen(NamedTuple):
    """One round, as the reader saw it. The first four fields are those of its `Reveal`.

    Attributes:
        opening: Whether it was the first round of its duel.
        hurt: Whether the player was hurt, as a style would count it.
        expected: The chance that perfect play gave to the player's choice.
    """

    mine: int
    theirs: int
    dealt: bool
    taken: bool
    opening: bool
    hurt: bool
    expected: float

    @property
    def reveal(self) -> Reveal:
        """What the reader learned when the round ended."""
        return Reveal(self.mine, self.theirs, self.dealt, self.taken)


class _Notebook(NamedTuple):
    """Which rounds belong together: those of one game whose choices are numbered alike.

    A choice is any `slots` of the `moves` in a row. Where that is not so of a game, its whole choices are
    listed as the moves of one slot.
    """

    game: str
    moves: tuple[str, ...]
    slots: int

    @classmethod
    def of(cls, duel: Duel) -> "_Notebook":
        openings, slots = duel.openings, duel.slots
        slots_are_alike = all(slot.moves is slots[0].moves or slot.names == openings for slot in slots)
        if slots_are_alike and len(duel.choices) == len(openings) ** len(slots):
            return cls(duel.notebook, openings, len(slots))
        return cls(duel.notebook, duel.choices, 1)


class Notes:
    """The latest rounds against one player, kept apart for each game and table of moves."""

    def __init__(self) -> None:
        self._notebooks: dict[_Notebook, list[Seen]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._notebooks.values()))

    def rounds(self, duel: Duel) -> list[Seen]:
        """The rounds of duels like this one, the latest last."""
        return self._notebooks.get(_Notebook.of(duel), [])

    def add(self, duel: Duel, seen: Seen) -> None:
        """Note one more round of this duel."""
        rounds = self._notebooks.setdefault(_Notebook.of(duel), [])
        # A caller's numbers may be NumPy's, which JSON does not take.
        truths = bool(seen.dealt), bool(seen.taken), bool(seen.opening), bool(seen.hurt)
        rounds.append(Seen(int(seen.mine), int(seen.theirs), *truths, float(seen.expected)))
        del rounds[:-MOST_ROUNDS]

    def copy(self) -> "Notes":
        """The same notes, to which rounds can be added without changing these."""
        notes = Notes()
        notes.extend(self)
        return notes

    def latest(self, duel: Duel, count: int) -> "Notes":
        """New notes with only the last `count` of `rounds(duel)`."""
        notes = Notes()
        notes._notebooks[_Notebook.of(duel)] = self.rounds(duel)[-count:] if count else []
        return notes

    def extend(self, later: "Notes") -> None:
        """Add all the rounds of other notes, after those that are here."""
        for notebook, rounds in later._notebooks.items():
            self._notebooks[notebook] = (self._notebooks.get(notebook, []) + rounds)[-MOST_ROUNDS:]

    def state(self) -> dict[str, Any]:
        """The notes as plain data for JSON, in the oldest format that can hold them."""
        fits_format_1 = all(_FORMAT_1_SLOTS.get(book.game) == book.slots for book in self._notebooks)
        games = []
        for book, rounds in self._notebooks.items():
            slots = {} if fits_format_1 else {"slots": book.slots}
            games.append(
                {"game": book.game, "moves": list(book.moves), **slots, "rounds": list(map(list, rounds))}
            )
        return {"format": 1 if fits_format_1 else FORMAT, "games": games}

    @classmethod
    def restore(cls, state: object) -> "Notes":
        """The notes that gave this `state`. Raises InputError if it is damaged, or from a later release."""
        version = state.get("format") if isinstance(state, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"format: {shown(version)} is newer than this touche reads ({FORMAT}). Upgrade touche."
            )
        if (
            not isinstance(state, dict)
            or version not in (1, FORMAT)
            or not isinstance(state.get("games"), list)
        ):
            raise InputError(f"it is not a reader's memory. {_MEND}")
        notes = cls()
        for number, game in enumerate(state["games"], 1):
            try:
                notebook, rounds = _read_notebook(game)
            except (InputError, KeyError, TypeError, ValueError):
                raise InputError(f"games: number {number}, {shown(game)}, is damaged. {_MEND}") from None
            notes._notebooks[notebook] = rounds[-MOST_ROUNDS:]
        return notes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the notes to a file, whole or not at all. Raises InputError if it cannot be written."""
        with written_whole(Path(path)) as file:
            json.dump(self.state(), file, separators=(",", ":"))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Notes":
        """The notes in a file that `save` wrote. Raises InputError if it cannot be read, or is damaged."""
        text = read_text(Path(path), limit=_MAX_BYTES, what="reader's memory")
        with located(str(path)):
            try:
                state = json.loads(text)
            except (ValueError, RecursionError):
                raise InputError(f"it is not JSON. {_MEND}") from None
            return cls.restore(state)


def _read_notebook(given: Any) -> tuple[_Notebook, list[Seen]]:
    game = fields.line_of_text(given["game"])
    if game.lower() in _FORMAT_1_SLOTS:
        game = game.lower()
    moves = tuple(map(fields.line_of_text, given["moves"]))
    slots = fields.whole(1, _MAX_SLOTS)(given.get("slots", _FORMAT_1_SLOTS.get(game, 1)))

    choice, truth = fields.whole(0, len(moves) ** slots - 1), fields.truth
    readers: list[fields.Reader] = [choice, choice, truth, truth, truth, truth, fields.chance]
    rounds = [
        Seen(*(read(value) for read, value in zip(readers, seen, strict=True))) for seen in given["rounds"]
    ]
    return _Notebook(game, moves, slots), rounds
