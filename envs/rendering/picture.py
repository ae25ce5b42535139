"""A duel as a picture: a bar of life for each duelist, above the text of the "ansi" mode."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import font_manager
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ...rules.errors import shown
from ...rules.position import SIDES
from ...sheets.plots import COLOURS

# Video codecs want both sides to be multiples of 16.
WIDTH, HEIGHT = 640, 352
SIDE_COLOURS = COLOURS[1:3]

_INK, _PAPER, _LOST_LIFE = COLOURS[0], "#FFFFFF", "#E2E2E2"
_MARGIN = 24
_BAR_WIDTH, _BAR_HEIGHT, _BAR_TOP = (WIDTH - 3 * _MARGIN) // 2, 22, 58
_TEXT_TOP = 126
_NAME_SIZE, _TEXT_SIZE, _SMALLEST_SIZE = 22, 17, 10
_LINE_HEIGHT = 25
# Matplotlib's own font is the same on every system, and so is the picture.
_FONT_FILE = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))


def draw_duel(
    names: Sequence[str], lives: Sequence[int] | None, full_lives: Sequence[int], text: str
) -> NDArray[np.uint8]:
    """Draw one frame. Characters that the font lacks are drawn as boxes, and a warning names them once.

    Args:
        names: A's name and B's.
        lives: The life that each has left, or None for a game without lives, which gets no bars.
        full_lives: The life that each began with.
        text: The lines to write under the bars.

    Returns:
        Red, green and blue values, of shape (HEIGHT, WIDTH, 3).
    """
    _warn_of_missing_letters("".join(names) + text)
    image = Image.new("RGB", (WIDTH, HEIGHT), _PAPER)
    canvas = ImageDraw.Draw(image)
    for side, seat in enumerate(SIDES):
        left = _MARGIN + side * (_BAR_WIDTH + _MARGIN)
        _write(canvas, f"{seat.upper()}: {names[side]}", (left, _MARGIN), _BAR_WIDTH, _NAME_SIZE)
        if lives is None:
            continue
        _draw_bar(canvas, left, 1.0, _LOST_LIFE)
        _draw_bar(canvas, left, lives[side] / full_lives[side], SIDE_COLOURS[side])
        caption = f"Life {lives[side]} of {full_lives[side]}"
        _write(canvas, caption, (left, _BAR_TOP + _BAR_HEIGHT + 5), _BAR_WIDTH, _TEXT_SIZE)

    lines = text.splitlines()
    line_height = min(_LINE_HEIGHT, (HEIGHT - _TEXT_TOP) // max(len(lines), 1))
    for number, line in enumerate(lines):
        _write(canvas, line, (_MARGIN, _TEXT_TOP + number * line_height), WIDTH - 2 * _MARGIN, _TEXT_SIZE)
    return np.array(image)


def _draw_bar(canvas: ImageDraw.ImageDraw, left: int, share: float, colour: str) -> None:
    if share > 0:
        width = max(round(share * _BAR_WIDTH), 1)
        canvas.rectangle((left, _BAR_TOP, left + width - 1, _BAR_TOP + _BAR_HEIGHT - 1), fill=colour)


def _write(canvas: ImageDraw.ImageDraw, line: str, corner: tuple[int, int], room: int, size: int) -> None:
    """Write a line within `room` pixels: in smaller type if need be, and cut short as a last resort."""
    while size > _SMALLEST_SIZE and _font(size).getlength(line) > room:
        size -= 1
    while _font(size).getlength(line) > room:
        line = line[:-2] + "…"
    canvas.text(corner, line, fill=_INK, font=_font(size))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT_FILE, size)


def _warn_of_missing_letters(text: str) -> None:
    font = font_manager.get_font(_FONT_FILE)
    letters = dict.fromkeys(text.replace("\n", ""))
    if missing := "".join(letter for letter in letters if not font.get_char_index(ord(letter))):
        _warn_once(missing)


@cache
def _warn_once(missing: str) -> None:
    logging.getLogger(__name__).warning(
        'Warning: the pictures show boxes for %s, which their font lacks. The "ansi" mode has the true text.',
        shown(missing),
    )
