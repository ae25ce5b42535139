"""What a reader remembers of one player, from duel to duel."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.match import Reveal
from ...sheets.storage.files import read_text, written_whole

FORMAT = 1
MOST_ROUNDS = 1000
"""In each game. Older rounds are forgotten."""
_MAX_BYTES = 16 * 2**20
_MEND = "Restore the file, or delete it to start afresh."


class Seen(NamedTuple):
    """One round, as the reader saw it."""

    mine: int
    theirs: int
    dealt: bool
    taken: bool
    opening: bool
    """Whether it was the first of its duel."""
    hurt: bool
    """Whether they had lost half of their life."""
    expected: float
    """The chance that perfect play gave to their choice."""

    @property
    def reveal(self) -> Reveal:
        return Reveal(*self[:4])  # pyright: ignore[reportArgumentType]


class Notes:
    """The latest rounds against one player, apart for each game and table of moves."""

    def __init__(self) -> None:
        self._games: dict[tuple[str, ...], list[Seen]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._games.values()))

    def rounds(self, duel: Duel) -> list[Seen]:
        return self._games.get(_game(duel), [])

    def add(self, duel: Duel, seen: Seen) -> None:
        rounds = self._games.setdefault(_game(duel), [])
        # A caller's numbers may be NumPy's, which JSON does not take.
        rounds.append(Seen(int(seen.mine), int(seen.theirs), *map(bool, seen[2:6]), float(seen.expected)))  # pyright: ignore[reportCallIssue, reportArgumentType]
        del rounds[:-MOST_ROUNDS]

    def latest(self, duel: Duel, count: int) -> "Notes":
        """Only the last so many rounds of this game."""
        notes = Notes()
        notes._games[_game(duel)] = self.rounds(duel)[-count:] if count else []
        return notes

    def extend(self, later: "Notes") -> None:
        for game, rounds in later._games.items():
            self._games[game] = (self._games.get(game, []) + rounds)[-MOST_ROUNDS:]

    def state(self) -> dict[str, Any]:
        """Ready for JSON."""
        games = [
            {"game": game, "moves": moves, "rounds": list(map(list, seen))}
            for (game, *moves), seen in self._games.items()
        ]
        return {"format": FORMAT, "games": games}

    @classmethod
    def restore(cls, state: object) -> "Notes":
        version = state.get("format") if isinstance(state, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"format: {shown(version)} is newer than this touche reads ({FORMAT}). Upgrade touche."
            )
        if not isinstance(state, dict) or version != FORMAT or not isinstance(state.get("games"), list):
            raise InputError(f"it is not a reader's memory. {_MEND}")
        notes = cls()
        for number, game in enumerate(state["games"], 1):
            try:
                key, rounds = _read_game(game)
            except (InputError, KeyError, TypeError, ValueError):
                raise InputError(f"games: number {number}, {shown(game)}, is damaged. {_MEND}") from None
            notes._games[key] = rounds[-MOST_ROUNDS:]
        return notes

    def save(self, path: str | os.PathLike[str]) -> None:
        with written_whole(Path(path)) as file:
            json.dump(self.state(), file, separators=(",", ":"))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Notes":
        text = read_text(Path(path), limit=_MAX_BYTES, what="reader's memory")
        with located(str(path)):
            try:
                state = json.loads(text)
            except (ValueError, RecursionError):
                raise InputError(f"it is not JSON. {_MEND}") from None
            return cls.restore(state)


def spends_cards(duel: Duel) -> bool:
    return not duel.odds.legal.all()


def _game(duel: Duel) -> tuple[str, ...]:
    # Spent cards force changes of card, which would pass for a habit in the other game.
    return "flurry-spent" if spends_cards(duel) else duel.variant, *(duel.guesses or duel.choices)


def _read_game(game: Any) -> tuple[tuple[str, ...], list[Seen]]:
    variant, moves = (
        fields.one_of("flurry", "flurry-spent", "duelist")(game["game"]),
        list(map(fields.line_of_text, game["moves"])),
    )
    choice = fields.whole(0, len(moves) ** (2 if variant == "duelist" else 1) - 1)
    readers: list[fields.Reader] = [choice, choice, *[fields.truth] * 4, fields.chance]
    rounds = [
        Seen(*(read(value) for read, value in zip(readers, seen, strict=True))) for seen in game["rounds"]
    ]
    return (variant, *moves), rounds
