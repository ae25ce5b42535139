"""Users' names in plots: other scripts, and what Matplotlib would take for markup."""

import warnings
from io import BytesIO

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from touche.experiments.study.drawing import draw_shares, legend_below
from touche.sheets.plots import new_figure, plain, save_figure

# This is for private use, so only the font that a test makes has it, whatever else is installed.
RARE_LETTER = "\U0010abcd"


def write_font(path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 700))
    pen.lineTo((1000, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "peak"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(RARE_LETTER): "peak"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Peak", "styleName": "Regular", "psName": "Peak"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


def figure_naming(name):
    figure, (panel,) = new_figure(1, name)
    draw_shares(panel, np.full((2, 2), 0.5), [name, "cut"], (name, [name, "other"]))
    legend_below(figure, panel)
    return figure


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_newly_installed_font_draws_what_the_usual_one_lacks(tmp_path, monkeypatch, caplog, suffix):
    files = [str(tmp_path / name) for name in ("peak.ttf", "damaged.ttf")]
    write_font(files[0])
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: files)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    figure = figure_naming(f"Ser {RARE_LETTER}")
    save_figure(figure, tmp_path / f"plot.{suffix}")
    assert caplog.text == ""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        figure.savefig(BytesIO(), format=suffix)


def test_a_letter_that_no_font_has_is_warned_of(tmp_path, caplog):
    save_figure(figure_naming("Zoë Ζωή Зоя"), tmp_path / "fine.png")
    assert caplog.text == ""
    save_figure(figure_naming(f"Ser {RARE_LETTER}"), tmp_path / "plot.png")
    (warning,) = caplog.messages
    assert f"plot.png shows boxes for {RARE_LETTER!r}" in warning
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["_Cut", "$X^{$", r"\$X$"])
def test_a_name_stays_text(tmp_path, caplog, name):
    figure = figure_naming(name)
    save_figure(figure, tmp_path / "plot.png")
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [plain(name), "Cut"]
    assert caplog.text == ""
