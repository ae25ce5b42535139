"""Reading sheets and rules files, the roster, and writing files safely."""

from .loading import load_duel
from .rules_files import load_rules
from .sheet_files import load_sheet

__all__ = ["load_duel", "load_rules", "load_sheet"]
