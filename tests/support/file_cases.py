"""Users' files in the working folder, and the errors that they cause."""

from pathlib import Path

import pytest

from touche.rules.errors import InputError


def saved(text, name="My Duels/mine.toml", encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def refusal(load, *args, **keywords):
    with pytest.raises(InputError) as caught:
        load(*args, **keywords)
    return str(caught.value)
