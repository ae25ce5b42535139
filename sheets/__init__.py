"""Users' files: the characters, rules, styles and studies that they write, and the roster.

`loading` makes a whole duel from them, and `records` turns one back into plain data. The folders are jobs
apart: `importing` reads characters from other formats, `matrices` reads and writes payoff matrices, `plots`
saves figures, and `storage` has the data folder and safe reading and writing.
"""

from .loading import load_duel
from .rules_files import load_rules
from .sheet_files import load_sheet

__all__ = ["load_duel", "load_rules", "load_sheet"]
