import gc
import os
from pathlib import Path

import pytest

# Every test has a home of its own, but all share one cache of kernels, so that they compile once.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "numba"))
# The tests themselves fill the cores.
for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# Importing and compiling make millions of objects that stay, so frequent collections only cost time.
gc.set_threshold(100_000)

# Workers take files in this order, and then the rest. Packaging compiles kernels of its own while the next
# file compiles the shared ones, so that no two workers compile the same. Then come the longest, so that none
# is left to run alone at the end.
FIRST = "packaging solver_values training cache soundness learned web_browser arena study dial web_schema"


def pytest_collection_modifyitems(items):
    places = {f"test_{name}": place for place, name in enumerate(FIRST.split())}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks all of torch, and each fork copies it


@pytest.fixture(autouse=True)
def touche_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TOUCHE_HOME", str(home))
    return home
