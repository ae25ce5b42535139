"""The cache of compiled kernels. Each slow test compiles one small kernel in processes of its own."""

import os
import subprocess
import sys

import pytest

from touche.solver.jit.kernel_cache import KEPT_FOLDERS, source_digest

PROGRAM = """
from numba.core.event import install_recorder
from touche.solver import solve_matrix

with install_recorder("numba:compile") as compiles:
    print(solve_matrix([[3, -1], [-1, 1]]).value, len(compiles.buffer))
"""


def start(cache):
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", PROGRAM], env=env, encoding="utf-8", **pipes)


def compiled_anew(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    value, compiles = map(float, out.split())
    assert value == pytest.approx(1 / 3)
    return compiles > 0


@pytest.mark.slow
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


@pytest.mark.slow
def test_it_works_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert compiled_anew(start(tmp_path / "file" / "cache"))


@pytest.fixture
def package(tmp_path):
    for name in ("__init__.py", "agents/__init__.py", "agents/deep/__init__.py", "tests/test_it.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "agents/deep/features.py").write_text("LIFE = 3", encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("name", ["__init__.py", "agents/deep/features.py", "agents/new.py"])
def test_any_change_to_the_source_gives_a_new_key(package, name):
    before = source_digest(package)
    (package / name).write_text("LIFE = 4", encoding="utf-8")
    assert source_digest(package) != before


def test_a_renamed_module_gives_a_new_key_and_a_changed_test_does_not(package):
    before = source_digest(package)
    (package / "tests/test_it.py").write_text("assert True", encoding="utf-8")
    assert source_digest(package) == before
    (package / "agents/deep/features.py").rename(package / "agents/deep/inputs.py")
    assert source_digest(package) != before


@pytest.mark.slow
def test_the_folders_that_were_used_longest_ago_are_removed_and_nothing_else(tmp_path):
    old = [tmp_path / f"kernels-{age:012}" for age in range(KEPT_FOLDERS + 3)]
    for age, folder in enumerate([*old, tmp_path / "kernels-of-my-own"]):
        folder.mkdir()
        (folder / "solve.bin").touch()
        os.utime(folder, (10**9 - age, 10**9 - age))
    assert compiled_anew(start(tmp_path))
    assert [folder for folder in old if folder.exists()] == old[: KEPT_FOLDERS - 1]
    assert (tmp_path / "kernels-of-my-own" / "solve.bin").exists()
    assert not compiled_anew(start(tmp_path))
