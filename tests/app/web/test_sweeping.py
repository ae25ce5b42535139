"""The server collects garbage when it is quiet, and not while tables are waiting for it."""

import gc
import weakref

import pytest

from touche.app.web.sweeping import Sweeper


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def no_other_collections():
    gc.disable()
    yield
    gc.enable()


def old_garbage():
    """A weak reference to garbage that has outlived a young collection."""
    knot = Knot()
    gc.collect(0)
    return weakref.ref(knot)


def test_garbage_is_left_while_requests_come_and_collected_once_they_stop():
    sweeper = Sweeper()
    garbage = old_garbage()
    sweeper.look(requests=5)
    sweeper.look(requests=6)
    assert garbage() is not None
    sweeper.look(requests=6)
    assert garbage() is None


def test_an_idle_server_does_not_collect_again_and_again():
    sweeper = Sweeper()
    old_garbage()
    sweeper.look(requests=0)
    garbage = weakref.ref(Knot())
    sweeper.look(requests=0)
    assert garbage() is not None
