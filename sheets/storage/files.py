"""Reading and writing users' files, with a message for each thing that can go wrong."""

import codecs
import os
import re
import secrets
import shutil
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ...rules.errors import InputError, located, shown
from ...rules.fields import valid_unicode

MAX_TOML_BYTES = 1024 * 1024

# TOML's strings and comments. An unclosed string matches too, which keeps the search linear.
_QUOTED = (
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"?|#[^\n]*|'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*'?'''
)
_QUOTED_OR_TRUTH = re.compile(rf"{_QUOTED}|(=[ \t]*(?:true|false)\b)", re.DOTALL | re.IGNORECASE)
_MAX_DOTS = 100
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, *, limit: int, what: str) -> str:
    """A file's text, with plain line ends.

    Args:
        path: The file.
        limit: The most bytes that it may have.
        what: Its kind, for messages, such as "sheet".

    Raises:
        InputError: It is missing, unreadable, too long or not text.
    """
    place = valid_unicode(str(path))
    try:
        if path.is_dir():
            raise InputError(f"{place}: it is a folder. Give the path of the {what} itself.")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{place}: there is no such file. Check the path of the {what}.") from None
    except OSError as error:
        raise InputError(
            f"{place}: cannot be read ({error.strerror}). Check its path and permissions."
        ) from error
    return decoded(data, place, limit=limit, what=what)


def read_standard_input(*, limit: int, what: str) -> str:
    """As `read_text`, for standard input. It reads bytes, since the locale says nothing about a pipe."""
    try:
        data = sys.stdin.buffer.read(limit + 1)
    except (AttributeError, OSError, ValueError):
        raise InputError(f"standard input: it cannot be read. Give the {what} as a file.") from None
    # PowerShell may pipe UTF-16 without its byte-order mark.
    if data[:1] != b"\0" and data[1:2] == b"\0":
        data = codecs.BOM_UTF16_LE + data
    return decoded(data, "standard input", limit=limit, what=what)


def decoded(data: bytes, path: str, *, limit: int, what: str) -> str:
    """As `read_text`, for the bytes of a file or an upload, which `path` names in messages."""
    if len(data) > limit:
        size = f"{round(limit / 2**20)} MB" if limit >= 10**6 else f"{limit:,} bytes"
        raise InputError(
            f"{path}: it is over {size}, the limit for one {what}. Shorten it, or check the path."
        )
    try:
        text = data.decode(
            next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8-sig")
        )
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{path}: it is not plain text. Save the {what} as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path, *, what: str) -> dict[str, Any]:
    """A TOML file's table. Raises InputError, with the line and a likely mend, if it cannot be read."""
    text = read_text(path, limit=MAX_TOML_BYTES, what=what)
    with located(valid_unicode(str(path))):
        return parse_toml(text, what=what)


def parse_toml(text: str, *, what: str) -> dict[str, Any]:
    """A TOML text's table. Beyond strict TOML, it takes `True`, `FALSE` and a web page's no-break spaces.

    Raises:
        InputError: The text is not TOML. The message names the line.
    """
    text = re.sub("[\xa0\u202f]", " ", text)
    text = _QUOTED_OR_TRUTH.sub(lambda match: match[0].lower() if match[1] else match[0], text)
    too_deep = InputError(f"it is nested too deeply. Write the {what} as lines of key = value.")
    # tomllib's memory grows with the square of the number of parts in a dotted key.
    if any(line.count(".") > _MAX_DOTS for line in _QUOTED_OR_TRUTH.sub("", text).split("\n")):
        raise too_deep
    try:
        return tomllib.loads(text + "\n")
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explain(str(error), text)) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise InputError("a number in it has thousands of digits. Shorten it.") from None


def _explain(complaint: str, text: str) -> str:
    """tomllib's complaint, with the line that it is about and the likeliest mend."""
    cause, _, place = complaint.rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    number = int(found[1]) if found else text.rstrip().count("\n") + 1
    line = text.split("\n")[number - 1 : number]
    typed = line[0].strip() if line else ""
    return f"line {number}: cannot read {shown(typed)}. {_mend(typed, cause)}"


def _mend(line: str, cause: str) -> str:
    """Advice on a line that tomllib refused with this `cause`."""
    key, equals, value = (part.strip() for part in line.partition("#")[0].partition("="))
    if re.search("overwrite|twice|redefine|Duplicate", cause):
        return "It is given twice. Remove one."
    if re.search(r"""(^|[=\[,])\s*[“”„‘’]|^[^"]*"[^"]*[“”][^"]*$""", line):
        return 'Replace its curly quotes with straight ones (").'
    if line.startswith("```"):
        return "It is a Markdown fence. Remove both lines that start with ```."
    if not equals:
        return "Write key = value or a [heading], close each list and quote, and start a comment with #."
    if not value:
        return "Give it a value, or remove the line."
    if re.fullmatch(r"[\w -]{1,40}", key) and re.fullmatch(r"""[^"'{}\\]{1,60}""", value):
        if value.startswith("["):
            quoted = ", ".join(f'"{item.strip()}"' for item in value.strip("[]").split(","))
            return f"Write it as {key.replace(' ', '_')} = [{quoted}]"
        return f'Write it as {key.replace(" ", "_")} = "{value}"'
    return f"{cause[:100]}. Write key = value, with text in a pair of straight quotes."


def writable(path: Path) -> Path:
    """The file that writing to `path` would replace. Call it before long work, to refuse early.

    Raises:
        InputError: It is a folder or is read-only, or its folder is missing.
    """
    # If the path cannot even be looked at, the writing itself will name the cause.
    with suppress(OSError):
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise InputError(f"{path}: it is {kind}. Give the name of a file to write.")
        # A link is written through, and not replaced.
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise InputError(f"{path}: there is no folder {target.parent}. Create it, or choose another.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: it is read-only. Allow writing to it, or choose another name.")
        return target
    return path


@contextmanager
def written_whole(path: Path, *, binary: bool = False, encoding: str = "utf-8") -> Iterator[IO[Any]]:
    """Give an open file that takes the place of `path` only if the block ends without an error.

    It takes bytes if `binary`, and otherwise text, which is written in `encoding` with its line ends as they
    are. Raises InputError if the file cannot be written.
    """
    with (
        drafted(path) as draft,
        draft.open("xb") if binary else draft.open("x", encoding=encoding, newline="") as file,
    ):
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Give an unused name beside `path`, for a library that opens its own file.

    The file of that name takes the place of `path` if the block ends without an error, and is removed
    otherwise. Raises InputError if it cannot be written.
    """
    draft = None
    try:
        target = writable(path)
        # tempfile is not used, because only their owner may read its files.
        draft = target.with_name(f".touche-{secrets.token_hex(8)}.tmp")
        yield draft
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Check that there is room and that no other program has it open, or choose another place."
        ) from error
    finally:
        if draft is not None:
            with suppress(OSError):
                draft.unlink()


def spreadsheet_text(cell: str) -> str:
    """Text for a CSV cell that no spreadsheet will run as a formula."""
    risky = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + cell if risky else cell
