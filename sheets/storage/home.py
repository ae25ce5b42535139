"""Where the user's data and caches are kept. The floors below this one take it from `touche.folders`."""

from ...folders import cache_folder, data_folder

__all__ = ["cache_folder", "data_folder"]
