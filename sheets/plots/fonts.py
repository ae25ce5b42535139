"""Finding installed fonts for the letters of a plot that Matplotlib's usual font lacks."""

from collections.abc import Iterator
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

# These have a box for every character, and so would pass for a font of any script.
_PLACEHOLDER_FONTS = ("Last Resort", "LastResort", ".LastResort", "Adobe Blank")
_UNUSABLE_FONT = (OSError, RuntimeError, ValueError)


def add_fallback_fonts(figure: Figure) -> str:
    """Give the figure's texts the further fonts that they need, and return the characters that none has."""
    texts = figure.findobj(Text)
    used = dict.fromkeys(letter for text in texts for letter in text.get_text() if letter != "\n")
    missing = _lacking(font_manager.findfont(font_manager.FontProperties()), "".join(used))
    if not missing:
        return ""

    fallbacks = []
    for family in _families_with_any_of(missing):
        # Matplotlib picks a family's file by weight and style, so it is that file which must have them.
        wanted = font_manager.FontProperties(family=[family])
        left = _lacking(font_manager.findfont(wanted), missing)
        if left != missing:
            fallbacks.append(family)
            missing = left
        if not missing:
            break
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *fallbacks])
    return missing


def _lacking(font_file: str, letters: str) -> str:
    try:
        font = font_manager.get_font(font_file)
    except _UNUSABLE_FONT:
        return letters
    return "".join(letter for letter in letters if not font.get_char_index(ord(letter)))


def _families_with_any_of(letters: str) -> Iterator[str]:
    """Regular sans-serif fonts come first, as they look most like the rest of a plot."""
    manager = font_manager.fontManager
    # Matplotlib lists the fonts once and keeps that list on disk, so it misses those installed since.
    for file in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(*_UNUSABLE_FONT):  # Fonts of coloured emoji, for one, cannot be loaded.
            manager.addfont(file)
    for font in sorted(
        manager.ttflist, key=lambda font: (font.weight != 400, "Sans" not in font.name, font.name)
    ):
        if not font.name.startswith(_PLACEHOLDER_FONTS) and _lacking(font.fname, letters) != letters:
            yield font.name
