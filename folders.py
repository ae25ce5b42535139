"""Where the user's data and caches are kept."""

import os
from pathlib import Path

import platformdirs


def _override() -> Path | None:
    """The folder that TOUCHE_HOME names, if it is set."""
    home = os.environ.get("TOUCHE_HOME")
    return Path(home).expanduser() if home else None


def data_folder() -> Path:
    """The folder of the user's roster, styles and saved duels. It may not exist yet."""
    return _override() or platformdirs.user_data_path("touche", appauthor=False)


def cache_folder() -> Path:
    """The folder of whatever can be made again, such as compiled kernels. It may not exist yet."""
    home = _override()
    return home / "cache" if home else platformdirs.user_cache_path("touche", appauthor=False)
