import pytest
from mutations import BREAKS, ROOT


@pytest.mark.parametrize("file", BREAKS)
def test_each_break_still_has_one_place_to_go(file):
    source = (ROOT / file).read_text(encoding="utf-8")
    assert [name for name, old, _ in BREAKS[file][1:] if source.count(old) != 1] == []
