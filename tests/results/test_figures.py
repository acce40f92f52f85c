"""Each drawing is made by a process of its own, since Matplotlib lists the installed fonts once."""

import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

pytestmark = pytest.mark.database_independent

DRAW = """
import sys, django
from matplotlib.font_manager import fontManager

fontManager.ttflist = [font for font in fontManager.ttflist if font.name == "DejaVu Sans"]
for path in sys.argv[1:]:
    fontManager.addfont(path)
django.setup()
from results.content import Chart, Table
from results.figures import render

table = Table.of("rankings", "", [{"profile": "\\u79c1", "gold_rank": 1}, {"profile": "public", "gold_rank": 2}])
sys.stdout.buffer.write(render(Chart("rankings", "slopes", "Rankings", "", table), "pdf"))
"""


def drawn_with(*fonts):
    settings = {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    done = subprocess.run([sys.executable, "-c", DRAW, *fonts], env=os.environ | settings, capture_output=True)
    assert done.stderr == b""
    return done.stdout


def font_of_one_letter(path, family, letter):
    font, glyphs = FontBuilder(1000), [".notdef", "letter"]
    font.setupGlyphOrder(glyphs)
    font.setupCharacterMap({ord(letter): "letter"})
    font.setupGlyf({glyph: TTGlyphPen(None).glyph() for glyph in glyphs})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": family, "styleName": "Regular", "psName": "OneLetter"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return path


def test_a_chinese_label_is_set_in_an_installed_font_that_has_it(tmp_path):
    assert b"+OneLetter" in drawn_with(font_of_one_letter(tmp_path / "one.ttf", "WenQuanYi Micro Hei", "私"))


def test_with_no_such_font_the_figure_is_drawn_and_nothing_is_logged():
    assert drawn_with().startswith(b"%PDF")
