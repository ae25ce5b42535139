"""The fixtures of the browser tests."""

from screens import browser, screens, server

__all__ = ["browser", "screens", "server"]
