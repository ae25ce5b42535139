"""A study's folder. Each result is added to a log as it comes, and the tables are written from that log."""

import csv
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np
from filelock import FileLock, Timeout

from ...rules.errors import InputError
from ...sheets.records import read_duel_record
from ...sheets.storage.files import read_text, spreadsheet_text, written_whole
from .axes import read_axis, spelled
from .measures import Row, columns
from .plan import Plan

FORMAT = 1
_MISSING = -1


class Results:
    """The rows of a study. Only the place of each in the log is held, so memory is eight bytes a point.

    Args:
        folder: The study's folder.
        plan: The study.
        log: Its log, open to read and append. The whole rows that are in it count as done.
    """

    def __init__(self, folder: Path, plan: Plan, log: IO[bytes]) -> None:
        self.folder, self.plan, self._log = folder, plan, log
        self._offsets = np.full(plan.size, _MISSING)
        measured = {"point", *columns(plan.duel({}))}
        log.seek(0)
        offset = 0
        for line in log:
            if not line.endswith(b"\n"):  # The process was killed while it wrote this line.
                log.truncate(offset)
                break
            # A damaged line's point is measured again, and so is one that failed: memory may have been short.
            with suppress(ValueError, TypeError, IndexError):
                row = json.loads(line)
                if set(row) == measured and row["point"] in range(plan.size):
                    self._offsets[row["point"]] = offset
            offset += len(line)

    @property
    def done(self) -> int:
        """How many points have a row."""
        return int((self._offsets != _MISSING).sum())

    def missing(self) -> Iterator[int]:
        """The numbers of the points that have no row yet."""
        return (point for point in range(self.plan.size) if self._offsets[point] == _MISSING)

    def add(self, rows: list[Row]) -> None:
        """Append rows to the log."""
        for row in rows:
            self._offsets[row["point"]] = self._log.seek(0, os.SEEK_END)
            self._log.write(json.dumps(row).encode("ascii") + b"\n")
        self._log.flush()

    def rows(self) -> Iterator[Row]:
        """Every point's row with its settings, in the order of the points. None may be missing."""
        for point in range(self.plan.size):
            self._log.seek(self._offsets[point])
            yield {"point": point, **self.plan.settings(point), **json.loads(self._log.readline())}

    def write_tables(self) -> None:
        """Write results.csv and results.json. No point may be missing."""
        header = ["point", *self.plan.axes, *columns(self.plan.duel({})), "error"]
        # Excel needs a byte-order mark to read UTF-8; other tools are better off without one.
        is_plain = json.dumps([header, self.plan.axes, self.plan.base], ensure_ascii=False).isascii()
        encoding = "utf-8" if is_plain else "utf-8-sig"
        with written_whole(self.folder / "results.csv", encoding=encoding) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(header)
            for row in self.rows():
                writer.writerow([_cell(row.get(name)) for name in header])
        with written_whole(self.folder / "results.json") as file:
            for row in self.rows():
                file.write(("[\n" if row["point"] == 0 else ",\n") + json.dumps(row))
            file.write("\n]\n")


def _cell(value: object) -> object:
    return spreadsheet_text(spelled(value)) if isinstance(value, str | bool) else value


@contextmanager
def open_results(folder: Path, plan: Plan) -> Iterator[Results]:
    """Lock a study's folder, and give the results that it has so far.

    Args:
        folder: A new or empty folder, or one that holds this same study, which then goes on.
        plan: The study.

    Raises:
        InputError: The folder holds something else, is in use, or cannot be written.
    """
    described = folder / "study.json"
    try:
        if folder.is_file():
            raise InputError(f"{folder}: it is a file. Give --out a folder.")
        if not described.exists() and _has_visible_files(folder):
            raise InputError(f"the folder {folder} is not empty. Choose a new folder with --out.")
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=0):
            if not described.exists():
                with written_whole(described) as file:
                    json.dump({"format": FORMAT, "base": plan.base, "axes": plan.axes}, file, indent=1)
            elif difference := _difference(read_text(described, limit=2**24, what="study"), plan):
                raise InputError(
                    f"the folder {folder} holds another study, {difference}. Choose a new folder with --out."
                )
            with (folder / "log.jsonl").open("a+b") as log:
                yield Results(folder, plan, log)
    except Timeout:
        raise InputError(f"{folder}: another process is running this study. Wait for it.") from None
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written ({error.strerror or error}). What is done is kept."
        ) from None


def _has_visible_files(folder: Path) -> bool:
    return folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir())


def _difference(saved: str, plan: Plan) -> str:
    """How the study in a folder's study.json differs from `plan`, or "" if it is the same study.

    The duels are compared, and not their records: a record from before a key was added lacks that key.
    """
    try:
        record = json.loads(saved)
        if record["format"] != FORMAT:
            return "from another version of touche"
        base = plan.duel({})
        if record["base"].get("fingerprint") != plan.base.get("fingerprint"):
            return "of another game, or of this game's file before it was changed"
        # The fingerprints agree, so a designer's game is the one at hand, and no other file need be run.
        game = type(base) if "fingerprint" in plan.base else None
        duel, axes = read_duel_record(record["base"], game), record["axes"]
        if duel != base:
            return "with other sheets or rules"
        if list(axes) != list(plan.axes):  # Their order numbers the points.
            return f"which varies {', '.join(axes) or 'nothing'}"
        changed = [
            key
            for key, values in plan.axes.items()
            if list(map(read_axis(type(duel), key).read, axes[key])) != values
        ]
    except InputError as error:
        return f"with settings that this version of touche cannot read ({error})"
    except (ValueError, KeyError, TypeError, AttributeError):
        return "whose study.json cannot be read"
    return f"with other values of {', '.join(changed)}" if changed else ""
