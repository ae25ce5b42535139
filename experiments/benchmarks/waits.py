"""The commands that a game master waits for, with high-level characters, each as a whole process."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from .measure import Row, Settings
from .processes import IMPORTS, against_import, process_seconds

_SHEETS = {
    "hero": 'hp = 120\nac = 22\nbth = 14\ndamage = "1d8+5"\nprimes = ["str", "dex", "con"]\n'
    "abilities = { str = 18, dex = 16, con = 16 }",
    "lord": 'hp = 140\nac = 21\nbth = 13\ndamage = "1d10+4"\nprimes = ["str", "int", "cha"]\n'
    "abilities = { str = 17, int = 16, cha = 16 }",
    "sixty": 'hp = 60\nac = 20\nbth = 10\ndamage = "1d8+3"\nprimes = ["str", "dex", "con"]\n'
    "abilities = { str = 18 }",
    "dragon": 'hp = 400\nac = 30\nbth = 20\ndamage = "4d10"\n'
    'primes = ["str", "dex", "con", "int", "wis", "cha"]\nabilities = { str = 24 }',
}

# Each is a command, its two sheets, their hit points, and how many times as long as the peer it may take.
_WAITS = (
    ("advise", "hero", "lord", "120,140", 2.5),
    ("card", "hero", "lord", "120,140", 5),
    ("dial", "hero", "lord", "120,140", 8),
    ("dial", "sixty", "dragon", "60,400", 5),
    ("arena", "hero", "lord", "12,14", 10),
)
_QUICK_HP = "1,1"


def waits(settings: Settings) -> Iterator[Row]:
    """Each command on all the cores, once compiled, against a process that only imports Numba and SciPy."""
    with tempfile.TemporaryDirectory() as folder:
        for name, keys in _SHEETS.items():
            Path(folder, f"{name}.toml").write_text(keys, encoding="utf-8")
        for command, a, b, usual_hp, most in _WAITS:
            hp = _QUICK_HP if settings.quick else usual_hp
            sheets = [str(Path(folder, f"{name}.toml")) for name in (a, b)]
            words = ["-m", "touche", command, "duelist", *sheets, "--hp", hp]
            if command == "card":
                words += ["--out", str(Path(folder, "card.html"))]

            def rate(words: list[str] = words) -> float:
                return 1 / process_seconds(words, one_thread=False)

            if not settings.quick:
                rate()  # This fills the cache of kernels.
            yield against_import(f"touche {command}, {a} {b}, {hp} hp", rate, IMPORTS, most, settings)
