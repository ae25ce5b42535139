"""What all plots share: their colours, their figure, their fonts and how they are saved."""

from .figures import COLOURS, FORMATS, LINES, check_plot_path, new_figure, plain, save_figure
from .single import PlotPath, plot_bars, single_plot

__all__ = [
    "COLOURS",
    "FORMATS",
    "LINES",
    "PlotPath",
    "check_plot_path",
    "new_figure",
    "plain",
    "plot_bars",
    "save_figure",
    "single_plot",
]
