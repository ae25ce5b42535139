"""Reading the pictures that environments draw."""

import numpy as np
from PIL import ImageColor

from touche.envs.rendering.picture import SIDE_COLOURS


def bar_areas(frame):
    return np.array([(frame == ImageColor.getrgb(colour)).all(axis=2).sum() for colour in SIDE_COLOURS])
