"""Compiling the **parts** of kernels: the functions that they call, and that Python only calls uncompiled.

Numba's own `register_jitable` optimises each part together with all that it calls and turns it into machine
code, which is never run, and it compiles a part again for each kind of caller. Here a part is translated once
for each set of argument types, and optimising is left to the kernel. That saves a third of the first compile.
"""

from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable


class _LinkOnlyLibrary(JITCodeLibrary):
    """A part's LLVM code, which is only ever linked into that of its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def register_part(function: Callable[..., Any], options: Mapping[str, Any]) -> None:
    """Let compiled code call `function`, which is then compiled with these `options` of `numba.njit`."""

    @cache
    def compiled_for(kinds: tuple[Any, ...]) -> Any:
        return _compile(function, kinds, options)

    @wraps(function)
    def type_of_result(*kinds: Any) -> Any:
        return compiled_for(kinds).signature.return_type

    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part = compiled_for(signature.args)
        context.add_linking_libs([part.library])
        return context.call_internal(builder, part.fndesc, signature, args)

    type_callable(function)(lambda _: type_of_result)
    lower_builtin(function, types.VarArg(types.Any))(call)


def _compile(function: Callable[..., Any], kinds: tuple[Any, ...], options: Mapping[str, Any]) -> Any:
    target: Any = cpu_target
    flags: Any = Flags()
    target.options.parse_as_flags(flags, {**options, "nopython": True, "no_cpython_wrapper": True})
    flags.no_compile = True
    library = _LinkOnlyLibrary(target.target_context.codegen(), function.__qualname__)
    contexts = target.typing_context, target.target_context
    return compile_extra(*contexts, function, kinds, None, flags, {}, library=library)
