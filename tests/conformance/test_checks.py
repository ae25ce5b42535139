"""Every game passes what `touche games check` asks of a designer's."""

import pytest

from touche.experiments.conformance import CHECKS


@pytest.mark.parametrize("check", CHECKS.values(), ids=lambda check: check.__name__)
@pytest.mark.slow
def test_it_passes(duel, check):
    # A check raises an error if it fails.
    check(duel)
