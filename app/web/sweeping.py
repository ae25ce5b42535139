"""When the server looks for garbage. Python's own timing would stall every table of a busy server."""

import gc

# A full collection walks every duel in play, which takes half a second with 200 of them, and finds next to
# nothing. With these thresholds a server that is never quiet makes one only every few minutes.
_THRESHOLDS = 50_000, 20, 1


def make_collections_rare() -> None:
    """Have Python seldom walk any but the newest objects, for as long as the process lasts."""
    # The imported modules will never be garbage, so they need not be walked at all.
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)


class Sweeper:
    """Makes the full garbage collections, at moments when nobody is asking for anything."""

    def __init__(self) -> None:
        self._requests = 0
        self._swept_after = _young_collections()

    def look(self, requests: int) -> None:
        """Collect, if much has been made since last time and the count of `requests` has stood still."""
        if requests == self._requests and _young_collections() != self._swept_after:
            gc.collect()
            self._swept_after = _young_collections()
        self._requests = requests


def _young_collections() -> int:
    return gc.get_stats()[0]["collections"]
