"""The database of duels: SQLite, with every event committed before anyone is told of it."""

import errno
import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..rules.errors import InputError
from ..sheets.storage.files import drafted
from ..sheets.storage.home import data_folder
from .events import Event

# Version 2 has the tables of version 1, but its rows may hold kinds of event and settings that 1 lacks.
VERSION = 2
# The letters "Touc", by which a database is known as ours.
_APPLICATION = 0x546F7563
_WAIT_SECONDS = 10
_SCHEMA = (
    "CREATE TABLE duels (id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, setup TEXT NOT NULL)",
    """CREATE TABLE events (
        duel INTEGER NOT NULL REFERENCES duels ON DELETE CASCADE, number INTEGER NOT NULL,
        event TEXT NOT NULL, PRIMARY KEY (duel, number))""",
    """CREATE TABLE sightings (
        rival TEXT NOT NULL, player TEXT NOT NULL, duel INTEGER NOT NULL, notes TEXT NOT NULL,
        PRIMARY KEY (rival, player, duel))""",
    """CREATE TABLE tokens (
        token TEXT PRIMARY KEY, duel INTEGER REFERENCES duels ON DELETE CASCADE, seat TEXT NOT NULL)""",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)
# What a commit needs to survive a power cut (https://sqlite.org/pragma.html). A commit ends by deleting its
# journal, and only EXTRA syncs the folder after that. On macOS only fullfsync empties the drive's own cache.
_DURABILITY = ("PRAGMA synchronous = EXTRA", "PRAGMA fullfsync = ON")
# SQLite keeps parts of a database in files whose names add these endings to its own.
_SIDE_FILES = ("-wal", "-shm", "-journal")

# What reading stored JSON can raise when that JSON is not what was written.
SIGNS_OF_DAMAGE = (InputError, KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError)


class StoreError(InputError):
    """The database cannot be read or written. It is as it was."""


class FullError(StoreError):
    """The disk has no room, or has failed. Once it has room, the same call can be made again."""


class DamagedError(StoreError):
    """The database, or a part of it, makes no sense."""


class ConflictError(InputError):
    """The duel is not where the caller thought it was. Nothing was done."""


class MissingError(InputError):
    """There is no such duel."""


class Stored(NamedTuple):
    """A duel as the database holds it: its number, when it began, its set-up and its events."""

    number: int
    started: str
    setup: dict[str, Any]
    events: list[Event]


class Sighting(NamedTuple):
    """What a rival saw of a player in one duel."""

    rival: str
    player: str
    notes: dict[str, Any]


def database_path() -> Path:
    """Where the user's own duels are kept."""
    return data_folder() / "duels.sqlite"


