"""With NUMBA_DISABLE_JIT=1, kernels run as Python, check their indices, and give the compiled results."""

import json
import os
import subprocess
import sys

import both_ways
import numpy as np
import pytest

from touche.solver.jit import LANES, uncompiled


@pytest.mark.slow
@pytest.mark.parametrize("name", both_ways.WORK)
def test_both_ways_agree(name):
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-W", "error::RuntimeWarning", both_ways.__file__, name]
    result = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    # The two ways round differently, and each stops within the solver's tolerance of the true value.
    assert json.loads(result.stdout) == pytest.approx(list(both_ways.WORK[name]()), abs=1e-9)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda row: row[-1],
        lambda row: row[LANES],
        lambda row: uncompiled.load(row, 1),
        lambda row: uncompiled.store(row, -1, uncompiled.filled(0.0)),
        lambda row: uncompiled.copy_into(row, row, LANES - 1, 2),
    ],
)
def test_an_index_out_of_bounds_is_an_error(mistake):
    with pytest.raises(IndexError):
        mistake(uncompiled.lean(np.zeros(LANES)))


def test_blocks_are_values_and_whole_numbers_are_wide():
    first = second = uncompiled.filled(1.0)
    first += second
    assert (uncompiled.summed(first), uncompiled.summed(second)) == (2 * LANES, LANES)
    assert 1 << uncompiled.lean(np.array([35], dtype=np.int16))[0] == 2**35
