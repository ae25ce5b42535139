"""Each test compiles one small kernel in processes of its own."""

import os
import subprocess
import sys

import pytest

PROGRAM = "from touche.solver import solve_matrix; print(solve_matrix([[3, -1], [-1, 1]]).value)"


def start(cache):
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", PROGRAM], env=env, encoding="utf-8", **pipes)


def compiled_anew(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    assert float(out) == pytest.approx(1 / 3)
    return "Compiling the solver" in err


def test_two_first_runs_share_a_cache_and_damage_to_it_is_mended(tmp_path):
    cache = tmp_path / "my cache"
    assert any([compiled_anew(process) for process in [start(cache), start(cache)]])  # noqa: C419
    (file,) = cache.glob("*/*")
    assert not compiled_anew(start(cache))

    damaged = bytearray(file.read_bytes())
    damaged[len(damaged) // 20] ^= 1
    file.write_bytes(damaged)
    assert compiled_anew(start(cache))
    assert not compiled_anew(start(cache))


def test_it_works_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert compiled_anew(start(tmp_path / "file" / "cache"))
