"""Ending a command cleanly when its output cannot be written: the disk is full, or the reader has left."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO, cast

# Python on Windows reports a closed pipe as EINVAL.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)


class _OutputError(Exception):
    """A standard stream failed. It is no OSError, so that code which writes a file does not blame that."""

    def __init__(self, name: str, cause: OSError) -> None:
        super().__init__(f"{name}: cannot be written ({cause.strerror or cause}).")
        self.is_closed_pipe = cause.errno in _CLOSED_PIPE


class _GuardedStream:
    """A text stream whose failures can be told from those of any other file."""

    def __init__(self, stream: TextIO, name: str) -> None:
        self._stream, self._name = stream, name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._stream, attribute)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            raise _OutputError(self._name, error) from error

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            raise _OutputError(self._name, error) from error


@contextmanager
def guarded_output() -> Iterator[None]:
    """Run a command with standard output and standard error watched.

    If either cannot be written, this raises SystemExit: quietly with 1 for a closed pipe, as after
    `| head`, and otherwise with 2 and a message.
    """
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere:
        # A stream that was closed before the start is None.
        stdout, stderr = sys.stdout or nowhere, sys.stderr or nowhere
        try:
            with (
                redirect_stdout(cast(TextIO, _GuardedStream(stdout, "standard output"))),
                redirect_stderr(cast(TextIO, _GuardedStream(stderr, "standard error"))),
            ):
                try:
                    yield
                finally:
                    sys.stdout.flush()
        except _OutputError as error:
            if not error.is_closed_pipe:
                with suppress(OSError):
                    print(f"Error: {error} Make room, or send it elsewhere.", file=stderr)
            _close_if_broken(stdout)
            _close_if_broken(stderr)
            sys.exit(1 if error.is_closed_pipe else 2)


def _close_if_broken(stream: TextIO) -> None:
    """Python flushes an open stream once more as it exits, and would report the same failure again."""
    try:
        if not stream.closed:
            stream.flush()
    except OSError:
        with suppress(OSError):
            stream.close()
