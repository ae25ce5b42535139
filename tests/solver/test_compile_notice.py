"""What the user is told when a kernel is compiled."""

from importlib import import_module

import numba
import pytest
from numba.core import event

from touche.solver.jit import is_compiling, notice
from touche.solver.jit.compiled import kernel

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


@pytest.fixture
def run(monkeypatch, tmp_path, caplog):
    """Calls tiny kernels as a new process would, and gives the notices."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(notice._NOTICE, "_is_given", True)

    def run(*functions):
        caplog.clear()
        with event.install_listener("numba:compile", notice.CompileNotice()):
            assert [kernel(function)(3) for function in functions] == [function(3) for function in functions]
        return caplog.messages

    return run


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setitem(notice.SLOW_MODULES, __name__, "the abacus")


def double(number):
    return 2 * number


def square(number):
    return number * number


def test_it_comes_once_in_the_first_run_and_never_again(run, slow):
    assert run(double, square) == ["Compiling the abacus. This takes a while, and later runs reuse it."]
    assert run(double, square) == []


def test_a_quick_kernel_has_none(run):
    assert run(double) == []


def test_nothing_is_promised_where_nothing_can_be_kept(run, slow, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    for _ in range(2):
        (said,) = run(double)
        assert f"Every run must do this, because {tmp_path / 'file'} cannot be written" in said


def test_a_compile_is_known_of_while_it_lasts(run):
    seen = []

    class Watcher(event.Listener):
        def on_start(self, _):
            seen.append(is_compiling())

        def on_end(self, _):
            pass

    with event.install_listener("numba:compile", Watcher()):
        run(double)
    assert seen and all(seen) and not is_compiling()


@pytest.mark.parametrize("name", notice.SLOW_MODULES)
def test_each_slow_module_has_a_kernel(name):
    found = [getattr(each, "_kernel", each) for each in vars(import_module(name)).values()]
    assert name in [each.py_func.__module__ for each in found if hasattr(each, "py_func")]