class Store:
    """The saved duels, what rivals saw in them, and the web page's tokens. Threads may share one.

    Every method raises StoreError if the database is locked, damaged or cannot be written. Those that take a
    duel's number raise MissingError if there is no such duel.

    Args:
        path: The database, which is made if it is missing. With None it is held in memory, and keeps nothing.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._is_checked = False
        with self._explained():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path or ":memory:", timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close the database."""
        with self._lock:
            self._db.close()

    @contextmanager
    def writing_ahead(self) -> Iterator[None]:
        """Use write-ahead logging within the block, which makes commits much quicker and no less safe.

        The log is a file beside the database, and is folded into it when the block ends.
        """
        # Some network drives cannot do this, and then the usual journal is kept.
        with self._lock, suppress(sqlite3.OperationalError):
            self._db.execute("PRAGMA journal_mode = WAL")
        try:
            yield
        finally:
            # This fails while another process has the database open, which does no harm.
            with self._lock, suppress(sqlite3.Error):
                self._db.execute("PRAGMA journal_mode = DELETE")

    def _prepare(self) -> None:
        with self._explained():
            self._db.execute("PRAGMA foreign_keys = ON")
            for pragma in _DURABILITY:
                self._db.execute(pragma)
        with self._transaction(writing=False):
            is_new = self._is_new()
        if is_new:
            with self._transaction():
                # Another process may have made the tables in the meantime.
                if self._is_new():
                    for statement in _SCHEMA:
                        self._db.execute(statement)

    def _is_new(self) -> bool:
        application, version = self._pragma("application_id"), self._pragma("user_version")
        if application == _APPLICATION and version > VERSION:
            raise StoreError(
                f"{self.path}: it is from a newer touche (schema {version}, not {VERSION}). Upgrade touche."
            )
        if application == _APPLICATION and version >= 1:
            return False
        if application or version or self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(
                f"{self.path}: it is another program's database. Move it away, or set TOUCHE_HOME."
            )
        return True

    def _pragma(self, name: str) -> int:
        return self._db.execute(f"PRAGMA {name}").fetchone()[0]

    def _migrate(self) -> None:
        """Bring an older database up to date, in the transaction that first adds events to it.

        Until then it is left as it is, so one that is damaged or cannot be written can still be read.
        """
        if self._pragma("user_version") < VERSION:
            self._db.execute(f"PRAGMA user_version = {VERSION}")

    def back_up(self, path: Path) -> int:
        """Copy the whole database to the single file `path`, and return how many duels it has.

        Other processes may be using the database. Raises StoreError if it is damaged or locked, and
        InputError if `path` cannot be written or is a part of the database. Either way `path` is as it was.
        """
        if self._owns(path):
            raise InputError(f"{path}: it is a part of the database itself. Choose another name.")
        # The transaction takes the lock first, since the backup call would wait for one without end.
        with self._transaction(writing=False):
            self._check_integrity()
            with drafted(path) as draft:
                _copy(self._db, draft)
            return len(self.numbers())

    def _owns(self, path: Path) -> bool:
        if self.path is None:
            return False
        # Windows and macOS take two letter cases for one name.
        database = os.path.realpath(self.path).casefold()
        return os.path.realpath(path).casefold() in [database + ending for ending in ("", *_SIDE_FILES)]

    def create(
        self,
        setup: dict[str, Any],
        events: Sequence[Event],
        key: str | None = None,
        *,
        started: datetime | None = None,
        along: Callable[[int], object] | None = None,
    ) -> int:
        """Save a new duel with its first events, and return its number. It starts now, unless `started`.

        `seat_of(key)` finds the duel again, so that a request which comes twice starts only one. `along` is
        called with the number, and whatever it writes to this store is saved together with the duel, or not
        at all.
        """
        with self._transaction():
            row = (started or datetime.now(UTC)).isoformat(timespec="seconds"), json.dumps(setup)
            number = self._db.execute("INSERT INTO duels (started, setup) VALUES (?, ?)", row).lastrowid or 0
            self._insert(number, 0, events)
            if key is not None:
                self._db.execute("INSERT INTO tokens VALUES (?, ?, 'key')", (key, number))
            if along:
                along(number)
        return number

    def append(
        self, number: int, known: int, events: Sequence[Event], sighting: Sighting | None = None
    ) -> None:
        """Add events to a duel: all of them, or none.

        Args:
            number: Which duel.
            known: How many events the caller has seen.
            events: The new ones.
            sighting: Replaces what a rival has seen in this duel.

        Raises:
            ConflictError: The duel has another number of events than `known`.
        """
        with self._transaction():
            if self.length(number) != known:
                raise ConflictError(
                    f"duel {number} has gone on in another window, so this move was not made. "
                    f"To go on here: touche resume {number}"
                )
            self._insert(number, known, events)
            if sighting:
                row = sighting.rival, sighting.player, number, json.dumps(sighting.notes)
                self._db.execute("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?)", row)

    def _insert(self, number: int, known: int, events: Sequence[Event]) -> None:
        self._migrate()
        rows = [(number, place, json.dumps(event)) for place, event in enumerate(events, known)]
        self._db.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)

    def length(self, number: int) -> int:
        """How many events a duel has."""
        query = "SELECT (SELECT count(*) FROM events WHERE duel = id) FROM duels WHERE id = ?"
        return self._one(query, number)[0]

    def edition(self) -> int:
        """A number that changes whenever another connection, such as a terminal's, writes to the database."""
        return self._all("PRAGMA data_version")[0][0]

    def read(self, number: int) -> Stored:
        """A duel with all its events. Raises DamagedError if one is missing or is not JSON."""
        with self._transaction(writing=False):
            started, setup = self._one("SELECT started, setup FROM duels WHERE id = ?", number)
            rows = self._all("SELECT number, event FROM events WHERE duel = ? ORDER BY number", number)
        try:
            if [place for place, _ in rows] != list(range(len(rows))):
                raise ValueError("an event is missing")
            return Stored(number, str(started), json.loads(setup), [json.loads(event) for _, event in rows])
        except (ValueError, TypeError, RecursionError) as error:
            raise self.damaged(number, error) from None

    def damaged(self, number: int, cause: Exception) -> DamagedError:
        """The error to raise for a duel whose rows make no sense."""
        return DamagedError(
            f"{self.path}: duel {number} is damaged ({cause}). Restore a backup, or delete that duel."
        )

    def numbers(self) -> list[int]:
        """The number of each duel, the oldest first."""
        return [number for (number,) in self._all("SELECT id FROM duels ORDER BY id")]

    def delete(self, numbers: Sequence[int]) -> None:
        """Delete some duels: all of them, or none. What rivals learned in them is kept."""
        with self._transaction():
            for number in dict.fromkeys(numbers):
                self._check_exists(number)
                self._db.execute("DELETE FROM duels WHERE id = ?", (number,))

    def acquaintances(self) -> list[tuple[str, str]]:
        """Each rival, with each player that it remembers."""
        return self._all("SELECT DISTINCT rival, player FROM sightings ORDER BY rival, player")

    def sightings(self, rival: str, player: str) -> list[str]:
        """A rival's notes on each duel with a player, as JSON, the oldest first."""
        query = "SELECT notes FROM sightings WHERE rival = ? AND player = ? ORDER BY duel"
        return [notes for (notes,) in self._all(query, rival, player)]

    def forget(self, rival: str, player: str) -> None:
        """Delete all that a rival has seen of a player."""
        with self._transaction():
            self._db.execute("DELETE FROM sightings WHERE rival = ? AND player = ?", (rival, player))

    def token(self, number: int | None, seat: str, new: str) -> str:
        """The token of a seat in a duel, which becomes `new` if it has none. The GM's has the number None."""
        with self._transaction():
            if number is not None:
                self._check_exists(number)
            found = self._all("SELECT token FROM tokens WHERE duel IS ? AND seat = ?", number, seat)
            if not found:
                self._db.execute("INSERT INTO tokens VALUES (?, ?, ?)", (new, number, seat))
        return found[0][0] if found else new

    def seat_of(self, token: str) -> tuple[int | None, str] | None:
        """The duel's number and the seat that a token is for, or None if it is unknown."""
        return next(iter(self._all("SELECT duel, seat FROM tokens WHERE token = ?", token)), None)

    def _check_exists(self, number: int) -> None:
        self._one("SELECT 1 FROM duels WHERE id = ?", number)

    def _all(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._db.execute(query, values).fetchall()

    def _one(self, query: str, number: int) -> Any:
        # SQLite refuses an integer that does not fit in 64 bits.
        rows = self._all(query, number) if 0 < number < 2**63 else []
        if not rows:
            raise MissingError(f"there is no duel {number}. See the list: touche duels")
        return rows[0]

    @contextmanager
    def _transaction(self, *, writing: bool = True) -> Iterator[None]:
        with self._lock, self._explained():
            if self._db.in_transaction:
                # The lock shows that it is this thread's own, so this block is a part of it.
                yield
                return
            self._db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            try:
                if writing and not self._is_checked:
                    self._check_integrity()
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def _check_integrity(self) -> None:
        """Raise an error if the file is damaged, since writing to it could spoil what is left."""
        (verdict,) = self._db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        self._is_checked = True

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn the errors of SQLite and of the file system into StoreError."""
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise _explanation(self.path, error) from None


def _explanation(path: Path | None, error: Exception) -> StoreError:
    """An error for the user that says what is wrong with the database, and what to do."""
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, OSError):
        name = "SQLITE_FULL" if error.errno == errno.ENOSPC else "SQLITE_CANTOPEN"
    # A name may go on to a detail, as SQLITE_IOERR_WRITE does.
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        fault = "the disk is full, or failed. Free some room, and go on; all that was shown is saved"
        return FullError(f"{path}: {fault} ({error}).")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        fault = "another program keeps it locked. Close that, and try again"
    elif name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
        fault = "it cannot be written. Check its permissions, set TOUCHE_HOME, or use --no-save"
    else:
        fault = "it is damaged, and was left as it is. Restore it, move it away, or use --no-save"
        return DamagedError(f"{path}: {fault} ({error}).")
    return StoreError(f"{path}: {fault} ({error}).")


def _copy(source: sqlite3.Connection, path: Path) -> None:
    """Copy a database to a new file. A failure is an OSError, so that it is blamed on that file."""
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as copy:
            for pragma in _DURABILITY:
                copy.execute(pragma)
            source.backup(copy)
            # The copy inherits write-ahead logging, with which it could not be read from a read-only disk.
            copy.execute("PRAGMA journal_mode = DELETE")
    except sqlite3.Error as error:
        raise OSError(str(error)) from error
