"""Where the user's data and caches are kept."""

import os
from pathlib import Path

import platformdirs


def _override() -> Path | None:
    home = os.environ.get("TOUCHE_HOME")
    return Path(home).expanduser() if home else None


def data_folder() -> Path:
    return _override() or platformdirs.user_data_path("touche", appauthor=False)


def cache_folder() -> Path:
    home = _override()
    return home / "cache" if home else platformdirs.user_cache_path("touche", appauthor=False)
