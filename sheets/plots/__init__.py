"""What all plots share: their colours, their figure, their fonts and how they are saved."""

from .figures import COLOURS, LINES, check_plot_path, new_figure, plain, save_figure

__all__ = ["COLOURS", "LINES", "check_plot_path", "new_figure", "plain", "save_figure"]
