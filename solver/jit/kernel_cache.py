"""Compiled kernels on disk, one file each.

Numba's own cache misses a change in another file, and runs damaged machine code. A kernel can have any
module's constants compiled into it, so here the folder is named after the whole package's source, and each
file starts with its checksum. A file that cannot be read or written only costs the time to compile.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from ...sheets.storage.files import written_whole
from ...sheets.storage.home import cache_folder

# Several releases or Python versions may share one cache, so the folders that were used last all stay.
KEPT_FOLDERS = 4
_FOLDER_NAME = re.compile(r"kernels-[0-9a-f]{12}")
_DIGEST = hashlib.sha256().digest_size


class KernelCache(NullCache):
    """Stands in for Numba's cache of the kernel with this `name`. Its methods raise nothing."""

    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """The compiled kernel for the types `sig`, or None if no sound file holds it."""
        with suppress(Exception):
            path = self._path(sig, target_context.codegen())
            data = path.read_bytes()
            if hashlib.sha256(data[_DIGEST:]).digest() == data[:_DIGEST]:
                _mark_as_used(path.parent)
                # Not refreshing the context saves importing all that Numba can compile, and SciPy.
                return CompileResult._rebuild(target_context, *pickle.loads(data[_DIGEST:]))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        """Store `cres`, the compiled kernel for the types `sig`, if its folder can be written."""
        with suppress(Exception):
            data, path = serialize.dumps(cres._reduce()), self._path(sig, cres.codegen)
            path.parent.mkdir(parents=True, exist_ok=True)
            with written_whole(path, binary=True) as file:
                file.write(hashlib.sha256(data).digest() + data)
            _remove_old_folders(path.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        """Machine code is for one kind of processor, and a home folder may be shared by several."""
        key = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder())
        return folder / f"kernels-{_SOURCE_DIGEST}" / f"{self._name}-{key[:16]}.bin"


def _mark_as_used(folder: Path) -> None:
    with suppress(OSError):  # A cache that is read-only still serves.
        os.utime(folder)


def _remove_old_folders(current: Path) -> None:
    """Remove the folders of other sources, but for those that were used last."""
    others = [
        folder
        for folder in current.parent.iterdir()
        if folder != current and _FOLDER_NAME.fullmatch(folder.name)
    ]
    others.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
    for folder in others[KEPT_FOLDERS - 1 :]:
        shutil.rmtree(folder, ignore_errors=True)


def _source_files(package: Path) -> Iterator[Path]:
    """A package's modules at any depth. Tests, builds and virtual environments are not packages."""
    for path in sorted(package.iterdir()):
        if path.suffix == ".py":
            yield path
        elif not path.suffix and (path / "__init__.py").is_file():
            yield from _source_files(path)


def source_digest(package: Path) -> str:
    """A short name that changes with any module of a package, and with the compiler's version."""
    versions = numba.__version__, llvmlite.__version__, sys.implementation.cache_tag
    digest = hashlib.sha256(repr(versions).encode())
    for path in _source_files(package):
        digest.update(path.relative_to(package).as_posix().encode())
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


# This is read at import, so that a file that is edited later cannot lend its name to code from before.
_SOURCE_DIGEST = source_digest(Path(__file__).parents[2])
