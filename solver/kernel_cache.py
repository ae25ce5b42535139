"""Compiled kernels on disk, one file each.

Numba's own cache misses a change in a function of another file, and runs damaged machine code. Here a
file is named after the source of every kernel, and starts with its checksum. One that cannot be read or
written, even because a later Numba has changed, only costs the time to compile.
"""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from ..sheets.files import written_whole
from ..sheets.home import cache_folder

_MARKS = (b"@inner", b"@inlined", b"kernel\n", b"llvmlite", b"compiled into kernels")
"""A file with one of these holds a kernel, or something that is compiled into one."""
_DIGEST = hashlib.sha256().digest_size


class KernelCache(NullCache):
    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            data = self._path(sig, target_context.codegen()).read_bytes()
            if hashlib.sha256(data[_DIGEST:]).digest() == data[:_DIGEST]:
                # Not refreshing the context saves importing all that Numba can compile, and SciPy.
                return CompileResult._rebuild(target_context, *pickle.loads(data[_DIGEST:]))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        with suppress(Exception):
            data, path = serialize.dumps(cres._reduce()), self._path(sig, cres.codegen)
            path.parent.mkdir(parents=True, exist_ok=True)
            with written_whole(path, binary=True) as file:
                file.write(hashlib.sha256(data).digest() + data)

    def _path(self, signature: Any, codegen: Any) -> Path:
        """Machine code is for one kind of processor, and a home folder may be shared by several."""
        key = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder())
        return folder / f"kernels-{_source_digest()}" / f"{self._name}-{key[:16]}.bin"


@cache
def _source_digest() -> str:
    versions = numba.__version__, llvmlite.__version__, sys.implementation.cache_tag
    digest, root = hashlib.sha256(repr(versions).encode()), Path(__file__).parents[1]
    for floor in ("solver", "agents", "envs"):
        for path in sorted(root.glob(f"{floor}/*.py")):
            source = path.read_bytes().replace(b"\r\n", b"\n")
            if any(mark in source for mark in _MARKS):
                digest.update(source)
    return digest.hexdigest()[:12]
